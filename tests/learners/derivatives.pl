d(X, X, 1) :- !.
d(C, _, 0) :- atomic(C).
d(U+V, X, A+B) :- d(U, X, A), d(V, X, B).
d(U*V, X, A*V+U*B) :- d(U, X, A), d(V, X, B).
d(U^N, X, N*U^M*A) :- M is N-1, d(U, X, A).
d(-U, X, -A) :- d(U, X, A).
d(cos(U), X, -sin(U)*A) :- d(U, X, A).
main :- forall(member(E, [x*x+3, x^(-2), -(-x), cos(2*x), -(3), (x+1)^2]), (d(E, x, D), format("~w  ~q  ~k~n", [E, D, D]))),
    writeq([- 1, -(1), -(-(1)), 1-(-1), -a, 2**3, a=b, (a:-b,c;d), f((a,b)), {x,y}, 'a b'(c), [a|b], \+a, 1.0e10, f(:-), (a->b)]), nl.
