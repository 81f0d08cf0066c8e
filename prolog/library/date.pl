% Dates and times. minipl knows no time zones, so local time is UTC.

:- module(date,
          [ date_time_stamp/2, date_time_value/3, day_of_the_week/2, day_of_the_year/2,
            format_time/3, format_time/4, parse_time/2, parse_time/3, stamp_date_time/3
          ]).

% Counts from 1970. Years start in March here, which puts the leap day last.
date_days(Year, Month, Day, Days) :-
    Shifted is Year + (Month - 3) div 12,
    Days is 365*Shifted + Shifted div 4 - Shifted div 100 + Shifted div 400
          + (153*((Month - 3) mod 12) + 2) // 5 + Day - 719469.

days_date(Days, Year, Month, Day) :-
    Guess is 1971 + (Days*400) div 146097,
    between(0, 2, Back),
    Year is Guess - Back,
    between(1, 12, Left),
    Month is 13 - Left,
    date_days(Year, Month, 1, First),
    First =< Days,
    !,
    Day is Days - First + 1.

%!  stamp_date_time(+Stamp, -DateTime, +Zone) is det.
%   DateTime is date(Year, Month, Day, Hour, Minute, Second, Offset, Name, Summer) for Stamp, which
%   is in seconds since 1970. Zone is `local`, 'UTC', or a number of seconds west of Greenwich.
stamp_date_time(Stamp, date(Year, Month, Day, Hour, Minute, Second, Offset, Name, Summer), Zone) :-
    must_be(number, Stamp),
    zone(Zone, Offset, Name, Summer),
    Whole is floor(Stamp) - Offset,
    Days is Whole div 86400,
    days_date(Days, Year, Month, Day),
    Hour is Whole mod 86400 // 3600,
    Minute is Whole mod 3600 // 60,
    Second is Whole mod 60 + float(Stamp - floor(Stamp)).

zone(Zone, Offset, Name, Summer) :-
    (   Zone = local
    ->  [Offset, Name, Summer] = [0, 'UTC', false]
    ;   Zone == 'UTC'
    ->  [Offset, Name, Summer] = [0, 'UTC', -]
    ;   must_be(integer, Zone),
        [Offset, Name, Summer] = [Zone, -, -]
    ).

%!  date_time_stamp(+DateTime, -Stamp) is det.
%   Stamp is the time of a date/9 or date/3 term, in seconds since 1970. A field may be out of its
%   range, so the 32nd of January is the 1st of February.
date_time_stamp(DateTime, Stamp) :-
    must_be(nonvar, DateTime),
    (   DateTime = date(Year, Month, Day)
    ->  Clock = [0, 0, 0, 0]
    ;   DateTime = date(Year, Month, Day, Hours, Minutes, Seconds, West, _, _)
    ->  Clock = [Hours, Minutes, Seconds, West]
    ;   type_error(date, DateTime)
    ),
    maplist(zero_if_unbound, Clock, [Hour, Minute, Second, Offset]),
    date_days(Year, Month, Day, Days),
    Stamp is float(Days*86400 + Hour*3600 + Minute*60 + Second + Offset).

zero_if_unbound(Field, Value) :-
    (   var(Field)
    ->  Value = 0
    ;   Value = Field
    ).

%!  date_time_value(?Key, +DateTime, ?Value) is nondet.
%   Value is the `year`, `month`, `day`, `hour`, `minute`, `second`, `utc_offset`, `time_zone`,
%   `daylight_saving`, `date` or `time` of DateTime.
date_time_value(Key, date(Year, Month, Day, Hour, Minute, Second, Offset, Name, Summer), Value) :-
    Fields = [ year-Year, month-Month, day-Day, hour-Hour, minute-Minute, second-Second,
               utc_offset-Offset, time_zone-Name, daylight_saving-Summer,
               date-date(Year, Month, Day), time-time(Hour, Minute, Second)
             ],
    (   var(Key)
    ->  member(Key-Value, Fields)
    ;   memberchk(Key-Value, Fields)
    ),
    Value \== (-).

