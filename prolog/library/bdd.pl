% Binary decision diagrams, for library(clpb).
%
% A diagram is 0, 1 or node(Id, Level, Low, High), with levels rising in the standard order. Each
% operation builds its result afresh with no two nodes alike, so an Id means something only within
% one diagram, and no table outlives the operation.

:- module(bdd,
          [ '$bdd_apply'/4, '$bdd_exists'/3, '$bdd_fold'/5, '$bdd_forced'/2, '$bdd_restrict'/3
          ]).

:- meta_predicate
    '$bdd_fold'(4, +, +, +, -).

id(Diagram, Id) :-
    (   Diagram = node(Id, _, _, _)
    ->  true
    ;   Id = Diagram
    ).

% The leaves lie below every level, which is an atom or has one argument.
level(Diagram, Level) :-
    (   Diagram = node(_, Level, _, _)
    ->  true
    ;   Level = leaf(0, 1)
    ).

branches(Diagram, Level, Low, High) :-
    (   Diagram = node(_, Level, Low, High)
    ->  true
    ;   Low-High = Diagram-Diagram
    ).

node(Nodes, Level, Low, High, Node) :-
    id(Low, LowId),
    id(High, HighId),
    (   LowId == HighId
    ->  Node = Low
    ;   ht_get(Nodes, key(LowId, HighId, Level), Node)
    ->  true
    ;   ht_size(Nodes, Count),
        Id is Count + 2,
        Node = node(Id, Level, Low, High),
        ht_put(Nodes, key(LowId, HighId, Level), Node)
    ).

% '$bdd_apply'(+Table, +A, +B, -Diagram)
%
% Table is truth(R00, R01, R10, R11): the result for each pair of values of A and B.

'$bdd_apply'(Table, A, B, Diagram) :-
    ht_new(Nodes),
    ht_new(Done),
    combine(Table, Nodes, Done, A, B, Diagram).

combine(Table, Nodes, Done, A, B, Diagram) :-
    id(A, IdA),
    id(B, IdB),
    (   decided(Table, IdA, IdB, Diagram)
    ->  true
    ;   ht_get(Done, IdA-IdB, Diagram)
    ->  true
    ;   level(A, LevelA),
        level(B, LevelB),
        msort([LevelA, LevelB], [Level, _]),
        branches(A, Level, LowA, HighA),
        branches(B, Level, LowB, HighB),
        combine(Table, Nodes, Done, LowA, LowB, Low),
        combine(Table, Nodes, Done, HighA, HighB, High),
        node(Nodes, Level, Low, High, Diagram),
        ht_put(Done, IdA-IdB, Diagram)
    ).

decided(truth(R, R, _, _), 0, _, R).
decided(truth(_, _, R, R), 1, _, R).
decided(truth(R, _, R, _), _, 0, R).
decided(truth(_, R, _, R), _, 1, R).
decided(Table, A, B, R) :-
    A < 2,
    B < 2,
    Position is 2*A + B + 1,
    arg(Position, Table, R).

% '$bdd_fold'(:Goal, +ForZero, +ForOne, +Diagram, -Result)
%
% Calls Goal(Level, LowResult, HighResult, Result) once for each node, from the leaves up.

'$bdd_fold'(Goal, ForZero, ForOne, Diagram, Result) :-
    ht_pairs(Done, [0-ForZero, 1-ForOne]),
    fold(Goal, Done, Diagram, Result).

fold(Goal, Done, Diagram, Result) :-
    id(Diagram, Id),
    (   ht_get(Done, Id, Known)
    ->  Result = Known
    ;   Diagram = node(_, Level, Low, High),
        fold(Goal, Done, Low, LowResult),
        fold(Goal, Done, High, HighResult),
        call(Goal, Level, LowResult, HighResult, Result),
        ht_put(Done, Id, Result)
    ).

% '$bdd_restrict'(+Values, +Diagram0, -Diagram)
%
% Values is a list of Level-Bit.

'$bdd_restrict'(Values, Diagram0, Diagram) :-
    (   Values == []
    ->  Diagram = Diagram0
    ;   ht_new(Nodes),
        '$bdd_fold'(restricted(Nodes, Values), 0, 1, Diagram0, Diagram)
    ).

restricted(Nodes, Values, Level, Low, High, Diagram) :-
    (   memberchk(Level-Bit, Values)
    ->  nth0(Bit, [Low, High], Diagram)
    ;   node(Nodes, Level, Low, High, Diagram)
    ).

'$bdd_exists'(Level, Diagram0, Diagram) :-
    '$bdd_restrict'([Level-0], Diagram0, Low),
    '$bdd_restrict'([Level-1], Diagram0, High),
    '$bdd_apply'(truth(0, 1, 1, 1), Low, High, Diagram).

% '$bdd_forced'(+Diagram, -Values)
%
% Values has Level-Value for each level that in all solutions is one bit, or else equals other
% levels. Value is that bit, or the first of those levels. It fails if there is no solution.

'$bdd_forced'(Diagram, Values) :-
    '$bdd_fold'(forced, none, [], Diagram, Values),
    Values \== none.

forced(Level, Low, High, Values) :-
    (   Low == none
    ->  Values = [Level-1|High]
    ;   High == none
    ->  Values = [Level-0|Low]
    ;   common(Low, High, Bits, Varying),
        (   Varying == []
        ->  Values = Bits
        ;   keysort([(0-1)-Level|Varying], Sorted),
            group_pairs_by_key(Sorted, Classes),
            foldl(equal_levels, Classes, Unsorted, Bits),
            keysort(Unsorted, Values)
        )
    ).

% Of the levels in both lists, Bits have the same bit, and Varying has (LowValue-HighValue)-Level.
common(Low, High, Bits, Varying) :-
    (   Low = [LowLevel-A|Lows],
        High = [HighLevel-B|Highs]
    ->  (   LowLevel @< HighLevel
        ->  common(Lows, High, Bits, Varying)
        ;   LowLevel @> HighLevel
        ->  common(Low, Highs, Bits, Varying)
        ;   integer(A),
            A == B
        ->  Bits = [LowLevel-A|More],
            common(Lows, Highs, More, Varying)
        ;   Varying = [(A-B)-LowLevel|More],
            common(Lows, Highs, Bits, More)
        )
    ;   Bits-Varying = []-[]
    ).

equal_levels(_-[First|Others]) -->
    (   { Others == [] }
    ->  []
    ;   foldl(equal_level(First), [First|Others])
    ).

equal_level(First, Level) -->
    [Level-First].
