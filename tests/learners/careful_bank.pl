% A bank that checks itself: determinism, transactions, a queue of orders, and a time-out.
:- use_module(library(time)).
:- use_module(library(intercept)).
:- set_prolog_flag(determinism_error, error).

:- dynamic balance/2.
balance(ann, 100).
balance(bob, 20).
balance(cy, 5).

:- det(( total/3, fee/2, count_down/1, each/2 )).
:- meta_predicate each(1, +).

total([], Sum, Sum).
total([X|Xs], Sum0, Sum) :- Sum1 is Sum0 + X, total(Xs, Sum1, Sum).

fee(small, 1).
fee(large, 5).
fee(large, 6).

count_down(N) :- ( N =:= 0 -> true ; M is N - 1, count_down(M) ).

each(Goal, List) :- maplist(Goal, List).

rate(gold, Rate) :- $, Rate = 2.
rate(odd, Rate) :- $, member(Rate, [1, 2]).
rate(none, _) :- $, fail.
rate(_, 0).

try(Goal) :-
    catch(( findall(Goal, Goal, Found), print(Found) ),
          error(determinism_error(_, det, What, _), _),
          print(not_det(What))),
    nl.

add(Who, Amount) :-
    retract(balance(Who, Old)),
    New is Old + Amount,
    (   New < 0 -> throw(overdrawn(Who)) ; assertz(balance(Who, New)) ).

transfer(From, To, Amount) :- transaction(( add(To, Amount), Debit is -Amount, add(From, Debit) )).

books :- findall(Who-Sum, balance(Who, Sum), All), print(All), nl.

serve(Queue) :-
    (   thread_get_message(Queue, pay(From, To, Amount), [timeout(0)])
    ->  catch(( with_mutex(bank, transfer(From, To, Amount)) -> true ; send_signal(unknown(From)) ),
              overdrawn(Who), send_signal(refused(Who))),
        books,
        serve(Queue)
    ;   true
    ).

spin :- repeat, fail.

main :-
    maplist(try, [total([1, 2], 0, _), total(x, 0, _), fee(small, _), fee(large, _), fee(huge, _),
                  count_down(300000), each(integer, [1, 2]), rate(gold, _), rate(odd, _),
                  rate(none, _), rate(tin, _), $(memberchk(_, [1, 2])), $(member(_, [1, 2]))]),
    clause(fee(small, Fee), true), print(Fee), nl,
    message_queue_create(Queue),
    forall(member(Order, [pay(ann, bob, 30), note(hello), pay(cy, ann, 50), pay(dee, bob, 1), pay(bob, cy, 10)]),
           thread_send_message(Queue, Order)),
    intercept_all(Event, serve(Queue), Event, Events), print(Events), nl,
    message_queue_property(Queue, size(Left)), thread_peek_message(Queue, Note), print(Left-Note), nl,
    snapshot(( retractall(balance(_, _)), asserta(balance(zed, 1)), transaction(assertz(balance(yan, 2))), books )),
    books,
    forall(between(1, 40, N), assertz(balance(N, N))),
    forall(balance(Who, _), snapshot(( retract(balance(Who, _)), \+ balance(Who, _) ))),
    snapshot(retractall(balance(_, _))),
    aggregate_all(count, balance(_, _), Count), balance(17, Seventeen), print(Count-Seventeen), nl,
    thread_self(Me), mutex_create(Lock), mutex_lock(Lock), mutex_property(Lock, status(Status)),
    mutex_unlock(Lock), print(Me-Status), nl,
    catch(setup_call_cleanup(alarm(0.05, throw(late), Alarm), spin, remove_alarm(Alarm)), Ball, true),
    print(Ball), nl,
    alarm(0.01, writeln(ring), _, [remove(true)]), sleep(0.2), writeln(awake).
