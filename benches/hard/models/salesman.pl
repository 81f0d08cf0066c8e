% The shortest tour that visits every town once.

%!  model(-Successors, -Length) is det.
model(Successors, Length) :-
    length(Towns, 35),
    maplist(draws(2, 0, 200), Towns),
    maplist(road(Towns), Towns, Successors, Roads),
    circuit(Successors),
    sum(Roads, #=, Length).

road(Towns, Town, Successor, Road) :-
    maplist(distance(Town), Towns, Distances),
    element(Successor, Distances, Road).

distance([X1, Y1], [X2, Y2], Distance) :-
    Distance is round(sqrt((X1 - X2) ** 2 + (Y1 - Y2) ** 2)).
