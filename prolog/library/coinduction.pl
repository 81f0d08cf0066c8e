% Predicates on infinite terms: a call that meets one of its own ancestors succeeds.

:- module(coinduction, [(coinductive)/1, '$coinductive'/2, op(1150, fx, coinductive)]).

:- meta_predicate
    coinductive(:).

%!  coinductive(:Predicates) is det.
%   A call of one of the Predicates, each Name/Arity, succeeds by unifying with a call of it that
%   is running. On backtracking it tries its clauses.
coinductive(Predicates) :-
    '$declare_coinductive'(Predicates).

% '$coinductive'(+Key, :Goal): the global variable Key lists the calls that are running.
'$coinductive'(Key, Goal) :-
    (   nb_current(Key, Ancestors)
    ->  true
    ;   Ancestors = []
    ),
    (   member(Goal, Ancestors)
    ;   b_setval(Key, [Goal|Ancestors]),
        call(Goal),
        b_setval(Key, Ancestors)
    ).
