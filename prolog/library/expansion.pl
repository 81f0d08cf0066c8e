% The program's own rewriting of terms and goals as they are loaded.

:- module(expansion, [expand_goal/2, expand_phrase/2, expand_phrase/4, expand_term/2, '$expand'/3]).

:- meta_predicate
    expand_goal(:, -),
    expand_term(:, -).

% '$expand'(+Module:Term, +Bindings, -Terms)
%
% prolog_load_context/2 reads the two global variables.

'$expand'(Module:Term, Bindings, Terms) :-
    b_setval('$term', Term),
    b_setval('$variable_names', Bindings),
    expand_term(Term, Module, '$grammar_clause', Expanded),
    (   is_list(Expanded)
    ->  Terms = Expanded
    ;   Terms = [Expanded]
    ).

%!  expand_term(+Term, -Expanded) is det.
%   Expanded is what loading makes of Term, a term or a list of them: term_expansion/2,4 is applied,
%   grammar rules are translated, and goals are expanded.
expand_term(Module:Term, Expanded) :-
    expand_term(Term, Module, dcg_translate_rule, Expanded).

expand_term(Term, Module, Translate, Expanded) :-
    (   var(Term)
    ->  Expanded = Term
    ;   '$expansion_hooks'(Module, term_expansion, Hooks),
        apply_term_hooks(Hooks, Term, Rewritten),
        (   is_list(Rewritten)
        ->  maplist(expand_clause(Module, Translate), Rewritten, Expanded)
        ;   expand_clause(Module, Translate, Rewritten, Expanded)
        )
    ).

% Each module rewrites a term at most once, and passes the result on to the next.

apply_term_hooks([], Term, Term).
apply_term_hooks([Hook|Hooks], Term, Expanded) :-
    (   is_list(Term)
    ->  maplist(apply_term_hooks([Hook|Hooks]), Term, Nested),
        flatten(Nested, Expanded)
    ;   call_hook(Hook, term_expansion, Term, Rewritten)
    ->  Hook = hook(Owner, _),
        delete(Hooks, hook(Owner, _), Later),
        apply_term_hooks(Later, Rewritten, Expanded)
    ;   apply_term_hooks(Hooks, Term, Expanded)
    ).

% The positions are left unbound, which stands for unknown.

call_hook(hook(Owner, Arity), Name, Term, Rewritten) :-
    (   Arity == 2
    ->  call(Owner:Name, Term, Rewritten)
    ;   call(Owner:Name, Term, _, Rewritten, _)
    ).

expand_clause(Module, Translate, Term, Expanded) :-
    (   var(Term)
    ->  Expanded = Term
    ;   Term = (_ --> _)
    ->  call(Translate, Term, Clause),
        expand_clause(Module, Translate, Clause, Expanded)
    ;   '$has_fields'(Term)
    ->  '$expand_fields'(Module, Term, Plain),
        expand_body(Module, Plain, Expanded)
    ;   expand_body(Module, Term, Expanded)
    ).

expand_body(Module, Term, Expanded) :-
    (   with_body(Term, Body, Rebuilt, NewBody)
    ->  expand_goal(Module:Body, NewBody),
        Expanded = Rebuilt
    ;   Expanded = Term
    ).

with_body((Head :- Body), Body, (Head :- New), New).
with_body((Head => Body), Body, (Head => New), New).
with_body((:- Body), Body, (:- New), New).
with_body((?- Body), Body, (?- New), New).

%!  expand_goal(+Goal, -Expanded) is det.
%   Applies goal_expansion/2,4 to Goal and the goals within it, until nothing changes.
expand_goal(Module:Written, Expanded) :-
    (   '$has_fields'(Written)
    ->  '$expand_goal_fields'(Module, Written, Goal)
    ;   Goal = Written
    ),
    '$expansion_hooks'(Module, goal_expansion, Hooks),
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
        '$expansion_hooks'(Module, goal_expansion, Hooks),
        member(Hook, Hooks),
        call_hook(Hook, goal_expansion, Goal, Rewritten)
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

%!  expand_phrase(+Phrase, -Goal) is semidet.
%!  expand_phrase(+Phrase, ?Layout, -Goal, -NewLayout) is semidet.
%   Goal does what the call of phrase/2,3 does, with its grammar body translated.
expand_phrase(Phrase, Goal) :-
    (   Phrase = phrase(Body, List)
    ->  Rest = []
    ;   Phrase = phrase(Body, List, Rest)
    ),
    callable(Body),
    dcg_translate_rule((head --> Body), (head(List, End) :- Translated)),
    (   var(Rest)
    ->  Goal = (Translated, End = Rest)
    ;   End-Goal = Rest-Translated
    ).

expand_phrase(Phrase, _, Goal, _) :-
    expand_phrase(Phrase, Goal).
