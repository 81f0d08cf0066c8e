% sizes: 6 12
% The voltages in a square grid of equal resistors, with a battery across two corners.

:- use_module(library(clpq)).

bench(Size) :-
    Count is Size*Size,
    functor(Volts, volts, Count),
    Inner is Count - 1,
    numlist(2, Inner, Nodes),
    maplist(balance(Size, Volts), Nodes),
    arg(1, Volts, 0),
    arg(Count, Volts, 12),
    ground(Volts).

balance(Size, Volts, Node) :-
    findall(Other, neighbour(Size, Node, Other), Others),
    arg(Node, Volts, Own),
    foldl(current(Volts, Own), Others, 0, Sum),
    {Sum = 0}.

current(Volts, Own, Other, Sum, Sum + Theirs - Own) :-
    arg(Other, Volts, Theirs).

neighbour(Size, Node, Other) :-
    member(Down-Right, [0-1, 1-0, 0-(-1), -1-0]),
    Row is (Node - 1) // Size + Down,
    Column is (Node - 1) mod Size + Right,
    min(Row, Column) >= 0,
    max(Row, Column) < Size,
    Other is Row*Size + Column + 1.
