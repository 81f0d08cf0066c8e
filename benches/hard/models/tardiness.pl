% One machine works through orders that arrive over time. Pay the least in fines for late days.

%!  model(-Starts, -Total) is det.
model(Starts, Total) :-
    length(Starts, 13),
    maplist(order, Starts, Durations, Delays, Fines),
    serialized(Starts, Durations),
    scalar_product(Fines, Delays, #=, Total).

order(Start, Duration, Delay, Fine) :-
    draw(2, 20, Duration),
    draw(0, 60, Arrival),
    draw(0, 40, Slack),
    draw(1, 9, Fine),
    Due is Arrival + Duration + Slack,
    Start in Arrival..400,
    Delay #= max(0, Start + Duration - Due).
