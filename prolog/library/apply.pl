% Calling a goal for each element of a list.
%
% Each loop takes its lists first, so that indexing finds the clause without a choice point.

:- module(apply,
          [ convlist/3, exclude/3, foldl/4, foldl/5, foldl/6, foldl/7, include/3, maplist/2,
            maplist/3, maplist/4, maplist/5, maplist/6, maplist/7, partition/4, partition/5,
            scanl/4, scanl/5, scanl/6, scanl/7
          ]).

:- meta_predicate
    convlist(2, +, -),
    exclude(1, +, -),
    include(1, +, -),
    partition(1, +, -, -),
    partition(2, +, -, -, -),
    maplist(1, ?),
    maplist(2, ?, ?),
    maplist(3, ?, ?, ?),
    maplist(4, ?, ?, ?, ?),
    maplist(5, ?, ?, ?, ?, ?),
    maplist(6, ?, ?, ?, ?, ?, ?),
    foldl(3, ?, +, -),
    foldl(4, ?, ?, +, -),
    foldl(5, ?, ?, ?, +, -),
    foldl(6, ?, ?, ?, ?, +, -),
    scanl(3, ?, +, -),
    scanl(4, ?, ?, +, -),
    scanl(5, ?, ?, ?, +, -),
    scanl(6, ?, ?, ?, ?, +, -).

%!  maplist(:Goal, ?Xs) is nondet.
%   Goal holds for each element of Xs.
maplist(Goal, Xs) :-
    map(Xs, Goal).

map([], _).
map([X|Xs], Goal) :-
    call(Goal, X),
    map(Xs, Goal).

%!  maplist(:Goal, ?Xs, ?Ys) is nondet.
%   Goal holds for the elements at each position of the two lists.
maplist(Goal, Xs, Ys) :-
    map(Xs, Ys, Goal).

map([], [], _).
map([X|Xs], [Y|Ys], Goal) :-
    call(Goal, X, Y),
    map(Xs, Ys, Goal).

%!  maplist(:Goal, ?Xs, ?Ys, ?Zs) is nondet.
%   Goal holds for the elements at each position of the three lists.
maplist(Goal, Xs, Ys, Zs) :-
    map(Xs, Ys, Zs, Goal).

map([], [], [], _).
map([X|Xs], [Y|Ys], [Z|Zs], Goal) :-
    call(Goal, X, Y, Z),
    map(Xs, Ys, Zs, Goal).

%!  maplist(:Goal, ?Xs, ?Ys, ?Zs, ?Ws) is nondet.
%   Goal holds for the elements at each position of the four lists.
maplist(Goal, Xs, Ys, Zs, Ws) :-
    map(Xs, Ys, Zs, Ws, Goal).

map([], [], [], [], _).
map([X|Xs], [Y|Ys], [Z|Zs], [W|Ws], Goal) :-
    call(Goal, X, Y, Z, W),
    map(Xs, Ys, Zs, Ws, Goal).

%!  maplist(:Goal, ?Xs, ?Ys, ?Zs, ?Ws, ?Vs) is nondet.
%   Goal holds for the elements at each position of the five lists.
maplist(Goal, Xs, Ys, Zs, Ws, Vs) :-
    map(Xs, Ys, Zs, Ws, Vs, Goal).

map([], [], [], [], [], _).
map([X|Xs], [Y|Ys], [Z|Zs], [W|Ws], [V|Vs], Goal) :-
    call(Goal, X, Y, Z, W, V),
    map(Xs, Ys, Zs, Ws, Vs, Goal).

%!  maplist(:Goal, ?Xs, ?Ys, ?Zs, ?Ws, ?Vs, ?Us) is nondet.
%   Goal holds for the elements at each position of the six lists.
maplist(Goal, Xs, Ys, Zs, Ws, Vs, Us) :-
    map(Xs, Ys, Zs, Ws, Vs, Us, Goal).

map([], [], [], [], [], [], _).
map([X|Xs], [Y|Ys], [Z|Zs], [W|Ws], [V|Vs], [U|Us], Goal) :-
    call(Goal, X, Y, Z, W, V, U),
    map(Xs, Ys, Zs, Ws, Vs, Us, Goal).

%!  foldl(:Goal, ?Xs, +State0, -State) is nondet.
%   Calls Goal on each element, from the left, with the state before it and after it.
foldl(Goal, Xs, State0, State) :-
    fold(Xs, Goal, State0, State).

fold([], _, State, State).
fold([X|Xs], Goal, State0, State) :-
    call(Goal, X, State0, State1),
    fold(Xs, Goal, State1, State).

%!  foldl(:Goal, ?Xs, ?Ys, +State0, -State) is nondet.
%   Like foldl/4, over two lists in step.
foldl(Goal, Xs, Ys, State0, State) :-
    fold(Xs, Ys, Goal, State0, State).

fold([], [], _, State, State).
fold([X|Xs], [Y|Ys], Goal, State0, State) :-
    call(Goal, X, Y, State0, State1),
    fold(Xs, Ys, Goal, State1, State).

%!  foldl(:Goal, ?Xs, ?Ys, ?Zs, +State0, -State) is nondet.
%   Like foldl/4, over three lists in step.
foldl(Goal, Xs, Ys, Zs, State0, State) :-
    fold(Xs, Ys, Zs, Goal, State0, State).

