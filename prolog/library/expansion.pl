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
    ;   expand(Goal, Module, [], Expanded)
    ).

% expand(+Goal, +Module, +Open, -Expanded)
%
% A goal that turns up within its own expansion is left alone, or expanding would never end.

expand(Goal, Module, Open, Expanded) :-
    (   \+ callable(Goal)
    ->  Expanded = Goal
    ;   \+ ( member(Outer, Open), Outer =@= Goal ),
        hook_modules(Module, goal_expansion/2, Hooks),
        member(Hook, Hooks),
        call(Hook:goal_expansion, Goal, Rewritten)
    ->  expand(Rewritten, Module, [Goal|Open], Expanded)
    ;   expand_parts(Goal, Module, 0, Open, Expanded)
    ).

expand_parts(Term, Module, Usage, Open, Expanded) :-
    (   '$goal_parts'(Module, Term, Usage, Template, Parts)
    ->  maplist(expand_part(Open), Parts),
        Expanded = Template
    ;   Expanded = Term
    ).

expand_part(Open, part(Module, Term, Usage, Expanded)) :-
    (   Usage == 0
    ->  expand(Term, Module, Open, Expanded)
    ;   ( Usage == (//) ; \+ callable(Term) ; Term = _:_ )
    ->  expand_parts(Term, Module, Usage, Open, Expanded)
    ;   expand_closure(Term, Module, Usage, Open, Expanded)
    ).

% The closure is expanded with the arguments that it will get. It becomes a lambda unless the result
% ends in them, and has them nowhere else.

expand_closure(Closure, Module, Count, Open, Expanded) :-
    length(Added, Count),
    extend_goal(Closure, Added, Goal),
    expand(Goal, Module, Open, New),
    (   New == Goal
    ->  Expanded = Closure
    ;   compound(New),
        compound_name_arguments(New, Name, Arguments),
        append(Own, Last, Arguments),
        Last == Added,
        term_variables(Own, Variables),
        term_variables(Variables-Added, All),
        append(Variables, Others, All),
        Others == Added
    ->  Expanded =.. [Name|Own]
    ;   term_variables(Closure, Shared),
        Expanded = {Shared}/Added>>New
    ).
