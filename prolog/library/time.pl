% Goals that run at a later time, between two calls of the program. call_with_time_limit/2 is built
% in.

:- module(time,
          [ alarm/3, alarm/4, alarm_at/3, alarm_at/4, current_alarm/4, install_alarm/1,
            install_alarm/2, remove_alarm/1, uninstall_alarm/1, '$ring_alarms'/0
          ]).

:- meta_predicate
    alarm(+, 0, -),
    alarm(+, 0, -, +),
    alarm_at(+, 0, -),
    alarm_at(+, 0, -, +),
    current_alarm(?, :, ?, ?).

:- dynamic
    known/4,                            % Alarm, Time, Goal, whether it is removed once it has rung
    state/2.                            % Alarm, scheduled, inactive or done

%!  alarm(+Seconds, :Goal, -Alarm) is det.
%!  alarm(+Seconds, :Goal, -Alarm, +Options) is det.
%!  alarm_at(+Time, :Goal, -Alarm) is det.
%!  alarm_at(+Time, :Goal, -Alarm, +Options) is det.
%   Calls Goal after Seconds, or at Time. What it raises is raised in the goal that is then running.
%   With remove(true) the alarm is then removed, and with install(false) it starts inactive.
alarm(Seconds, Goal, Alarm) :-
    alarm(Seconds, Goal, Alarm, []).

alarm(Seconds, Goal, Alarm, Options) :-
    get_time(Now),
    Time is Now + Seconds,
    alarm_at(Time, Goal, Alarm, Options).

alarm_at(Time, Goal, Alarm) :-
    alarm_at(Time, Goal, Alarm, []).

alarm_at(Time, Goal, '$alarm'(Number), Options) :-
    must_be(number, Time),
    option(remove(Removes), Options, false),
    flag('$alarms', Number, Number + 1),
    assertz(known('$alarm'(Number), Time, Goal, Removes)),
    (   option(install(false), Options)
    ->  uninstall_alarm('$alarm'(Number))
    ;   install_alarm('$alarm'(Number))
    ).

%!  install_alarm(+Alarm) is det.
%!  install_alarm(+Alarm, +Seconds) is det.
%!  uninstall_alarm(+Alarm) is det.
%   Makes Alarm active, for its own time or after Seconds, or makes it inactive.
install_alarm(Alarm) :-
    set_state(Alarm, scheduled).

install_alarm(Alarm, Seconds) :-
    uninstall_alarm(Alarm),
    get_time(Now),
    Time is Now + Seconds,
    once(retract(known(Alarm, _, Goal, Removes))),
    assertz(known(Alarm, Time, Goal, Removes)),
    install_alarm(Alarm).

uninstall_alarm(Alarm) :-
    set_state(Alarm, inactive).

set_state(Alarm, State) :-
    must_be(ground, Alarm),
    (   known(Alarm, _, _, _)
    ->  retractall(state(Alarm, _)),
        assertz(state(Alarm, State)),
        wind_up
    ;   domain_error(alarm, Alarm)
    ).

%!  remove_alarm(+Alarm) is det.
%   Removes Alarm, if that is still there.
remove_alarm(Alarm) :-
    must_be(ground, Alarm),
    retractall(state(Alarm, _)),
    retractall(known(Alarm, _, _, _)),
    wind_up.

%!  current_alarm(?Time, :Goal, ?Alarm, ?State) is nondet.
%   Alarm calls Goal at Time. It is `scheduled`, `inactive` or `done`.
current_alarm(Time, Goal, Alarm, State) :-
    known(Alarm, Time, Goal, _),
    state(Alarm, State).

next(Alarm, Wait) :-
    aggregate_all(min(Time, Each), current_alarm(Time, _, Each, scheduled), min(First, Alarm)),
    get_time(Now),
    Wait is First - Now.

wind_up :-
    (   next(_, Wait)
    ->  true
    ;   Wait is inf
    ),
    '$set_next_ring'(Wait).

'$ring_alarms' :-
    Never is inf,
    '$set_next_ring'(Never),
    (   next(Alarm, Wait),
        Wait =< 0,
        known(Alarm, _, Goal, Removes)
    ->  ( Removes == true -> remove_alarm(Alarm) ; set_state(Alarm, done) ),
        ignore(\+ Goal)
    ;   wind_up
    ).
