% Rules with three heads, patterns, passive heads, guards that wait, and backtracking.
:- use_module(library(chr)).

:- chr_constraint edge/2, path/3, gcd/1, fib/2, upto/1, item/2, ask/1, told/2, zero/1, domain/2,
                  differ/2, cell/2, swap/0.

edge(A, B) ==> path(A, B, 1).
path(A, B, Short) \ path(A, B, Long) <=> Short =< Long | true.
edge(A, B), path(B, C, Steps) ==> More is Steps + 1, path(A, C, More).

gcd(0) <=> true.
gcd(N) \ gcd(M) <=> N =< M | Rest is M mod N, gcd(Rest).

upto(Last), fib(A, X), fib(B, Y) ==> B =:= A + 1, B < Last | C is B + 1, Z is X + Y, fib(C, Z).

ask(box(Key, [First|_])), item(Key, First) # Id <=> told(Key, First) pragma passive(Id).

zero(X) <=> X = 0 | writeln(zero).

domain(_, []) <=> fail.
domain(X, [Only]) <=> X = Only.
domain(X, Values) <=> nonvar(X) | memberchk(X, Values).
differ(X, Y) <=> nonvar(X), nonvar(Y) | X \== Y.
differ(X, Y), domain(X, Values) <=> nonvar(Y), select(Y, Values, Rest) | domain(X, Rest).

swap \ cell(I, X), cell(J, Y) <=> I < J, X > Y | cell(I, Y), cell(J, X).

show(Goal, Pattern) :-
    forall(Goal, ( findall(Pattern, find_chr_constraint(Pattern), Found), msort(Found, Sorted), print(Sorted), nl )).

colour(Colours) :-
    Colours = [A, B, C],
    maplist([X]>>domain(X, [r, g, b]), Colours),
    maplist(differ, [A, B, A, C, B, C], [B, A, C, A, C, B]),
    A = r,
    member(B, [r, g, b]).

main :-
    show(( edge(a, b), edge(b, c), edge(c, a), edge(a, c) ), path(_, _, _)),
    show(( gcd(9), member(N, [6, 7]), gcd(N) ), gcd(_)),
    show(( fib(0, 1), fib(1, 1), upto(8) ), fib(_, _)),
    show(( item(k, 1), ask(box(K, [1, 2])), K = k ), told(_, _)),
    show(( ask(box(k, [1])), item(k, 1) ), told(_, _)),
    show(( numlist(1, 40, Keys), maplist(item, Late, Keys), Late = Keys, ask(box(33, [33])) ), told(_, _)),
    \+ \+ ( zero(X), writeln(waiting), X = 0 ),
    \+ \+ ( zero(Y), findall(Y, true, [Copy]), Copy = 1, writeln(copied) ),
    forall(colour(Colours), ( print(Colours), nl )),
    show(( foldl([V, I, J]>>( cell(I, V), J is I + 1 ), [5, 3, 9, 1, 7], 1, _), swap ), cell(_, _)).
