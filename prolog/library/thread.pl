% Goals that other systems spread over threads. Here they run one after another.

:- module(thread,
          [ concurrent/3, concurrent_and/2, concurrent_and/3, concurrent_forall/2,
            concurrent_forall/3, concurrent_maplist/2, concurrent_maplist/3, concurrent_maplist/4,
            first_solution/3
          ]).

:- meta_predicate
    concurrent(+, :, +),
    concurrent_and(0, 0),
    concurrent_and(0, 0, +),
    concurrent_forall(0, 0),
    concurrent_forall(0, 0, +),
    concurrent_maplist(1, +),
    concurrent_maplist(2, ?, ?),
    concurrent_maplist(3, ?, ?, ?),
    first_solution(-, :, +).

%!  concurrent(+Workers, :Goals, +Options) is semidet.
%   Calls each of Goals once.
concurrent(Workers, Module:Goals, _) :-
    must_be(positive_integer, Workers),
    must_be(list, Goals),
    maplist(once_in(Module), Goals).

once_in(Module, Goal) :-
    once(Module:Goal).

%!  first_solution(-Result, :Goals, +Options) is semidet.
%   Calls the first of Goals once. They are meant as different ways to the same Result.
first_solution(_, Module:Goals, _) :-
    must_be(list, Goals),
    Goals = [First|_],
    once(Module:First).

%!  concurrent_forall(:Generator, :Test) is semidet.
%!  concurrent_forall(:Generator, :Test, +Options) is semidet.
%   The same as forall/2.
concurrent_forall(Generator, Test) :-
    forall(Generator, Test).

concurrent_forall(Generator, Test, _) :-
    forall(Generator, Test).

%!  concurrent_maplist(:Goal, +Xs) is semidet.
%!  concurrent_maplist(:Goal, ?Xs, ?Ys) is semidet.
%!  concurrent_maplist(:Goal, ?Xs, ?Ys, ?Zs) is semidet.
%   Like maplist/2 and its kin, with only the first solution of each call.
concurrent_maplist(Goal, Xs) :-
    maplist(first(Goal), Xs).

concurrent_maplist(Goal, Xs, Ys) :-
    maplist(first(Goal), Xs, Ys).

concurrent_maplist(Goal, Xs, Ys, Zs) :-
    maplist(first(Goal), Xs, Ys, Zs).

first(Goal, X) :-
    once(call(Goal, X)).

first(Goal, X, Y) :-
    once(call(Goal, X, Y)).

first(Goal, X, Y, Z) :-
    once(call(Goal, X, Y, Z)).

%!  concurrent_and(:Generator, :Test) is nondet.
%!  concurrent_and(:Generator, :Test, +Options) is nondet.
%   The same as `Generator, Test`.
concurrent_and(Generator, Test) :-
    call(Generator),
    call(Test).

concurrent_and(Generator, Test, _) :-
    concurrent_and(Generator, Test).
