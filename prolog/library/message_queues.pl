% Queues of terms. There is one thread, so a wait that nothing else could end is an error.

:- module(message_queues,
          [ message_queue_create/1, message_queue_create/2, message_queue_destroy/1,
            message_queue_property/2, message_queue_set/2, message_queue_size/2,
            thread_get_message/1, thread_get_message/2, thread_get_message/3, thread_peek_message/1,
            thread_peek_message/2, thread_send_message/2, thread_send_message/3
          ]).

:- dynamic
    queue/2,                            % Queue, the most that it holds
    message/2.                          % Queue, Term

%!  message_queue_create(?Queue) is det.
%!  message_queue_create(-Queue, +Options) is det.
%   Makes a queue. An atom, given as Queue or in the option alias(Name), is its name. The option
%   max_size(Count) bounds it.
message_queue_create(Queue) :-
    create(Queue, 0).

message_queue_create(Queue, Options) :-
    must_be(var, Queue),
    ignore(option(alias(Queue), Options)),
    option(max_size(Most), Options, 0),
    must_be(nonneg, Most),
    create(Queue, Most).

create(Queue, Most) :-
    (   var(Queue)
    ->  flag('$queues', Number, Number + 1),
        Queue = '$message_queue'(Number)
    ;   must_be(atom, Queue),
        ( Queue == main ; queue(Queue, _) )
    ->  permission_error(create, message_queue, Queue)
    ;   true
    ),
    assertz(queue(Queue, Most)).

existing(Name, Queue, Most) :-
    must_be(ground, Name),
    (   is_thread(Name)
    ->  Queue-Most = main-0
    ;   queue(Name, Most)
    ->  Queue = Name
    ;   existence_error(message_queue, Name)
    ).

size(Queue, Size) :-
    aggregate_all(count, message(Queue, _), Size).

%!  message_queue_destroy(+Queue) is det.
%   Removes Queue, with its messages.
message_queue_destroy(Name) :-
    existing(Name, Queue, _),
    retractall(message(Queue, _)),
    retractall(queue(Queue, _)).

%!  message_queue_property(?Queue, ?Property) is nondet.
%   Property is alias(Name), size(Count) or max_size(Count).
message_queue_property(Name, Property) :-
    ( var(Name) -> queue(Name, _) ; true ),
    existing(Name, Queue, Most),
    size(Queue, Size),
    findall(Known, ( atom(Queue), Known = alias(Queue) ; Known = size(Size) ; Most > 0, Known = max_size(Most) ),
            All),
    (   var(Property)
    ->  member(Property, All)
    ;   memberchk(Property, All)
    ).

%!  message_queue_size(+Queue, -Size) is det.
%   Queue holds Size messages.
message_queue_size(Queue, Size) :-
    message_queue_property(Queue, size(Size)).

%!  message_queue_set(+Queue, +Property) is det.
%   Changes its max_size(Count).
message_queue_set(Name, Property) :-
    existing(Name, Queue, _),
    (   Property = max_size(Most)
    ->  must_be(nonneg, Most),
        retractall(queue(Queue, _)),
        assertz(queue(Queue, Most))
    ;   domain_error(message_queue_property, Property)
    ).

%!  thread_send_message(+Queue, +Term) is det.
%!  thread_send_message(+Queue, +Term, +Options) is semidet.
%   Adds a copy of Term to Queue, which may be the thread's own. If it is full, this fails after
%   timeout(Seconds) or at deadline(Time).
thread_send_message(Queue, Term) :-
    thread_send_message(Queue, Term, []).

thread_send_message(Name, Term, Options) :-
    existing(Name, Queue, Most),
    (   Most > 0,
        size(Queue, Size),
        Size >= Most
    ->  give_up(Name, Options, 'it is full, and minipl has no other thread to empty it')
    ;   assertz(message(Queue, Term))
    ).

give_up(Queue, Options, Reason) :-
    get_time(Now),
    (   aggregate_all(min(Wait), patience(Options, Now, Wait), Seconds)
    ->  ( Seconds > 0 -> sleep(Seconds) ; true ),
        fail
    ;   throw(error(permission_error(await, message_queue, Queue), context(_, Reason)))
    ).

patience(Options, _, Seconds) :-
    option(timeout(Seconds), Options),
    number(Seconds).
patience(Options, Now, Seconds) :-
    option(deadline(Time), Options),
    Seconds is Time - Now.

%!  thread_get_message(?Term) is det.
%!  thread_get_message(+Queue, ?Term) is det.
%!  thread_get_message(+Queue, ?Term, +Options) is semidet.
%   Takes the oldest message that unifies with Term out of Queue, by default the thread's own. If
%   there is none, this fails after timeout(Seconds) or at deadline(Time).
thread_get_message(Term) :-
    thread_get_message(main, Term, []).

thread_get_message(Queue, Term) :-
    thread_get_message(Queue, Term, []).

thread_get_message(Name, Term, Options) :-
    existing(Name, Queue, _),
    (   clause(message(Queue, Term), true, Reference)
    ->  erase(Reference)
    ;   give_up(Name, Options, 'it has no such message, and minipl has no other thread to send one')
    ).

%!  thread_peek_message(?Term) is semidet.
%!  thread_peek_message(+Queue, ?Term) is semidet.
%   Like thread_get_message/2, but the message stays, and it fails if there is none.
thread_peek_message(Term) :-
    thread_peek_message(main, Term).

thread_peek_message(Name, Term) :-
    existing(Name, Queue, _),
    once(message(Queue, Term)).
