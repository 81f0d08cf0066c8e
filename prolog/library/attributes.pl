% What happens when an attributed variable is bound, and its attributes as goals.

:- module(attributes,
          [ call_residue_vars/2, copy_term/3, frozen/2,
            '$answer_goals'/3, '$wake'/2, '$suspend'/3, '$suspended_goals'/4
          ]).

:- meta_predicate
    call_residue_vars(0, -).

% '$wake'(+Attributes, +Value)
%
% The last hook is a last call, so that a chain of wake-ups runs in constant memory.

'$wake'(att(Module, Attribute, Rest), Value) :-
    (   Rest == []
    ->  call_hook(Module, Attribute, Value)
    ;   call_hook(Module, Attribute, Value),
        '$wake'(Rest, Value)
    ).

% The library's own hooks are called directly, which saves building and looking up a goal.
call_hook(Module, Attribute, Value) :-
    (   Module == freeze
    ->  freeze:attr_unify_hook(Attribute, Value)
    ;   Module == dif
    ->  dif:attr_unify_hook(Attribute, Value)
    ;   Module:attr_unify_hook(Attribute, Value)
    ).

%!  copy_term(+Term, -Copy, -Goals) is det.
%   Copy is a copy of Term with no attributes, and Goals would put its constraints back.
copy_term(Term, Copy, Goals) :-
    findall(Plain,
            ( residual_goals(Term, _, Found),
              copy_term_nat(Term-Found, Plain)
            ),
            [Copy-Goals]).

% Like copy_term/3, with the store of library(chr) before the other goals, and after them
% `undefined` if the answer is so.
'$answer_goals'(Term, Copy, Goals) :-
    (   current_predicate(chr_store:constraints/1)
    ->  chr_store:constraints(Stored)
    ;   Stored = []
    ),
    copy_term(Term-Stored, Copy-Copied, Attached),
    (   '$delays'([], [])
    ->  Doubt = []
    ;   Doubt = [undefined]
    ),
    append([Copied, Attached, Doubt], Goals).

%!  frozen(@Term, -Goal) is det.
%   Goal is the conjunction of all that waits on the variables of Term, or `true`.
frozen(Term, Goal) :-
    term_attvars(Term, Variables),
    findall(Plain,
            ( residual_goals(Term, Variables, Found),
              copy_term_nat(Variables-Found, Plain)
            ),
            [Copies-Goals]),
    Copies = Variables,
    conjunction(Goals, Goal).

conjunction([], true).
conjunction([First|Rest], Goal) :-
    (   Rest == []
    ->  Goal = First
    ;   Goal = (First, Others),
        conjunction(Rest, Others)
    ).

% A hook may bind variables and remove attributes, so the caller must backtrack over this.
residual_goals(Term, Variables, Goals) :-
    '$constraints'(Term, Variables, Constraints),
    variables_goals(Variables, Others, Constraints),
    (   member(Variable, Variables),
        get_attr(Variable, clpqr, _)
    ->  '$projected_goals'(Term-Others, Goals, Others)
    ;   Goals = Others
    ).

variables_goals([]) -->
    [].
variables_goals([Variable|Variables]) -->
    (   { get_attrs(Variable, Attributes) }
    ->  attributes_goals(Attributes, Variable)
    ;   []
    ),
    variables_goals(Variables).

attributes_goals([], _) -->
    [].
attributes_goals(att(Module, Value, Rest), Variable) -->
    (   { \+ get_attr(Variable, Module, _) }
    ->  []
    ;   { current_predicate(Module:attribute_goals/3) },
        call(Module:attribute_goals, Variable)
    ->  []
    ;   [put_attr(Variable, Module, Value)]
    ),
    attributes_goals(Rest, Variable).

%!  call_residue_vars(:Goal, -Variables) is nondet.
%   Variables are those that Goal has constrained and left unbound. One that nothing refers to is
%   among them only until the garbage collector has run.
call_residue_vars(Goal, Variables) :-
    term_attvars(Goal, Before),
    maplist(constraints_now, Before, States),
    functor(Mark, mark, 1),
    call(Goal),
    include(is_unchanged, States, Same),
    pairs_keys(Same, Unchanged),
    include(attvar, Before, Older),
    '$attvars_since'(Mark, Younger),
    term_variables(Unchanged, Old),
    term_variables(Old-Older-Younger, All),
    append(Old, Variables, All).

constraints_now(Variable, Variable-state(Attributes, Domain)) :-
    (   get_attrs(Variable, Attributes)
    ->  true
    ;   Attributes = []
    ),
    (   fd_var(Variable)
    ->  fd_dom(Variable, Domain)
    ;   Domain = none
    ).

is_unchanged(Variable-State) :-
    constraints_now(Variable, _-Now),
    Now == State.

% '$suspend'(+Variables, +Module, +Suspension)
%
% A goal that waits on several variables is one waiting(Done, Goal) in the attribute of each, newest
% first. Whichever wakes it binds Done.

'$suspend'([], _, _).
'$suspend'([Variable|Variables], Module, Suspension) :-
    (   get_attr(Variable, Module, Earlier)
    ->  without_leading_done(Earlier, Waiting)
    ;   Waiting = []
    ),
    put_attr(Variable, Module, [Suspension|Waiting]),
    '$suspend'(Variables, Module, Suspension).

without_leading_done(Suspensions, Waiting) :-
    (   Suspensions = [waiting(Done, _)|Rest],
        nonvar(Done)
    ->  without_leading_done(Rest, Waiting)
    ;   Waiting = Suspensions
    ).

% '$suspended_goals'(+Variable, +Module)//
%
% Each goal is marked as done, so that its other variables do not give it again.

'$suspended_goals'(Variable, Module) -->
    { get_attr(Variable, Module, Suspensions) },
    oldest_first(Suspensions).

oldest_first([]) -->
    [].
oldest_first([waiting(Done, Goal)|Older]) -->
    oldest_first(Older),
    (   { var(Done) }
    ->  { Done = true },
        [Goal]
    ;   []
    ).
