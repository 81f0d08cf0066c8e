% Sound inequality of terms.

:- module(dif, [dif/2]).

%!  dif(?Left, ?Right) is semidet.
%   Left and Right are different terms, and no later binding may make them the same.
dif(Left, Right) :-
    Left \== Right,
    (   var(Left)
    ->  differs_from(Left, Right)
    ;   var(Right)
    ->  differs_from(Right, Left)
    ;   unifiable(Left, Right, Bindings)
    ->  not_all(Bindings)
    ;   true
    ).

differs_from(Variable, Term) :-
    (   var(Term)
    ->  Watched = [Variable, Term]
    ;   Watched = [Variable]
    ),
    '$suspend'(Watched, dif, waiting(_, dif(Variable, Term))).

% Only the bindings that would make the terms equal are kept, so each wake-up has less to compare.
not_all([Variable=Term]) :-
    !,
    differs_from(Variable, Term).
not_all(Bindings) :-
    sides(Bindings, [], Variables, [], Terms),
    Left =.. [f|Variables],
    Right =.. [f|Terms],
    include(var, Terms, Aliases),
    term_variables(Variables-Aliases, Watched),
    '$suspend'(Watched, dif, waiting(_, dif(Left, Right))).

sides([], Variables, Variables, Terms, Terms).
sides([Variable=Term|Bindings], Variables0, Variables, Terms0, Terms) :-
    sides(Bindings, [Variable|Variables0], Variables, [Term|Terms0], Terms).

attr_unify_hook([], _).
attr_unify_hook([waiting(Done, dif(Left, Right))|Older], Value) :-
    attr_unify_hook(Older, Value),
    (   var(Done)
    ->  Done = true,
        dif(Left, Right)
    ;   true
    ).

attribute_goals(Variable) -->
    '$suspended_goals'(Variable, dif).
