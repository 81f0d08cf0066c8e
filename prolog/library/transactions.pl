% Changes to dynamic predicates that are made all together or not at all. Global variables, flags,
% records and tables take no part.

:- module(transactions,
          [ current_transaction/1, snapshot/1, transaction/1, transaction/2, transaction/3
          ]).

:- meta_predicate
    current_transaction(:),
    snapshot(0),
    transaction(0),
    transaction(0, +),
    transaction(0, 0, +).

:- dynamic
    running/1.                          % Goal, innermost first

%!  transaction(:Goal) is semidet.
%!  transaction(:Goal, +Options) is semidet.
%   Calls Goal once. If it fails or raises an exception, its changes to clauses are undone.
transaction(Goal) :-
    run(Goal, true).

transaction(Goal, Options) :-
    must_be(list, Options),
    run(Goal, true).

%!  transaction(:Goal, :Constraint, +Mutex) is semidet.
%   Like transaction/1, and Constraint must then hold too.
transaction(Goal, Constraint, _) :-
    run(transactions:( once(Goal), Constraint ), true).

%!  snapshot(:Goal) is semidet.
%   Calls Goal once, and then undoes its changes to clauses.
snapshot(Goal) :-
    run(Goal, false).

run(Goal, Keeps) :-
    setup_call_cleanup(asserta(running(Goal), Reference), '$transaction'(Goal, Keeps), erase(Reference)).

%!  current_transaction(:Goal) is nondet.
%   Goal is that of a transaction that is under way, innermost first.
current_transaction(_:Goal) :-
    running(Running),
    (   subsumes_term(_:_, Goal)
    ->  Goal = Running
    ;   Running = _:Goal
    ).
