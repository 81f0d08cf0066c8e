% Rebuild a black and white picture from its sums along rows, columns and both diagonals.

%!  model(-Pixels, -Cost) is det.
model(Pixels, 0) :-
    Size = 44,
    findall(Row-Column, (between(1, Size, Row), between(1, Size, Column)), Places),
    maplist(pixel, Places, Pixels, Cells),
    Pixels ins 0..1,
    maplist(scan(Cells), [1-0, 0-1, 1-1, 1-(-1)]).

pixel(Place, Pixel, cell(Place, Pixel, Original)) :-
    draw(1, 100, Roll),
    (   Roll =< 25
    ->  Original = 1
    ;   Original = 0
    ).

scan(Cells, Direction) :-
    maplist(on_ray(Direction), Cells, Keyed),
    keysort(Keyed, Sorted),
    group_pairs_by_key(Sorted, Rays),
    maplist(same_sum, Rays).

on_ray(Down-Across, cell(Row-Column, Pixel, Original), Ray-(Pixel-Original)) :-
    Ray is Down * Row + Across * Column.

same_sum(_-Pairs) :-
    pairs_keys_values(Pairs, Pixels, Originals),
    sum_list(Originals, Sum),
    sum(Pixels, #=, Sum).
