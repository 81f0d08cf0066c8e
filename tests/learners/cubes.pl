:- use_module(library(pio)).
:- use_module(library(dcg/basics)).
:- use_module(library(dcg/high_order)).
games([]) --> eos, !.
games([I-Ds|T]) --> "Game ", integer(I), ": ", sequence(draw, `; `, Ds), "\n", games(T).
draw(D) --> sequence(cube, `, `, D).
cube(C-N) --> integer(N), " ", string_without(",;\n", Cs), { atom_codes(C, Cs) }.
main :- phrase_from_file(games(Gs), 'cubes.txt'), print(Gs), nl,
    forall(member(I-Ds, Gs), (append(Ds, All), keysort(All, S), group_pairs_by_key(S, G), writeln(I:G))).
