% sizes: 2500 10000
% Many engines at once, each asked for fifty answers in turn.

counter(From, Engine) :-
    engine_create(N, between(From, inf, N), Engine).

add_next(Engine, Sum0, Sum) :-
    engine_next(Engine, N),
    Sum is Sum0 + N.

round(Engines, _, Sum0, Sum) :-
    foldl(add_next, Engines, Sum0, Sum).

bench(Size) :-
    numlist(1, Size, Starts),
    maplist(counter, Starts, Engines),
    numlist(1, 50, Rounds),
    foldl(round(Engines), Rounds, 0, Sum),
    maplist(engine_destroy, Engines),
    writeln(Sum).
