% Arithmetic functions as predicates, and other names that Quintus Prolog had.

:- module(quintus,
          [ abs/2, acos/2, asin/2, atan/2, atan2/3, ceiling/2, compile/1, cos/2, current_stream/3,
            date/1, floor/2, log/2, log10/2, midstring/3, midstring/4, midstring/5, midstring/6,
            no_style_check/1, pow/3, round/2, sign/2, sin/2, sqrt/2, stream_position/3, tan/2,
            unix/1
          ]).

:- meta_predicate
    compile(:).

%!  abs(+X, -Y) is det.
%   Y is the absolute value of X.
abs(X, Y) :-
    Y is abs(X).

%!  sign(+X, -Y) is det.
%   Y is the sign of X.
sign(X, Y) :-
    Y is sign(X).

%!  sqrt(+X, -Y) is det.
%   Y is the square root of X.
sqrt(X, Y) :-
    Y is sqrt(X).

%!  floor(+X, -Y) is det.
%   Y is the floor of X.
floor(X, Y) :-
    Y is floor(X).

%!  ceiling(+X, -Y) is det.
%   Y is the ceiling of X.
ceiling(X, Y) :-
    Y is ceiling(X).

%!  round(+X, -Y) is det.
%   Y is the nearest integer to X.
round(X, Y) :-
    Y is round(X).

%!  sin(+X, -Y) is det.
%   Y is the sine of X.
sin(X, Y) :-
    Y is sin(X).

%!  cos(+X, -Y) is det.
%   Y is the cosine of X.
cos(X, Y) :-
    Y is cos(X).

%!  tan(+X, -Y) is det.
%   Y is the tangent of X.
tan(X, Y) :-
    Y is tan(X).

%!  asin(+X, -Y) is det.
%   Y is the arc sine of X.
asin(X, Y) :-
    Y is asin(X).

%!  acos(+X, -Y) is det.
%   Y is the arc cosine of X.
acos(X, Y) :-
    Y is acos(X).

%!  atan(+X, -Y) is det.
%   Y is the arc tangent of X.
atan(X, Y) :-
    Y is atan(X).

%!  log(+X, -Y) is det.
%   Y is the natural logarithm of X.
log(X, Y) :-
    Y is log(X).

%!  log10(+X, -Y) is det.
%   Y is the decimal logarithm of X.
log10(X, Y) :-
    Y is log10(X).

%!  atan2(+Y, +X, -Angle) is det.
%   Angle is the direction of the point (X, Y).
atan2(Y, X, Angle) :-
    Angle is atan2(Y, X).

%!  pow(+Base, +Exponent, -Power) is det.
%   Power is Base raised to Exponent.
pow(Base, Exponent, Power) :-
    Power is Base ** Exponent.

%!  compile(:Files) is det.
%!  no_style_check(+Style) is det.
%   The same as consult/1; and as style_check(-Style), where `single_var` is `singleton`.
compile(Files) :-
    consult(Files).

no_style_check(Style) :-
    (   Style == all
    ->  maplist(style_check, [-singleton, -discontiguous])
    ;   Style == single_var
    ->  style_check(-singleton)
    ;   style_check(-Style)
    ).

%!  date(-Date) is det.
%   Date is today's date(Year, Month, Day).
date(date(Year, Month, Day)) :-
    get_time(Now),
    stamp_date_time(Now, date(Year, Month, Day, _, _, _, _, _, _), local).

%!  current_stream(?File, ?Mode, ?Stream) is nondet.
%   Stream is open on File, to `read` or to `write`.
current_stream(File, Mode, Stream) :-
    stream_property(Stream, file_name(File)),
    ( stream_property(Stream, input) -> Mode = read ; Mode = write ).

%!  stream_position(+Stream, -Old, +New) is det.
%   Stream was at Old, and is moved to New.
stream_position(Stream, Old, New) :-
    once(stream_property(Stream, position(Old))),
    ( Old == New -> true ; set_stream_position(Stream, New) ).

%!  unix(+Request) is semidet.
%   Request is system(Command), shell(Command), cd(Folder), access(File, 0) or argv(Arguments).
unix(Request) :-
    must_be(nonvar, Request),
    (   ( Request = system(Command) ; Request = shell(Command) )
    ->  shell(Command)
    ;   Request = cd(Folder)
    ->  working_directory(_, Folder)
    ;   Request = access(File, 0)
    ->  access_file(File, read)
    ;   ( Request = argv(Arguments) ; Request = args(Arguments) )
    ->  current_prolog_flag(argv, Arguments)
    ;   domain_error(unix_request, Request)
    ).

%!  midstring(?Whole, ?Middle, ?Ends) is nondet.
%!  midstring(?Whole, ?Middle, ?Ends, ?Before) is nondet.
%!  midstring(?Whole, ?Middle, ?Ends, ?Before, ?Length) is nondet.
%!  midstring(?Whole, ?Middle, ?Ends, ?Before, ?Length, ?After) is nondet.
%   Like sub_atom/5, and Ends is Whole without Middle.
midstring(Whole, Middle, Ends) :-
    midstring(Whole, Middle, Ends, _, _, _).

midstring(Whole, Middle, Ends, Before) :-
    midstring(Whole, Middle, Ends, Before, _, _).

midstring(Whole, Middle, Ends, Before, Length) :-
    midstring(Whole, Middle, Ends, Before, Length, _).

midstring(Whole, Middle, Ends, Before, Length, After) :-
    (   var(Whole)
    ->  sub_atom(Ends, 0, Before, After, Front),
        atom_concat(Front, Back, Ends),
        atom_length(Middle, Length),
        atomic_list_concat([Front, Middle, Back], Whole)
    ;   sub_atom(Whole, Before, Length, After, Middle),
        sub_atom(Whole, 0, Before, _, Front),
        sub_atom(Whole, _, After, 0, Back),
        atom_concat(Front, Back, Ends)
    ).
