% For why/1: a least set of constraints that cannot hold together.
%
% The method is Junker's QuickXplain, which halves the candidates, and so needs few trials when few
% of them matter.

:- module(conflict, ['$least_conflict'/5]).

% '$least_conflict'(+Givens, +Posted, +Coming, +Effort, -Result)
%
% The lists hold Number-Goal, where the numbers are the order of posting. Earlier items are kept
% in preference to later ones. A trial may take Effort inferences. Result is least(Items), or
% some(Items) if a trial was given up, or `none` if there is no conflict.
'$least_conflict'(Givens, Posted, Coming, Effort, Result) :-
    Trials = trials(Effort, least),
    (   culprits(Givens, Posted, Coming, Trials, Constraints)
    ->  needed(Givens, Constraints, Trials, NeededGivens),
        append(NeededGivens, Constraints, Needed),
        keysort(Needed, Items),
        arg(2, Trials, Certainty),
        Result =.. [Certainty, Items]
    ;   Result = none
    ).

% A value that is given twice is the plainest cause, even if the solver had yet to meet it.
culprits(Givens, Posted, Coming, Trials, [Culprit]) :-
    append(Posted, Coming, Constraints),
    member(Culprit, Constraints),
    ( Culprit = _-all_different(_) ; Culprit = _-all_distinct(_) ),
    conflicting([Culprit|Givens], Trials).
culprits(Givens, Posted, _, Trials, Needed) :-
    append(Givens, Posted, All),
    conflicting(All, Trials),
    needed(Posted, Givens, Trials, Needed).

% Needed is a least part of Candidates that conflicts with Kept, as all of Candidates does.
needed(Candidates, Kept, Trials, Needed) :-
    (   ( Candidates == [] ; conflicting(Kept, Trials) )
    ->  Needed = []
    ;   some_needed(Candidates, Kept, Trials, Needed)
    ).

% The same, where Kept alone is known not to conflict.
some_needed([Only], _, _, [Only]) :-
    !.
some_needed(Candidates, Kept, Trials, Needed) :-
    length(Candidates, Count),
    Half is Count // 2,
    length(Front, Half),
    append(Front, Back, Candidates),
    append(Front, Kept, WithFront),
    needed(Back, WithFront, Trials, FromBack),
    append(FromBack, Kept, WithBack),
    (   FromBack == []
    ->  some_needed(Front, Kept, Trials, FromFront)
    ;   needed(Front, WithBack, Trials, FromFront)
    ),
    append(FromFront, FromBack, Needed).

% An error means that a goal cannot do without one that was left out.
conflicting(Items, Trials) :-
    keysort(Items, Sorted),
    pairs_values(Sorted, Goals),
    arg(1, Trials, Effort),
    \+ ( catch(call_with_inference_limit(satisfied(Goals), Effort, Outcome), error(_, _), true),
         (   Outcome == inference_limit_exceeded
         ->  nb_setarg(2, Trials, some)
         ;   true
         )
       ).

satisfied(Goals) :-
    maplist(post, Goals),
    exclude(is_domain, Goals, Relations),
    term_variables(Relations, Vars),
    label_finite(Vars).

% The stronger form means the same, and spares a search through pigeonholes.
post(all_different(Vars)) :-
    !,
    all_distinct(Vars).
post(Goal) :-
    call(Goal).

is_domain(_ in _).
is_domain(_ ins _).

% Labeling some may give bounds to others. Those that never get any are taken to have a value.
label_finite(Vars) :-
    partition(is_finite, Vars, Finite, Unbounded),
    (   Finite == []
    ->  true
    ;   labeling([ffc, bisect], Finite),
        label_finite(Unbounded)
    ).

is_finite(Var) :-
    fd_size(Var, Size),
    integer(Size).
