% Lists of Key-Value pairs.

:- module(pairs,
          [ group_pairs_by_key/2, map_list_to_pairs/3, pairs_keys/2, pairs_keys_values/3,
            pairs_values/2, transpose_pairs/2
          ]).

:- meta_predicate
    map_list_to_pairs(2, +, -).

%!  pairs_keys_values(?Pairs, ?Keys, ?Values) is det.
%   Pairs joins Keys and Values, position by position. One of the three must be a list.
pairs_keys_values([], [], []).
pairs_keys_values([Key-Value|Pairs], [Key|Keys], [Value|Values]) :-
    pairs_keys_values(Pairs, Keys, Values).

%!  pairs_keys(?Pairs, ?Keys) is det.
%   Keys are the keys of Pairs, in order.
pairs_keys([], []).
pairs_keys([Key-_|Pairs], [Key|Keys]) :-
    pairs_keys(Pairs, Keys).

%!  pairs_values(?Pairs, ?Values) is det.
%   Values are the values of Pairs, in order.
pairs_values([], []).
pairs_values([_-Value|Pairs], [Value|Values]) :-
    pairs_values(Pairs, Values).

%!  group_pairs_by_key(+Pairs, -Groups) is det.
%   Groups has a Key-Values pair for each run of identical keys. Sort first to get one for each key.
group_pairs_by_key([], []).
group_pairs_by_key([Key-Value|Pairs], [Key-[Value|Values]|Groups]) :-
    leading_values(Pairs, Key, Values, Rest),
    group_pairs_by_key(Rest, Groups).

leading_values(Pairs, Key, Values, Rest) :-
    (   Pairs = [Next-Value|Others],
        Next == Key
    ->  Values = [Value|More],
        leading_values(Others, Key, More, Rest)
    ;   Values = [],
        Rest = Pairs
    ).

%!  transpose_pairs(+Pairs, -Flipped) is det.
%   Flipped has each pair the other way round, sorted by the new keys.
transpose_pairs(Pairs, Flipped) :-
    pairs_keys_values(Pairs, Keys, Values),
    pairs_keys_values(Unsorted, Values, Keys),
    keysort(Unsorted, Flipped).

%!  map_list_to_pairs(:KeyOf, +Values, -Pairs) is nondet.
%   Pairs has each of Values under the key that KeyOf gives for it.
map_list_to_pairs(KeyOf, Values, Pairs) :-
    maplist(KeyOf, Values, Keys),
    pairs_keys_values(Pairs, Keys, Values).
