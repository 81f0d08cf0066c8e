% Shows meetings in two time zones, across the change to summer time and the turn of the year.

:- use_module(library(date)).

show(Stamp) :-
    stamp_date_time(Stamp, Local, local), print(Local), nl,
    format_time(current_output, '%F %T %Z %z %:z|%G-W%V-%u %g %U %W %C|%k %l %P %3f|%+%n', Stamp).

main :-
    setenv('TZ', 'America/New_York'),
    forall(member(Text, [ '2021-03-14T06:59:59.5Z', '2021-03-14T07:00Z', '2021-01-03T12:00:00+05:30',
                          '2018-12-31T20Z', '2020-W10-2', '2020-100', '20200229T101112Z',
                          'Tue, 03 Mar 2020 10:00:00 GMT', soon
                        ]),
           (   parse_time(Text, Format, Stamp)
           ->  print(Format-Stamp), nl, show(Stamp)
           ;   writeln(no)
           )),
    date_time_stamp(date(2021, 7, 1, 9, 0, 0, Offset, Name, Summer), Nine),
    print([Nine, Offset, Name, Summer]), nl,
    date_time_stamp(date(2021, 1, 32), Overflowed), show(Overflowed),
    format_time(current_output, '%a, %d %b %Y %T %Z%n', date(2021, 3, 4, 5, 6, 7.0, -3600, 'CET', false), posix).
