% Operators that hold for a while.

:- module(operators,
          [ pop_operators/0, pop_operators/1, push_op/3, push_operators/1, push_operators/2
          ]).

:- meta_predicate
    push_op(+, +, :),
    push_operators(:),
    push_operators(:, -).

:- dynamic
    pushed/1.                           % What undoes each push, the latest first

%!  push_operators(:Operators, -Undo) is det.
%!  pop_operators(+Undo) is det.
%   Declares each op(Priority, Type, Names) of a list, and puts back what held before.
push_operators(Module:Operators, Undo) :-
    findall(op(Priority, Type, Module:Name),
            ( member(op(Priority, Type, Names), Operators), flatten([Names], All), member(Name, All) ),
            Changes),
    foldl(declare, Changes, [], Undo).

declare(op(Priority, Type, Module:Name), Undo, [Old|Undo]) :-
    member(Kind, [[fx, fy], [xf, yf], [xfx, xfy, yfx]]),
    memberchk(Type, Kind),
    !,
    (   current_op(Before, Other, Module:Name),
        memberchk(Other, Kind)
    ->  Old = op(Before, Other, Module:Name)
    ;   Old = op(0, Type, Module:Name)
    ),
    op(Priority, Type, Module:Name).
declare(op(_, Type, _), _, _) :-
    domain_error(operator_specifier, Type).

pop_operators(Undo) :-
    maplist(call, Undo).

%!  push_operators(:Operators) is det.
%!  push_op(+Priority, +Type, :Name) is det.
%!  pop_operators is semidet.
%   The same, with a stack of their own. push_op/3 adds to the latest push_operators/1.
push_operators(Operators) :-
    push_operators(Operators, Undo),
    asserta(pushed(Undo)).

push_op(Priority, Type, Module:Name) :-
    push_operators(Module:[op(Priority, Type, Name)], Undo),
    ( retract(pushed(Earlier)) -> append(Undo, Earlier, All) ; All = Undo ),
    asserta(pushed(All)).

pop_operators :-
    once(retract(pushed(Undo))),
    pop_operators(Undo).
