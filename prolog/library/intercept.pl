% Signals, which a handler sees where they are sent, with nothing unwound.

:- module(intercept,
          [ intercept/3, intercept/4, intercept_all/4, nb_intercept_all/4, send_signal/1,
            send_silent_signal/1
          ]).

:- meta_predicate
    intercept(0, ?, 0),
    intercept(0, ?, 1, ?),
    intercept_all(+, 0, ?, -),
    nb_intercept_all(+, 0, ?, -).

%!  intercept(:Goal, ?Pattern, :Handler) is nondet.
%!  intercept(:Goal, ?Pattern, :Handler, +Argument) is nondet.
%   Calls Goal. For each signal that unifies with a copy of Pattern, it calls that copy of Handler
%   once, and gives it Argument, which is not copied.
intercept(Goal, Pattern, Handler) :-
    with_handler(Goal, handler(Pattern, Handler, [])).

intercept(Goal, Pattern, Handler, Argument) :-
    with_handler(Goal, handler(Pattern, Handler, [Argument])).

handlers(Handlers) :-
    (   nb_current('$handlers', Found)
    ->  Handlers = Found
    ;   Handlers = []
    ).

with_handler(Goal, Handler) :-
    handlers(Outer),
    b_setval('$handlers', [Handler|Outer]),
    call(Goal),
    b_setval('$handlers', Outer).

%!  send_signal(+Signal) is semidet.
%!  send_silent_signal(+Signal) is semidet.
%   Runs the innermost handler for Signal. If there is none, only the first raises an error.
send_signal(Signal) :-
    handlers(Handlers),
    deliver(Handlers, Signal, throw(error(unintercepted_signal(Signal), _))).

send_silent_signal(Signal) :-
    handlers(Handlers),
    deliver(Handlers, Signal, true).

deliver([], _, Otherwise) :-
    call(Otherwise).
deliver([handler(Pattern, Handler, Arguments)|Outer], Signal, Otherwise) :-
    (   copy_term(Pattern-Handler, Signal-Copy)
    ->  handlers(All),
        b_setval('$handlers', Outer),
        once(apply(Copy, Arguments)),
        b_setval('$handlers', All)
    ;   deliver(Outer, Signal, Otherwise)
    ).

%!  intercept_all(+Template, :Goal, ?Pattern, -List) is nondet.
%!  nb_intercept_all(+Template, :Goal, ?Pattern, -List) is nondet.
%   List has Template for each signal of Goal that unifies with Pattern. The second also keeps those
%   that were sent on a path that failed.
intercept_all(Template, Goal, Pattern, List) :-
    collect(kept, Template, Goal, Pattern, List).

nb_intercept_all(Template, Goal, Pattern, List) :-
    collect(kept_for_good, Template, Goal, Pattern, List).

collect(Keep, Template, Goal, Pattern, List) :-
    Store = store([]),
    intercept(Goal, Pattern, call(Keep, Template), Store),
    arg(1, Store, Latest),
    reverse(Latest, List).

kept(Item, Store) :-
    arg(1, Store, Earlier),
    setarg(1, Store, [Item|Earlier]).

kept_for_good(Item, Store) :-
    arg(1, Store, Earlier),
    nb_setarg(1, Store, [Item]),
    arg(1, Store, Cell),
    nb_linkarg(2, Cell, Earlier).
