% Checks that goals succeed exactly once. det/1 is built in. The flag `determinism_error` says what
% a failed check is: a `warning`, which each place gives once, an `error`, or `silent`.

:- module(determinism, [($)/0, ($)/1, '$det_exit'/4, '$det_fail'/2]).

:- meta_predicate
    $(0).

:- dynamic
    warned/2.                           % Culprit, fail or nondet

%!  $(:Goal) is det.
%   Calls Goal, and checks that it succeeds and leaves no choice point. Its failure is an error
%   unless the flag is `silent`.
$(Goal) :-
    strip_module(Goal, _, Plain),
    (   '$mark'(Before),
        call(Goal),
        '$mark'(After)
    *-> '$det_exit'(Before, After, Plain, goal)
    ;   '$det_fail'(Plain, goal)
    ).

%!  $ is det.
%   In a clause it cuts, and checks that the goals after it succeed and leave no choice point.
($).

'$det_exit'(Before, After, Culprit, Kind) :-
    (   After == Before
    ->  true
    ;   violated(Culprit, nondet, Kind)
    ).

'$det_fail'(Culprit, Kind) :-
    violated(Culprit, fail, Kind),
    fail.

violated(Culprit, Found, Kind) :-
    current_prolog_flag(determinism_error, Reaction),
    Error = error(determinism_error(Culprit, det, Found, Kind), _),
    (   Reaction == silent
    ->  true
    ;   ( Reaction == error ; Kind-Found == goal-fail )
    ->  throw(Error)
    ;   ( Kind == goal -> pi_head(Place, Culprit) ; Place = Culprit ),
        \+ warned(Place, Found)
    ->  assertz(warned(Place, Found)),
        print_message(warning, Error)
    ;   true
    ).
