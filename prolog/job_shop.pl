% Job-shop scheduling: each job visits the machines in its own order, a machine does one thing at a
% time, and all should be done as early as possible.
%
%     ?- workshop(_Jobs), schedule(_Jobs, Starts, End).
%     ?- fisher_thompson(_Jobs), schedule(_Jobs, ff, _Starts, End).

:- use_module(library(clpfd)).

%!  schedule(+Jobs, -Starts, -End) is semidet.
%
%   Each of Jobs is a list of Machine-Duration steps. Starts has the time at which each step begins,
%   in a schedule that is over at End, and no schedule is over sooner.

schedule(Jobs, Starts, End) :-
    schedule(Jobs, min, Starts, End).

%!  schedule(+Jobs, +Option, -Starts, -End) is semidet.
%
%   The same, with an option of labeling/2 that picks among the best schedules. With min, the step
%   that can begin soonest is placed first.

schedule(Jobs, Option, Starts, End) :-
    append(Jobs, Steps),
    pairs_keys_values(Steps, Machines, Durations),
    sum_list(Durations, Horizon),
    End in 0..Horizon,
    maplist(in_order(End), Jobs, Starts),
    append(Starts, Times),
    pairs_keys_values(Tasks, Times, Durations),
    one_at_a_time(Machines, Tasks),
    append(Times, [End], Vars),
    once(labeling([Option, min(End)], Vars)).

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

%!  fisher_thompson(-Jobs) is det.
%
%   The 10 by 10 instance of H. Fisher and G. L. Thompson (1963), known as ft10 or mt10. Its best
%   schedule is over at 930.

fisher_thompson([[0-29, 1-78, 2-9, 3-36, 4-49, 5-11, 6-62, 7-56, 8-44, 9-21],
                 [0-43, 2-90, 4-75, 9-11, 3-69, 1-28, 6-46, 5-46, 7-72, 8-30],
                 [1-91, 0-85, 3-39, 2-74, 8-90, 5-10, 7-12, 6-89, 9-45, 4-33],
                 [1-81, 2-95, 0-71, 4-99, 6-9, 8-52, 7-85, 3-98, 9-22, 5-43],
                 [2-14, 0-6, 1-22, 5-61, 3-26, 4-69, 8-21, 7-49, 9-72, 6-53],
                 [2-84, 1-2, 5-52, 3-95, 8-48, 9-72, 0-47, 6-65, 4-6, 7-25],
                 [1-46, 0-37, 3-61, 2-13, 6-32, 5-21, 9-32, 8-89, 7-30, 4-55],
                 [2-31, 0-86, 1-46, 5-74, 4-32, 6-88, 8-19, 9-48, 7-36, 3-79],
                 [0-76, 1-69, 3-76, 5-51, 2-85, 9-11, 6-40, 7-89, 4-26, 8-74],
                 [1-85, 0-13, 2-61, 6-7, 8-64, 9-76, 5-47, 3-52, 4-90, 7-45]]).
