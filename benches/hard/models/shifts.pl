% Staff two counters hour by hour for the fewest paid hours. An hour is idle (0) or at a counter (1, 2).

%!  model(-Hours, -Paid) is semidet.
model(Hours, Paid) :-
    matrix(8, 12, Clerks, Periods, Hours),
    Hours ins 0..2,
    findall(arc(From, Hour, To), step(From, Hour, To), Arcs),
    maplist(working_day(Arcs), Clerks),
    maplist(staffed, Periods, Busy),
    sum(Busy, #=, Paid).

working_day(Arcs, Hours) :-
    append(Hours, [0], Closed),
    automaton(Closed, [source(0), sink(2)], Arcs).

% A day is two spells of two to four hours, each at one counter, around an hour's break.
% States 0, 1 and 2 count the spells done. Within a spell, the digits are the spell, counter and hour.
step(0, 0, 0).
step(2, 0, 2).
step(From, Hour, To) :-
    between(1, 2, Spell),
    between(1, 2, Counter),
    between(1, 4, Worked),
    State is 100 * Spell + 10 * Counter + Worked,
    (   Worked =:= 1
    ->  Before is Spell - 1
    ;   Before is State - 1
    ),
    (   From-Hour-To = Before-Counter-State
    ;   Worked >= 2,
        From-Hour-To = State-0-Spell
    ).

staffed(Period, Busy) :-
    draws(2, 1, 2, [Tills, Desks]),
    global_cardinality(Period, [0-_, 1-AtTills, 2-AtDesks]),
    AtTills #>= Tills,
    AtDesks #>= Desks,
    Busy #= AtTills + AtDesks.
