% All solutions, grouped by the values of the goal's free variables.

:- module(bags, [bagof/3, setof/3]).

:- meta_predicate
    bagof(?, ^, -),
    setof(?, ^, -).

%!  bagof(?Template, :Goal, -Bag) is nondet.
%
%   Bag has an instance of Template for each solution of Goal, and fails if there is none. There is
%   a Bag for each binding of the variables that are only in Goal, unless Goal is Variable^Inner.

bagof(Template, Goal, Bag) :-
    list_or_partial(Bag, bagof/3),
    without_carets(Goal, Inner, Template, Bound),
    term_variables(Bound, BoundVariables),
    term_variables(BoundVariables-Inner, Variables),
    after(BoundVariables, Variables, Free),
    (   Free == []
    ->  findall(Template, Inner, Bag0),
        Bag0 \== [],
        Bag = Bag0
    ;   Witness =.. [v|Free],
        findall(Witness-Template, Inner, Pairs),
        share_variables(Pairs, _),
        keysort(Pairs, Sorted),
        group(Sorted, Witness, Bag)
    ).

%!  setof(?Template, :Goal, -Set) is nondet.
%
%   Like bagof/3, with each Set sorted and free of duplicates.

setof(Template, Goal, Set) :-
    list_or_partial(Set, setof/3),
    bagof(Template, Goal, Bag),
    sort(Bag, Set).

list_or_partial(List, Culprit) :-
    '$skip_list'(_, List, End),
    (   ( var(End) ; End == [] )
    ->  true
    ;   throw(error(type_error(list, List), context(Culprit, _)))
    ).

without_carets(Goal, Inner, Bound0, Bound) :-
    strip_module(Goal, Module, Plain),
    (   nonvar(Plain),
        Plain = Variables^Rest
    ->  without_carets(Module:Rest, Inner, Variables-Bound0, Bound)
    ;   Inner = Module:Plain,
        Bound = Bound0
    ).

after([], Rest, Rest).
after([_|Skipped], [_|List], Rest) :-
    after(Skipped, List, Rest).

% Witnesses that are variants become identical, by all drawing their variables from one list.
share_variables([], _).
share_variables([Witness-_|Pairs], Pool) :-
    term_variables(Witness, Pool, _),
    share_variables(Pairs, Pool).

group([Key-First|Pairs], Witness, Bag) :-
    same_key(Pairs, Key, Values, Rest),
    (   Rest == []
    ->  Witness-Bag = Key-[First|Values]
    ;   (   Witness-Bag = Key-[First|Values]
        ;   group(Rest, Witness, Bag)
        )
    ).

same_key([Other-Value|Pairs], Key, [Value|Values], Rest) :-
    Other == Key,
    !,
    same_key(Pairs, Key, Values, Rest).
same_key(Rest, _, [], Rest).
