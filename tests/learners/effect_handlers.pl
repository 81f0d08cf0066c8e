% State, output, iterators and a scheduler, all made of reset/3 and shift/1.

get(S) :- shift(get(S)).
put(S) :- shift(put(S)).
say(X) :- shift(say(X)).

run_state(Goal, S0, S) :-
    reset(Goal, Command, Rest),
    (   Rest == 0 -> S = S0
    ;   Command = get(X) -> X = S0, run_state(Rest, S0, S)
    ;   Command = put(S1) -> run_state(Rest, S1, S)
    ;   shift(Command), run_state(Rest, S0, S)
    ).

collect(Goal, List) :-
    reset(Goal, say(X), Rest),
    (   Rest == 0 -> List = []
    ;   List = [X|Xs], collect(Rest, Xs)
    ).

count(0) :- !.
count(N) :- get(S), T is S + N, put(T), say(T), M is N - 1, count(M).

walk(nil).
walk(t(L, X, R)) :- walk(L), say(X), walk(R).

same_fringe(A, B) :- same_next(walk(A), walk(B)).
same_next(A, B) :-
    reset(A, say(X), RestA),
    reset(B, say(Y), RestB),
    (   RestA == 0 -> RestB == 0
    ;   X == Y, same_next(RestA, RestB)
    ).

schedule([]).
schedule([Task|Tasks]) :-
    reset(Task, Request, Rest),
    (   Rest == 0 -> schedule(Tasks)
    ;   Request = fork(Other) -> append(Tasks, [Other, Rest], Next), schedule(Next)
    ;   append(Tasks, [Rest], Next), schedule(Next)
    ).

worker(_, 0) :- !.
worker(Name, N) :- format("~w~w ", [Name, N]), shift(yield), M is N - 1, worker(Name, M).

deep(0) :- !.
deep(N) :- say(N), M is N - 1, deep(M), say(N).

first_over(Limit, X) :- say(start), member(X, [1, 5, 9]), X > Limit, !.

main :-
    collect(run_state(count(4), 0, S), Said), print(S-Said), nl,
    run_state(collect(count(4), Said2), 0, S2), print(S2-Said2), nl,
    A = t(t(nil, 1, nil), 2, t(nil, 3, nil)), B = t(nil, 1, t(t(nil, 2, nil), 3, nil)),
    ( same_fringe(A, B) -> writeln(same) ; writeln(different) ),
    ( same_fringe(A, t(nil, 1, nil)) -> writeln(same) ; writeln(different) ),
    schedule([(shift(fork(worker(b, 2))), worker(a, 3)), worker(c, 1)]), nl,
    collect(deep(20000), Long), length(Long, Length), writeln(Length),
    findall(X-L, collect(first_over(2, X), L), Firsts), print(Firsts), nl,
    findall(X, (reset((member(Y, [a, b]), say(Y)), say(X), K), K \== 0), Xs), print(Xs), nl,
    findall(X, reset((between(1, 3, Y), say(Y), fail), say(X), _), Ys), print(Ys), nl,
    reset((say(V), W is V * 2), say(V), Twice),
    findall(W, (member(V, [1, 2, 3]), call(Twice)), Ws), print(Ws), nl.
