% Sudoku by constraints: state the rules, and let the solver do the searching.
%
%     ?- puzzle(_Puzzle), sudoku0(_Puzzle, Solution).

:- use_module(library(clpfd)).

%!  sudoku0(+Puzzle, -Rows) is semidet.
%
%   Rows solves Puzzle, which is nine rows of nine digits with 0 for an empty cell.

sudoku0(Puzzle, Rows) :-
    maplist(maplist(given_cell), Puzzle, Rows),
    sudoku(Rows).

given_cell(Given, Cell) :-
    (   Given == 0
    ->  true
    ;   Cell = Given
    ).

%!  sudoku(?Rows) is semidet.
%
%   Fills the variables in Rows, nine lists of nine cells, with the first solution found.

sudoku(Rows) :-
    length(Rows, 9),
    maplist(same_length(Rows), Rows),
    append(Rows, Vars),
    Vars ins 1..9,
    transpose(Rows, Columns),
    rows_boxes(Rows, Boxes),
    maplist(all_different, Rows),
    maplist(all_different, Columns),
    maplist(all_different, Boxes),
    once(labeling([first_fail], Vars)).

% Each band of three rows holds three boxes.
rows_boxes([], []).
rows_boxes([Top, Middle, Bottom|Rows], [Left, Centre, Right|Boxes]) :-
    band_boxes(Top, Middle, Bottom, [Left, Centre, Right]),
    rows_boxes(Rows, Boxes).

band_boxes([], [], [], []).
band_boxes([A, B, C|Top],
           [D, E, F|Middle],
           [G, H, I|Bottom],
           [[A, B, C, D, E, F, G, H, I]|Boxes]) :-
    band_boxes(Top, Middle, Bottom, Boxes).

%!  puzzle(-Puzzle) is det.
%
%   A puzzle to try, with one solution.

puzzle([[0, 0, 0,  2, 6, 0,  7, 0, 1],
        [6, 8, 0,  0, 7, 0,  0, 9, 0],
        [1, 9, 0,  0, 0, 4,  5, 0, 0],

        [8, 2, 0,  1, 0, 0,  0, 4, 0],
        [0, 0, 4,  6, 0, 2,  9, 0, 0],
        [0, 5, 0,  0, 0, 3,  0, 2, 8],

        [0, 0, 9,  3, 0, 0,  0, 7, 4],
        [0, 4, 0,  0, 5, 0,  0, 3, 6],
        [7, 0, 3,  0, 1, 8,  0, 0, 0]]).
