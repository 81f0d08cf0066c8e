% sizes: 12 24
% Branch and bound: up to three of each of Size items, under a limit on their weight.

:- use_module(library(clpq)).

bench(Size) :-
    length(Counts, Size),
    foldl(item, Counts, 1-0-0, _-Weight-Worth),
    {Weight =< 31*Size + 1r2},
    bb_inf(Counts, -Worth, Least),
    integer(Least).

item(Count, Number-Weight-Worth, Next-(Weight + Heavy*Count)-(Worth + Price*Count)) :-
    {Count >= 0, Count =< 3},
    Heavy is 11 + Number*37 mod 41,
    Price is Heavy + 3 + Number*13 mod 17,
    Next is Number + 1.
