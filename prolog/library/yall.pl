% Lambda expressions: `Parameters>>Body`, or `{Shared}/Parameters>>Body`.
%
% A lambda is copied before each call, so its variables are its own. Those in braces, and those
% that are bound by then, are shared with the clause around it.

:- module(yall,
          [ (>>)/2, (>>)/3, (>>)/4, (>>)/5, (>>)/6, (>>)/7, (>>)/8, (>>)/9,
            (/)/2, (/)/3, (/)/4, (/)/5, (/)/6, (/)/7, (/)/8, (/)/9,
            is_lambda/1, lambda_calls/2, lambda_calls/3
          ]).

:- meta_predicate
    >>(?, 0),
    >>(?, :, ?),
    >>(?, :, ?, ?),
    >>(?, :, ?, ?, ?),
    >>(?, :, ?, ?, ?, ?),
    >>(?, :, ?, ?, ?, ?, ?),
    >>(?, :, ?, ?, ?, ?, ?, ?),
    >>(?, :, ?, ?, ?, ?, ?, ?, ?),
    /(?, 0),
    /(?, 1, ?),
    /(?, 2, ?, ?),
    /(?, 3, ?, ?, ?),
    /(?, 4, ?, ?, ?, ?),
    /(?, 5, ?, ?, ?, ?, ?),
    /(?, 6, ?, ?, ?, ?, ?, ?),
    /(?, 7, ?, ?, ?, ?, ?, ?, ?).

%!  >>(+Parameters, :Body, ...) is nondet.
%   Calls a copy of Body. Up to seven more arguments are unified with Parameters, and any that
%   are left over are added to Body.
>>(Parameters, Body) :-
    call_lambda(Parameters, Body, []).
>>(Parameters, Body, A) :-
    call_lambda(Parameters, Body, [A]).
>>(Parameters, Body, A, B) :-
    call_lambda(Parameters, Body, [A, B]).
>>(Parameters, Body, A, B, C) :-
    call_lambda(Parameters, Body, [A, B, C]).
>>(Parameters, Body, A, B, C, D) :-
    call_lambda(Parameters, Body, [A, B, C, D]).
>>(Parameters, Body, A, B, C, D, E) :-
    call_lambda(Parameters, Body, [A, B, C, D, E]).
>>(Parameters, Body, A, B, C, D, E, F) :-
    call_lambda(Parameters, Body, [A, B, C, D, E, F]).
>>(Parameters, Body, A, B, C, D, E, F, G) :-
    call_lambda(Parameters, Body, [A, B, C, D, E, F, G]).

%!  /(+Shared, :Goal, ...) is nondet.
%   Calls a copy of Goal, with up to seven more arguments. The variables in Shared are not copied.
/(Shared, Goal) :-
    call_lambda(Shared/[], Goal, []).
/(Shared, Goal, A) :-
    call_lambda(Shared/[], Goal, [A]).
/(Shared, Goal, A, B) :-
    call_lambda(Shared/[], Goal, [A, B]).
/(Shared, Goal, A, B, C) :-
    call_lambda(Shared/[], Goal, [A, B, C]).
/(Shared, Goal, A, B, C, D) :-
    call_lambda(Shared/[], Goal, [A, B, C, D]).
/(Shared, Goal, A, B, C, D, E) :-
    call_lambda(Shared/[], Goal, [A, B, C, D, E]).
/(Shared, Goal, A, B, C, D, E, F) :-
    call_lambda(Shared/[], Goal, [A, B, C, D, E, F]).
/(Shared, Goal, A, B, C, D, E, F, G) :-
    call_lambda(Shared/[], Goal, [A, B, C, D, E, F, G]).

call_lambda(Head, Body, Arguments) :-
    lambda_goal(Head, Body, Arguments, Goal, Extra),
    (   Extra == []
    ->  call(Goal)
    ;   Call =.. [call, Goal|Extra],
        call(Call)
    ).

lambda_goal(Head, Body, Arguments, Goal, Extra) :-
    (   nonvar(Head),
        Head = Shared/Parameters
    ->  need_shared(Shared)
    ;   Parameters = Head
    ),
    (   is_list(Parameters)
    ->  true
    ;   must_be(list, Parameters)
    ),
    copy_term_nat(lambda(Shared, Parameters, Body), lambda(Shared, Fresh, Goal)),
    (   bind(Fresh, Arguments, Extra)
    ->  true
    ;   length(Parameters, Wanted),
        length(Arguments, Given),
        Given < Wanted,
        domain_error(lambda_parameters, Head>>Body)
    ).

bind([], Extra, Extra).
bind([Argument|Parameters], [Argument|Arguments], Extra) :-
    bind(Parameters, Arguments, Extra).

need_shared(Shared) :-
    (   is_shared(Shared)
    ->  true
    ;   var(Shared)
    ->  instantiation_error(Shared)
    ;   type_error(lambda_free, Shared)
    ).

is_shared(Shared) :-
    nonvar(Shared),
    memberchk(Shared, [{}, {_}]).

%!  is_lambda(@Term) is semidet.
%   Term is a well-formed lambda expression.
is_lambda(Term) :-
    nonvar(Term),
    Term = Head>>Body,
    callable(Body),
    nonvar(Head),
    (   Head = Shared/Parameters
    ->  is_shared(Shared)
    ;   Parameters = Head
    ),
    is_list(Parameters).

%!  lambda_calls(+Call, -Goal) is det.
%   Goal is what Call, a lambda expression with its arguments added, would call.
lambda_calls(Call, Goal) :-
    Call =.. [Name, Head, Body|Arguments],
    Lambda =.. [Name, Head, Body],
    lambda_calls(Lambda, Arguments, Goal).

%!  lambda_calls(+Lambda, +Arguments, -Goal) is det.
%   Goal is what Lambda would call, given a list of arguments or their number.
lambda_calls(Lambda, Count, Goal) :-
    integer(Count),
    !,
    length(Arguments, Count),
    lambda_calls(Lambda, Arguments, Goal).
lambda_calls(Shared/Body, Arguments, Goal) :-
    lambda_calls(Shared/[]>>Body, Arguments, Goal).
lambda_calls(Head>>Body, Arguments, Goal) :-
    lambda_goal(Head, Body, Arguments, Partial, Extra),
    extend_goal(Partial, Extra, Goal).
