% What labeling/2 does between its searches: objectives, the free order, the clock and the status.

:- module(clpfd_labeling, ['$fd_follow'/3, '$fd_optimise'/3, '$fd_report'/5, '$fd_warn'/2]).

% Labels Vars in the order of the objectives: all the solutions of the least cost, then the rest.
% A search that is stopped throws its best solution, which a waiting goal may yet refuse.
'$fd_optimise'(Objectives, Strategy, Vars) :-
    catch(best_first(Objectives, Strategy, Vars, nothing, none),
          '$fd_stopped'(Values, _, Warning, Otherwise),
          settle_for(Values, Vars, Warning, Otherwise)).

settle_for(Values, Vars, Warning, Otherwise) :-
    (   Vars = Values
    *-> '$fd_warn'(Warning, true)
    ;   call(Otherwise)
    ).

'$fd_warn'(Warning, Then) :-
    print_message(warning, format("~w", [Warning])),
    call(Then).

% Held is `nothing`, `answered`, or a solution that is optimal by the earlier objectives.
best_first([], Strategy, Vars, Held, _) :-
    '$fd_label'(Strategy, Vars, Held).
best_first([Objective|Objectives], Strategy, Vars, Held, Notes) :-
    objective_cost(Objective, Sense, Cost),
    ( Held == nothing -> Rank = first ; Rank = later ),
    by_rising_cost(cost(Rank, Sense, Cost), Objectives, Strategy, Vars, Held, Notes).

objective_cost(min(Expression), min, Cost) :-
    Cost #= Expression.
objective_cost(max(Expression), max, Cost) :-
    Cost #= -Expression.

by_rising_cost(Objective, Objectives, Strategy, Vars, Held, Notes) :-
    Objective = cost(Rank, Sense, Cost),
    '$fd_minimum'(Strategy, Vars, Held, Rank, Sense, Cost, Least, Values),
    keep_in_reserve(Notes, Objectives, Values),
    (   Cost = Least,
        best_first(Objectives, Strategy, Vars, Values, Notes)
    ;   Cost #> Least,
        by_rising_cost(Objective, Objectives, Strategy, Vars, answered, Notes)
    ).

% Gives Vars the Values of one solution. Every other solution parts from it at just one variable.
'$fd_follow'([], [], _).
'$fd_follow'([Var|Vars], [Value|Values], Strategy) :-
    (   Var == Value
    ->  '$fd_follow'(Vars, Values, Strategy)
    ;   Var = Value,
        '$fd_follow'(Vars, Values, Strategy)
    ;   Var #\= Value,
        '$fd_label'(Strategy, [Var|Vars], answered)
    ).

% Labels with a time limit, or a status, or both. Seconds may be `none`, and Report is status(S) or
% `none`. These two terms outlive backtracking:
%
%   - clock(Left, Place): the seconds left or `rung`, and the place of the alarm.
%   - notes(Reserve, Optimum): a solution that is yet to be given, and the values of the objectives
%     in the first answer.
%
% The standing of a solution is `proved` if none that is left is better, bound(B) if the first
% objective is not proved, and `open` if a later one is not.
'$fd_report'(Objectives, Strategy, Vars, Seconds, Report) :-
    '$alarm_place'(Place),
    Clock = clock(Seconds, Place),
    Notes = notes(none, none),
    catch(catch(on_the_clock(Clock, best_first(Objectives, Strategy, Vars, nothing, Notes)),
                time_limit_exceeded,
                Stop = out_of_time),
          '$fd_stopped'(Values, Standing, Warning, Otherwise),
          Stop = stopped(Values, Standing, Warning, Otherwise)),
    stop_clock(Clock),
    outcome(Stop, Clock, Notes, Vars, Outcome),
    nb_setarg(1, Notes, none),
    report(Outcome, Objectives, Strategy, Notes, Report).

keep_in_reserve(Notes, Objectives, Values) :-
    (   Notes == none
    ->  true
    ;   Objectives == []
    ->  nb_setarg(1, Notes, Values-proved)
    ;   nb_setarg(1, Notes, Values-open)
    ).

outcome(Stop, clock(Left, _), notes(Reserve, _), Vars, Outcome) :-
    (   var(Stop)
    ->  Outcome = proved
    ;   Left == rung
    ->  (   (   Stop = stopped(Values, Standing, _, _)
            ->  true
            ;   Reserve = Values-Standing
            ),
            Vars = Values
        *-> Outcome = Standing
        ;   Outcome = unknown
        )
    ;   Stop = stopped(Values, Outcome, Warning, Otherwise)
    ->  settle_for(Values, Vars, Warning, Otherwise)
    ;   Outcome = outer_limit
    ).

report(Outcome, Objectives, Strategy, Notes, Report) :-
    (   Outcome == unknown,
        Report = status(Status)
    ->  Status = unknown
    ;   ( Outcome == unknown ; Outcome == outer_limit )
    ->  (   arg(2, Notes, none)
        ->  '$fd_out_of_time'(Strategy)
        ;   throw(time_limit_exceeded)
        )
    ;   findall(Value, ( member(Objective, Objectives), value(Objective, Value) ), Values),
        status(Outcome, Values, Notes, Status),
        ( Report == none -> true ; Report = status(Status) )
    ).

value(min(Expression), Value) :-
    Cost #= Expression,
    fd_inf(Cost, Value).
value(max(Expression), Value) :-
    Gain #= Expression,
    fd_sup(Gain, Value).

status(Standing, Values, Notes, Status) :-
    arg(2, Notes, Optimum),
    (   Optimum == Values
    ->  Status = optimal
    ;   Optimum = [Bound|_]
    ->  Status = feasible(Bound)
    ;   Standing == proved
    ->  nb_setarg(2, Notes, Values),
        Status = optimal
    ;   ( Standing = bound(Bound) -> true ; Values = [Bound|_] ),
        Status = feasible(Bound)
    ).

% The clock runs only while Goal does, and not between its answers.
on_the_clock(Clock, Goal) :-
    (   arg(1, Clock, none)
    ->  call(Goal)
    ;   call_cleanup(timed(Clock, Goal), stop_clock(Clock))
    ).

timed(Clock, Goal) :-
    start_clock(Clock),
    call_cleanup(Goal, IsLast = true),
    stop_clock(Clock),
    (   IsLast == true
    ->  true
    ;   (   true
        ;   start_clock(Clock),
            fail
        )
    ).

start_clock(clock(Left, _)) :-
    (   Left == rung
    ->  throw(time_limit_exceeded)
    ;   '$set_time_alarm'(Left)
    ).

stop_clock(Clock) :-
    arg(2, Clock, Place),
    (   '$take_time_alarm'(Place, Left)
    ->  nb_setarg(1, Clock, Left)
    ;   true
    ).
