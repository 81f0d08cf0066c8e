% Fill-a-pix: a clue counts the black cells in the three by three block around it.

%!  model(-Cells, -Cost) is det.
model(Cells, 0) :-
    Size = 60,
    matrix(Size, Size, Rows, _, Pairs),
    maplist(cell, Pairs, Cells),
    bands(Rows).

cell(Cell-Original, Cell) :-
    Cell in 0..1,
    draw(0, 1, Original).

bands([_, _]).
bands([Top, Middle, Bottom|Rows]) :-
    blocks(Top, Middle, Bottom),
    bands([Middle, Bottom|Rows]).

blocks([_, _], _, _).
blocks([A, B, C|Top], [D, E, F|Middle], [G, H, I|Bottom]) :-
    maybe_clue([A, B, C, D, E, F, G, H, I]),
    blocks([B, C|Top], [E, F|Middle], [H, I|Bottom]).

maybe_clue(Block) :-
    draw(1, 100, Roll),
    (   Roll =< 55
    ->  pairs_keys_values(Block, Cells, Originals),
        sum_list(Originals, Clue),
        sum(Cells, #=, Clue)
    ;   true
    ).
