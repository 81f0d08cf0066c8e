% Measuring goals.

:- module(statistics,
          [ call_time/2, call_time/3, statistics/0, statistics/1, thread_statistics/2, time/1
          ]).

:- meta_predicate
    call_time(0, -),
    call_time(0, -, -),
    time(0).

%!  time(:Goal) is nondet.
%   Calls Goal, and writes to standard error what each solution took, and what failing took.
time(Goal) :-
    Start = start(_),
    restart(Start),
    (   catch(call_cleanup(Goal, IsLast = true), Ball, ( report(Start), throw(Ball) )),
        report(Start),
        (   IsLast == true
        ->  !
        ;   (   true
            ;   restart(Start),
                fail
            )
        )
    ;   report(Start),
        fail
    ).

%!  call_time(:Goal, -Time) is nondet.
%!  call_time(:Goal, -Time, -Result) is multi.
%   Calls Goal. Time is a dict of the `cpu` and `wall` seconds and the `inferences` up to each
%   solution. Result is `true`, or `false` if there is none.
call_time(Goal, Time) :-
    usage(Start),
    call(Goal),
    time_since(Start, Time).

call_time(Goal, Time, Result) :-
    usage(Start),
    (   call(Goal)
    *-> Outcome = true
    ;   Outcome = false
    ),
    time_since(Start, Time),
    Result = Outcome.

time_since(Start, Time) :-
    since(Start, usage(Inferences, Cpu, Wall)),
    dict_pairs(Time, time, [cpu-Cpu, inferences-Inferences, wall-Wall]).

restart(Start) :-
    usage(Usage),
    nb_setarg(1, Start, Usage).

usage(usage(Inferences, Cpu, Wall)) :-
    get_time(Wall),
    statistics(cputime, Cpu),
    statistics(inferences, Inferences).

since(usage(Inferences0, Cpu0, Wall0), usage(Inferences, Cpu, Wall)) :-
    statistics(inferences, Inferences1),
    usage(usage(_, Cpu1, Wall1)),
    own_inferences(Own),
    Inferences is max(0, Inferences1 - Inferences0 - Own),
    Cpu is Cpu1 - Cpu0,
    Wall is Wall1 - Wall0.

% The calls that time/1 makes itself between its two readings.
own_inferences(8).

report(start(Start)) :-
    since(Start, usage(Inferences, Cpu, Wall)),
    Share is round(100 * min(1, Cpu / max(Wall, 1.0e-9))),
    Rate is round(Inferences / max(Cpu, 1.0e-9)),
    format(user_error, "% ~D inferences, ~3f CPU in ~3f seconds (~d% CPU, ~d Lips)~n",
           [Inferences, Cpu, Wall, Share, Rate]).

%!  statistics is det.
%   Writes to standard error the time and the memory used so far.
statistics :-
    maplist(statistics,
            [cputime, inferences, atoms, collections, heapused, stack_limit],
            [Cpu, Inferences, Atoms, Collections, Used, Limit]),
    format(user_error, "% ~3f seconds cpu time for ~D inferences~n", [Cpu, Inferences]),
    format(user_error, "% ~D atoms, ~D garbage collections~n", [Atoms, Collections]),
    format(user_error, "% ~D bytes in use, of at most ~D~n", [Used, Limit]).

%!  statistics(-Figures) is det.
%!  thread_statistics(?Thread, -Figures) is det.
%   Figures is a dict. Its `time` has `cpu` and `inferences`, its `data` has `atoms`, and its `gc`
%   has a `count`.
statistics(Figures) :-
    maplist(statistics, [cputime, inferences, atoms, collections], [Cpu, Inferences, Atoms, Collections]),
    dict_pairs(Time, time, [cpu-Cpu, inferences-Inferences]),
    dict_pairs(Data, counts, [atoms-Atoms]),
    dict_pairs(Collector, gc, [count-Collections]),
    dict_pairs(Figures, statistics, [data-Data, gc-Collector, time-Time]).

thread_statistics(Thread, Figures) :-
    thread_property(Thread, alias(_)),
    statistics(Figures).
