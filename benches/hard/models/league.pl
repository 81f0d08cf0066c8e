% A round robin with a timetable drawn by lot. Choose who hosts each match, so that teams play twice
% running at home, or twice away, as seldom as can be.

%!  model(-Venues, -Breaks) is det.
model(Venues, Breaks) :-
    Count = 8,
    Last is Count - 1,
    numlist(1, Last, Rounds),
    shuffle(Rounds, Season),
    matrix(Count, Last, Teams, Days, Venues),
    Venues ins 0..1,
    maplist(matches(Count), Season, Days),
    foldl(repeats, Teams, Repeats, []),
    sum(Repeats, #=, Breaks).

% The last team stays put while the others move round a circle.
matches(Count, Round, Venues) :-
    findall(Team-Rival, fixture(Count, Round, Team, Rival), Fixtures),
    maplist(one_host(Venues), Fixtures).

fixture(Count, Round, Round, Count).
fixture(Count, Round, Team, Rival) :-
    Circle is Count - 1,
    between(1, Circle, Team),
    Rival is (2 * Round - Team - 1) mod Circle + 1,
    Team < Rival.

one_host(Venues, Team-Rival) :-
    nth1(Team, Venues, AtHome),
    nth1(Rival, Venues, RivalAtHome),
    AtHome + RivalAtHome #= 1.

repeats([_]) -->
    [].
repeats([Venue, Next|Venues]) -->
    { Repeat #<==> Venue #= Next },
    [Repeat],
    repeats([Next|Venues]).
