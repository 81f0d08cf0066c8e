% Maps that survive backtracking, in which keys that are variants count as one.

:- module(tries,
          [ current_trie/1, is_trie/1, trie_delete/3, trie_destroy/1, trie_gen/2, trie_gen/3,
            trie_gen_compiled/2, trie_gen_compiled/3, trie_insert/2, trie_insert/3, trie_insert/4,
            trie_lookup/3, trie_new/1, trie_property/2, trie_term/2, trie_update/3
          ]).

:- dynamic
    live/1,                             % Number
    entry/4.                            % Hash, Number, Key, Value

%!  trie_new(-Trie) is det.
%   Trie is new and empty. It lasts until trie_destroy/1.
trie_new('$trie'(Number)) :-
    flag('$tries', Number, Number + 1),
    assertz(live(Number)).

%!  is_trie(@Term) is semidet.
%   Term is a trie that has not been destroyed.
is_trie(Term) :-
    ground(Term),
    Term = '$trie'(Number),
    live(Number).

trie_number(Trie, Number) :-
    (   is_trie(Trie)
    ->  arg(1, Trie, Number)
    ;   type_error(trie, Trie)
    ).

%!  trie_destroy(+Trie) is det.
%   Frees Trie.
trie_destroy(Trie) :-
    trie_number(Trie, Number),
    retractall(entry(_, Number, _, _)),
    retractall(live(Number)).

% Found is `none`, or found(Value, Reference).
find(Trie, Key, Hash, Number, Found) :-
    trie_number(Trie, Number),
    copy_term_nat(Number-Key, Ground),
    numbervars(Ground),
    term_hash(Ground, Hash),
    (   clause(entry(Hash, Number, Stored, Value), true, Reference),
        Stored =@= Key
    ->  Found = found(Value, Reference)
    ;   Found = none
    ).

%!  trie_insert(+Trie, +Key) is semidet.
%   Adds Key to Trie, and fails if it is there already.
trie_insert(Trie, Key) :-
    trie_insert(Trie, Key, true).

%!  trie_insert(+Trie, +Key, +Value) is semidet.
%   Like trie_insert/2, with a Value. It is an error if Key has another.
trie_insert(Trie, Key, Value) :-
    find(Trie, Key, Hash, Number, Found),
    (   Found = found(Old, _)
    ->  Old \=@= Value,
        permission_error(modify, trie_key, Key)
    ;   assertz(entry(Hash, Number, Key, Value))
    ).

%!  trie_update(+Trie, +Key, +Value) is det.
%   Gives Key this Value, whether or not it had one.
trie_update(Trie, Key, Value) :-
    ignore(trie_delete(Trie, Key, _)),
    trie_insert(Trie, Key, Value).

%!  trie_lookup(+Trie, +Key, -Value) is semidet.
%   Key has Value.
trie_lookup(Trie, Key, Value) :-
    find(Trie, Key, _, _, found(Value, _)).

%!  trie_delete(+Trie, +Key, ?Value) is semidet.
%   Removes Key, which had Value.
trie_delete(Trie, Key, Value) :-
    find(Trie, Key, _, _, found(Value, Reference)),
    erase(Reference).

%!  trie_gen(+Trie, ?Key) is nondet.
%!  trie_gen(+Trie, ?Key, -Value) is nondet.
%   Key unifies with a key of Trie, which has Value. They come in the order of their last change.
trie_gen(Trie, Key) :-
    trie_gen(Trie, Key, _).

trie_gen(Trie, Key, Value) :-
    trie_number(Trie, Number),
    entry(_, Number, Key, Value).

%!  current_trie(-Trie) is nondet.
%!  trie_property(?Trie, ?Property) is nondet.
%   Trie has not been destroyed, and has value_count(Count) keys.
current_trie('$trie'(Number)) :-
    live(Number).

trie_property(Trie, value_count(Count)) :-
    current_trie(Trie),
    aggregate_all(count, trie_gen(Trie, _), Count).

%!  trie_insert(+Trie, +Key, +Value, -Handle) is semidet.
%!  trie_term(+Handle, -Key) is det.
%   Like trie_insert/3. Handle stands for a copy of Key.
trie_insert(Trie, Key, Value, '$trie_key'(Copy)) :-
    trie_insert(Trie, Key, Value),
    copy_term(Key, Copy).

trie_term('$trie_key'(Stored), Key) :-
    copy_term(Stored, Key).

%!  trie_gen_compiled(+Trie, ?Key) is nondet.
%!  trie_gen_compiled(+Trie, ?Key, -Value) is nondet.
%   The same as trie_gen/2,3.
trie_gen_compiled(Trie, Key) :-
    trie_gen(Trie, Key).

trie_gen_compiled(Trie, Key, Value) :-
    trie_gen(Trie, Key, Value).
