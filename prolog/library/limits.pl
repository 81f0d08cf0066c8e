% Calling a goal for a bounded number of solutions, inferences or levels.

:- module(limits,
          [ call_with_depth_limit/3, call_with_inference_limit/3, findnsols/4, findnsols/5
          ]).

:- meta_predicate
    call_with_depth_limit(0, +, -),
    call_with_inference_limit(0, +, -),
    findnsols(+, ?, 0, -),
    findnsols(+, ?, 0, -, ?).

%!  findnsols(+Count, ?Template, :Goal, -List) is nondet.
%   Like findall/3 for the first Count solutions, and for the next Count on backtracking. Count may
%   be count(N), whose argument can be changed in between with nb_setarg/3.
findnsols(Count, Template, Goal, List) :-
    findnsols(Count, Template, Goal, List, []).

%!  findnsols(+Count, ?Template, :Goal, -List, ?Tail) is nondet.
%   Like findnsols/4, and List ends in Tail.
findnsols(Count, Template0, Goal0, List, Tail) :-
    chunk_size(Count, Size),
    copy_term(Template0-Goal0, Template-Goal),
    Chunk = chunk(0, []),
    (   Size =:= 0
    ->  Newest = []
    ;   call_cleanup(Goal, IsLast = true),
        add_solution(Chunk, Template, Filled),
        (   IsLast == true
        ->  !
        ;   chunk_size(Count, Wanted),
            Filled >= Wanted
        ),
        arg(2, Chunk, Newest),
        nb_setarg(1, Chunk, 0),
        nb_setarg(2, Chunk, [])
    ;   arg(2, Chunk, Newest)
    ),
    reverse(Newest, Packed),
    maplist('$unpack', Packed, Solutions),
    append(Solutions, Tail, List).

chunk_size(Count, Size) :-
    (   nonvar(Count),
        Count = count(Inner)
    ->  Size = Inner
    ;   Size = Count
    ),
    must_be(integer, Size),
    must_be(nonneg, Size).

add_solution(Chunk, Solution, Filled) :-
    Chunk = chunk(Before, Earlier),
    Filled is Before + 1,
    '$pack'(Solution, Copy),
    nb_setarg(1, Chunk, Filled),
    nb_linkarg(2, Chunk, [Copy|Earlier]).

%!  call_with_inference_limit(:Goal, +Limit, -Result) is nondet.
%   Calls Goal with at most Limit inferences for each solution. Result is `!` for the last solution,
%   `true` for another, and `inference_limit_exceeded` if Goal was stopped.
call_with_inference_limit(Goal, Limit, Result) :-
    must_be(nonneg, Limit),
    Alarm = alarm(_, _),
    catch(within_alarm(Goal, Limit, Alarm, Outcome), Ball, stopped(Ball, Alarm, Outcome)),
    Result = Outcome.

within_alarm(Goal, Limit, Alarm, Outcome) :-
    set_alarm(Limit, Alarm),
    (   call_cleanup(Goal, IsLast = true),
        clear_alarm(Alarm),
        (   IsLast == true
        ->  !,
            Outcome = !
        ;   (   Outcome = true
            ;   set_alarm(Limit, Alarm),
                fail
            )
        )
    ;   clear_alarm(Alarm),
        fail
    ).

% The few calls around the goal are not held against it.
set_alarm(Limit, Alarm) :-
    Allowed is Limit + 4,
    statistics(inferences, Now),
    Due is Now + Allowed,
    nb_setarg(2, Alarm, Due),
    '$set_inference_alarm'(Allowed, Place),
    nb_setarg(1, Alarm, Place).

clear_alarm(alarm(Place, _)) :-
    '$clear_alarms'(Place).

% Before this alarm is due, the exception is that of an outer limit.
stopped(Ball, alarm(Place, Due), inference_limit_exceeded) :-
    statistics(inferences, Now),
    '$clear_alarms'(Place),
    (   Ball == inference_limit_exceeded,
        Now >= Due
    ->  true
    ;   throw(Ball)
    ).

