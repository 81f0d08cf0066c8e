% Every job needs every machine once, in any order. Finish as early as possible.

%!  model(-Starts, -End) is det.
model(Starts, End) :-
    matrix(8, 8, Jobs, Machines, Operations),
    End in 0..2000,
    maplist(operation(End), Operations, Starts),
    maplist(one_at_a_time, Jobs),
    maplist(one_at_a_time, Machines).

operation(End, Start-Duration, Start) :-
    draw(40, 70, Duration),
    Start in 0..2000,
    Start + Duration #=< End.

one_at_a_time(Operations) :-
    pairs_keys_values(Operations, Starts, Durations),
    serialized(Starts, Durations).
