% Constraints of your own, written in Prolog. Give clpfd:run_propagator(Constraint, State) a clause
% that prunes, declared multifile, and attach the constraint to its variables with these.

:- module(propagators, [init_propagator/2, kill/1, make_propagator/2, trigger_once/1]).

:- multifile
    clpfd:run_propagator/2.

%!  make_propagator(+Constraint, -Propagator) is det.
%   Propagator stands for Constraint, which is any term.
make_propagator(Constraint, propagator(Constraint, _State)).

%!  init_propagator(?Var, +Propagator) is det.
%   Has Propagator run whenever Var loses a value or is unified.
init_propagator(Var, Propagator) :-
    (   nonvar(Var)
    ->  true
    ;   get_attr(Var, propagators, watched(Others))
    ->  put_attr(Var, propagators, watched([Propagator|Others]))
    ;   put_attr(Var, propagators, watched([Propagator])),
        set_alarm(Var)
    ).

set_alarm(Var) :-
    put_attr(Flag, propagators, alarm(Var)),
    '$fd_watch'(Var, Flag).

%!  trigger_once(+Propagator) is nondet.
%   Runs Propagator now, unless it has been killed.
trigger_once(propagator(Constraint, State)) :-
    (   var(State)
    ->  clpfd:run_propagator(Constraint, State)
    ;   true
    ).

%!  kill(+State) is det.
%   The propagator that was given State holds whatever happens, and is not run again.
kill(dead).

attr_unify_hook(alarm(Var), _) :-
    (   get_attr(Var, propagators, watched(Propagators)),
        \+ maplist(is_dead, Propagators)
    ->  set_alarm(Var),
        run(Propagators)
    ;   del_attr(Var, propagators)
    ).
attr_unify_hook(watched(Propagators), Value) :-
    reverse(Propagators, OldestFirst),
    maplist(init_propagator(Value), OldestFirst),
    (   get_attr(Value, propagators, watched(Both))
    ->  run(Both)
    ;   run(Propagators)
    ).

is_dead(propagator(_, State)) :-
    nonvar(State).

run(Propagators) :-
    reverse(Propagators, OldestFirst),
    maplist(trigger_once, OldestFirst).

% Killing it, which copy_term/3 undoes, has each shown only once.
attribute_goals(Var) -->
    (   { get_attr(Var, propagators, watched(Propagators)) }
    ->  { reverse(Propagators, OldestFirst) },
        foldl(shown, OldestFirst)
    ;   []
    ).

shown(propagator(Constraint, State)) -->
    (   { var(State) }
    ->  { kill(State) },
        [clpfd:Constraint]
    ;   []
    ).
