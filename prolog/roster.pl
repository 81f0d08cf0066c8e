% Two weeks' roster for a hospital ward. Every shift is covered, contracts, leave and rest are
% respected, and as few of the nurses' wishes as possible are refused. Day 1 is a Monday.
%
%     ?- roster(_Roster, Refused), print_roster(_Roster).

:- use_module(library(clpfd)).

days(14).

% shift(Name, Code, Letter): the codes rise through the day.
shift(off,   0, '.').
shift(early, 1, 'E').
shift(late,  2, 'L').
shift(night, 3, 'N').

% cover(KindOfDay, Shift, Nurses)
cover(weekday, early, 3).
cover(weekday, late,  2).
cover(weekday, night, 1).
cover(weekend, early, 2).
cover(weekend, late,  1).
cover(weekend, night, 1).

% nurse(Name, Shifts): how many shifts the contract allows. A day of leave counts as one.
nurse(amara,  9..10).
nurse(ben,    9..10).
nurse(carmen, 9..10).
nurse(dev,    9..10).
nurse(elin,   9..10).
nurse(farid,  9..10).
nurse(grace,  6..7).
nurse(hana,   6..7).
nurse(ivan,   6..7).
nurse(jo,     6..7).

% leave(Nurse, FirstDay, LastDay)
leave(ben,   1,  3).
leave(elin,  10, 12).
leave(grace, 4,  5).

% wish(Nurse, Shift, Days): each day is a wish of its own.
wish(amara,  early, [1, 2, 3, 8, 9, 10]).
wish(amara,  off,   [6, 7]).
wish(ben,    night, [4, 5, 6]).
wish(ben,    off,   [13, 14]).
wish(carmen, early, [1, 2, 8, 9]).
wish(carmen, off,   [5, 6, 7]).
wish(dev,    late,  [2, 3, 4, 11]).
wish(dev,    off,   [12, 13, 14]).
wish(elin,   off,   [6, 7, 13]).
wish(elin,   night, [1, 2]).
wish(farid,  early, [4, 8, 9, 12]).
wish(farid,  off,   [3, 10]).
wish(grace,  late,  [1, 2, 11]).
wish(grace,  off,   [13, 14]).
wish(hana,   early, [2, 9]).
wish(hana,   off,   [3, 5, 10, 12]).
wish(ivan,   night, [1, 2, 10, 11]).
wish(ivan,   off,   [6, 7]).
wish(jo,     late,  [3, 4, 5]).
wish(jo,     off,   [8, 9, 13, 14]).

%!  roster(-Roster, -Refused) is semidet.
%
%   Roster has a pair Nurse-Codes for each nurse, with the code of a shift for each day. It refuses
%   Refused wishes, and no roster refuses fewer.

