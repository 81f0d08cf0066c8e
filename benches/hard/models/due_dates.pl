% A job shop in which each job is promised for a date. Be late by the least in all.

%!  model(-Starts, -Total) is det.
model(Starts, Total) :-
    matrix(7, 7, Jobs, Machines, Operations),
    maplist(operation, Operations, Starts),
    maplist(job, Jobs, Delays),
    maplist(machine, Machines),
    sum(Delays, #=, Total).

operation(Start-Duration, Start) :-
    draw(1, 30, Duration),
    Start in 0..1000.

job(Operations, Delay) :-
    shuffle(Operations, Route),
    in_order(Route, Done),
    pairs_values(Route, Durations),
    sum_list(Durations, Work),
    Due is Work * 13 // 10,
    Delay #= max(0, Done - Due).

in_order([Start-Duration], Start + Duration).
in_order([Start-Duration, Next-Length|Route], Done) :-
    Start + Duration #=< Next,
    in_order([Next-Length|Route], Done).

machine(Operations) :-
    pairs_keys_values(Operations, Starts, Durations),
    serialized(Starts, Durations).
