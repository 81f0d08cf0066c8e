% library(clpq): a rectangle is cut into nine squares of different sizes, and a game is solved.

:- use_module(library(clpq)).

% Each equation says that two sides of a cut are as long as each other.
tiling(Width, Sizes) :-
    Sizes = [A, B, C, D, E, F, G, H, I],
    maplist(positive, Sizes),
    all_apart(Sizes),
    { A + B = Width, B = C + D, A + F = B + C, A = E + F, E = F + G, F + C = G + H, D = C + H,
      I = D + H, G = H + I, A + E = 1
    }.

positive(Size) :- {Size > 0}.

all_apart([]).
all_apart([Size|Sizes]) :- maplist(apart(Size), Sizes), all_apart(Sizes).

apart(A, B) :- {A =\= B}.

value(Rows, Mix, Value) :-
    same_length(Rows, Mix),
    foldl([P, S, S + P]>>{P >= 0}, Mix, 0, Total),
    {Total = 1},
    columns(Rows, Mix, Value),
    maximize(Value).

columns([[]|_], _, _) :- !.
columns(Rows, Mix, Value) :-
    foldl(payoff, Rows, Mix, Rests, 0, Expected),
    {Expected >= Value},
    columns(Rests, Mix, Value).

payoff([Gain|Rest], P, Rest, Sum, Sum + Gain*P).

main :-
    tiling(Width, Sizes), print(Width-Sizes), nl,
    value([[0, -1, 2], [3, 0, -1], [-1, 1, 0]], Mix, Value), print(Mix-Value), nl,
    {X + Y =< 4, X - Y >= 1, Y > 0}, sup(Y, Top), inf(X, Left), print(Top-Left), nl,
    dump([X], [x], Range), msort(Range, Sorted), print(Sorted), nl.
