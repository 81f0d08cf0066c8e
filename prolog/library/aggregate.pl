% Counts, sums, extremes and collections of a goal's answers.
%
% A template is `count`, sum(E), max(E), min(E), max(E, Witness), min(E, Witness), bag(X) or
% set(X), or a compound term whose arguments are templates.

:- module(aggregate,
          [ aggregate/3, aggregate/4, aggregate_all/3, aggregate_all/4, foreach/2, free_variables/4
          ]).

:- meta_predicate
    aggregate(?, ^, -),
    aggregate(?, ?, ^, -),
    aggregate_all(?, 0, -),
    aggregate_all(?, ?, 0, -),
    foreach(0, 0).

%!  aggregate_all(+Template, :Goal, -Result) is semidet.
%   Result sums up all the answers of Goal. A maximum or minimum of no answers fails.
aggregate_all(Template, Goal, Result) :-
    template_item(Template, Item),
    (   Template == count
    ->  running_total(1, Goal, Result)
    ;   Template = sum(Expression)
    ->  running_total(Expression, Goal, Result)
    ;   findall(Item, Goal, Items),
        summary(Template, Items, Result)
    ).

% Counting and adding keep no list of the answers.
running_total(Expression, Goal, Result) :-
    State = total(0),
    (   call(Goal),
        arg(1, State, Before),
        After is Before + Expression,
        nb_setarg(1, State, After),
        fail
    ;   arg(1, State, Result)
    ).

%!  aggregate_all(+Template, +Key, :Goal, -Result) is semidet.
%   Like aggregate_all/3, but answers that agree on Key and Template count once.
aggregate_all(Template, Key, Goal, Result) :-
    template_item(Template, Item),
    findall(Key-Item, Goal, Pairs),
    sort(Pairs, Distinct),
    pairs_values(Distinct, Items),
    summary(Template, Items, Result).

%!  aggregate(+Template, :Goal, -Result) is nondet.
%   Like aggregate_all/3, with a result for each binding of the free variables, as in bagof/3.
aggregate(Template, Goal, Result) :-
    template_item(Template, Item),
    bagof(Item, Goal, Items),
    summary(Template, Items, Result).

%!  aggregate(+Template, +Key, :Goal, -Result) is nondet.
%   Like aggregate/3, but answers that agree on Key and Template count once.
aggregate(Template, Key, Goal, Result) :-
    template_item(Template, Item),
    setof(Key-Item, Goal, Pairs),
    pairs_values(Pairs, Items),
    summary(Template, Items, Result).

% Item is what has to be kept of each answer.
template_item(Template, Item) :-
    (   var(Template)
    ->  instantiation_error(Template)
    ;   simple_item(Template, Simple)
    ->  Item = Simple
    ;   compound(Template)
    ->  Template =.. [_|Templates],
        maplist(template_item, Templates, Item)
    ;   domain_error(aggregate_template, Template)
    ).

simple_item(count, 1).
simple_item(sum(X), X).
simple_item(bag(X), X).
simple_item(set(X), X).
simple_item(max(X), X).
simple_item(min(X), X).
simple_item(max(X, Witness), X-Witness).
simple_item(min(X, Witness), X-Witness).

summary(Template, Items, Result) :-
    (   simple_item(Template, _)
    ->  simple_summary(Template, Items, Result)
    ;   Template =.. [Name|Templates],
        column_summaries(Templates, Items, Results),
        Result =.. [Name|Results]
    ).

column_summaries([], _, []).
column_summaries([Template|Templates], Rows, [Result|Results]) :-
    maplist(first_rest, Rows, Column, Rests),
    summary(Template, Column, Result),
    column_summaries(Templates, Rests, Results).

first_rest([First|Rest], First, Rest).

simple_summary(count, Items, Count) :-
    length(Items, Count).
simple_summary(sum(_), Items, Sum) :-
    sum_list(Items, Sum).
simple_summary(bag(_), Items, Items).
simple_summary(set(_), Items, Set) :-
    sort(Items, Set).
simple_summary(max(_), [First|Items], Max) :-
    Value is First,
    max_list([Value|Items], Max).
simple_summary(min(_), [First|Items], Min) :-
    Value is First,
    min_list([Value|Items], Min).
simple_summary(max(_, _), [First|Items], max(Max, Witness)) :-
    foldl(better(<), Items, First, Max-Witness).
simple_summary(min(_, _), [First|Items], min(Min, Witness)) :-
    foldl(better(>), Items, First, Min-Witness).

better(Beaten, New-NewWitness, Old-OldWitness, Best) :-
    (   call(Beaten, Old, New)
    ->  Best = New-NewWitness
    ;   Best = Old-OldWitness
    ).

%!  foreach(:Generator, :Goal) is nondet.
%   Goal holds for all the answers of Generator at once. Unlike in forall/2, its bindings stay.
foreach(Generator, Goal) :-
    term_variables(Generator, Generated),
    term_variables(Generated-Goal, All),
    append(Generated, Shared, All),
    findall(Generated, Generator, Answers),
    maplist(call_instance(Generated-Shared-Goal), Answers).

call_instance(Generated-Shared-Goal, Answer) :-
    copy_term_nat(Generated-Shared-Goal, Answer-Shared-Instance),
    call(Instance).

%!  free_variables(+Goal, +Template, +Known, -Free) is det.
%   Free adds to the front of Known the variables of Goal that neither Template nor `^` binds.
free_variables(Goal, Template, Known, Free) :-
    (   nonvar(Goal),
        Goal = Bound^Inner
    ->  free_variables(Inner, Bound-Template, Known, Free)
    ;   term_variables(Template-Known, Taken),
        term_variables(Taken-Goal, All),
        append(Taken, New, All),
        reverse(New, Newest),
        append(Newest, Known, Free)
    ).
