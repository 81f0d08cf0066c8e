% Streams and automata on infinite words, by coinduction.
:- use_module(library(coinduction)).

:- coinductive stream/1, accepts/2, comember/2.

stream([H|T]) :- digit(H), stream(T).
digit(0).
digit(1).

accepts(State, [X|Xs]) :- step(State, X, Next), accepts(Next, Xs).
step(s0, a, s1). step(s1, b, s2). step(s2, c, s0). step(s2, e, s0).

comember(X, List) :- drop(X, List, Rest), comember(X, Rest).
drop(X, [X|Rest], Rest) :- !.
drop(X, [_|List], Rest) :- drop(X, List, Rest).

prefix_of(Word, Length, Prefix) :- length(Prefix, Length), append(Prefix, _, Word).
check(Goal) :- ( call(Goal) -> writeln(yes) ; writeln(no) ).

main :-
    Bits = [0, 1, 1|Bits], check(stream(Bits)),
    Other = [0, 2|Other], check(stream(Other)),
    forall(limit(4, accepts(s0, Word)), (prefix_of(Word, 7, Prefix), print(Prefix), nl)),
    Loop = [3, 4, 5|Loop], check(comember(4, [1, 2|Loop])).
