% Priority queues, as pairing heaps. The least priority, in the standard order, comes out first.
%
% A heap is heap(Tree, Size), and a tree is `nil` or t(Key, Priority, Subtrees).

:- module(heaps,
          [ add_to_heap/4, delete_from_heap/4, empty_heap/1, get_from_heap/4, heap_size/2,
            heap_to_list/2, is_heap/1, list_to_heap/2, merge_heaps/3, min_of_heap/3,
            min_of_heap/5, singleton_heap/3
          ]).

%!  empty_heap(?Heap) is semidet.
%   Heap holds nothing.
empty_heap(heap(nil, 0)).

%!  singleton_heap(?Heap, ?Priority, ?Key) is semidet.
%   Heap holds just Key, at Priority.
singleton_heap(heap(t(Key, Priority, []), 1), Priority, Key).

%!  heap_size(+Heap, -Size) is det.
%   Heap holds Size keys.
heap_size(heap(_, Size), Size).

%!  add_to_heap(+Heap0, +Priority, ?Key, -Heap) is det.
%   Heap is Heap0 with Key added at Priority.
add_to_heap(Heap0, Priority, Key, Heap) :-
    singleton_heap(Single, Priority, Key),
    merge_heaps(Heap0, Single, Heap).

%!  merge_heaps(+Heap1, +Heap2, -Heap) is det.
%   Heap holds all that the other two do.
merge_heaps(heap(Tree1, Size1), heap(Tree2, Size2), heap(Tree, Size)) :-
    meld(Tree1, Tree2, Tree),
    Size is Size1 + Size2.

meld(nil, Tree, Tree).
meld(t(Key1, Priority1, Below1), Other, Tree) :-
    (   Other = t(Key2, Priority2, Below2)
    ->  (   Priority1 @< Priority2
        ->  Tree = t(Key1, Priority1, [Other|Below1])
        ;   Tree = t(Key2, Priority2, [t(Key1, Priority1, Below1)|Below2])
        )
    ;   Tree = t(Key1, Priority1, Below1)
    ).

%!  get_from_heap(+Heap0, -Priority, -Key, -Heap) is semidet.
%   Key has the least priority in Heap0, and Heap holds the rest.
get_from_heap(heap(t(Key, Priority, Below), Size0), Priority, Key, heap(Tree, Size)) :-
    meld_in_pairs(Below, Tree),
    Size is Size0 - 1.

meld_in_pairs([], nil).
meld_in_pairs([First|Others], Tree) :-
    (   Others = [Second|Later]
    ->  meld(First, Second, Pair),
        meld_in_pairs(Later, Rest),
        meld(Pair, Rest, Tree)
    ;   Tree = First
    ).

%!  delete_from_heap(+Heap0, -Priority, ?Key, -Heap) is semidet.
%   Heap is Heap0 without the first entry that unifies with Priority and Key.
delete_from_heap(Heap0, Priority, Key, Heap) :-
    get_from_heap(Heap0, Least, First, Rest),
    (   Least-First = Priority-Key
    ->  Heap = Rest
    ;   delete_from_heap(Rest, Priority, Key, Without),
        add_to_heap(Without, Least, First, Heap)
    ).

%!  min_of_heap(+Heap, -Priority, -Key) is semidet.
%   Key has the least priority in Heap.
min_of_heap(heap(t(Key, Priority, _), _), Priority, Key).

%!  min_of_heap(+Heap, -Priority1, -Key1, -Priority2, -Key2) is semidet.
%   The two entries of Heap with the least priorities.
min_of_heap(Heap, Priority1, Key1, Priority2, Key2) :-
    get_from_heap(Heap, Priority1, Key1, Rest),
    min_of_heap(Rest, Priority2, Key2).

%!  list_to_heap(+Pairs, -Heap) is det.
%   Heap holds the Priority-Key pairs in Pairs.
list_to_heap(Pairs, Heap) :-
    must_be(list(pair), Pairs),
    empty_heap(Empty),
    foldl(add_pair, Pairs, Empty, Heap).

add_pair(Priority-Key, Heap0, Heap) :-
    add_to_heap(Heap0, Priority, Key, Heap).

%!  heap_to_list(+Heap, -Pairs) is det.
%   Pairs has the Priority-Key pairs of Heap, least first.
heap_to_list(Heap, Pairs) :-
    (   get_from_heap(Heap, Priority, Key, Rest)
    ->  Pairs = [Priority-Key|Later],
        heap_to_list(Rest, Later)
    ;   empty_heap(Heap),
        Pairs = []
    ).

%!  is_heap(@Term) is semidet.
%   Term is a well-formed heap.
is_heap(Term) :-
    subsumes_term(heap(_, _), Term),
    Term = heap(Tree, Size),
    integer(Size),
    (   Tree == nil
    ->  Size = 0
    ;   compound(Tree),
        arg(2, Tree, Least),
        count_ordered(Least, Tree, 0, Size)
    ).

count_ordered(Least, Tree, Count0, Count) :-
    nonvar(Tree),
    Tree = t(_, Priority, Below),
    Least @=< Priority,
    is_list(Below),
    Count1 is Count0 + 1,
    foldl(count_ordered(Priority), Below, Count1, Count).
