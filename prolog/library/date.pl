% Dates and times. Local time is that of the environment variable TZ, or else the system's.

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
    zone(Zone, Stamp, Offset, Name, Summer),
    Whole is floor(Stamp) - Offset,
    Days is Whole div 86400,
    days_date(Days, Year, Month, Day),
    Hour is Whole mod 86400 // 3600,
    Minute is Whole mod 3600 // 60,
    Second is Whole mod 60 + float(Stamp - floor(Stamp)).

zone(Zone, Stamp, Offset, Name, Summer) :-
    (   Zone = local
    ->  Seconds is floor(Stamp),
        '$local_zone'(Seconds, utc, Offset, Name, Summer)
    ;   Zone == 'UTC'
    ->  [Offset, Name, Summer] = [0, 'UTC', -]
    ;   must_be(integer, Zone),
        [Offset, Name, Summer] = [Zone, -, -]
    ).

%!  date_time_stamp(+DateTime, -Stamp) is det.
%   Stamp is the time of a date/9 or date/3 term, in seconds since 1970. A field may be out of its
%   range, so the 32nd of January is the 1st of February. With no offset it is in local time,
%   unless its zone is 'UTC', and an unbound offset, zone and summer flag are filled in.
date_time_stamp(DateTime, Stamp) :-
    must_be(nonvar, DateTime),
    (   DateTime = date(Year, Month, Day)
    ->  Clock = [0, 0, 0]
    ;   DateTime = date(Year, Month, Day, Hours, Minutes, Seconds, West, Name, Summer)
    ->  Clock = [Hours, Minutes, Seconds]
    ;   type_error(date, DateTime)
    ),
    maplist(zero_if_unbound, Clock, [Hour, Minute, Second]),
    date_days(Year, Month, Day, Days),
    Shown is Days*86400 + Hour*3600 + Minute*60 + Second,
    (   nonvar(West)
    ->  Offset = West
    ;   Name == 'UTC'
    ->  Offset = 0
    ;   Whole is floor(Shown),
        '$local_zone'(Whole, local, Offset, LocalName, IsSummer),
        West = Offset,
        ignore(Name = LocalName),
        ignore(Summer = IsSummer)
    ),
    Stamp is float(Shown + Offset).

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
%   C's strftime, such as `%Y-%m-%d %H:%M:%S`, with English names. `%3f` is the fraction of the
%   second in three digits, and `%:z` the offset with a colon.
format_time(Sink, Format, Time) :-
    (   number(Time)
    ->  stamp_date_time(Time, DateTime, local)
    ;   copy_term(Time, Filled),
        date_time_stamp(Filled, Stamp),
        in_own_zone(Filled, Stamp, DateTime)
    ),
    with_output_to(string(Text), write_time(Format, DateTime)),
    format(Sink, '~w', [Text]).

in_own_zone(date(_, _, _), Stamp, DateTime) :-
    stamp_date_time(Stamp, DateTime, local).
in_own_zone(date(_, _, _, _, _, _, West, Name, Summer), Stamp, DateTime) :-
    zero_if_unbound(West, Offset),
    stamp_date_time(Stamp, date(Year, Month, Day, Hour, Minute, Second, _, _, _), Offset),
    DateTime = date(Year, Month, Day, Hour, Minute, Second, Offset, Name, Summer).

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
        directive(Chars, Directive, Rest)
    ->  write_directive(Directive, DateTime)
    ;   put_char(Char),
        Rest = Chars
    ),
    write_chars(Rest, DateTime).

directive([First|Chars], Directive, Rest) :-
    (   First == (:),
        Chars = [z|Rest]
    ->  Directive = ':z'
    ;   char_type(First, digit(Places)),
        Chars = [f|Rest]
    ->  Directive = fraction(Places)
    ;   memberchk(First, ['E', 'O']),
        Chars = [Directive|Rest]
    ->  true
    ;   Directive-Rest = First-Chars
    ).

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
shorthand(+, '%c').
shorthand(f, '%6f').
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
field(Letter, DateTime, '~t~d~2|', [Hour]) :-
    memberchk(Letter-Padded, [k-'H', l-'I']),
    digits(Padded, DateTime, _, Expression),
    Hour is Expression.
field('P', DateTime, '~w', [Lower]) :-
    field(p, DateTime, _, [Half]),
    downcase_atom(Half, Lower).
field(':z', DateTime, '~w~`0t~d~3|:~`0t~d~6|', [Sign, Hours, Minutes]) :-
    field(z, DateTime, _, [Sign, Clock]),
    divmod(Clock, 100, Hours, Minutes).
