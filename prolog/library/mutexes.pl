% The one thread, which is called `main`, and its mutexes. with_mutex/2 is built in.

:- module(mutexes,
          [ call_in_thread/2, is_thread/1, mutex_create/1, mutex_create/2, mutex_destroy/1,
            mutex_lock/1, mutex_property/2, mutex_trylock/1, mutex_unlock/1, mutex_unlock_all/0,
            thread_at_exit/1, (thread_initialization)/1, thread_property/2, thread_self/1,
            thread_signal/2, thread_statistics/3, '$must_be_thread'/1
          ]).

:- meta_predicate
    call_in_thread(+, 0),
    thread_at_exit(0),
    thread_initialization(0),
    thread_signal(+, 0).

:- dynamic
    mutex/2.                            % Mutex, how often it is locked

%!  thread_self(-Thread) is det.
%   Thread is `main`.
thread_self(main).

%!  is_thread(@Term) is semidet.
%   Term is `main`, or its number, 1.
is_thread(Term) :-
    (   Term == main
    ->  true
    ;   Term == 1
    ).

'$must_be_thread'(Thread) :-
    must_be(nonvar, Thread),
    (   is_thread(Thread)
    ->  true
    ;   throw(error(existence_error(thread, Thread), context(_, 'minipl has only the thread `main`')))
    ).

%!  thread_property(?Thread, ?Property) is nondet.
%   Property is id(1), alias(main), status(running), detached(false) or engine(false).
thread_property(Thread, Property) :-
    ignore(Thread = main),
    '$must_be_thread'(Thread),
    Known = [id(1), alias(main), status(running), detached(false), engine(false)],
    (   var(Property)
    ->  member(Property, Known)
    ;   memberchk(Property, Known)
    ).

%!  thread_statistics(+Thread, +Key, -Value) is det.
%   The same as statistics/2.
thread_statistics(Thread, Key, Value) :-
    '$must_be_thread'(Thread),
    statistics(Key, Value).

%!  thread_signal(+Thread, :Goal) is det.
%!  call_in_thread(+Thread, :Goal) is semidet.
%   Calls Goal at once. Only the second keeps its bindings and its failure.
thread_signal(Thread, Goal) :-
    ignore(\+ call_in_thread(Thread, Goal)).

call_in_thread(Thread, Goal) :-
    '$must_be_thread'(Thread),
    once(Goal).

%!  thread_initialization(:Goal) is semidet.
%   Calls Goal once, for the one thread.
thread_initialization(Goal) :-
    once(Goal).

%!  thread_at_exit(:Goal) is det.
%   The same as at_halt/1.
thread_at_exit(Goal) :-
    at_halt(Goal).

%!  mutex_create(?Mutex) is det.
%!  mutex_create(-Mutex, +Options) is det.
%   Makes a mutex. An atom, given as Mutex or in the option alias(Name), is its name.
mutex_create(Mutex) :-
    (   var(Mutex)
    ->  flag('$mutexes', Number, Number + 1),
        Mutex = '$mutex'(Number)
    ;   must_be(atom, Mutex),
        mutex(Mutex, _)
    ->  permission_error(create, mutex, Mutex)
    ;   true
    ),
    assertz(mutex(Mutex, 0)).

mutex_create(Mutex, Options) :-
    must_be(var, Mutex),
    ignore(option(alias(Mutex), Options)),
    mutex_create(Mutex).

locks(Mutex, Count) :-
    must_be(ground, Mutex),
    (   mutex(Mutex, Found)
    ->  Count = Found
    ;   existence_error(mutex, Mutex)
    ).

set_locks(Mutex, Expression) :-
    Count is Expression,
    retractall(mutex(Mutex, _)),
    assertz(mutex(Mutex, Count)).

%!  mutex_destroy(+Mutex) is det.
%   Removes Mutex.
mutex_destroy(Mutex) :-
    locks(Mutex, _),
    retractall(mutex(Mutex, _)).

%!  mutex_lock(+Mutex) is det.
%!  mutex_trylock(+Mutex) is det.
%   Locks Mutex once more. An atom that names none yet makes one.
mutex_lock(Mutex) :-
    (   atom(Mutex),
        \+ mutex(Mutex, _)
    ->  Count = 0
    ;   locks(Mutex, Count)
    ),
    set_locks(Mutex, Count + 1).

mutex_trylock(Mutex) :-
    mutex_lock(Mutex).

%!  mutex_unlock(+Mutex) is det.
%   Undoes one mutex_lock/1. It is an error if there was none.
mutex_unlock(Mutex) :-
    locks(Mutex, Count),
    (   Count > 0
    ->  set_locks(Mutex, Count - 1)
    ;   permission_error(unlock, mutex, Mutex)
    ).

%!  mutex_unlock_all is det.
%   Unlocks every mutex.
mutex_unlock_all :-
    forall(mutex(Mutex, _), set_locks(Mutex, 0)).

%!  mutex_property(?Mutex, ?Property) is nondet.
%   Property is alias(Name), status(unlocked) or status(locked(main, Count)).
mutex_property(Mutex, Property) :-
    (   var(Mutex)
    ->  mutex(Mutex, Count)
    ;   locks(Mutex, Count)
    ),
    (   atom(Mutex),
        Property = alias(Mutex)
    ;   ( Count =:= 0 -> Property = status(unlocked) ; Property = status(locked(main, Count)) )
    ).
