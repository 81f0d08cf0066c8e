% Job-shop scheduling: each job visits the machines in its own order, a machine does one thing at a
% time, and all should be done as early as possible.
%
%     ?- workshop(_Jobs), schedule(_Jobs, Starts, End).

:- use_module(library(clpfd)).

%!  schedule(+Jobs, -Starts, -End) is semidet.
%
%   Each of Jobs is a list of Machine-Duration steps. Starts has the time at which each step begins,
%   in a schedule that is over at End, and no schedule is over sooner.

schedule(Jobs, Starts, End) :-
    append(Jobs, Steps),
    pairs_keys_values(Steps, Machines, Durations),
    sum_list(Durations, Horizon),
    End in 0..Horizon,
    maplist(in_order(End), Jobs, Starts),
    append(Starts, Times),
    pairs_keys_values(Tasks, Times, Durations),
    one_at_a_time(Machines, Tasks),
    append(Times, [End], Vars),
    once(labeling([min, min(End)], Vars)).

in_order(End, Job, Starts) :-
    foldl(after, Job, Starts, 0, Done),
    Done #=< End.

after(_-Duration, Start, Ready, Start + Duration) :-
    Start #>= Ready.

one_at_a_time(Machines, Tasks) :-
    pairs_keys_values(Pairs, Machines, Tasks),
    keysort(Pairs, Sorted),
    group_pairs_by_key(Sorted, Queues),
    maplist(no_overlap, Queues).

no_overlap(_-Tasks) :-
    pairs_keys_values(Tasks, Starts, Durations),
    serialized(Starts, Durations).

%!  workshop(-Jobs) is det.
%
%   Five pieces of furniture to make.

workshop([[saw-4, lathe-6, drill-2, sander-5, paint-3],
          [lathe-3, saw-5, sander-4, drill-6, paint-2],
          [saw-2, drill-7, lathe-4, paint-5, sander-1],
          [drill-3, sander-6, saw-6, paint-4, lathe-2],
          [sander-2, paint-6, lathe-5, saw-3, drill-4]]).
