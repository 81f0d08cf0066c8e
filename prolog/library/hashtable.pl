% Hash tables that are changed in place. Backtracking undoes a change, and keys should be ground.
%
% A table is ht(Size, Slots). Each slot has a list of Key-Value pairs, and there are at least as
% many slots as pairs.

:- module(hashtable,
          [ ht_del/3, ht_gen/3, ht_get/3, ht_is_hashtable/1, ht_keys/2, ht_new/1, ht_pairs/2,
            ht_put/3, ht_put/5, ht_put_new/3, ht_size/2, ht_update/4
          ]).

%!  ht_new(-Table) is det.
%   Table is new and empty.
ht_new(ht(0, Slots)) :-
    empty_slots(8, Slots).

empty_slots(Count, Slots) :-
    length(Lists, Count),
    maplist(=([]), Lists),
    Slots =.. [slots|Lists].

%!  ht_is_hashtable(@Term) is semidet.
%   Term is a table.
ht_is_hashtable(Term) :-
    subsumes_term(ht(_, _), Term).

%!  ht_size(+Table, -Size) is det.
%   Table has Size keys.
ht_size(ht(Size, _), Size).

% Keys that are not ground share the first.
slot(Slots, Key, Slot, Pairs) :-
    term_hash(Key, Hash),
    (   var(Hash)
    ->  must_be(nonvar, Key),
        Slot = 1
    ;   functor(Slots, _, Count),
        Slot is Hash mod Count + 1
    ),
    arg(Slot, Slots, Pairs).

value([Other-Found|Pairs], Key, Value) :-
    (   Other == Key
    ->  Value = Found
    ;   value(Pairs, Key, Value)
    ).

without([Pair|Pairs], Key, Value, Others) :-
    Pair = Other-Found,
    (   Other == Key
    ->  Value = Found,
        Others = Pairs
    ;   Others = [Pair|Rest],
        without(Pairs, Key, Value, Rest)
    ).

%!  ht_get(+Table, +Key, -Value) is semidet.
%   Table maps Key to Value.
ht_get(ht(_, Slots), Key, Value) :-
    slot(Slots, Key, _, Pairs),
    value(Pairs, Key, Value).

%!  ht_gen(+Table, ?Key, ?Value) is nondet.
%   Table maps Key to Value, for each Key in the standard order.
ht_gen(Table, Key, Value) :-
    (   ground(Key)
    ->  ht_get(Table, Key, Value)
    ;   sorted_pairs(Table, Pairs),
        member(Key-Value, Pairs)
    ).

%!  ht_put(+Table, +Key, +Value) is det.
%   Makes Table map Key to Value.
ht_put(Table, Key, Value) :-
    ht_put(Table, Key, Value, _, _).

%!  ht_put(+Table, +Key, +Value, +IfNew, -Old) is det.
%   Like ht_put/3. Old is the value before, or IfNew if there was none.
ht_put(Table, Key, Value, IfNew, Old) :-
    Table = ht(Size, Slots),
    slot(Slots, Key, Slot, Pairs),
    (   without(Pairs, Key, Found, Others)
    ->  Old = Found,
        setarg(Slot, Slots, [Key-Value|Others])
    ;   Old = IfNew,
        setarg(Slot, Slots, [Key-Value|Pairs]),
        More is Size + 1,
        setarg(1, Table, More),
        make_room(Table)
    ).

make_room(Table) :-
    Table = ht(Size, Slots),
    functor(Slots, _, Count),
    (   Size =< Count
    ->  true
    ;   all_pairs(Slots, Pairs),
        Wider is 4 * Count,
        empty_slots(Wider, New),
        maplist(move(New), Pairs),
        setarg(2, Table, New)
    ).

move(Slots, Pair) :-
    Pair = Key-_,
    slot(Slots, Key, Slot, Pairs),
    setarg(Slot, Slots, [Pair|Pairs]).

%!  ht_put_new(+Table, +Key, +Value) is semidet.
%   Like ht_put/3, but fails if Table has Key.
ht_put_new(Table, Key, Value) :-
    \+ ht_get(Table, Key, _),
    ht_put(Table, Key, Value).

%!  ht_update(+Table, +Key, ?Old, +New) is semidet.
%   Table mapped Key to Old, and now maps it to New.
ht_update(ht(_, Slots), Key, Old, New) :-
    slot(Slots, Key, Slot, Pairs),
    without(Pairs, Key, Old, Others),
    setarg(Slot, Slots, [Key-New|Others]).

%!  ht_del(+Table, +Key, -Value) is semidet.
%   Removes Key, which Table mapped to Value.
ht_del(Table, Key, Value) :-
    Table = ht(Size, Slots),
    slot(Slots, Key, Slot, Pairs),
    without(Pairs, Key, Value, Others),
    setarg(Slot, Slots, Others),
    Fewer is Size - 1,
    setarg(1, Table, Fewer).

%!  ht_keys(+Table, -Keys) is det.
%   Keys are the keys of Table, in the standard order.
ht_keys(Table, Keys) :-
    sorted_pairs(Table, Pairs),
    pairs_keys(Pairs, Keys).

%!  ht_pairs(?Table, ?Pairs) is det.
%   Pairs are the Key-Value pairs of Table, in order. An unbound Table is made from them.
ht_pairs(Table, Pairs) :-
    (   ht_is_hashtable(Table)
    ->  sorted_pairs(Table, Pairs)
    ;   must_be(list(pair), Pairs),
        ht_new(Table),
        pairs_keys_values(Pairs, Keys, Values),
        maplist(ht_put(Table), Keys, Values)
    ).

sorted_pairs(ht(_, Slots), Sorted) :-
    all_pairs(Slots, Pairs),
    keysort(Pairs, Sorted).

all_pairs(Slots, Pairs) :-
    Slots =.. [_|Lists],
    append(Lists, Pairs).