field(p, date(_, _, _, Hour, _, _, _, _, _), '~w', [Half]) :-
    Index is Hour // 12,
    nth0(Index, ['AM', 'PM'], Half).
field(z, date(_, _, _, _, _, _, West, _, _), '~w~`0t~d~5|', [Sign, Clock]) :-
    (   West > 0
    ->  Sign = (-)
    ;   Sign = (+)
    ),
    Clock is abs(West) // 3600 * 100 + abs(West) mod 3600 // 60.
field('Z', DateTime, Format, Arguments) :-
    DateTime = date(_, _, _, _, _, _, West, Name, _),
    (   atom(Name),
        Name \== (-)
    ->  Format-Arguments = '~w'-[Name]
    ;   West =:= 0
    ->  Format-Arguments = 'UTC'-[]
    ;   field(z, DateTime, Format, Arguments)
    ).

digits('Y', date(Year, _, _, _, _, _, _, _, _), 1, Year).
digits(y, date(Year, _, _, _, _, _, _, _, _), 2, Year mod 100).
digits(m, date(_, Month, _, _, _, _, _, _, _), 2, Month).
digits(d, date(_, _, Day, _, _, _, _, _, _), 2, Day).
digits('H', date(_, _, _, Hour, _, _, _, _, _), 2, Hour).
digits('I', date(_, _, _, Hour, _, _, _, _, _), 2, (Hour - 1) mod 12 + 1).
digits('M', date(_, _, _, _, Minute, _, _, _, _), 2, Minute).
digits('S', date(_, _, _, _, _, Second, _, _, _), 2, floor(Second)).
digits(fraction(Places), date(_, _, _, _, _, Second, _, _, _), Places, Parts) :-
    Parts is min(10^Places - 1, round(float_fractional_part(Second) * 10^Places)).
digits('C', date(Year, _, _, _, _, _, _, _, _), 2, Year div 100).
digits('G', DateTime, 1, Year) :-
    iso_week(DateTime, Year, _).
digits(g, DateTime, 2, Year mod 100) :-
    iso_week(DateTime, Year, _).
digits('V', DateTime, 2, Week) :-
    iso_week(DateTime, _, Week).
