main :- split_string("The cat, the hat; THE end.", " ", ",;.", Ws0), maplist(string_lower, Ws0, Ws1), maplist([S,A]>>atom_string(A,S), Ws1, Ws),
    msort(Ws, Sorted), clumped(Sorted, Counts), transpose_pairs(Counts, T), writeq(T), nl,
    forall(order_by([desc(N), asc(W)], member(W-N, Counts)), format("~a~t~6|~d~n", [W, N])),
    normalize_space(atom(X), "  a   b "), writeq(X), nl, atomic_list_concat(Ps, ', ', 'a, b, 3'), writeq(Ps), nl,
    sumlist([], Z), term_string(Q, "foo(1+2)"), with_output_to(string(O), write(Q-Z)), writeq(O), nl,
    string_concat(abc, "def", TC), writeq(TC), nl, string_code(1, "abc", Co), writeln(Co), pairs_keys_values(KV, [a], [1]), print(KV), nl.
