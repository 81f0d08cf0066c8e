% Games, a barber and a bounded table, with answers that may be undefined.

:- table win/1, shaves/2, p/0, q/0, r/0, s/0, even/1.
:- table some/1 as max_answers(3).

move(a, b). move(b, a). move(b, c). move(c, d).
move(e, f). move(f, e). move(f, g).
win(X) :- move(X, Y), tnot(win(Y)).

man(barber). man(mayor). man(doctor).
shaves(barber, X) :- man(X), tnot(shaves(X, X)).
shaves(doctor, doctor).

% Only support from themselves is left to p and q, so they are false.
p :- q, tnot(s).
q :- p.
q :- tnot(r), p.
r :- tnot(p), tnot(q).
s :- tnot(r).

even(0).
even(N) :- N > 0, M is N - 1, tnot(even(M)).

some(X) :- between(1, inf, X).

truth(Goal, Truth) :-
    (   call_delays(Goal, Condition)
    ->  ( Condition == true -> Truth = true ; Truth = undefined )
    ;   Truth = false
    ).

show(Goal) :- truth(Goal, Truth), format("~w: ~w~n", [Goal, Truth]).

main :-
    forall(member(X, [a, b, c, d, e, f, g]), show(win(X))),
    forall(man(X), show(shaves(barber, X))),
    maplist(show, [p, q, r, s, even(1000), even(999), undefined, not_exists(win(a))]),
    call_residual_program(win(a), Clauses), findall(H, member((H :- _), Clauses), Heads),
    msort(Heads, Sorted), print(Sorted), nl,
    findall(X, call_delays(some(X), true), Xs), msort(Xs, Some), print(Some), nl,
    aggregate_all(count, some(_), Count), print(Count), nl.
