% Place the fewest queens that attack or occupy every square of a board with holes in it.

%!  model(-Queens, -Count) is det.
model(Queens, Count) :-
    findall(Square-_, square(8, Square), Board),
    pairs_values(Board, Queens),
    Queens ins 0..1,
    maplist(watched(Board), Board),
    sum(Queens, #=, Count).

square(Size, Row/Column) :-
    between(1, Size, Row),
    between(1, Size, Column),
    draw(1, 100, Roll),
    Roll > 15.

watched(Board, Square-_) :-
    include(in_line(Square), Board, Lines),
    pairs_values(Lines, Queens),
    sum(Queens, #>=, 1).

in_line(Row1/Column1, Row2/Column2-_) :-
    Down is abs(Row1 - Row2),
    Across is abs(Column1 - Column2),
    (   Down * Across =:= 0
    ->  true
    ;   Down =:= Across
    ).
