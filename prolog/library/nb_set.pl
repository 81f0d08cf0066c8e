% Sets that keep their elements on backtracking. Terms that are variants count as one.
%
% A set is nb_set(Buckets, Size): a hash table with a list in each argument of Buckets.

:- module(nb_set,
          [ add_nb_set/2, add_nb_set/3, empty_nb_set/1, gen_nb_set/2, nb_set_to_list/2,
            size_nb_set/2
          ]).

%!  empty_nb_set(?Set) is semidet.
%   Set is a new empty set, or one that is still empty.
empty_nb_set(Set) :-
    (   var(Set)
    ->  buckets(8, [], Buckets),
        Set = nb_set(Buckets, 0)
    ;   size_nb_set(Set, 0)
    ).

%!  size_nb_set(+Set, -Size) is det.
%   Set has Size elements.
size_nb_set(nb_set(_, Size), Size).

%!  add_nb_set(+Item, +Set) is det.
%   Adds a copy of Item to Set.
add_nb_set(Item, Set) :-
    add_nb_set(Item, Set, _).

%!  add_nb_set(+Item, +Set, ?IsNew) is semidet.
%   Like add_nb_set/2, and IsNew is `false` if Set had Item already, and otherwise `true`.
add_nb_set(Item, Set, IsNew) :-
    Set = nb_set(Buckets, Size),
    functor(Buckets, _, Capacity),
    bucket_index(Capacity, Item, Index),
    arg(Index, Buckets, Bucket),
    (   member(Known, Bucket),
        Known =@= Item
    ->  IsNew = false
    ;   IsNew = true,
        nb_setarg(Index, Buckets, [Item|Bucket]),
        NewSize is Size + 1,
        nb_setarg(2, Set, NewSize),
        grow_if_full(Set, NewSize, Capacity)
    ).

bucket_index(Capacity, Item, Index) :-
    copy_term_nat(Item, Ground),
    numbervars(Ground, 0, _),
    term_hash(Ground, Hash),
    Index is Hash mod Capacity + 1.

grow_if_full(Set, Size, Capacity) :-
    (   Size > Capacity
    ->  items(Set, Items),
        Larger is 4 * Capacity,
        buckets(Larger, Items, Buckets),
        nb_setarg(1, Set, Buckets)
    ;   true
    ).

buckets(Capacity, Items, Buckets) :-
    findall([], between(1, Capacity, _), Empty),
    Buckets =.. [buckets|Empty],
    maplist(place(Capacity, Buckets), Items).

place(Capacity, Buckets, Item) :-
    bucket_index(Capacity, Item, Index),
    arg(Index, Buckets, Bucket),
    setarg(Index, Buckets, [Item|Bucket]).

items(nb_set(Buckets, _), Items) :-
    Buckets =.. [_|Lists],
    append(Lists, Items).

%!  nb_set_to_list(+Set, -List) is det.
%   List has the elements of Set, in the standard order.
nb_set_to_list(Set, List) :-
    items(Set, Items),
    sort(Items, List).

%!  gen_nb_set(+Set, ?Item) is nondet.
%   Item is an element of Set. They come in the standard order.
gen_nb_set(Set, Item) :-
    nb_set_to_list(Set, Items),
    member(Item, Items).
