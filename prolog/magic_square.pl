% Magic squares by generate and test: fill in the whole grid, and only then add up.
%
% A grid is a list of nine cells, row after row. A cell holds a digit, or `u` if it is unknown.
%
%     ?- solve([8,u,u,u,5,u,u,u,u], Square).
%
% prune_magic.pl tests while it generates, and sudoku.pl leaves the testing to constraints.

%!  solve(+Puzzle, -Square) is nondet.
%
%   Square completes Puzzle so that every row and every column adds up to 15.
%   The diagonals are free.

solve(Puzzle, Square) :-
    generate_grid(Puzzle, Square),
    rows_and_columns_make(15, Square).

%!  generate_grid(+Puzzle, -Grid) is nondet.
%
%   Grid holds each of the digits 1 to 9 once, and agrees with the known cells of Puzzle.

generate_grid(Puzzle, Grid) :-
    fill_cells([1, 2, 3, 4, 5, 6, 7, 8, 9], Puzzle, Grid).

fill_cells([], [], []).
fill_cells(Digits, [Cell|Cells], [Digit|Grid]) :-
    cell_digit(Cell, Digit),
    select(Digit, Digits, Unused),
    fill_cells(Unused, Cells, Grid).

cell_digit(Cell, Digit) :-
    (   Cell == u
    ->  true
    ;   Digit = Cell
    ).

rows_and_columns_make(Sum, [A, B, C,
                            D, E, F,
                            G, H, I]) :-
    Sum =:= A + B + C,
    Sum =:= D + E + F,
    Sum =:= G + H + I,
    Sum =:= A + D + G,
    Sum =:= B + E + H,
    Sum =:= C + F + I.
