% sizes: 40 80
% A cycle of variables under a partial order, which makes them all equal.
:- use_module(library(chr)).
:- chr_option(debug, off).
:- chr_option(optimize, full).
:- chr_constraint leq/2.

leq(X, X) <=> true.
leq(X, Y), leq(Y, X) <=> X = Y.
leq(X, Y) \ leq(X, Y) <=> true.
leq(X, Y), leq(Y, Z) ==> leq(X, Z).

ascending([Last], Last).
ascending([X, Y|Rest], Last) :-
    leq(X, Y),
    ascending([Y|Rest], Last).

bench(Size) :-
    length(Variables, Size),
    ascending(Variables, Last),
    Variables = [First|_],
    leq(Last, First),
    sort(Variables, Distinct),
    length(Distinct, Count),
    writeln(Count).
