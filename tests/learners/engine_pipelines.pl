% Generators, accumulators and a sieve, as engines and lazy lists.
:- use_module(library(lazy_lists)).

take(0, _, []) :- !.
take(N, E, [X|Xs]) :- engine_next(E, X), !, M is N - 1, take(M, E, Xs).
take(_, _, []).

fibs(A, B) :- engine_yield(A), C is A + B, fibs(B, C).

filtered(Source, P, X) :- repeat, engine_next(Source, X), X mod P =\= 0.
primes(Source) :-
    engine_next(Source, P),
    engine_yield(P),
    engine_create(X, filtered(Source, P, X), Next),
    primes(Next).

mean(Sum, Count) :-
    engine_fetch(X), S is Sum + X, N is Count + 1, Mean is S / N,
    engine_yield(Mean), mean(S, N).

merged(A, B, Zs) :- ( engine_next(A, X) -> Zs = [X|Rest], merged(B, A, Rest) ; take(99, B, Zs) ).

collatz(N, M, N) :- N > 0, ( N =:= 1 -> M = 0 ; N mod 2 =:= 0 -> M is N // 2 ; M is 3 * N + 1 ).

:- dynamic item/1.

main :-
    engine_create(_, fibs(0, 1), F), take(10, F, Fibs), engine_destroy(F), print(Fibs), nl,
    engine_create(N, between(2, inf, N), Naturals),
    engine_create(_, primes(Naturals), Sieve), take(15, Sieve, Primes), print(Primes), nl,
    engine_create(_, mean(0, 0), _, [alias(average)]),
    forall(member(X, [2, 4, 9]), (engine_post(average, X, M), print(M), nl)),
    engine_create(X, member(X, [a, b]), A), engine_create(X, between(1, 4, X), B),
    merged(A, B, Zs), print(Zs), nl,
    engine_create(X, setup_call_cleanup(writeln(open), member(X, [1, 2]), writeln(close)), C),
    engine_next(C, One), print(One), nl, engine_destroy(C),
    engine_create(X, (X = 1 ; throw(oops)), D),
    engine_next_reified(D, R1), catch(engine_next(D, _), Ball, true), print(R1-Ball), nl,
    forall(between(1, 100, I), assertz(item(I))),
    engine_create(I, item(I), Items), engine_next(Items, First),
    retractall(item(_)), take(200, Items, Later), length(Later, Left), print(First-Left), nl,
    lazy_findall(Y, (between(1, inf, Y), 0 is Y mod 7), Sevens),
    ( Sevens = [_, 15|_] -> true ; Sevens = [_, Second, Third|_], print(Second-Third), nl ),
    lazy_list(collatz, 6, Orbit), lazy_list_length(Orbit, Steps), print(Steps-Orbit), nl,
    open_string("one\ntwo\n", In), lazy_list(lazy_read_lines(In, [as(atom)]), Lines),
    forall(member(Line, Lines), writeln(Line)),
    numlist(1, 2000, Ns),
    maplist([K, E]>>engine_create(V, between(K, inf, V), E), Ns, Engines),
    maplist(engine_next, Engines, _), maplist(engine_next, Engines, Vs), sum_list(Vs, Sum),
    print(Sum), nl.