%!  call_with_depth_limit(:Goal, +Limit, -Result) is nondet.
%   Calls Goal, and fails each call that is nested more than Limit deep. Result is the deepest level
%   reached, or `depth_limit_exceeded` if Goal failed after meeting the limit.
call_with_depth_limit(Goal, Limit, Result) :-
    must_be(integer, Limit),
    Depths = depths(Limit, 1),
    (   call_cleanup(at_depth(Goal, 1, Depths), IsLast = true),
        arg(2, Depths, Deepest),
        (   IsLast == true
        ->  !
        ;   nb_setarg(2, Depths, 1)
        ),
        Result = Deepest
    ;   arg(2, Depths, Deepest),
        Deepest > Limit,
        Result = depth_limit_exceeded
    ).

% The machine reuses frames and keeps no depth, so the goal is interpreted.
at_depth(Goal, Depth, Depths) :-
    '$mark'(Level),
    run_body(Goal, user, Level, Depth, Depths).

run_body(Body, Module, Level, Depth, Depths) :-
    counted(Body, Module, Depth, Depths, Counted),
    '$interpret'(Counted, limits, Level).

% counted(+Body, +Module, +Depth, +Depths, -Counted): each goal of Body goes through step/4.
counted(Qualified, Module0, Depth, Depths, Counted) :-
    strip_module(Module0:Qualified, Module, Body),
    (   var(Body)
    ->  Counted = at_depth(Module:call(Body), Depth, Depths)
    ;   Body == !
    ->  Counted = !
    ;   ( '$is_control'(Body) ; Body = (\+ _) ),
        '$goal_parts'(Module, Body, 0, Counted, Parts)
    ->  maplist(counted_part(Depth, Depths), Parts)
    ;   Counted = step(Body, Module, Depth, Depths)
    ).

counted_part(Depth, Depths, part(Module, Part, _, Counted)) :-
    counted(Part, Module, Depth, Depths, Counted).

step(Goal, Module, Depth, Depths) :-
    Depths = depths(Limit, Deepest),
    (   Depth > Deepest
    ->  nb_setarg(2, Depths, Depth)
    ;   true
    ),
    Depth =< Limit,
    Deeper is Depth + 1,
    (   inner_goals(Goal, Module, Deeper, Depths, Wrapped)
    ->  call(Wrapped)
    ;   clauses_home(Module:Goal, Home)
    ->  '$mark'(Level),
        clause(Home:Goal, Body),
        (   Body == true
        ->  true
        ;   run_body(Body, Home, Level, Deeper, Depths)
        )
    ;   call(Module:Goal)
    ).

inner_goals(Goal, Module, Depth, Depths, at_depth(Home:Extended, Depth, Depths)) :-
    Goal =.. [call, Closure|Extra],
    strip_module(Module:Closure, Home, Plain),
    must_be(callable, Plain),
    extend_goal(Plain, Extra, Extended).
inner_goals(Goal, Module, Depth, Depths, Module:Wrapped) :-
    '$goal_parts'(Module, Goal, 0, Wrapped, Parts),
    predicate_property(Module:Goal, built_in),
    maplist(deeper_part(Depth, Depths), Parts).

deeper_part(Depth, Depths, part(Module, Inner, Usage, Wrapped)) :-
    (   Usage \== 0
    ->  Wrapped = Inner
    ;   subsumes_term(_^_, Inner)
    ->  '$goal_parts'(Module, Inner, 0, Wrapped, Parts),
        maplist(deeper_part(Depth, Depths), Parts)
    ;   Wrapped = limits:at_depth(Module:Inner, Depth, Depths)
    ).

% Goal is a call of plain clauses, which need no arguments qualified.
clauses_home(Module:Goal, Home) :-
    findall(Property, predicate_property(Module:Goal, Property), Properties),
    memberchk(interpreted, Properties),
    \+ ( member(Special, [built_in, tabled, meta_predicate(_)]),
         memberchk(Special, Properties)
       ),
    (   memberchk(imported_from(From), Properties)
    ->  Home = From
    ;   Home = Module
    ).
