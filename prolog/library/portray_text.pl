% Lists of character codes shown as text, in answers and by print/1.

:- module(portray_text, [portray_text/1, set_portray_text/2, set_portray_text/3]).

:- dynamic
    changed/2.                          % Key, Value

%!  portray_text(+IsOn) is det.
%   Has lists of ASCII codes shown in back quotes, or no longer.
portray_text(IsOn) :-
    set_portray_text(enabled, IsOn).

%!  set_portray_text(+Key, +Value) is det.
%!  set_portray_text(+Key, ?Old, +New) is det.
%   Key is `enabled`; `min_length`, the shortest list to show so; or `ellipsis`, the longest to show
%   whole.
set_portray_text(Key, Value) :-
    set_portray_text(Key, _, Value).

set_portray_text(Key, Old, New) :-
    must_be(oneof([enabled, min_length, ellipsis]), Key),
    value(Key, Old),
    ( Key == enabled -> must_be(boolean, New) ; must_be(nonneg, New) ),
    retractall(changed(Key, _)),
    assertz(changed(Key, New)),
    maplist(value, [enabled, min_length, ellipsis], [IsOn, Shortest, Longest]),
    '$portray_text'(IsOn, Shortest, Longest).

value(Key, Value) :-
    (   changed(Key, Found)
    ->  Value = Found
    ;   memberchk(Key-Value, [enabled-false, min_length-3, ellipsis-30])
    ).