fold([], [], [], _, State, State).
fold([X|Xs], [Y|Ys], [Z|Zs], Goal, State0, State) :-
    call(Goal, X, Y, Z, State0, State1),
    fold(Xs, Ys, Zs, Goal, State1, State).

%!  foldl(:Goal, ?Xs, ?Ys, ?Zs, ?Ws, +State0, -State) is nondet.
%   Like foldl/4, over four lists in step.
foldl(Goal, Xs, Ys, Zs, Ws, State0, State) :-
    fold(Xs, Ys, Zs, Ws, Goal, State0, State).

fold([], [], [], [], _, State, State).
fold([X|Xs], [Y|Ys], [Z|Zs], [W|Ws], Goal, State0, State) :-
    call(Goal, X, Y, Z, W, State0, State1),
    fold(Xs, Ys, Zs, Ws, Goal, State1, State).

%!  scanl(:Goal, ?Xs, +State0, -States) is nondet.
%   Like foldl/4, but gives every state, starting with State0.
scanl(Goal, Xs, State0, [State0|States]) :-
    scan(Xs, Goal, State0, States).

scan([], _, _, []).
scan([X|Xs], Goal, State0, [State|States]) :-
    call(Goal, X, State0, State),
    scan(Xs, Goal, State, States).

%!  scanl(:Goal, ?Xs, ?Ys, +State0, -States) is nondet.
%   Like foldl/5, but gives every state, starting with State0.
scanl(Goal, Xs, Ys, State0, [State0|States]) :-
    scan(Xs, Ys, Goal, State0, States).

scan([], [], _, _, []).
scan([X|Xs], [Y|Ys], Goal, State0, [State|States]) :-
    call(Goal, X, Y, State0, State),
    scan(Xs, Ys, Goal, State, States).

%!  scanl(:Goal, ?Xs, ?Ys, ?Zs, +State0, -States) is nondet.
%   Like foldl/6, but gives every state, starting with State0.
scanl(Goal, Xs, Ys, Zs, State0, [State0|States]) :-
    scan(Xs, Ys, Zs, Goal, State0, States).

scan([], [], [], _, _, []).
scan([X|Xs], [Y|Ys], [Z|Zs], Goal, State0, [State|States]) :-
    call(Goal, X, Y, Z, State0, State),
    scan(Xs, Ys, Zs, Goal, State, States).

%!  scanl(:Goal, ?Xs, ?Ys, ?Zs, ?Ws, +State0, -States) is nondet.
%   Like foldl/7, but gives every state, starting with State0.
scanl(Goal, Xs, Ys, Zs, Ws, State0, [State0|States]) :-
    scan(Xs, Ys, Zs, Ws, Goal, State0, States).

scan([], [], [], [], _, _, []).
scan([X|Xs], [Y|Ys], [Z|Zs], [W|Ws], Goal, State0, [State|States]) :-
    call(Goal, X, Y, Z, W, State0, State),
    scan(Xs, Ys, Zs, Ws, Goal, State, States).

%!  include(:Test, +List, -Passed) is det.
%   Passed has the elements of List that pass Test.
include(Test, List, Passed) :-
    split(List, Test, Passed, _).

%!  exclude(:Test, +List, -Failed) is det.
%   Failed has the elements of List that fail Test.
exclude(Test, List, Failed) :-
    split(List, Test, _, Failed).

%!  partition(:Test, +List, -Passed, -Failed) is det.
%   Splits List into the elements that pass Test and those that fail it.
partition(Test, List, Passed, Failed) :-
    split(List, Test, Passed, Failed).

split([], _, [], []).
split([X|Xs], Test, Passed, Failed) :-
    (   call(Test, X)
    ->  Passed = [X|Rest],
        split(Xs, Test, Rest, Failed)
    ;   Failed = [X|Rest],
        split(Xs, Test, Passed, Rest)
    ).

%!  partition(:Compare, +List, -Less, -Equal, -Greater) is semidet.
%   Splits List by whether Compare gives `<`, `=` or `>` for an element.
partition(Compare, List, Less, Equal, Greater) :-
    split(List, Compare, Less, Equal, Greater).

split([], _, [], [], []).
split([X|Xs], Compare, Less, Equal, Greater) :-
    call(Compare, X, Order),
    (   Order == (<)
    ->  Less = [X|Rest],
        split(Xs, Compare, Rest, Equal, Greater)
    ;   Order == (=)
    ->  Equal = [X|Rest],
        split(Xs, Compare, Less, Rest, Greater)
    ;   Order == (>)
    ->  Greater = [X|Rest],
        split(Xs, Compare, Less, Equal, Rest)
    ;   must_be(oneof([<, =, >]), Order)
    ).

%!  convlist(:Goal, +Xs, -Ys) is det.
%   Like maplist/3, but leaves out the elements for which Goal fails.
convlist(Goal, Xs, Ys) :-
    convert(Xs, Ys, Goal).

convert([], [], _).
convert([X|Xs], Converted, Goal) :-
    (   call(Goal, X, Y)
    ->  Converted = [Y|Ys]
    ;   Converted = Ys
    ),
    convert(Xs, Ys, Goal).
