% Messages that are switched on by topic, and assertions.

:- module(debug,
          [ assertion/1, debug/1, debug/3, debug_message_context/1, debugging/1, debugging/2,
            list_debug_topics/0, list_debug_topics/1, nodebug/1
          ]).

:- meta_predicate
    assertion(0).

:- dynamic
    topic_state/2,
    shows_time/0.

%!  debug(+Topic) is det.
%   Switches on the messages of every topic that unifies with Topic.
debug(Topic) :-
    switch(Topic, true).

%!  nodebug(+Topic) is det.
%   Switches off the messages of every topic that unifies with Topic.
nodebug(Topic) :-
    switch(Topic, false).

switch(Topic, State) :-
    retractall(topic_state(Topic, _)),
    assertz(topic_state(Topic, State)).

%!  debugging(?Topic) is nondet.
%   The messages of Topic are switched on.
debugging(Topic) :-
    debugging(Topic, true).

%!  debugging(?Topic, ?IsOn) is nondet.
%   Topic has been switched on (`true`) or off (`false`).
debugging(Topic, IsOn) :-
    topic_state(Topic, IsOn).

%!  debug(+Topic, +Format, +Arguments) is det.
%   Writes a message to standard error as format/2 would, if Topic is switched on.
debug(Topic, Format, Arguments) :-
    (   \+ debugging(Topic)
    ->  true
    ;   format(string(Message), Format, Arguments),
        (   shows_time
        ->  get_time(Now),
            format(user_error, "% [~3f] ~s~n", [Now, Message])
        ;   format(user_error, "% ~s~n", [Message])
        )
    ).

%!  debug_message_context(+Change) is det.
%   With `+time`, messages start with the time in seconds; `-time` undoes that.
debug_message_context(Change) :-
    must_be(oneof([+time, -time]), Change),
    retractall(shows_time),
    (   Change == +time
    ->  assertz(shows_time)
    ;   true
    ).

%!  list_debug_topics is det.
%   Writes each topic that has been switched, and whether it is on.
list_debug_topics :-
    list_debug_topics([]).

%!  list_debug_topics(+Options) is det.
%   Like list_debug_topics/0. The option active(Boolean) keeps only those that are on, or off.
list_debug_topics(Options) :-
    option(active(IsOn), Options, _),
    forall(debugging(Topic, IsOn), format("~q~t~30| ~w~n", [Topic, IsOn])).

%!  assertion(:Goal) is det.
%   Raises an assertion_error if Goal fails or raises an error. It binds nothing.
assertion(Goal) :-
    (   \+ \+ catch(Goal, Ball, throw(error(assertion_error(Ball, Goal), _)))
    ->  true
    ;   throw(error(assertion_error(fail, Goal), _))
    ).
