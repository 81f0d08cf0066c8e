% Each step of a job can run on any machine, some faster than others. Finish as early as possible.

%!  model(-Vars, -End) is det.
model(Vars, End) :-
    matrix(6, 4, Jobs, _, Steps),
    End in 0..600,
    maplist(step, Steps, Machines, Starts),
    maplist(in_order(End), Jobs),
    each_pair(no_clash, Steps),
    append(Machines, Starts, Vars).

step(step(Machine, Start, Finish), Machine, Start) :-
    draws(4, 5, 30, Durations),
    element(Machine, Durations, Duration),
    [Start, Finish] ins 0..600,
    Finish #= Start + Duration.

in_order(End, [step(_, _, Finish)]) :-
    Finish #=< End.
in_order(End, [step(_, _, Finish), Next|Steps]) :-
    Next = step(_, Start, _),
    Finish #=< Start,
    in_order(End, [Next|Steps]).

no_clash(step(Machine1, Start1, Finish1), step(Machine2, Start2, Finish2)) :-
    Machine1 #= Machine2 #==> Finish1 #=< Start2 #\/ Finish2 #=< Start1.
