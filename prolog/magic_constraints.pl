% Magic squares of any size, by constraints. Compare magic_square.pl, which generates and tests.
%
%     ?- magic(5, Rows).
%     ?- magic(3, [[8, _, _], Middle, Bottom]).

:- use_module(library(clpfd)).

%!  magic(+Size, ?Rows) is nondet.
%
%   Rows hold each number from 1 to Size*Size, and every row, column and diagonal has the same sum.

magic(Size, Rows) :-
    length(Rows, Size),
    maplist(same_length(Rows), Rows),
    append(Rows, Cells),
    Last is Size * Size,
    Cells ins 1..Last,
    all_different(Cells),
    lines(Rows, Lines),
    Sum is Size * (Last + 1) // 2,
    maplist(adds_up_to(Sum), Lines),
    % The diagonals come first because their cells are in the most lines.
    term_variables(Lines, Vars),
    labeling([ff, indomain_random], Vars).

lines(Rows, [Falling, Rising|Lines]) :-
    diagonal(Rows, Falling),
    reverse(Rows, Upturned),
    diagonal(Upturned, Rising),
    transpose(Rows, Columns),
    append(Rows, Columns, Lines).

diagonal(Rows, Cells) :-
    foldl(diagonal_cell, Rows, Cells, 1, _).

diagonal_cell(Row, Cell, Column, Next) :-
    nth1(Column, Row, Cell),
    Next is Column + 1.

adds_up_to(Sum, Line) :-
    sum(Line, #=, Sum).
