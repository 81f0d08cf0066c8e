% Checks that goals succeed exactly once. det/1 is built in. The flag `determinism_error` says what
% a failed check is: a `warning`, which each place gives once, an `error`, or `silent`.

:- module(determinism, [($)/0, ($)/1, '$det'/3]).

:- meta_predicate
    $(0).

:- dynamic
    warned/2.                           % Culprit, fail or nondet

%!  $(:Goal) is det.
%   Calls Goal, and checks that it succeeds and leaves no choice point. Its failure is an error
%   unless the flag is `silent`.
$(Goal) :-
    strip_module(Goal, _, Plain),
    '$det'(Goal, Plain, goal).

%!  $ is det.
%   In a clause it cuts, and checks that the goals after it succeed and leave no choice point.
($).

% Only the first outcome is judged: a later one follows from a fault that was let pass.
'$det'(Goal, Culprit, Kind) :-
    State = state(_),
    (   '$mark'(Before),
        call(Goal),
        '$mark'(After),
        arg(1, State, Judged),
        (   nonvar(Judged)
        ->  true
        ;   After == Before
        ->  !
        ;   nb_setarg(1, State, judged),
            violated(Culprit, nondet, Kind)
        )
    ;   arg(1, State, Judged),
        var(Judged),
        violated(Culprit, fail, Kind),
        fail
    ).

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
