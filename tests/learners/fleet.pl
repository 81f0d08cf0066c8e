main :- see('fleet.txt'), repeat, read(T), ( T == end_of_file -> !, seen ; portray_clause(T), fail ),
    open('fleet.txt', read, S), read(S, _), read_term(S, U, [variable_names(Vs)]), close(S),
    term_variables(U, [_,'$VAR'('_')]), write_term(U, [variable_names(Vs), numbervars(true)]), nl,
    catch(open('nowhere.txt', read, _), error(E, _), (print(E), nl)),
    term_to_atom(f(A, B, A), Text), atom_length(Text, N), (N > 0 -> atom_to_term('p(X, Y)', P, Bs), P = p(1, 2), print(Bs) ; print(B)), nl.
