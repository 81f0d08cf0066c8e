% Magic squares by pruning: add up each line as soon as its three cells are filled, so that
% one bad start rules out every grid that begins with it.
%
%     ?- prune_magic(Square, 15).
%
% Leave the sum unbound to see how much more there is to search when it is not known.

%!  prune_magic(-Square, ?Sum) is nondet.
%
%   Square lists the digits 1 to 9, row after row, so that every row, column and diagonal
%   adds up to Sum. Each attempt is written as it is made.

prune_magic(Square, Sum) :-
    magic_stages(Square, Stages),
    numlist(1, 9, Digits),
    fill_stages(Stages, Digits, Square, Sum).

% A stage is the cells to fill next, with the lines that they complete.
magic_stages([A, B, C,
              D, E, F,
              G, H, I],
             [ stage([A, B, C], [A+B+C]),
               stage([D, E, F], [D+E+F]),
               stage([G],       [A+D+G, C+E+G]),
               stage([H],       [B+E+H]),
               stage([I],       [G+H+I, C+F+I, A+E+I])
             ]).

fill_stages([], _, _, _).
fill_stages([stage(Cells, Lines)|Stages], Digits, Square, Sum) :-
    foldl(select, Cells, Digits, Unused),
    format("trying partial solution ~w~n", [Square]),
    maplist(line_sum(Sum), Lines),
    report_progress(Stages),
    fill_stages(Stages, Unused, Square, Sum).

line_sum(Sum, Line) :-
    Sum is Line.

report_progress([]) :-
    writeln('YES!').
report_progress([_|_]) :-
    writeln('OK so far ...').
