add(X, nil, t(nil,X,nil)).
add(X, t(L,V,R), T) :- compare(O, X, V), ( O = (<) -> add(X, L, M), T = t(M,V,R) ; O = (>) -> add(X, R, M), T = t(L,V,M) ; T = t(L,V,R) ).
inorder(nil) --> [].
inorder(t(L,V,R)) --> inorder(L), [V], inorder(R).
show(nil, _).
show(t(L,V,R), I) :- J is I+3, show(R, J), tab(I), writeln(V), show(L, J).
main :- foldl(add, [5,2,8,1,9,3], nil, T), show(T, 0), phrase(inorder(T), L), writeln(L), listing(add/3),
    numlist(1, 40, Long), portray_clause(data(Long, T, "text")), print_message(informational, format("done", [])).
