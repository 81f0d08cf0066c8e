% Maps that are changed in place. Backtracking undoes a change, and keys must be ground.
%
% A table is ht(Size, Assoc), so a step takes logarithmic time.

:- module(hashtable,
          [ ht_del/3, ht_gen/3, ht_get/3, ht_is_hashtable/1, ht_keys/2, ht_new/1, ht_pairs/2,
            ht_put/3, ht_put/5, ht_put_new/3, ht_size/2, ht_update/4
          ]).

%!  ht_new(-Table) is det.
%   Table is new and empty.
ht_new(ht(0, Assoc)) :-
    empty_assoc(Assoc).

%!  ht_is_hashtable(@Term) is semidet.
%   Term is a table.
ht_is_hashtable(Term) :-
    subsumes_term(ht(_, _), Term).

%!  ht_size(+Table, -Size) is det.
%   Table has Size keys.
ht_size(ht(Size, _), Size).

%!  ht_get(+Table, +Key, -Value) is semidet.
%   Table maps Key to Value.
ht_get(ht(_, Assoc), Key, Value) :-
    must_be(nonvar, Key),
    get_assoc(Key, Assoc, Value).

%!  ht_gen(+Table, ?Key, ?Value) is nondet.
%   Table maps Key to Value, for each Key in turn.
ht_gen(ht(_, Assoc), Key, Value) :-
    gen_assoc(Key, Assoc, Value).

%!  ht_put(+Table, +Key, +Value) is det.
%   Makes Table map Key to Value.
ht_put(Table, Key, Value) :-
    ht_put(Table, Key, Value, _, _).

%!  ht_put(+Table, +Key, +Value, +IfNew, -Old) is det.
%   Like ht_put/3. Old is the value before, or IfNew if there was none.
ht_put(Table, Key, Value, IfNew, Old) :-
    (   ht_get(Table, Key, Found)
    ->  Old = Found
    ;   Old = IfNew,
        resize(Table, 1)
    ),
    arg(2, Table, Before),
    put_assoc(Key, Before, Value, After),
    setarg(2, Table, After).

resize(Table, Change) :-
    ht_size(Table, Before),
    After is Before + Change,
    setarg(1, Table, After).

%!  ht_put_new(+Table, +Key, +Value) is semidet.
%   Like ht_put/3, but fails if Table has Key.
ht_put_new(Table, Key, Value) :-
    \+ ht_get(Table, Key, _),
    ht_put(Table, Key, Value).

%!  ht_update(+Table, +Key, ?Old, +New) is semidet.
%   Table mapped Key to Old, and now maps it to New.
ht_update(Table, Key, Old, New) :-
    ht_get(Table, Key, Old),
    ht_put(Table, Key, New).

%!  ht_del(+Table, +Key, -Value) is semidet.
%   Removes Key, which Table mapped to Value.
ht_del(Table, Key, Value) :-
    must_be(nonvar, Key),
    arg(2, Table, Before),
    del_assoc(Key, Before, Value, After),
    setarg(2, Table, After),
    resize(Table, -1).

%!  ht_keys(+Table, -Keys) is det.
%   Keys are the keys of Table, in the standard order.
ht_keys(ht(_, Assoc), Keys) :-
    assoc_to_keys(Assoc, Keys).

%!  ht_pairs(?Table, ?Pairs) is det.
%   Pairs are the Key-Value pairs of Table, in order. An unbound Table is made from them.
ht_pairs(Table, Pairs) :-
    (   ht_is_hashtable(Table)
    ->  arg(2, Table, Assoc),
        assoc_to_list(Assoc, Pairs)
    ;   must_be(list(pair), Pairs),
        ht_new(Table),
        pairs_keys_values(Pairs, Keys, Values),
        maplist(ht_put(Table), Keys, Values)
    ).
