:- dynamic likes/2, kind/1.
likes(X, Y) :- kind(Y), \+ X = Y.
kind(ann). kind('Bo B').
prove(true, true) :- !.
prove((A,B), (P,Q)) :- !, prove(A, P), prove(B, Q).
prove(G, builtin(G)) :- predicate_property(G, built_in), !, call(G).
prove(G, (G :- P)) :- clause(G, B), prove(B, P).
main :- forall(prove(likes(ann, _), P), (writeq(P), nl, portray_clause(P))), listing(likes/2), listing(kind/1), listing(prove/2).
