% Control constructs that the machine leaves to Prolog.

:- module(control,
          [ call_cleanup/3, setup_call_catcher_cleanup/4, setup_call_cleanup/3, sig_atomic/1,
            '$first_member'/2, '$interpret'/3, '$no_matching_rule'/1
          ]).

:- meta_predicate
    call_cleanup(0, ?, 0),
    setup_call_catcher_cleanup(0, 0, ?, 0),
    setup_call_cleanup(0, 0, 0),
    sig_atomic(0).

%!  setup_call_cleanup(:Setup, :Goal, :Cleanup) is nondet.
%
%   Calls Setup once, then Goal, and then Cleanup however Goal ends.

setup_call_cleanup(Setup, Goal, Cleanup) :-
    once(Setup),
    call_cleanup(Goal, Cleanup).

%!  setup_call_catcher_cleanup(:Setup, :Goal, ?Catcher, :Cleanup) is nondet.
%
%   Like setup_call_cleanup/3, but calls Cleanup only if Catcher unifies with how Goal ended:
%   `exit`, `fail`, `!`, exception(Ball), or external_exception(Ball) for one raised after Goal.
setup_call_catcher_cleanup(Setup, Goal, Catcher, Cleanup) :-
    Ending = ending(running),
    '$unwinding'(Before, _),
    setup_call_cleanup(Setup,
                       noting_end(Goal, Ending),
                       ( ended(Ending, Before, Catcher) -> Cleanup ; true )).

noting_end(Goal, Ending) :-
    (   call_cleanup(Goal, IsLast = true),
        (   IsLast == true
        ->  !,
            nb_setarg(1, Ending, exit)
        ;   (   nb_setarg(1, Ending, !)
            ;   nb_setarg(1, Ending, running),
                fail
            )
        )
    ;   nb_setarg(1, Ending, fail),
        fail
    ).

ended(ending(Noted), Before, Catcher) :-
    '$unwinding'(Now, Ball),
    (   Now =< Before
    ->  Catcher = Noted
    ;   Noted == running
    ->  Catcher = exception(Ball)
    ;   Catcher = external_exception(Ball)
    ).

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

%!  call_cleanup(:Goal, ?Catcher, :Cleanup) is nondet.
%   Like setup_call_catcher_cleanup/4, with no setup.
call_cleanup(Goal, Catcher, Cleanup) :-
    setup_call_catcher_cleanup(true, Goal, Catcher, Cleanup).

%!  sig_atomic(:Goal) is semidet.
%   The same as once/1. Limits and Ctrl-C still stop Goal.
sig_atomic(Goal) :-
    once(Goal).
