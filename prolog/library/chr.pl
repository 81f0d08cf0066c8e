% Constraint Handling Rules. Import it with use_module(library(chr)), declare constraints with
% `:- chr_constraint name/Arity`, and write rules `Name @ Kept \ Removed <=> Guard | Body` or
% `Name @ Heads ==> Guard | Body`. The name, the kept heads and the guard are optional.
%
% A constraint that is called, or whose variable is bound, tries each place where it occurs in the
% rules, from the top and with removed heads first. It meets the newest partners first.
%
% The store maps Name/Arity to a list of stored(Number, Constraint, State, History). State is bound
% once it is removed, and History has the propagation rules that have fired with it as newest head.

:- module(chr,
          [ op(1200, xfx, @), op(1190, xfx, pragma), op(1180, xfx, ==>), op(1180, xfx, <=>),
            op(1150, fx, chr_constraint), op(1150, fx, chr_type), op(1150, fx, ?),
            op(1130, xfx, --->), op(1100, xfx, \), op(500, yfx, #),
            chr_option/2, chr_show_store/1, (chr_type)/1, current_chr_constraint/1,
            find_chr_constraint/1
          ]).

:- dynamic
    declared/2.                         % Module, Name/Arity

%!  chr_option(+Name, +Value) is det.
%!  chr_type(+Definition) is det.
%   Advises a compiler of rules. They are interpreted here, so it changes nothing.
chr_option(_, _).

chr_type(_).

%!  find_chr_constraint(?Constraint) is nondet.
%!  current_chr_constraint(?Constraint) is nondet.
%   Constraint is in the store.
find_chr_constraint(Constraint) :-
    store(Store),
    gen_assoc(_, Store, Entries),
    member(stored(_, _:Constraint, _, _), Entries).

current_chr_constraint(Qualified) :-
    strip_module(Qualified, _, Constraint),
    find_chr_constraint(Constraint).

%!  chr_show_store(+Module) is det.
%   Writes each constraint of Module that is in the store.
chr_show_store(Module) :-
    store(Store),
    forall(( gen_assoc(_, Store, Entries), member(stored(_, Module:Constraint, _, _), Entries) ),
           format("~p~n", [Constraint])).

% Loading

term_expansion((:- chr_constraint Specs), [(:- discontiguous('$chr_rule'/5))|Clauses]) :-
    prolog_load_context(module, Module),
    comma_list(Specs, List),
    maplist(declare(Module), List, Clauses).
term_expansion(Rule, Clauses) :-
    rule_parts(Rule, Kept, Removed, Action),
    prolog_load_context(module, Module),
    (   subsumes_term('|'(_, _), Action)
    ->  Action = '|'(Guard, Body)
    ;   Guard-Body = true-Action
    ),
    maplist(head(Module, removed), Removed, RemovedHeads),
    maplist(head(Module, kept), Kept, KeptHeads),
    append(RemovedHeads, KeptHeads, Heads),
    flag('$chr_rules', Number, Number + 1),
    findall('$chr_rule'(Key, Active, Partners, rule(Number, Heads), Guard-Body),
            ( select(Active, Heads, Partners), Active = head(_, Key, _, _) ),
            Clauses).

declare(Module, Spec, (Head :- chr:add(Module:Head))) :-
    (   Spec = Name/Arity
    ->  true
    ;   functor(Spec, Name, Arity)
    ),
    functor(Head, Name, Arity),
    assertz(declared(Module, Name/Arity)).

rule_parts((_ @ Rule), Kept, Removed, Action) :-
    rule_parts(Rule, Kept, Removed, Action).
rule_parts((Rule pragma _), Kept, Removed, Action) :-
    rule_parts(Rule, Kept, Removed, Action).
rule_parts((Heads ==> Action), Kept, [], Action) :-
    prolog_load_context(module, Module),
    \+ \+ declared(Module, _),
    comma_list(Heads, Kept).
rule_parts((Heads <=> Action), Kept, Removed, Action) :-
    prolog_load_context(module, Module),
    \+ \+ declared(Module, _),
    (   Heads = (Left \ Right)
    ->  comma_list(Left, Kept),
        comma_list(Right, Removed)
    ;   Kept = [],
        comma_list(Heads, Removed)
    ).

% The last argument will be the entry of the store that the head matches.
head(Module, Fate, Written, head(Fate, Name/Arity, Module:Pattern, _)) :-
    must_be(callable, Written),
    (   Written = Pattern # _
    ->  true
    ;   Pattern = Written
    ),
    functor(Pattern, Name, Arity),
    (   declared(Module, Name/Arity)
    ->  true
    ;   existence_error(chr_constraint, Name/Arity)
    ).

% The store

store(Store) :-
    (   nb_current('$chr_store', Current),
        Current \== []
    ->  Store = Current
    ;   empty_assoc(Store)
    ).

stored_constraints(Constraints) :-
    store(Store),
    assoc_to_values(Store, Lists),
    append(Lists, Entries),
    maplist(plain_constraint, Entries, Constraints).

plain_constraint(stored(_, _:Constraint, _, _), Constraint).

entries(Key, Entries) :-
    store(Store),
    (   get_assoc(Key, Store, Found)
    ->  Entries = Found
    ;   Entries = []
    ).

set_entries(Key, Entries) :-
    store(Before),
    put_assoc(Key, Before, Entries, After),
    b_setval('$chr_store', After).

key(stored(_, _:Constraint, _, _), Name/Arity) :-
    functor(Constraint, Name, Arity).

is_alive(stored(_, _, State, _)) :-
    var(State).

add(Constraint) :-
    flag('$chr_constraints', Number, Number + 1),
    empty_assoc(History),
    Entry = stored(Number, Constraint, _, History),
    key(Entry, Key),
    entries(Key, Older),
    set_entries(Key, [Entry|Older]),
    watch([Key-Number], Constraint),
    activate(Entry).

remove_if_due(head(Fate, Key, _, stored(Number, _, State, _))) :-
    (   Fate == removed
    ->  State = removed,
        entries(Key, Entries),
        selectchk(stored(Number, _, _, _), Entries, Others),
        set_entries(Key, Others)
    ;   true
    ).

% Waking

watch(Watchers, Term) :-
    term_variables(Term, Variables),
    maplist(add_watchers(Watchers), Variables).

add_watchers(Watchers, Variable) :-
    (   get_attr(Variable, chr, Earlier)
    ->  ord_union(Earlier, Watchers, All)
    ;   All = Watchers
    ),
    put_attr(Variable, chr, All).

attr_unify_hook(Watchers, Value) :-
    watch(Watchers, Value),
    (   get_attr(Value, chr, Both)
    ->  maplist(wake, Both)
    ;   maplist(wake, Watchers)
    ).

wake(Key-Number) :-
    entries(Key, Entries),
    Entry = stored(Number, _, _, _),
    (   memberchk(Entry, Entries)
    ->  activate(Entry)
    ;   true
    ).

% The constraints belong to the store, and not to any one variable.
attribute_goals(_) -->
    [].

% Running

activate(Entry) :-
    Entry = stored(_, Module:_, _, _),
    key(Entry, Key),
    findall(occurrence(Active, Partners, Rule, Action),
            Module:'$chr_rule'(Key, Active, Partners, Rule, Action),
            Occurrences),
    try_each(Occurrences, Module, Entry).

% A body that has removed the active constraint is a last call, so loops take no stack.
try_each([], _, _).
try_each([Occurrence|Later], Module, Entry) :-
    copy_term(Occurrence, occurrence(Active, Partners, rule(Number, Heads), Guard-Body)),
    (   match([Active|Partners], [Entry], []),
        is_first_time(Number, Heads),
        call(Module:Guard)
    ->  maplist(remove_if_due, Heads),
        (   is_alive(Entry)
        ->  call(Module:Body),
            (   is_alive(Entry)
            ->  try_each([Occurrence|Later], Module, Entry)
            ;   true
            )
        ;   call(Module:Body)
        )
    ;   try_each(Later, Module, Entry)
    ).

% Taken are the entries that earlier heads have matched.
match([head(_, _, Pattern, Entry)|Heads], Candidates, Taken) :-
    maplist(arg(2), Taken, Fixed),
    member(Entry, Candidates),
    Entry = stored(Number, Constraint, _, _),
    is_instance(Pattern, Constraint, Fixed),
    \+ memberchk(stored(Number, _, _, _), Taken),
    Pattern = Constraint,
    (   Heads = [head(_, Key, _, _)|_]
    ->  entries(Key, Partners),
        match(Heads, Partners, [Entry|Taken])
    ;   true
    ).

% This binds nothing even for a moment, which would wake constraints.
is_instance(Pattern, Constraint, Fixed) :-
    unifiable(Pattern, Constraint, _),
    (   ground(Constraint-Fixed)
    ->  true
    ;   copy_term_nat(Pattern-Constraint-Fixed, General-Specific-Rigid),
        subsumes_term(General-Rigid, Specific-Rigid)
    ).

is_first_time(Rule, Heads) :-
    (   Heads = [head(removed, _, _, _)|_]
    ->  true
    ;   maplist(arg(4), Heads, Entries),
        maplist(arg(1), Entries, Numbers),
        sort(1, @>=, Entries, [Newest|_]),
        arg(4, Newest, Before),
        \+ get_assoc(Rule-Numbers, Before, _),
        put_assoc(Rule-Numbers, Before, fired, After),
        setarg(4, Newest, After)
    ).