digits('U', DateTime, 2, (Day + 6 - Weekday) // 7) :-
    digits(j, DateTime, _, Day),
    digits(w, DateTime, _, Weekday).
digits('W', DateTime, 2, (Day + 7 - Weekday) // 7) :-
    digits(j, DateTime, _, Day),
    digits(u, DateTime, _, Weekday).
digits(j, date(Year, Month, Day, _, _, _, _, _, _), 3, Number) :-
    day_of_the_year(date(Year, Month, Day), Number).
digits(u, date(Year, Month, Day, _, _, _, _, _, _), 1, Number) :-
    day_of_the_week(date(Year, Month, Day), Number).
digits(w, DateTime, 1, Number mod 7) :-
    digits(u, DateTime, _, Number).
digits(s, DateTime, 1, floor(Stamp)) :-
    date_time_stamp(DateTime, Stamp).

% A week belongs to the year that has its Thursday.
iso_week(date(Year, Month, Day, _, _, _, _, _, _), WeekYear, Week) :-
    date_days(Year, Month, Day, Days),
    Thursday is Days - (Days + 3) mod 7 + 3,
    days_date(Thursday, WeekYear, _, _),
    date_days(WeekYear, 1, 1, First),
    Week is (Thursday - First) // 7 + 1.

%!  parse_time(+Text, -Stamp) is semidet.
%!  parse_time(+Text, ?Format, -Stamp) is semidet.
%   Stamp is the time that Text gives. Format is `iso_8601`, as in `2021-03-04T10:20:30+02:00`,
%   `2021-W09-4` or `2021-063`, or `rfc_1123`, as in `Thu, 04 Mar 2021 10:20:30 GMT`. A time with no
%   zone is in UTC. Fails for text of another shape, and a field out of range is a syntax error.
parse_time(Text, Stamp) :-
    parse_time(Text, _, Stamp).

parse_time(Text, Format, Stamp) :-
    string_codes(Text, Codes),
    string_codes(String, Codes),
    once(phrase(written_time(Format, Date, Clock, West), Codes)),
    calendar_date(Date, String, Year, Month, Day),
    maplist(in_range(String), [hour-0-24, minute-0-59, second-0-60], Clock, [Hour, Minute, Second]),
    date_time_stamp(date(Year, Month, Day, Hour, Minute, Second, West, -, -), Stamp).

% A field that was read is Value-Rest, with the codes from its start on.

in_range(Text, Name-Low-High, Value-Rest, Value) :-
    (   Value >= Low,
        Value < High + 1
    ->  true
    ;   string_length(Text, Length),
        length(Rest, Left),
        At is Length - Left + 1,
        format(atom(Why), 'the ~w at character ~d of `~w` must be from ~d to ~d',
               [Name, At, Text, Low, High]),
        throw(error(syntax_error(illegal_date), context(parse_time/3, Why)))
    ).

calendar_date(month(Year, MonthField, DayField), Text, Year, Month, Day) :-
    in_range(Text, month-1-12, MonthField, Month),
    date_days(Year, Month, 0, Before),
    date_days(Year, Month + 1, 0, Last),
    Length is Last - Before,
    in_range(Text, day-1-Length, DayField, Day).
calendar_date(ordinal(Year, DayField), Text, Year, 1, Day) :-
    day_of_the_year(date(Year, 12, 31), Length),
    in_range(Text, day-1-Length, DayField, Day).
calendar_date(week(Year, WeekField, DayField), Text, Year, 1, Day) :-
    iso_week(date(Year, 12, 28, _, _, _, _, _, _), _, Weeks),
    in_range(Text, week-1-Weeks, WeekField, Week),
    in_range(Text, day-1-7, DayField, Weekday),
    day_of_the_week(date(Year, 1, 4), Fourth),
    Day is 7*(Week - 1) + Weekday + 4 - Fourth.

written_time(iso_8601, Date, Clock, West) -->
    fixed(4, Year-_),
    optional(`-`),
    iso_date(Year, Date),
    (   ( "T" ; " " ),
        clock(Clock),
        ( "Z", { West = 0 } ; zone_offset(West) ; { West = 0 } )
    ;   { Clock = [0-[], 0-[], 0-[]], West = 0 }
    ).
written_time(rfc_1123, month(Year, Month-[], Day), Clock, West) -->
    ( [_, _, _], ",", whites ; [] ),
    ( fixed(2, Day) ; fixed(1, Day) ),
    " ",
    { between(1, 12, Month),
      field(b, date(_, Month, _, _, _, _, _, _, _), _, [Name]),
      atom_codes(Name, Codes)
    },
    string(Codes),
    " ",
    fixed(4, Year-_),
    " ",
    clock(Clock),
    whites,
    ( zone_offset(West) ; zone_name(West) ).

iso_date(Year, month(Year, Month, Day)) -->
    fixed(2, Month),
    optional(`-`),
    fixed(2, Day).
iso_date(Year, ordinal(Year, Day)) -->
    fixed(3, Day).
iso_date(Year, week(Year, Week, Day)) -->
    "W",
    fixed(2, Week),
    ( optional(`-`), fixed(1, Day) ; { Day = 1-[] } ).
iso_date(Year, month(Year, Month, 1-[])) -->
    fixed(2, Month).

clock([Hour, Minute, Second]) -->
    fixed(2, Hour),
    (   optional(`:`),
        fixed(2, Minute),
        ( optional(`:`), seconds(Second) ; { Second = 0-[] } )
    ;   { Minute = 0-[], Second = 0-[] }
    ).

seconds(Seconds-Place) -->
    fixed(2, Whole-Place),
    (   ( "." ; "," ),
        digits([First|Rest])
    ->  { number_codes(Fraction, [0'0, 0'., First|Rest]), Seconds is Whole + Fraction }
    ;   { Seconds = Whole }
    ).

zone_offset(West) -->
    ( "+", { Sign = -1 } ; "-", { Sign = 1 } ),
    fixed(2, Hours-_),
    ( optional(`:`), fixed(2, Minutes-_) ; { Minutes = 0 } ),
    { West is Sign*(3600*Hours + 60*Minutes) }.

zone_name(West) -->
    { member(Name-Hours, [ `GMT`-0, `UTC`-0, `UT`-0, `Z`-0, `EDT`-4, `EST`-5, `CDT`-5, `CST`-6,
                           `MDT`-6, `MST`-7, `PDT`-7, `PST`-8
                         ]),
      West is 3600*Hours
    },
    string(Name).

optional(Codes) -->
    ( string(Codes) ; [] ).

fixed(Count, Number-Codes, Codes, Rest) :-
    length(Digits, Count),
    foldl(digit, Digits, Codes, Rest),
    number_codes(Number, Digits).
