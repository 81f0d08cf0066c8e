:- use_module(library(dcg/basics)).
expr(V) --> term(T), rest(T, V).
rest(A, V) --> blanks, "+", !, term(T), rest(A+T, V).
rest(A, V) --> blanks, "-", !, term(T), rest(A-T, V).
rest(V, V) --> blanks.
term(V) --> factor(F), more(F, V).
more(A, V) --> blanks, "*", !, factor(F), more(A*F, V).
more(A, V) --> blanks, "/", !, factor(F), more(A/F, V).
more(V, V) --> [].
factor(V) --> blanks, ( "(" -> expr(V), ")" ; number(V) ).
try(S) :- string_codes(S, Cs), ( phrase(expr(E), Cs) -> catch((V is E, format("~w = ~w~n", [E, V])), error(X, _), (print(X), nl)) ; format("bad: ~q~n", [S]) ).
main :- maplist(try, ["1 + 2*3", "(1+2)*-3", "1-(2-3)", "7/2", "1/0", "2.5e3/10", "1 +"]), listing(rest//2).
