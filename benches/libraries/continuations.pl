% sizes: 250000 1000000
% A counter whose state a handler keeps.

count(0) :- !.
count(N) :-
    shift(get(Sum)),
    Next is Sum + N,
    shift(put(Next)),
    M is N - 1,
    count(M).

with_state(Goal, State0, State) :-
    reset(Goal, Command, Rest),
    (   Rest == 0
    ->  State = State0
    ;   Command = get(State0)
    ->  with_state(Rest, State0, State)
    ;   Command = put(State1),
        with_state(Rest, State1, State)
    ).

bench(Size) :-
    with_state(count(Size), 0, Sum),
    writeln(Sum).
