% Queens on a chessboard of any size, none attacking another.
%
%     ?- queens(8, Rows).

:- use_module(library(clpfd)).

%!  queens(+Size, -Rows) is nondet.
%
%   Rows has the row of the queen in each column of a Size by Size board.

queens(Size, Rows) :-
    length(Rows, Size),
    Rows ins 1..Size,
    peaceful(Rows),
    labeling([ff], Rows).

peaceful([]).
peaceful([Row|Rows]) :-
    foldl(out_of_reach(Row), Rows, 1, _),
    peaceful(Rows).

% Two queens that are Distance columns apart share neither a row nor a diagonal.
out_of_reach(Row, Other, Distance, Next) :-
    Row #\= Other,
    abs(Row - Other) #\= Distance,
    Next is Distance + 1.
