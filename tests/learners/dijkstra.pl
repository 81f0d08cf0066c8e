edge(a,b,7). edge(a,c,9). edge(a,f,14). edge(b,c,10). edge(b,d,15). edge(c,d,11). edge(c,f,2). edge(d,e,6). edge(f,e,9).
search(H0, D0, D) :-
    (   get_from_heap(H0, C, V, H1)
    ->  (   get_assoc(V, D0, _) -> search(H1, D0, D)
        ;   put_assoc(V, D0, C, D1),
            findall(K-W, (edge(V, W, X), K is C+X), Ns),
            foldl([K1-W1,A,B]>>add_to_heap(A, K1, W1, B), Ns, H1, H2), search(H2, D1, D) )
    ;   D = D0 ).
main :- singleton_heap(H, 0, a), empty_assoc(E), search(H, E, D), assoc_to_list(D, L), writeln(L), print(D), nl,
    findall(X-Y, edge(X,Y,_), Es), vertices_edges_to_ugraph([], Es, G), top_sort(G, T), writeln(T).
