append([], L, L).
append([H|T], L, [H|R]) :- append(T, L, R).
member(X, [X|_]) :- !.
member(X, [_|T]) :- member(X, T).
last(X, [X]).
last(X, [_|T]) :- last(X, T).
sum([], 0).
sum([H|T], S) :- sum(T, R), S is H+R.
reverse(L, R) :- foldl([X,A,[X|A]]>>true, L, [], R).
main :- findall(X, member(X, [1,2]), L), writeln(L), last(Y, [a,b]), writeln(Y),
    sum([1,2,3], S), writeln(S), reverse([1,2,3], R), writeln(R),
    findall(P, permutation([1,2,3], P), Ps), writeln(Ps), subtract([1,2,3], [2], D), writeln(D).
