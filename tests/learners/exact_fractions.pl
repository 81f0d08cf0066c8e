% Exact arithmetic: Bernoulli numbers, Egyptian fractions, the odds of dice, and Hilbert's matrix.

:- table bernoulli/2, odds/3.

bernoulli(0, 1).
bernoulli(M, B) :-
    M > 0,
    Last is M - 1,
    aggregate_all(sum(T), ( between(0, Last, K), bernoulli(K, BK), choose(M, K, C),
                            T is C * BK rdiv (M - K + 1) ), Sum),
    B is -Sum.

choose(_, 0, 1) :- !.
choose(N, K, C) :- K1 is K - 1, choose(N, K1, C1), C is C1 * (N - K1) // K.

egyptian(0, []) :- !.
egyptian(R, [Unit|Units]) :- Unit is 1 rdiv ceiling(1 / R), Rest is R - Unit, egyptian(Rest, Units).

% The mean of Dice dice is Mean with probability P.
odds(1, Mean, P) :- ( integer(Mean), between(1, 6, Mean) -> P = 1r6 ; P = 0 ).
odds(Dice, Mean, P) :-
    Dice > 1,
    Fewer is Dice - 1,
    aggregate_all(sum(Q * 1r6), ( between(1, 6, Face), Rest is (Mean*Dice - Face) rdiv Fewer,
                                  odds(Fewer, Rest, Q) ), P).

determinant([], 1).
determinant([[Pivot|Row]|Rows], D) :-
    maplist(reduce(Pivot, Row), Rows, Smaller),
    determinant(Smaller, D0),
    D is Pivot * D0.

reduce(Pivot, Row, [First|Cells], Reduced) :-
    maplist([A, B, C]>>(C is B - A * First rdiv Pivot), Row, Cells, Reduced).

main :-
    forall(member(N, [1, 2, 12, 30]), ( bernoulli(N, B), format("B~d = ~w = ~4f~n", [N, B, B]) )),
    egyptian(5r121, Units), print(Units), nl,
    odds(4, 7r2, P), rational(P, Top, Bottom), format("~d in ~d, or ~3e~n", [Top, Bottom, P]),
    findall(Row, ( between(1, 7, I), findall(X, ( between(1, 7, J), X is 1 rdiv (I+J-1) ), Row) ), H),
    determinant(H, D), print(D), nl,
    setof(F, A^B^( between(1, 5, B), between(0, B, A), F is A rdiv B ), Farey), print(Farey), nl.
