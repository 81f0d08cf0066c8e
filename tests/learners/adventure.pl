:- dynamic here/1, at/2, holding/1.
here(hall). at(key, cellar). door(hall, cellar). door(cellar, hall).
go(P) :- here(H), door(H, P), !, retract(here(H)), asserta(here(P)), look.
go(P) :- format("You can't reach the ~w.~n", P).
look :- here(H), write('You are in the '), write(H), write('.'), nl, at(X, H), tab(2), write(X), nl, fail.
look.
take(X) :- here(H), retract(at(X, H)), assert(holding(X)), writeln('Taken.'), !.
take(_) :- writeln("It isn't here.").
main :- look, go(attic), take(key), go(cellar), take(key), listing([here/1, at/2, holding/1]).
