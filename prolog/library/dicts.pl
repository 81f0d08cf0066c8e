% Dicts, such as `point{x:1, y:2}`, and lists of them. The commonest predicates are built in.

:- module(dicts,
          [ b_set_dict/3, del_dict/4, dict_fill/4, dict_keys/2, dict_no_fill/3, dict_same_keys/2,
            dict_size/2, dicts_join/3, dicts_join/4, dicts_same_keys/2, dicts_same_tag/2,
            dicts_slice/3, dicts_to_compounds/4, dicts_to_same_keys/3, get_dict/5, get_dict_ex/3,
            mapdict/2, mapdict/3, mapdict/4, nb_link_dict/3, nb_set_dict/3
          ]).

:- meta_predicate
    dicts_to_compounds(?, +, 3, ?),
    dicts_to_same_keys(+, 3, -),
    mapdict(2, +),
    mapdict(3, +, -),
    mapdict(4, +, +, -).

%!  get_dict(?Key, +Dict, ?Value, ?NewValue, -NewDict) is semidet.
%   Dict has Value at Key, and NewDict has NewValue there.
get_dict(Key, Dict, Value, NewValue, NewDict) :-
    get_dict(Key, Dict, Value),
    put_dict(Key, Dict, NewValue, NewDict).

%!  get_dict_ex(?Key, +Dict, ?Value) is nondet.
%   Like get_dict/3, but a Key that Dict lacks is an error.
get_dict_ex(Key, Dict, Value) :-
    (   atomic(Key)
    ->  '.'(Dict, Key, Value)
    ;   get_dict(Key, Dict, Value)
    ).

%!  del_dict(?Key, +Dict, ?Value, -Rest) is nondet.
%   Dict has Value at Key, and Rest has its other pairs.
del_dict(Key, Dict, Value, Rest) :-
    get_dict(Key, Dict, Value),
    '$dict_without'(Key, Dict, Rest).

%!  b_set_dict(+Key, +Dict, +Value) is det.
%   Replaces the value at Key, as setarg/3 does.
b_set_dict(Key, Dict, Value) :-
    '$dict_position'(Key, Dict, Position),
    setarg(Position, Dict, Value).

%!  nb_set_dict(+Key, +Dict, +Value) is det.
%   Replaces the value at Key, as nb_setarg/3 does.
nb_set_dict(Key, Dict, Value) :-
    '$dict_position'(Key, Dict, Position),
    nb_setarg(Position, Dict, Value).

%!  nb_link_dict(+Key, +Dict, +Value) is det.
%   Replaces the value at Key, as nb_linkarg/3 does.
nb_link_dict(Key, Dict, Value) :-
    '$dict_position'(Key, Dict, Position),
    nb_linkarg(Position, Dict, Value).

%!  dict_keys(+Dict, -Keys) is det.
%   Keys are those of Dict, in order.
dict_keys(Dict, Keys) :-
    must_be(dict, Dict),
    dict_pairs(Dict, _, Pairs),
    pairs_keys(Pairs, Keys).

%!  dict_size(+Dict, -Size) is det.
%   Dict has Size keys.
dict_size(Dict, Size) :-
    must_be(dict, Dict),
    compound_name_arity(Dict, _, Arity),
    Size is Arity // 2.

%!  dict_same_keys(?Dict1, ?Dict2) is semidet.
%   The dicts have the same keys. One may be unbound.
dict_same_keys(Dict1, Dict2) :-
    (   nonvar(Dict1)
    ->  dicts_same_keys([Dict1, Dict2], _)
    ;   dicts_same_keys([Dict2, Dict1], _)
    ).

%!  mapdict(:Goal, +Dict) is nondet.
%!  mapdict(:Goal, +Dict, ?Dict2) is nondet.
%!  mapdict(:Goal, +Dict, ?Dict2, ?Dict3) is nondet.
%   Calls Goal with each key, and its value in each of the dicts, which have the same tag and keys.
mapdict(Goal, Dict) :-
    columns([Dict], Keys, [Values]),
    maplist(Goal, Keys, Values).
mapdict(Goal, Dict, Dict2) :-
    columns([Dict, Dict2], Keys, [Values, Values2]),
    maplist(Goal, Keys, Values, Values2).
mapdict(Goal, Dict, Dict2, Dict3) :-
    columns([Dict, Dict2, Dict3], Keys, [Values, Values2, Values3]),
    maplist(Goal, Keys, Values, Values2, Values3).

columns([Dict|Dicts], Keys, Columns) :-
    dict_keys(Dict, Keys),
    maplist(laid_out(_, Keys), [Dict|Dicts], Columns).

