% Quadratic assignment: give each team an office, so that visits between teams cover the least ground.

%!  model(-Offices, -Walked) is det.
model(Offices, Walked) :-
    Count = 8,
    length(Places, Count),
    maplist(draws(2, 0, 12), Places),
    findall(Distance, distance(Places, Distance), Distances),
    length(Offices, Count),
    Offices ins 1..Count,
    all_different(Offices),
    findall(Team-Other, visits(Count, Team, Other), Routes),
    maplist(walk(Offices, Distances), Routes, Lengths, Trips),
    scalar_product(Trips, Lengths, #=, Walked).

distance(Places, Distance) :-
    member([X1, Y1], Places),
    member([X2, Y2], Places),
    Distance is abs(X1 - X2) + abs(Y1 - Y2).

visits(Count, Team, Other) :-
    between(1, Count, Team),
    between(1, Count, Other),
    Team < Other,
    draw(1, 100, Roll),
    Roll =< 45.

walk(Offices, Distances, Team-Other, Length, Trips) :-
    draw(1, 9, Trips),
    length(Offices, Count),
    nth1(Team, Offices, From),
    nth1(Other, Offices, To),
    Index #= (From - 1) * Count + To,
    element(Index, Distances, Length).