roster(Roster, Refused) :-
    findall(Nurse-_, nurse(Nurse, _), Roster),
    maplist(fair_to, Roster),
    pairs_values(Roster, Rows),
    transpose(Rows, Days),
    foldl(covered, Days, 1, _),
    findall(Wish, wished(Wish), Wishes),
    maplist(refusal(Roster), Wishes, Refusals),
    sum(Refusals, #=, Refused),
    append(Rows, Codes),
    once(labeling([ff, min(Refused)], Codes)).

fair_to(Nurse-Codes) :-
    days(Days),
    length(Codes, Days),
    Codes ins 0..3,
    findall(Day, on_leave(Nurse, Day), Leave),
    maplist(day_off(Codes), Leave),
    length(Leave, DaysOfLeave),
    nurse(Nurse, Contract),
    count_of(off, Codes, DaysOff),
    Paid in Contract,
    Paid #= Days - DaysOff + DaysOfLeave,
    count_of(night, Codes, Nights),
    Nights #=< 3,
    every_stretch(2, rest_between_shifts, Codes),
    every_stretch(3, two_days_off_after_nights, Codes),
    every_stretch(3, no_lone_shift, Codes),
    every_stretch(6, some_day_off, Codes),
    free_weekend(Codes).

% Count is how many of Codes are Shift.
count_of(Shift, Codes, Count) :-
    maplist(is_on(Shift), Codes, Flags),
    sum(Flags, #=, Count).

is_on(Shift, Code, Flag) :-
    shift(Shift, Wanted, _),
    Flag #<==> Code #= Wanted.

on_leave(Nurse, Day) :-
    leave(Nurse, First, Last),
    between(First, Last, Day).

day_off(Codes, Day) :-
    shift(off, Off, _),
    nth1(Day, Codes, Off).

% Rule holds for every Length days in a row.
every_stretch(Length, Rule, Codes) :-
    length(Stretch, Length),
    (   prefix(Stretch, Codes)
    ->  call(Rule, Stretch),
        Codes = [_|Later],
        every_stretch(Length, Rule, Later)
    ;   true
    ).

% Starting earlier than the day before would leave too short a rest.
rest_between_shifts([Today, Tomorrow]) :-
    shift(off, Off, _),
    Tomorrow #\= Off #==> Tomorrow #>= Today.

two_days_off_after_nights([First, Second, Third]) :-
    shift(off, Off, _),
    shift(night, Night, _),
    First #= Night #/\ Second #= Off #==> Third #= Off.

no_lone_shift([Before, Day, After]) :-
    shift(off, Off, _),
    Before #= Off #/\ After #= Off #==> Day #= Off.

some_day_off(Codes) :-
    count_of(off, Codes, DaysOff),
    DaysOff #>= 1.

free_weekend(Codes) :-
    findall(Weekend, weekend(Weekend), Weekends),
    maplist(is_free(Codes), Weekends, Flags),
    sum(Flags, #>=, 1).

weekend([Saturday, Sunday]) :-
    days(Days),
    between(1, Days, Sunday),
    Sunday mod 7 =:= 0,
    Saturday is Sunday - 1.

is_free(Codes, [Saturday, Sunday], Flag) :-
    shift(off, Off, _),
    nth1(Saturday, Codes, First),
    nth1(Sunday, Codes, Second),
    Flag #<==> First #= Off #/\ Second #= Off.

covered(Codes, Day, Next) :-
    (   weekend(Days),
        memberchk(Day, Days)
    ->  Kind = weekend
    ;   Kind = weekday
    ),
    findall(Shift-Nurses, cover(Kind, Shift, Nurses), Needs),
    maplist(staffed(Codes), Needs),
    Next is Day + 1.

staffed(Codes, Shift-Nurses) :-
    count_of(Shift, Codes, Nurses).

wished(wish(Nurse, Day, Code)) :-
    wish(Nurse, Shift, Days),
    shift(Shift, Code, _),
    member(Day, Days).

refusal(Roster, wish(Nurse, Day, Wanted), Refusal) :-
    memberchk(Nurse-Codes, Roster),
    nth1(Day, Codes, Code),
    Refusal #<==> Code #\= Wanted.

%!  print_roster(+Roster) is det.
%
%   Prints a line for each nurse and a column for each day. A star marks a wish that was refused.

print_roster(Roster) :-
    days(Days),
    numlist(1, Days, Numbers),
    maplist(day_name, Numbers, Names),
    print_line('', Names),
    forall(member(Nurse-Codes, Roster),
           (   maplist(entry(Nurse), Numbers, Codes, Entries),
               print_line(Nurse, Entries)
           )).

day_name(Day, Name) :-
    Index is (Day - 1) mod 7,
    nth0(Index, ['Mo', 'Tu', 'We', 'Th', 'Fr', 'Sa', 'Su'], Name).

entry(Nurse, Day, Code, Entry) :-
    shift(_, Code, Letter),
    (   wished(wish(Nurse, Day, Wanted)),
        Wanted =\= Code
    ->  atom_concat(Letter, *, Entry)
    ;   Entry = Letter
    ).

print_line(Heading, [First|Entries]) :-
    format("~w~t~8|~w", [Heading, First]),
    foldl(print_entry, Entries, 11, _),
    nl.

print_entry(Entry, Column, Next) :-
    format("~t~*|~w", [Column, Entry]),
    Next is Column + 3.
