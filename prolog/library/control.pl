:- module(control,
          [ setup_call_cleanup/3,
            '$interpret'/3,
            '$first_member'/2,
            '$no_matching_rule'/1
          ]).

/** Control constructs that the machine leaves to Prolog. */

:- meta_predicate
    setup_call_cleanup(0, 0, 0).

%!  setup_call_cleanup(:Setup, :Goal, :Cleanup) is nondet.
%
%   Calls Setup once, then Goal, and then Cleanup however Goal ends.

setup_call_cleanup(Setup, Goal, Cleanup) :-
    once(Setup),
    call_cleanup(Goal, Cleanup).

% '$interpret'(+Body, +Module, +Level)
%
% Runs a body that is too large to compile. Its cuts go back to Level.

'$interpret'(Goal, Module, _) :-
    var(Goal),
    !,
    call(Module:Goal).
'$interpret'(!, _, Level) :-
    !,
    '$cut'(Level).
'$interpret'((First, Second), Module, Level) :-
    !,
    '$interpret'(First, Module, Level),
    '$interpret'(Second, Module, Level).
'$interpret'((Either ; Or), Module, Level) :-
    !,
    branch(Either, Or, Module, Level).
'$interpret'('|'(Either, Or), Module, Level) :-
    !,
    branch(Either, Or, Module, Level).
'$interpret'((If -> Then), Module, Level) :-
    !,
    branch((If -> Then), fail, Module, Level).
'$interpret'((If *-> Then), Module, Level) :-
    !,
    branch((If *-> Then), fail, Module, Level).
'$interpret'(Module:Goal, _, Level) :-
    atom(Module),
    !,
    '$interpret'(Goal, Module, Level).
'$interpret'(Goal, Module, _) :-
    call(Module:Goal).

branch(Either, Or, Module, Level) :-
    (   nonvar(Either),
        Either = (If -> Then)
    ->  (   condition(If, Module)
        ->  '$interpret'(Then, Module, Level)
        ;   '$interpret'(Or, Module, Level)
        )
    ;   nonvar(Either),
        Either = (If *-> Then)
    ->  (   condition(If, Module)
        *-> '$interpret'(Then, Module, Level)
        ;   '$interpret'(Or, Module, Level)
        )
    ;   (   '$interpret'(Either, Module, Level)
        ;   '$interpret'(Or, Module, Level)
        )
    ).

condition(Goal, Module) :-
    '$mark'(Level),
    '$interpret'(Goal, Module, Level).

% memberchk/2, once it meets a constrained variable.
'$first_member'(Item, [First|Rest]) :-
    (   Item = First
    ->  true
    ;   memberchk(Item, Rest)
    ).

'$no_matching_rule'(Goal) :-
    functor(Goal, Name, Arity),
    throw(error(existence_error(matching_rule, Goal), context(Name/Arity, _))).
