% What between/3 hands a long range to. As a predicate it can become native code.

:- module(counting, ['$count'/3]).

'$count'(Low, High, Value) :-
    (   Low =:= High
    ->  Value = Low
    ;   (   Value = Low
        ;   Next is Low + 1,
            '$count'(Next, High, Value)
        )
    ).
