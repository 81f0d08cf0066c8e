% Goals that wait for a variable to be bound.

:- module(freeze, [freeze/2]).

:- meta_predicate
    freeze(?, 0).

%!  freeze(?Variable, :Goal) is nondet.
%   Calls Goal as soon as Variable is bound.
freeze(Variable, Goal) :-
    (   nonvar(Variable)
    ->  call(Goal)
    ;   get_attr(Variable, freeze, Earlier)
    ->  put_attr(Variable, freeze, both(Earlier, Goal))
    ;   put_attr(Variable, freeze, Goal)
    ).

attr_unify_hook(Goals, Value) :-
    (   nonvar(Value)
    ->  run(Goals)
    ;   get_attr(Value, freeze, Earlier)
    ->  put_attr(Value, freeze, both(Earlier, Goals))
    ;   put_attr(Value, freeze, Goals)
    ).

run(Goals) :-
    (   Goals = both(First, Second)
    ->  run(First),
        run(Second)
    ;   call(Goals)
    ).

attribute_goals(Variable) -->
    { get_attr(Variable, freeze, Goals) },
    frozen_goals(Goals, Variable).

frozen_goals(both(First, Second), Variable) -->
    frozen_goals(First, Variable),
    frozen_goals(Second, Variable).
frozen_goals(Module:Goal, Variable) -->
    [freeze(Variable, Module:Goal)].
