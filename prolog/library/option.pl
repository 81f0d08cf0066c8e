% Lists of options, each written Name(Value) or Name = Value. The first of a name counts. A dict
% may stand for such a list.

:- module(option,
          [ dict_options/2, merge_options/3, meta_options/3, option/2, option/3, select_option/3,
            select_option/4
          ]).

:- meta_predicate
    meta_options(1, :, -).

%!  option(?Option, +Options) is semidet.
%   Options gives Option its value.
option(Option, Options) :-
    select_option(Option, Options, _).

%!  option(?Option, +Options, +Default) is semidet.
%   Like option/2, but the value is Default if Options has none.
option(Option, Options, Default) :-
    select_option(Option, Options, _, Default).

%!  select_option(?Option, +Options, -Rest) is semidet.
%   Like option/2, and Rest has the other options.
select_option(Option, Options, Rest) :-
    select_named(Option, Options, Found, Others),
    Option = Found,
    Rest = Others.

%!  select_option(?Option, +Options, -Rest, +Default) is semidet.
%   Like option/3, and Rest has the other options.
select_option(Option, Options, Rest, Default) :-
    (   select_named(Option, Options, Found, Others)
    ->  Option = Found,
        Rest = Others
    ;   arg(1, Option, Default),
        Rest = Options
    ).

select_named(Option, Options, Found, Rest) :-
    is_dict(Options),
    !,
    functor(Option, Name, 1),
    del_dict(Name, Options, Value, Rest),
    Found =.. [Name, Value].
select_named(Option, Options, Found, Rest) :-
    must_be(list, Options),
    functor(Option, Name, Arity),
    select(Written, Options, Rest),
    canonical(Written, Found),
    functor(Found, Name, Arity),
    !.

canonical(Written, Option) :-
    (   Written = (Name = Value)
    ->  Option =.. [Name, Value]
    ;   Option = Written
    ).

%!  merge_options(+New, +Old, -Merged) is det.
%   Merged has the options of New, and those of Old whose names New lacks.
merge_options(New, Old, Merged) :-
    (   is_dict(Old)
    ->  put_dict(New, Old, Merged)
    ;   is_dict(New)
    ->  dict_options(New, Listed),
        merge_options(Listed, Old, Merged)
    ;   ( New == [] ; Old == [] )
    ->  append(New, Old, Both),
        maplist(canonical, Both, Merged)
    ;   append(New, Old, Both),
        maplist(canonical, Both, Options),
        map_list_to_pairs(option_key, Options, Keyed),
        sort(1, @<, Keyed, Firsts),
        pairs_values(Firsts, Merged)
    ).

option_key(Option, Arity-Name) :-
    functor(Option, Name, Arity).

%!  dict_options(?Dict, ?Options) is det.
%   Dict and the list Options give the same values.
dict_options(Dict, Options) :-
    (   nonvar(Dict)
    ->  dict_pairs(Dict, _, Pairs),
        maplist(pair_option, Pairs, Options)
    ;   must_be(list, Options),
        maplist(canonical, Options, Plain),
        maplist(pair_option, Pairs, Plain),
        sort(1, @<, Pairs, Firsts),
        dict_pairs(Dict, _, Firsts)
    ).

pair_option(Name-Value, Option) :-
    Option =.. [Name, Value].

%!  meta_options(:IsMeta, :Options0, -Options) is det.
%   Qualifies with the caller's module the value of each option whose name passes IsMeta.
meta_options(IsMeta, Module:Options0, Options) :-
    (   is_dict(Options0, Tag)
    ->  dict_options(Options0, Listed),
        maplist(qualified(IsMeta, Module), Listed, Qualified),
        dict_create(Options, Tag, Qualified)
    ;   maplist(qualified(IsMeta, Module), Options0, Options)
    ).

qualified(IsMeta, Module, Written, Option) :-
    (   canonical(Written, Plain),
        Plain =.. [Name, Value],
        call(IsMeta, Name)
    ->  Option =.. [Name, Module:Value]
    ;   Option = Written
    ).
