parent(tom, bob). parent(tom, liz). parent(bob, ann). parent(bob, pat). parent(pat, jim).
sibling(X, Y) :- parent(P, X), parent(P, Y), dif(X, Y).
ancestor(X, Y) :- parent(X, Y).
ancestor(X, Y) :- parent(X, Z), ancestor(Z, Y).
main :- forall(bagof(C, parent(P, C), Cs), format("~w: ~w~n", [P, Cs])),
    setof(X-Y, sibling(X, Y), S), print(S), nl,
    aggregate_all(count, ancestor(tom, _), N), writeln(N),
    aggregate_all(max(K, Q), aggregate(count, D^ancestor(Q, D), K), M), writeln(M),
    listing(ancestor/2), listing(parent).
