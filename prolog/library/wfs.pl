% The well-founded semantics: answers that are neither true nor false, and what they rest on.
%
% The machine keeps a list of delays. Each is `[Table|Position]` for an undefined answer, `Table`
% for the negation of one, or the name of undefined/0 or its kin.

:- module(wfs,
          [ answer_count_restraint/0, answer_residual/2, call_delays/2, call_residual_program/2,
            delays_residual_program/2, not_exists/1, radial_restraint/0, undefined/0,
            '$answer_of'/4, '$delayed_goals'/3, op(900, fy, tnot)
          ]).

:- meta_predicate
    answer_residual(:, :),
    call_delays(0, :),
    call_residual_program(0, :),
    delays_residual_program(:, :),
    not_exists(0).

%!  undefined is det.
%   Succeeds, and makes the answer undefined.
undefined :-
    '$delays'(Delays, [undefined|Delays]).

%!  answer_count_restraint is det.
%   Like undefined/0. The last answer of a table that has reached its `max_answers` rests on it.
answer_count_restraint :-
    '$delays'(Delays, [answer_count_restraint|Delays]).

%!  radial_restraint is det.
%   Like undefined/0.
radial_restraint :-
    '$delays'(Delays, [radial_restraint|Delays]).

%!  not_exists(:Goal) is semidet.
%   Like tnot/1, for any Goal.
not_exists(Goal) :-
    (   predicate_property(wfs:tabled_call(_), tabled)
    ->  true
    ;   table(as(wfs:tabled_call/1, incremental))
    ),
    tnot(tabled_call(Goal)).

tabled_call(Goal) :-
    call(Goal).

%!  call_delays(:Goal, :Condition) is nondet.
%   Goal holds if Condition does, which is `true` or a conjunction of undefined goals.
call_delays(Goal, Module:Condition) :-
    delays_of(Goal, Delays),
    '$delayed_goals'(Module, Delays, Goals),
    joined(',', Goals, true, Condition).

delays_of(Goal, Delays) :-
    '$delays'(Outer, []),
    call(Goal),
    '$delays'(Delays, Outer).

joined(_, [], Empty, Empty).
joined(Operator, [First|Rest], _, Joined) :-
    (   Rest == []
    ->  Joined = First
    ;   joined(Operator, Rest, _, Others),
        Joined =.. [Operator, First, Others]
    ).

%!  answer_residual(:Goal, :Residual) is nondet.
%   Goal is an answer in a table, which holds if the body Residual does.
answer_residual(Qualified, Module:Residual) :-
    strip_module(Qualified, _, Goal),
    '$tables'(Qualified, Tables),
    member(Table, Tables),
    '$answer_of'(Table, _:Goal, _, Conditions),
    body(Module, Conditions, Residual).

body(Module, Conditions, Body) :-
    maplist('$delayed_goals'(Module), Conditions, Lists),
    maplist(conjunction, Lists, Conjunctions),
    joined(;, Conjunctions, false, Body).

conjunction(Goals, Conjunction) :-
    joined(',', Goals, true, Conjunction).

%!  call_residual_program(:Goal, :Clauses) is nondet.
%   Goal holds, and Clauses are those of all the undefined answers that this rests on.
call_residual_program(Goal, Module:Clauses) :-
    delays_of(Goal, Delays),
    program(Delays, Module, Clauses).

%!  delays_residual_program(:Condition, :Clauses) is det.
%   Likewise for a Condition that call_delays/2 gave.
delays_residual_program(Condition, Module:Clauses) :-
    findall(Delay, delay_in(Condition, Delay), Delays),
    program(Delays, Module, Clauses).

delay_in(Qualified, Delay) :-
    strip_module(Qualified, Module, Condition),
    must_be(callable, Condition),
    (   ( Condition = (Left, Right) ; Condition = (Left ; Right) )
    ->  ( delay_in(Module:Left, Delay) ; delay_in(Module:Right, Delay) )
    ;   Condition = tnot(Goal)
    ->  delay_in(Module:Goal, Delay)
    ;   '$tables'(Module:Condition, Tables),
        member(Table, Tables),
        answer(Table, Position, _:Condition, _, _),
        Delay = [Table|Position]
    ).

program(Delays, Module, Clauses) :-
    empty_assoc(Seen),
    clauses(Delays, Module, Seen, All),
    findall(Clause, distinct(Clause, member(Clause, All)), Clauses).

clauses([], _, _, []).
clauses([Delay|Delays], Module, Seen0, Clauses) :-
    (   get_assoc(Delay, Seen0, _)
    ->  Seen = Seen0,
        Next = [],
        Clauses = Rest
    ;   put_assoc(Delay, Seen0, true, Seen),
        rests_on(Delay, Module, Next, Clauses, Rest)
    ),
    append(Next, Delays, Pending),
    clauses(Pending, Module, Seen, Rest).

rests_on([Table|Position], Module, Next, [(Head :- Body)|Rest], Rest) :-
    answer(Table, Position, Goal, _, Conditions),
    Conditions \== [[]],
    !,
    relative(Goal, Module, Head),
    body(Module, Conditions, Body),
    append(Conditions, Next).
rests_on(Table, _, Next, Rest, Rest) :-
    findall([Table|Position], ( integer(Table), answer(Table, Position, _, _, _) ), Next).

answer(Table, Position, Goal, Template, Conditions) :-
    '$table'(Table, Goal, Template, Values, Count, _),
    Last is Count - 1,
    between(0, Last, Position),
    '$table_answer'(Table, Position, Template, Values, Conditions),
    Conditions \== [].

% '$answer_of'(+Table, ?Goal, ?Template, -Conditions): an answer that is not false.
'$answer_of'(Table, Goal, Template, Conditions) :-
    answer(Table, _, Goal, Template, Conditions).

% '$delayed_goals'(+Module, +Delays, -Goals)
'$delayed_goals'(Module, Delays, Goals) :-
    maplist(delayed_goal(Module), Delays, Goals).

delayed_goal(Module, Delay, Goal) :-
    (   atom(Delay)
    ->  Goal = Delay
    ;   Delay = [Table|Position],
        '$table'(Table, Qualified, Template, Values, _, _),
        '$table_answer'(Table, Position, Template, Values, _)
    ->  relative(Qualified, Module, Goal)
    ;   integer(Delay),
        '$table'(Delay, Qualified, _, _, _, _)
    ->  relative(Qualified, Module, Negated),
        Goal = tnot(Negated)
    ;   Goal = undefined
    ).

relative(Home:Goal, Module, Relative) :-
    (   Home == wfs
    ->  Goal = tabled_call(Called),
        relative(Called, Module, Relative)
    ;   Home == Module
    ->  Relative = Goal
    ;   Relative = Home:Goal
    ).