laid_out(Tag, Keys, Dict, Values) :-
    (   var(Dict)
    ->  must_be(list, Keys),
        pairs_keys_values(Pairs, Keys, Values),
        dict_pairs(Dict, Tag, Pairs)
    ;   dict_pairs(Dict, Tag, Pairs),
        pairs_keys_values(Pairs, Keys, Values)
    ).

%!  dicts_same_tag(+Dicts, ?Tag) is semidet.
%   Each of Dicts has this Tag.
dicts_same_tag(Dicts, Tag) :-
    maplist(has_tag(Tag), Dicts).

has_tag(Tag, Dict) :-
    is_dict(Dict, Tag).

%!  dicts_same_keys(?Dicts, ?Keys) is semidet.
%   Each of Dicts has just these Keys, which are in order.
dicts_same_keys(Dicts, Keys) :-
    maplist(has_keys(Keys), Dicts).

has_keys(Keys, Dict) :-
    laid_out(_, Keys, Dict, _).

%!  dicts_to_same_keys(+Dicts, :OnEmpty, -Filled) is semidet.
%   Filled are Dicts, each with every key that any has. call(OnEmpty, Key, Dict, Value) gives a value
%   that is missing.
dicts_to_same_keys(Dicts, OnEmpty, Filled) :-
    all_keys(Dicts, Keys),
    maplist(filled(Keys, OnEmpty), Dicts, Filled).

all_keys(Dicts, Keys) :-
    maplist(dict_keys, Dicts, Lists),
    append(Lists, All),
    sort(All, Keys).

filled(Keys, OnEmpty, Dict, Filled) :-
    is_dict(Dict, Tag),
    maplist(value(OnEmpty, Dict), Keys, Values),
    laid_out(Tag, Keys, Filled, Values).

value(OnEmpty, Dict, Key, Value) :-
    (   get_dict(Key, Dict, Found)
    ->  Value = Found
    ;   call(OnEmpty, Key, Dict, Value)
    ).

%!  dict_fill(+Filler, +Key, +Dict, -Value) is det.
%   Value is a copy of Filler. It serves as an OnEmpty.
dict_fill(Filler, _, _, Value) :-
    copy_term(Filler, Value).

%!  dict_no_fill(+Key, +Dict, -Value) is semidet.
%   Fails. It serves as an OnEmpty.
dict_no_fill(_, _, _) :-
    fail.

%!  dicts_join(+Key, +Dicts, -Joined) is semidet.
%   Joined has one dict for each value of Key, with the pairs of all the Dicts that have that value.
%   Fails if those disagree.
dicts_join(Key, Dicts, Joined) :-
    sort(Key, @=<, Dicts, Sorted),
    join_runs(Sorted, Key, Joined).

join_runs([], _, []).
join_runs([Dict|Dicts], Key, Joined) :-
    (   Dicts = [Next|Rest],
        get_dict(Key, Dict, Value),
        get_dict(Key, Next, Other),
        Value == Other
    ->  Dict >:< Next,
        put_dict(Dict, Next, Both),
        join_runs([Both|Rest], Key, Joined)
    ;   Joined = [Dict|Later],
        join_runs(Dicts, Key, Later)
    ).

%!  dicts_join(+Key, +Dicts1, +Dicts2, -Joined) is semidet.
%   Like dicts_join/3, for the dicts of two lists.
dicts_join(Key, Dicts1, Dicts2, Joined) :-
    append(Dicts1, Dicts2, Dicts),
    dicts_join(Key, Dicts, Joined).

%!  dicts_slice(+Keys, +Dicts, -Sliced) is det.
%   Sliced are Dicts, with no keys but Keys.
dicts_slice(Keys, Dicts, Sliced) :-
    maplist(slice(Keys), Dicts, Sliced).

slice(Keys, Dict, Sliced) :-
    dict_pairs(Dict, Tag, Pairs),
    include(is_among(Keys), Pairs, Kept),
    dict_pairs(Sliced, Tag, Kept).

is_among(Keys, Key-_) :-
    memberchk(Key, Keys).

%!  dicts_to_compounds(?Dicts, ?Keys, :OnEmpty, ?Compounds) is semidet.
%   Each of Compounds has the values of a dict at Keys, and is named by its tag, or else `row`.
dicts_to_compounds(Dicts, Keys, OnEmpty, Compounds) :-
    (   var(Keys)
    ->  all_keys(Dicts, Keys)
    ;   true
    ),
    maplist(dict_compound(Keys, OnEmpty), Dicts, Compounds).

dict_compound(Keys, OnEmpty, Dict, Compound) :-
    (   is_dict(Dict, Tag)
    ->  maplist(value(OnEmpty, Dict), Keys, Values),
        (   var(Tag)
        ->  Name = row
        ;   Name = Tag
        ),
        compound_name_arguments(Compound, Name, Values)
    ;   compound_name_arguments(Compound, Tag, Values),
        laid_out(Tag, Keys, Dict, Values)
    ).
