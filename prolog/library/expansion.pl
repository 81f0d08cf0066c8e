% The program's own rewriting of terms and goals as they are loaded.

:- module(expansion, [expand_goal/2, expand_term/2, '$expand'/2]).

:- meta_predicate
    expand_goal(:, -),
    expand_term(:, -).

% '$expand'(+Module:Term, -Terms)

'$expand'(Module:Term, Terms) :-
    expand_term(Module:Term, Expanded),
    (   is_list(Expanded)
    ->  Terms = Expanded
    ;   Terms = [Expanded]
    ).

%!  expand_term(+Term, -Expanded) is det.
%   Expanded is what loading makes of Term, a term or a list of them: term_expansion/2 is applied,
%   grammar rules are translated, and goals are expanded.
expand_term(Module:Term, Expanded) :-
    (   var(Term)
    ->  Expanded = Term
    ;   hook_modules(Module, term_expansion/2, Hooks),
        foldl(apply_term_hook, Hooks, Term, Rewritten),
        (   is_list(Rewritten)
        ->  maplist(expand_clause(Module), Rewritten, Expanded)
        ;   expand_clause(Module, Rewritten, Expanded)
        )
    ).

% The module's own hook comes first, and then those that every module has.
hook_modules(Module, Name/Arity, Hooks) :-
    list_to_set([Module, user, arithmetic, chr], Modules),
    functor(Head, Name, Arity),
    include(defines(Head), Modules, Hooks).

defines(Head, Module) :-
    current_predicate(_, Module:Head),
    \+ predicate_property(Module:Head, imported_from(user)).

apply_term_hook(Module, Term, Expanded) :-
    (   is_list(Term)
    ->  maplist(apply_term_hook(Module), Term, Nested),
        flatten(Nested, Expanded)
    ;   call(Module:term_expansion, Term, Rewritten)
    ->  Expanded = Rewritten
    ;   Expanded = Term
    ).

expand_clause(Module, Term, Expanded) :-
    (   var(Term)
    ->  Expanded = Term
    ;   Term = (_ --> _)
    ->  dcg_translate_rule(Term, Clause),
        expand_clause(Module, Clause, Expanded)
    ;   with_body(Term, Body, Rebuilt, NewBody)
    ->  expand_goal(Module:Body, NewBody),
        Expanded = Rebuilt
    ;   Expanded = Term
    ).

with_body((Head :- Body), Body, (Head :- New), New).
with_body((Head => Body), Body, (Head => New), New).
with_body((:- Body), Body, (:- New), New).
with_body((?- Body), Body, (?- New), New).

%!  expand_goal(+Goal, -Expanded) is det.
%   Applies goal_expansion/2 to Goal and the goals within it, until nothing changes.
expand_goal(Module:Goal, Expanded) :-
    hook_modules(Module, goal_expansion/2, Hooks),
    (   Hooks == []
    ->  Expanded = Goal
    ;   expand(Goal, scope(Module, Hooks, []), Expanded)
    ).

% A goal that turns up within its own expansion is left alone, or expanding would never end.
expand(Goal, scope(Module, Hooks, Open), Expanded) :-
    (   \+ callable(Goal)
    ->  Expanded = Goal
    ;   \+ ( member(Outer, Open), Outer =@= Goal ),
        member(Hook, Hooks),
        call(Hook:goal_expansion, Goal, Rewritten)
    ->  expand(Rewritten, scope(Module, Hooks, [Goal|Open]), Expanded)
    ;   goal_arguments(Module, Goal, Declaration)
    ->  Goal =.. [Name|Arguments],
        Declaration =.. [_|Modes],
        maplist(expand_argument(scope(Module, Hooks, Open)), Modes, Arguments, NewArguments),
        Expanded =.. [Name|NewArguments]
    ;   Expanded = Goal
    ).

expand_argument(Scope, Mode, Argument, Expanded) :-
    (   ( Mode == 0 ; Mode == (^) )
    ->  expand(Argument, Scope, Expanded)
    ;   Expanded = Argument
    ).

% Only what is declared already is asked about: to look further would load a library's predicate
% that the program may be about to define.
goal_arguments(Module, Goal, Declaration) :-
    functor(Goal, Name, Arity),
    functor(Declaration, Name, Arity),
    (   takes_goals(Declaration)
    ->  true
    ;   current_predicate(Module:Name/Arity),
        predicate_property(Module:Goal, meta_predicate(Declaration))
    ).

takes_goals((0, 0)).
takes_goals((0 ; 0)).
takes_goals((0 -> 0)).
takes_goals((0 *-> 0)).
takes_goals(\+ 0).
takes_goals(? ^ 0).
takes_goals(aggregate_all(?, 0, -)).
takes_goals(bagof(?, ^, -)).
takes_goals(call(0)).
takes_goals(call_cleanup(0, 0)).
takes_goals(catch(0, ?, 0)).
takes_goals(findall(?, 0, -)).
takes_goals(findall(?, 0, -, ?)).
takes_goals(forall(0, 0)).
takes_goals(freeze(?, 0)).
takes_goals(ignore(0)).
takes_goals(initialization(0)).
takes_goals(not(0)).
takes_goals(once(0)).
takes_goals(setof(?, ^, -)).
takes_goals(setup_call_cleanup(0, 0, 0)).
takes_goals(time(0)).
