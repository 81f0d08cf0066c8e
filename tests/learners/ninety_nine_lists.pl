pack([], []).
pack([X|Xs], [Z|Zs]) :- transfer(X, Xs, Ys, Z), pack(Ys, Zs).
transfer(X, [], [], [X]).
transfer(X, [Y|Ys], [Y|Ys], [X]) :- X \= Y.
transfer(X, [X|Xs], Ys, [X|Zs]) :- transfer(X, Xs, Ys, Zs).
encode(L, E) :- pack(L, P), maplist([[H|T],[N,H]]>>length([H|T],N), P, E).
rotate(L, N, R) :- length(L, Len), K is N mod Len, length(F, K), append(F, B, L), append(B, F, R).
combination(0, _, []).
combination(K, [H|T], [H|C]) :- K > 0, K1 is K-1, combination(K1, T, C).
combination(K, [_|T], C) :- K > 0, combination(K, T, C).
main :- encode([a,a,b,c,c,c], E), print(E), nl, rotate([a,b,c,d], -1, R), writeln(R),
    forall(combination(2, [a,b,c], C), writeln(C)),
    flatten([a,[b,[c,[]]],d], F), writeq(F), nl, sumlist([1,2.5], S), writeq(S), nl,
    predsort([O,A,B]>>(length(A,X), length(B,Y), compare(O,X,Y)), [[a,b],[c],[d,e]], P), writeq(P), nl.