%!  day_of_the_week(+Date, -Number) is det.
%   The date(Year, Month, Day) is this day of its week, from 1 for Monday to 7 for Sunday.
day_of_the_week(date(Year, Month, Day), Number) :-
    date_days(Year, Month, Day, Days),
    Number is (Days + 3) mod 7 + 1.

%!  day_of_the_year(+Date, -Number) is det.
%   The date(Year, Month, Day) is this day of its year, from 1.
day_of_the_year(date(Year, Month, Day), Number) :-
    date_days(Year, Month, Day, Days),
    date_days(Year, 1, 0, Before),
    Number is Days - Before.

%!  format_time(+Sink, +Format, +Time) is det.
%   Writes Time, a stamp or a date term, to a Sink as format/3 takes. Format has the directives of
%   C's strftime, such as `%Y-%m-%d %H:%M:%S`, with English names.
format_time(Sink, Format, Time) :-
    (   number(Time)
    ->  stamp_date_time(Time, DateTime, local)
    ;   date_time_stamp(Time, Stamp),
        (   arg(7, Time, Offset),
            integer(Offset)
        ->  true
        ;   Offset = local
        ),
        stamp_date_time(Stamp, DateTime, Offset)
    ),
    with_output_to(string(Text), write_time(Format, DateTime)),
    format(Sink, '~w', [Text]).

%!  format_time(+Sink, +Format, +Time, +Locale) is det.
%   The same as format_time/3, as the only Locale is `posix`.
format_time(Sink, Format, Time, Locale) :-
    must_be(oneof([posix]), Locale),
    format_time(Sink, Format, Time).

write_time(Format, DateTime) :-
    text_to_string(Format, String),
    string_chars(String, Chars),
    write_chars(Chars, DateTime).

write_chars([], _).
write_chars([Char|Chars], DateTime) :-
    (   Char == '%',
        Chars = [Letter|Rest]
    ->  write_directive(Letter, DateTime)
    ;   put_char(Char),
        Rest = Chars
    ),
    write_chars(Rest, DateTime).

write_directive(Letter, DateTime) :-
    (   shorthand(Letter, Format)
    ->  write_time(Format, DateTime)
    ;   field(Letter, DateTime, Format, Arguments)
    ->  with_output_to(string(Text), format(Format, Arguments)),
        write(Text)
    ;   digits(Letter, DateTime, Width, Expression)
    ->  Number is Expression,
        format(string(Text), '~`0t~d~*|', [Number, Width]),
        write(Text)
    ;   domain_error(time_format_directive, Letter)
    ).

shorthand(c, '%a %b %e %T %Y').
shorthand('D', '%m/%d/%y').
shorthand('F', '%Y-%m-%d').
shorthand(h, '%b').
shorthand(n, '\n').
shorthand(r, '%I:%M:%S %p').
shorthand('R', '%H:%M').
shorthand(t, '\t').
shorthand('T', '%H:%M:%S').
shorthand(x, '%D').
shorthand('X', '%T').
shorthand('%', '%').

field('A', DateTime, '~w', [Name]) :-
    digits(u, DateTime, _, Day),
    nth1(Day, ['Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday', 'Sunday'], Name).
field('B', date(_, Month, _, _, _, _, _, _, _), '~w', [Name]) :-
    nth1(Month, [ 'January', 'February', 'March', 'April', 'May', 'June', 'July', 'August',
                  'September', 'October', 'November', 'December'
                ], Name).
field(Letter, DateTime, '~w', [Short]) :-
    memberchk(Letter-Long, [a-'A', b-'B']),
    field(Long, DateTime, _, [Name]),
    sub_atom(Name, 0, 3, _, Short).
