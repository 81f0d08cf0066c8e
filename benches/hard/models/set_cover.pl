% Open the cheapest fire stations that between them reach every village.

%!  model(-Stations, -Cost) is det.
model(Stations, Cost) :-
    Count = 46,
    length(Stations, Count),
    Stations ins 0..1,
    draws(Count, 10, 30, Prices),
    length(Villages, 95),
    maplist(reached(Stations), Villages),
    scalar_product(Prices, Stations, #=, Cost).

reached(Stations, Near) :-
    draw(4, 8, Count),
    length(Near, Count),
    shuffle(Stations, Shuffled),
    append(Near, _, Shuffled),
    sum(Near, #>=, 1).
