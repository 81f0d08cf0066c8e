% sizes: 80 160
% The doubly recursive closure of a ring with chords.
:- table path/2.
:- dynamic edge/2.

path(X, Y) :- edge(X, Y).
path(X, Y) :- path(X, Z), path(Z, Y).

bench(Size) :-
    forall(( between(1, Size, X), member(Step, [0, 6]), Y is (X + Step) mod Size + 1 ),
           assertz(edge(X, Y))),
    aggregate_all(count, path(_, _), Count),
    writeln(Count).
