% sizes: 15 30
% A production plan: Size products compete for Size resources.

:- use_module(library(clpq)).

bench(Size) :-
    length(Amounts, Size),
    maplist(not_negative, Amounts),
    numlist(1, Size, Resources),
    maplist(capacity(Amounts), Resources),
    weighted(Amounts, 0, Profit),
    sup(Profit, Most),
    maximize(Profit),
    Profit =:= Most.

not_negative(Amount) :-
    {Amount >= 0}.

capacity(Amounts, Resource) :-
    weighted(Amounts, Resource, Used),
    {Used =< 1000 + 7*Resource}.

weighted(Amounts, Seed, Sum) :-
    foldl(add_weighted, Amounts, Seed-0, _-Sum).

add_weighted(Amount, Seed0-Sum, Seed-(Sum + Weight*Amount)) :-
    Seed is (Seed0*1103515245 + 12345) mod 2147483648,
    Weight is 1 + (Seed >> 16) mod 20.
