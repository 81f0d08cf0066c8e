% Asking about incremental tables. They follow assert/1 and retract/1 by themselves.

:- module(increval,
          [ incr_assert/1, incr_asserta/1, incr_assertz/1, incr_directly_depends/2,
            incr_invalid_subgoals/1, incr_invalidate_call/1, incr_invalidate_calls/1,
            incr_is_invalid/1, incr_propagate_calls/1, incr_retract/1, incr_retractall/1,
            incr_table_update/0, incr_trans_depends/2, is_incremental_subgoal/1
          ]).

:- meta_predicate
    incr_assert(:),
    incr_asserta(:),
    incr_assertz(:),
    incr_directly_depends(:, :),
    incr_invalidate_call(:),
    incr_invalidate_calls(:),
    incr_is_invalid(:),
    incr_propagate_calls(:),
    incr_retract(:),
    incr_retractall(:),
    incr_trans_depends(:, :),
    is_incremental_subgoal(:).

%!  incr_assert(:Clause) is det.
%   The same as assert/1.
incr_assert(Clause) :-
    assertz(Clause).

%!  incr_asserta(:Clause) is det.
%   The same as asserta/1.
incr_asserta(Clause) :-
    asserta(Clause).

%!  incr_assertz(:Clause) is det.
%   The same as assertz/1.
incr_assertz(Clause) :-
    assertz(Clause).

%!  incr_retract(:Clause) is nondet.
%   The same as retract/1.
incr_retract(Clause) :-
    retract(Clause).

%!  incr_retractall(:Head) is det.
%   The same as retractall/1.
incr_retractall(Head) :-
    retractall(Head).

%!  is_incremental_subgoal(:Goal) is nondet.
%   Goal has an incremental table, or is a call of a dynamic predicate that one has made.
is_incremental_subgoal(Goal) :-
    findall(Node, ( incremental_table(_, Node, _) ; incr_directly_depends(_:_, Node) ), Nodes),
    distinct(Goal, member(Goal, Nodes)).

incremental_table(Table, Goal, State) :-
    '$tables'(_, Tables),
    member(Table, Tables),
    '$table'(Table, Goal, _, _, _, State),
    State \== plain.

%!  incr_directly_depends(:Goal, :Used) is nondet.
%   The incremental table of Goal has called Used.
incr_directly_depends(Goal, Used) :-
    incremental_table(Table, Goal, _),
    '$table_uses'(Table, Goals),
    member(Used, Goals).

%!  incr_trans_depends(:Goal, :Used) is nondet.
%   Likewise, through any number of tables.
incr_trans_depends(Goal, Used) :-
    incremental_table(Table, Goal, _),
    '$table_uses'(Table, Direct),
    reached(Direct, [], All),
    member(Used, All).

reached([], _, []).
reached([Goal|Goals], Seen, All) :-
    (   member(Other, Seen),
        Other =@= Goal
    ->  reached(Goals, Seen, All)
    ;   All = [Goal|Rest],
        (   get_call(Goal, Table, _)
        ->  '$table_uses'(Table, Used),
            append(Goals, Used, Pending)
        ;   Pending = Goals
        ),
        reached(Pending, [Goal|Seen], Rest)
    ).

%!  incr_invalid_subgoals(-Goals) is det.
%   Goals are those of the tables that something has changed for since they were last called.
incr_invalid_subgoals(Goals) :-
    findall(Goal, incremental_table(_, Goal, invalid), Unsorted),
    sort(Unsorted, Goals).

%!  incr_is_invalid(:Goal) is semidet.
%   The table of Goal is one of those.
incr_is_invalid(Goal) :-
    get_call(Goal, Table, _),
    '$table'(Table, _, _, _, _, invalid).

%!  incr_invalidate_call(:Goal) is det.
%   The same as incr_invalidate_calls/1.
incr_invalidate_call(Goal) :-
    incr_invalidate_calls(Goal).

%!  incr_invalidate_calls(:Goal) is det.
%   Has the tables that are for Goal, or that have called it, evaluated again when next called.
incr_invalidate_calls(Goal) :-
    forall(( incremental_table(Table, Own, _),
             '$table_uses'(Table, Used),
             \+ \+ memberchk(Goal, [Own|Used])
           ),
           '$invalidate_table'(Table)).

%!  incr_propagate_calls(:Goal) is det.
%   The same as incr_invalidate_calls/1.
incr_propagate_calls(Goal) :-
    incr_invalidate_calls(Goal).

%!  incr_table_update is det.
%   Brings every incremental table up to date.
incr_table_update :-
    forall(incremental_table(_, Goal, invalid), ignore(Goal)).