field(e, date(_, _, Day, _, _, _, _, _, _), '~t~d~2|', [Day]).
field(p, date(_, _, _, Hour, _, _, _, _, _), '~w', [Half]) :-
    Index is Hour // 12,
    nth0(Index, ['AM', 'PM'], Half).
field(z, date(_, _, _, _, _, _, West, _, _), '~w~`0t~d~5|', [Sign, Clock]) :-
    (   West > 0
    ->  Sign = (-)
    ;   Sign = (+)
    ),
    Clock is abs(West) // 3600 * 100 + abs(West) mod 3600 // 60.
field('Z', date(_, _, _, _, _, _, 0, _, _), 'UTC', []).

digits('Y', date(Year, _, _, _, _, _, _, _, _), 1, Year).
digits(y, date(Year, _, _, _, _, _, _, _, _), 2, Year mod 100).
digits(m, date(_, Month, _, _, _, _, _, _, _), 2, Month).
digits(d, date(_, _, Day, _, _, _, _, _, _), 2, Day).
digits('H', date(_, _, _, Hour, _, _, _, _, _), 2, Hour).
digits('I', date(_, _, _, Hour, _, _, _, _, _), 2, (Hour - 1) mod 12 + 1).
digits('M', date(_, _, _, _, Minute, _, _, _, _), 2, Minute).
digits('S', date(_, _, _, _, _, Second, _, _, _), 2, floor(Second)).
digits(f, date(_, _, _, _, _, Second, _, _, _), 6, Millionths) :-
    Millionths is min(999999, round(float_fractional_part(Second) * 1000000)).
digits(j, date(Year, Month, Day, _, _, _, _, _, _), 3, Number) :-
    day_of_the_year(date(Year, Month, Day), Number).
digits(u, date(Year, Month, Day, _, _, _, _, _, _), 1, Number) :-
    day_of_the_week(date(Year, Month, Day), Number).
digits(w, DateTime, 1, Number mod 7) :-
    digits(u, DateTime, _, Number).
digits(s, DateTime, 1, floor(Stamp)) :-
    date_time_stamp(DateTime, Stamp).

%!  parse_time(+Text, -Stamp) is semidet.
%!  parse_time(+Text, ?Format, -Stamp) is semidet.
%   Stamp is the time that Text gives, such as `2021-03-04` or `2021-03-04T10:20:30+02:00`. The
%   only Format is `iso_8601`.
parse_time(Text, Stamp) :-
    parse_time(Text, _, Stamp).

parse_time(Text, iso_8601, Stamp) :-
    string_codes(Text, Codes),
    once(phrase(iso_time(DateTime), Codes)),
    date_time_stamp(DateTime, Stamp).

iso_time(date(Year, Month, Day, Hour, Minute, Second, West, -, -)) -->
    two_digits([], Century),
    two_digits([], Short),
    { Year is 100*Century + Short },
    two_digits(`-`, Month),
    two_digits(`-`, Day),
    (   ( "T" ; " " ),
        two_digits([], Hour),
        two_digits(`:`, Minute),
        ( seconds(Second) ; [] ),
        ( "Z" ; zone_offset(West) ; [] )
    ;   []
    ).

seconds(Seconds) -->
    two_digits(`:`, Whole),
    (   ".",
        digits([First|Rest])
    ->  { number_codes(Fraction, [0'0, 0'., First|Rest]), Seconds is Whole + Fraction }
    ;   { Seconds = Whole }
    ).

zone_offset(West) -->
    ( "+", { Sign = -1 } ; "-", { Sign = 1 } ),
    two_digits([], Hours),
    ( two_digits(`:`, Minutes) ; { Minutes = 0 } ),
    { West is Sign*(3600*Hours + 60*Minutes) }.

% The Separator before them may be left out.
two_digits(Separator, Number) -->
    ( string(Separator) ; [] ),
    digit(Tens),
    digit(Units),
    { number_codes(Number, [Tens, Units]) }.
