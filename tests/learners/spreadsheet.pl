% Tables that follow changes, and work out again only what they must.

:- dynamic([cell/2, link/2], [incremental(true)]).
:- table (value/2, sign/2, report/1, reach/2) as incremental.
:- table cheapest(_, min) as incremental.
:- table note/1 as dynamic.
:- dynamic worked_on/1.

cell(a, 1). cell(b, 2). cell(c, sum(a, b)). cell(d, sum(c, c)). cell(e, 7).

value(Name, Value) :-
    assertz(worked_on(Name)),
    cell(Name, Content),
    (   Content = sum(X, Y)
    ->  value(X, A), value(Y, B), Value is A + B
    ;   Value = Content
    ).

sign(Name, Sign) :- value(Name, Value), Sign is sign(Value).
report(Sign) :- assertz(worked_on(report)), sign(e, Sign).

reach(X, Y) :- reach(X, Z), link(Z, Y).
reach(X, Y) :- link(X, Y).
cheapest(X, Y) :- reach(X, Y).

set(Name, Content) :- retractall(cell(Name, _)), assertz(cell(Name, Content)).
sorted(Template, Goal, Sorted) :- findall(Template, Goal, All), msort(All, Sorted).
show(Template, Goal) :-
    sorted(Template, Goal, Answers), sorted(X, retract(worked_on(X)), Work),
    format("~w, after work on ~w~n", [Answers, Work]).

main :-
    show(V, value(d, V)), show(S, report(S)),
    set(a, 10), show(V, value(d, V)), show(S, report(S)),
    set(e, 8), show(S, report(S)),
    set(e, -8), show(S, report(S)),
    show(Y, reach(1, Y)),
    maplist(assertz, [link(1, 2), link(2, 3), link(3, 1)]),
    show(Y, reach(1, Y)), show(Y, cheapest(1, Y)),
    retract(link(3, 1)), show(Y, reach(1, Y)), show(Y, cheapest(1, Y)),
    assertz(note(1)), show(N, note(N)),
    assertz(note(2)), show(N, note(N)),
    abolish_table_subgoals(note(_)), show(N, note(N)).
