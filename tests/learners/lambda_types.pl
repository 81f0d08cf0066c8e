type(G, var(X), T) :- memberchk(X:U, G), unify_with_occurs_check(T, U).
type(G, lam(X,B), (A->R)) :- type([X:A|G], B, R).
type(G, app(F,X), R) :- type(G, F, FT), type(G, X, A), unify_with_occurs_check(FT, (A->R)).
show(E) :- ( type([], E, T) -> numbervars(T, 0, _), print(T), nl, write_term(T, [max_depth(3)]), nl,
    write_term(T, [quoted(true), ignore_ops(true), spacing(next_argument)]) ; write(untypable) ), nl.
main :- show(lam(x,var(x))), show(lam(f,lam(g,lam(x,app(var(f),app(var(g),var(x))))))), show(lam(x,app(var(x),var(x)))).
