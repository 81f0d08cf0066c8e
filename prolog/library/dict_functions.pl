% Functional notation. The reader makes '$dot'(Dict, Function) of Dict.Function, and each becomes a
% call of './3' before the goal that has it.

:- module(dict_functions,
          [ '$call_with_fields'/2, '$dict_function'/3, '$expand_fields'/3, '$expand_goal_fields'/3
          ]).

'$call_with_fields'(Module, Goal) :-
    '$expand_goal_fields'(Module, Goal, Expanded),
    call(Module:Expanded).

'$expand_fields'(Module, Term, Clause) :-
    (   Term = Other:Inner,
        atom(Other)
    ->  Clause = Other:Expanded,
        '$expand_fields'(Other, Inner, Expanded)
    ;   Term =.. [Neck, Goal],
        memberchk(Neck, [:-, ?-])
    ->  '$expand_goal_fields'(Module, Goal, Expanded),
        Clause =.. [Neck, Expanded]
    ;   Term = (Left => Body)
    ->  (   subsumes_term((_, _), Left)
        ->  Left = (Head, Guard),
            '$expand_goal_fields'(Module, Guard, NewGuard),
            Clause = ((NewHead, NewGuard) => NewBody)
        ;   Left = Head,
            Clause = (NewHead => NewBody)
        ),
        rule(Module, Head, Body, NewHead, NewBody)
    ;   (   Term = (Head :- Body)
        ->  true
        ;   Term-true = Head-Body
        ),
        Clause = (NewHead :- NewBody),
        rule(Module, Head, Body, NewHead, NewBody)
    ).

% What the head has is evaluated first, but the value of a method last.
rule(Module, Head, Body, NewHead, NewBody) :-
    (   Body == true
    ->  Own = []
    ;   phrase(goals(Module, Body), Own)
    ),
    (   method(Head, Plain)
    ->  phrase(evaluated(Plain, NewHead), Calls),
        append(Own, Calls, Goals)
    ;   subsumes_term('$dot'(_, _), Head)
    ->  throw(error(type_error(callable, Head),
                    context(_, 'a method is defined as `Dict.name(Arguments) := Value`')))
    ;   phrase(evaluated(Head, NewHead), Goals, Own)
    ),
    conjunction(Goals, NewBody).

method(Head, Plain) :-
    (   subsumes_term(_:_ := _, Head)
    ->  Head = (Module:Left := Value),
        Plain = Module:Inner,
        method(Left := Value, Inner)
    ;   subsumes_term('$dot'(_, _) := _, Head),
        Head = ('$dot'(Dict, Function) := Value),
        must_be(compound, Function),
        compound_name_arguments(Function, Name, Arguments),
        append(Arguments, [Dict, Value], All),
        compound_name_arguments(Plain, Name, All)
    ).

conjunction([], true).
conjunction([Goal|Goals], Body) :-
    (   Goals == []
    ->  Body = Goal
    ;   Body = (Goal, Rest),
        conjunction(Goals, Rest)
    ).

'$expand_goal_fields'(Module, Goal, Expanded) :-
    (   '$has_fields'(Goal)
    ->  phrase(goals(Module, Goal), Goals),
        conjunction(Goals, Expanded)
    ;   Expanded = Goal
    ).

goals(Module, Goal) -->
    (   { nonvar(Goal), Goal = (First, Rest) }
    ->  goals(Module, First),
        goals(Module, Rest)
    ;   called(Module, Goal, 0, Plain),
        [Plain]
    ).

% A goal within Term keeps its evaluations to itself. Those of the other arguments come first.
called(Module, Term, Usage, Plain) -->
    (   { callable(Term), '$goal_parts'(Module, Term, Usage, Template, Parts) }
    ->  evaluated(Template, Plain),
        parts(Parts, Term)
    ;   evaluated(Term, Plain)
    ).

parts([], _) -->
    [].
parts([part(Module, Term, Usage, Plain)|Parts], Whole) -->
    (   { Usage == 0 }
    ->  { '$expand_goal_fields'(Module, Term, Expanded), quantified(Whole, Term, Expanded, Plain) }
    ;   called(Module, Term, Usage, Plain)
    ),
    parts(Parts, Whole).

% The variables that hold values must not divide the solutions of bagof/3 into groups.
quantified(Whole, Goal, Expanded, Quantified) :-
    (   compound_name_arity(Whole, Name, _),
        memberchk(Name, [bagof, setof, aggregate]),
        term_variables(Goal, Own),
        term_variables(Own-Expanded, All),
        append(Own, [Added|More], All)
    ->  Quantified = [Added|More]^Expanded
    ;   Quantified = Expanded
    ).

evaluated(Term, Plain) -->
    (   { \+ compound(Term) }
    ->  { Plain = Term }
    ;   { Term = '$dot'(Dict, Function) }
    ->  all_evaluated([Dict, Function], [PlainDict, PlainFunction]),
        ['.'(PlainDict, PlainFunction, Plain)]
    ;   { compound_name_arguments(Term, Name, Arguments) },
        all_evaluated(Arguments, Plains),
        { compound_name_arguments(Plain, Name, Plains) }
    ).

all_evaluated([], []) -->
    [].
all_evaluated([Term|Terms], [Plain|Plains]) -->
    evaluated(Term, Plain),
    all_evaluated(Terms, Plains).

% All that './3' does but to look up a key in a dict.
'$dict_function'(Function, Data, Value) :-
    (   is_dict(Data, Tag)
    ->  (   compound(Function)
        ->  function(Function, Tag, Data, Value)
        ;   get_dict(Function, Data, Value)
        )
    ;   is_list(Data),
        maplist(compound, Data)
    ->  dict_create(Dict, _, Data),
        '.'(Dict, Function, Value)
    ;   must_be(dict, Data)
    ).

function(get(Path), _, Dict, Value) :-
    !,
    get_path(Path, Dict, Value).
function(get(Path, Default), _, Dict, Value) :-
    !,
    (   get_path(Path, Dict, Found)
    *-> Value = Found
    ;   Value = Default
    ).
function(put(New), _, Dict, Result) :-
    !,
    put_dict(New, Dict, Result).
function(put(Path, Value), _, Dict, Result) :-
    !,
    (   compound(Path)
    ->  path_keys(Path, Keys, []),
        put_path(Keys, Dict, Value, Result)
    ;   put_dict(Path, Dict, Value, Result)
    ).
function(Method, Tag, Dict, Value) :-
    (   atom(Tag)
    ->  call(Tag:Method, Dict, Value)
    ;   throw(error(existence_error(dict_function, Method, Dict), _))
    ).

get_path(Path, Dict, Value) :-
    (   nonvar(Path),
        Path = Front/Key
    ->  get_path(Front, Dict, Inner),
        get_dict(Key, Inner, Value)
    ;   get_dict(Path, Dict, Value)
    ).

path_keys(Path, Keys, Rest) :-
    (   nonvar(Path),
        Path = Front/Key
    ->  path_keys(Front, Keys, [Key|Rest])
    ;   Keys = [Path|Rest]
    ).

put_path([], _, Value, Value).
put_path([Key|Keys], Dict, Value, Result) :-
    (   get_dict(Key, Dict, Inner),
        is_dict(Inner)
    ->  true
    ;   Inner = _{}
    ),
    put_path(Keys, Inner, Value, New),
    put_dict(Key, Dict, New, Result).
