% Nine teams all meet in nine rounds, and a match has a price for each round. Find the cheapest fixtures.

%!  model(-Rounds, -Cost) is det.
model(Rounds, Cost) :-
    Count = 9,
    numlist(1, Count, Teams),
    findall([Home, Away]-_, (member(Home, Teams), member(Away, Teams), Home < Away), Matches),
    pairs_values(Matches, Rounds),
    Rounds ins 1..Count,
    maplist(once_a_round(Matches), Teams),
    maplist(price(Count), Rounds, Prices),
    sum(Prices, #=, Cost).

once_a_round(Matches, Team) :-
    include(plays(Team), Matches, Own),
    pairs_values(Own, Rounds),
    all_different(Rounds).

plays(Team, Sides-_) :-
    memberchk(Team, Sides).

price(Count, Round, Price) :-
    draws(Count, 0, 20, Prices),
    element(Round, Prices, Price).
