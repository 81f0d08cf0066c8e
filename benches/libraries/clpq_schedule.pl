% sizes: 50 200
% The critical path of a project, in which each task waits for two earlier ones.

:- use_module(library(clpq)).

bench(Size) :-
    functor(Starts, starts, Size),
    numlist(1, Size, Tasks),
    maplist(place(Starts, End), Tasks),
    minimize(End),
    number(End).

place(Starts, End, Task) :-
    arg(Task, Starts, Start),
    {Start >= 0, End >= Start + 1},
    after(Starts, Start, Task - 1 - Task mod 3),
    after(Starts, Start, Task // 2).

after(Starts, Start, Expression) :-
    Earlier is Expression,
    (   Earlier >= 1
    ->  arg(Earlier, Starts, Before),
        Duration is 1 + Earlier*7 mod 11,
        {Start >= Before + Duration}
    ;   true
    ).
