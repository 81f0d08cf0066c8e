% Goals that wait for a condition.

:- module(when, [when/2]).

:- meta_predicate
    when(+, 0).

%!  when(@Condition, :Goal) is nondet.
%   Calls Goal as soon as Condition holds. It is made of nonvar/1, ground/1 and ?=/2, joined by
%   `,` and `;`.
when(Condition, Goal) :-
    must_be_condition(Condition),
    wait_for(Condition, Goal).

must_be_condition(Condition) :-
    (   var(Condition)
    ->  throw(error(instantiation_error, context(when/2, _)))
    ;   ( Condition = (Left, Right) ; Condition = (Left ; Right) )
    ->  must_be_condition(Left),
        must_be_condition(Right)
    ;   ( Condition = nonvar(_) ; Condition = ground(_) ; Condition = ?=(_, _) )
    ->  true
    ;   throw(error(domain_error(when_condition, Condition), context(when/2, _)))
    ).

wait_for(Condition, Goal) :-
    (   unmet(Condition, Rest, Watched, [])
    ->  '$suspend'(Watched, when, waiting(_, when(Rest, Goal)))
    ;   call(Goal)
    ).

% unmet(+Condition, -Rest)//
%
% Rest is the part of Condition that does not hold yet. It cannot until a listed variable is bound.

unmet(nonvar(Term), nonvar(Term)) -->
    { var(Term) },
    [Term].
unmet(ground(Term), ground(Term)) -->
    { nonground(Term, Variable) },
    [Variable].
unmet(?=(Left, Right), ?=(Left, Right), Watched, Tail) :-
    unifiable(Left, Right, Bindings),
    Bindings \== [],
    term_variables(Bindings, Watched, Tail).
unmet((Left, Right), Rest) -->
    (   unmet(Left, First)
    ->  { Rest = (First, Right) }
    ;   unmet(Right, Rest)
    ).
unmet((Left ; Right), (Either ; Or)) -->
    unmet(Left, Either),
    unmet(Right, Or).

attr_unify_hook([Newest|Older], Value) :-
    (   Older == []
    ->  true
    ;   attr_unify_hook(Older, Value)
    ),
    resume(Newest).

resume(waiting(Done, when(Condition, Goal))) :-
    (   var(Done)
    ->  Done = true,
        wait_for(Condition, Goal)
    ;   true
    ).

attribute_goals(Variable) -->
    '$suspended_goals'(Variable, when).
