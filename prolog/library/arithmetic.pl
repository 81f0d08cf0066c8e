% Arithmetic functions that the program defines.

:- module(arithmetic, [arithmetic_expression_value/2, arithmetic_function/1]).

:- meta_predicate
    arithmetic_expression_value(:, -),
    arithmetic_function(:).

:- dynamic
    function/3.

%!  arithmetic_function(:Indicator) is det.
%   Lets Name/Arity stand in the expressions of the clauses that follow. Its value is the last
%   argument of the predicate Name/Arity+1.
arithmetic_function(Module:Indicator) :-
    (   Indicator = Name/Arity
    ->  must_be(atom, Name),
        must_be(nonneg, Arity),
        retractall(function(Name, Arity, _)),
        assertz(function(Name, Arity, Module))
    ;   type_error(predicate_indicator, Indicator)
    ).

%!  arithmetic_expression_value(:Expression, -Value) is det.
%   Like is/2, for an Expression that is made at run time and has the program's functions in it.
arithmetic_expression_value(_:Expression, Value) :-
    without_functions(Expression, Plain, Goal, Value is Plain),
    call(Goal).

goal_expansion(Goal, Expanded) :-
    compound(Goal),
    compound_name_arguments(Goal, Name, [Left, Right]),
    (   Name == is
    ->  without_functions(Right, Plain, Expanded, Left is Plain)
    ;   memberchk(Name, [<, =<, =:=, =\=, >=, >]),
        without_functions(Goal, Plain, Expanded, Plain)
    ),
    Expanded \== Goal.

% without_functions(+Expression, -Plain, -Goal, +Rest)
%
% Goal computes the program's functions in Expression, innermost first, and then calls Rest.

without_functions(Expression, Plain, Goal, Rest) :-
    (   callable(Expression)
    ->  Expression =.. [Name|Arguments],
        foldl(without_functions, Arguments, Plains, Goal, AfterArguments),
        length(Arguments, Arity),
        (   function(Name, Arity, Module)
        ->  foldl(evaluated, Plains, Values, AfterArguments, (Module:Call, Rest)),
            append(Values, [Plain], All),
            Call =.. [Name|All]
        ;   Plain =.. [Name|Plains],
            AfterArguments = Rest
        )
    ;   Plain = Expression,
        Goal = Rest
    ).

evaluated(Expression, Value, (Value is Expression, Rest), Rest).
