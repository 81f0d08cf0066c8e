queens(N, Qs) :- numlist(1, N, L), place(L, [], Qs).
place([], Qs, Qs).
place(L, Acc, Qs) :- select(Q, L, R), \+ (nth1(D, Acc, P), abs(P-Q) =:= D), place(R, [Q|Acc], Qs).
main :- queens(6, Qs), !, forall(member(Q, Qs), (B is Q-1, A is 6-Q, format("~*c~a~*c~n", [B,0'.,'Q',A,0'.]))),
    findnsols(2, S, queens(5, S), Two), !, writeln(Two), forall(limit(2, offset(1, queens(6, X))), writeln(X)).
