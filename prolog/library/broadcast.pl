% Events, and goals that listen for them.

:- module(broadcast,
          [ broadcast/1, broadcast_request/1, listen/2, listen/3, listening/3, unlisten/1,
            unlisten/2, unlisten/3
          ]).

:- meta_predicate
    listen(+, 0),
    listen(+, +, 0),
    listening(?, ?, :),
    unlisten(+, +, :).

:- dynamic
    listener/4.                         % Event, Listener, Module, Goal

%!  listen(+Event, :Goal) is det.
%!  listen(+Listener, +Event, :Goal) is det.
%   Has Goal called for each event that unifies with Event. Listener is any name for it, by
%   default that of the module.
listen(Event, Module:Goal) :-
    listen(Module, Event, Module:Goal).

listen(Listener, Event, Module:Goal) :-
    Entry = listener(Event, Listener, Module, Goal),
    (   copy_term(Entry, Copy),
        call(Copy),
        Copy =@= Entry
    ->  true
    ;   assertz(Entry)
    ).

%!  unlisten(+Listener) is det.
%!  unlisten(+Listener, +Event) is det.
%!  unlisten(+Listener, +Event, :Goal) is det.
%   Removes the goals that match.
unlisten(Listener) :-
    unlisten(Listener, _).

unlisten(Listener, Event) :-
    retractall(listener(Event, Listener, _, _)).

unlisten(Listener, Event, Module:Goal) :-
    retractall(listener(Event, Listener, Module, Goal)).

%!  listening(?Listener, ?Event, :Goal) is nondet.
%   Goal listens for Event.
listening(Listener, Event, Caller:Goal) :-
    listener(Event, Listener, Module, Plain),
    (   Module == Caller
    ->  Goal = Plain
    ;   Goal = Module:Plain
    ).

%!  broadcast(+Event) is det.
%   Runs each goal that listens for Event to its end, in the order that they came.
broadcast(Event) :-
    forall(broadcast_request(Event), true).

%!  broadcast_request(?Event) is nondet.
%   A goal that listens for Event succeeds, and may bind it.
broadcast_request(Event) :-
    listener(Event, _, Module, Goal),
    call(Module:Goal).
