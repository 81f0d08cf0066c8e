% Random numbers and choices. set_random(seed(N)) makes them repeatable.

:- module(random,
          [ getrand/1, maybe/0, maybe/1, maybe/2, random/1, random/3, random_between/3,
            random_member/2, random_numlist/4, random_perm2/4, random_permutation/2,
            random_select/3, random_subseq/3, randseq/3, randset/3, setrand/1
          ]).

%!  random(-Float) is det.
%   Float lies between 0 and 1.
random(Float) :-
    Float is random_float.

%!  random_between(+Low, +High, -Integer) is semidet.
%   Integer is from Low to High, both included. Fails if there is none.
random_between(Low, High, Integer) :-
    must_be(integer, Low),
    must_be(integer, High),
    Low =< High,
    Integer is Low + random(High - Low + 1).

%!  random(+Low, +High, -Number) is det.
%   Number is at least Low and below High. It is an integer if both of them are.
random(Low, High, Number) :-
    must_be(number, Low),
    must_be(number, High),
    (   integer(Low),
        integer(High)
    ->  Number is Low + random(High - Low)
    ;   Number is Low + (High - Low) * random_float
    ).

%!  getrand(-State) is det.
%   State lets setrand/1 repeat the random numbers from here on.
getrand(random_state(Seed)) :-
    Seed is random(1 << 59),
    set_random(seed(Seed)).

%!  setrand(+State) is det.
%   Returns to a state that getrand/1 gave.
setrand(State) :-
    must_be(ground, State),
    (   State = random_state(Seed)
    ->  set_random(seed(Seed))
    ;   type_error(random_state, State)
    ).

%!  maybe is semidet.
%   Succeeds half of the time.
maybe :-
    maybe(1, 2).

%!  maybe(+Probability) is semidet.
%   Succeeds with the given probability.
maybe(Probability) :-
    must_be(between(0.0, 1.0), Probability),
    random_float < Probability.

%!  maybe(+K, +N) is semidet.
%   Succeeds K times out of N.
maybe(K, N) :-
    must_be(nonneg, N),
    must_be(between(0, N), K),
    random(N) < K.

%!  random_perm2(?A, ?B, ?X, ?Y) is semidet.
%   X and Y are A and B, in either order.
random_perm2(A, B, X, Y) :-
    random_permutation([A, B], [X, Y]).

%!  random_member(-Item, +List) is semidet.
%   Item is an element of List. Fails if it is empty.
random_member(Item, List) :-
    random_index(List, Index),
    nth1(Index, List, Item).

random_index(List, Index) :-
    must_be(list, List),
    length(List, Length),
    random_between(1, Length, Index).

%!  random_select(?Item, ?List, ?Rest) is semidet.
%   Takes Item from a random place in List, or puts it at a random place in Rest.
random_select(Item, List, Rest) :-
    (   is_list(List)
    ->  random_index(List, Index)
    ;   random_index([Item|Rest], Index)
    ),
    nth1(Index, List, Item, Rest).

%!  random_subseq(?List, ?Chosen, ?Rest) is semidet.
%   Deals List at random into two lists, keeping its order; or shuffles two lists into one.
random_subseq(List, Chosen, Rest) :-
    (   is_list(List)
    ->  maplist(random_side, List, Sides)
    ;   must_be(list, Chosen),
        must_be(list, Rest),
        findall(Side, ( member(_, Chosen), Side = 0 ; member(_, Rest), Side = 1 ), Sorted),
        random_permutation(Sorted, Sides)
    ),
    deal(Sides, List, Chosen, Rest).

random_side(_, Side) :-
    Side is random(2).

deal([], [], [], []).
deal([Side|Sides], [Item|List], Chosen, Rest) :-
    (   Side == 0
    ->  Chosen = [Item|More],
        deal(Sides, List, More, Rest)
    ;   Rest = [Item|More],
        deal(Sides, List, Chosen, More)
    ).

%!  random_permutation(?List, ?Shuffled) is det.
%   Shuffled has the elements of List in a random order. Either may be the one given.
random_permutation(List, Shuffled) :-
    (   \+ is_list(List),
        is_list(Shuffled)
    ->  random_permutation(Shuffled, List)
    ;   must_be(list, List),
        map_list_to_pairs(random_key, List, Keyed),
        keysort(Keyed, Sorted),
        pairs_values(Sorted, Shuffled)
    ).

random_key(_, Key) :-
    Key is random(1 << 59).

%!  random_numlist(+Probability, +Low, +High, -Integers) is det.
%   Integers has each integer from Low to High with the given probability.
random_numlist(Probability, Low, High, Integers) :-
    findall(Integer, ( between(Low, High, Integer), maybe(Probability) ), Integers).

%!  randset(+Count, +Max, -Set) is semidet.
%   Set is an ordered set of Count integers from 1 to Max.
randset(Count, Max, Set) :-
    must_be(nonneg, Count),
    must_be(integer, Max),
    Count =< Max,
    First is Max - Count + 1,
    findall(Top, between(First, Max, Top), Tops),
    empty_assoc(None),
    foldl(draw_up_to, Tops, None, Drawn),
    assoc_to_keys(Drawn, Set).

% Floyd's method: a number that is taken already stands for the new top of the range.
draw_up_to(Top, Drawn0, Drawn) :-
    Draw is 1 + random(Top),
    (   get_assoc(Draw, Drawn0, _)
    ->  put_assoc(Top, Drawn0, true, Drawn)
    ;   put_assoc(Draw, Drawn0, true, Drawn)
    ).

%!  randseq(+Count, +Max, -List) is semidet.
%   List has Count different integers from 1 to Max, in a random order.
randseq(Count, Max, List) :-
    randset(Count, Max, Set),
    random_permutation(Set, List).
