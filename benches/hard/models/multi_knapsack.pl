% Choose projects within ten budgets, giving up the least profit.

%!  model(-Chosen, -Forgone) is det.
model(Chosen, Forgone) :-
    matrix(50, 10, Projects, Budgets, Needs),
    maplist(draw(1, 100), Needs),
    maplist(project, Projects, Chosen, Profits),
    maplist(within_half(Chosen), Budgets),
    sum_list(Profits, Most),
    scalar_product(Profits, Chosen, #=, Earned),
    Forgone #= Most - Earned.

% A project that needs more earns more, so that no choice is obvious.
project(Needs, Chosen, Profit) :-
    Chosen in 0..1,
    sum_list(Needs, Total),
    draw(0, 50, Luck),
    Profit is Total // 10 + Luck.

within_half(Chosen, Needs) :-
    sum_list(Needs, Total),
    Budget is Total // 2,
    scalar_product(Needs, Chosen, #=<, Budget).
