shift(K, C, D) :- ( code_type(C, upper) -> B = 0'A ; code_type(C, lower) -> B = 0'a ), !, D is (C-B+K) mod 26 + B.
shift(_, C, C).
roman(0, '') :- !.
roman(N, R) :- member(V-S, [1000-'M',900-'CM',100-'C',90-'XC',10-'X',5-'V',4-'IV',1-'I']), N >= V, !, M is N-V, roman(M, T), atom_concat(S, T, R).
main :- name('Hello, World!', Cs), maplist(shift(13), Cs, Ds), format("~s~n", [Ds]), roman(1994, R), writeq(R), nl,
    char_type(U, to_lower(a)), char_type(a, to_lower(L)), upcase_atom(ab, AB), char_type('7', digit(W)), writeq([U,L,AB,W]), nl,
    atom_chars(X, ['1','2']), atom_number(X, N), writeq(X/N), nl, writeq(['\n', '', 'don''t', "q\"", [], {}, 'A', a_1]), nl.
