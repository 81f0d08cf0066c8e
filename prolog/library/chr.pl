% Constraint Handling Rules. Import it with use_module(library(chr)), declare constraints with
% `:- chr_constraint name/Arity`, and write rules `Name @ Kept \ Removed <=> Guard | Body` or
% `Name @ Heads ==> Guard | Body`. The name, the kept heads and the guard are optional. A head that
% is written `Head # passive`, or `Head # Id` with `pragma passive(Id)`, does not start its rule.
%
% A constraint that is called, or whose variable is bound, tries each place where it occurs in the
% rules, from the top and with removed heads first. It meets the newest partners first. A guard that
% would bind a variable of the store does not hold yet.

:- module(chr,
          [ op(1200, xfx, @), op(1190, xfx, pragma), op(1180, xfx, ==>), op(1180, xfx, <=>),
            op(1150, fx, chr_constraint), op(1150, fx, chr_type), op(1150, fx, ?),
            op(1130, xfx, --->), op(1100, xfx, \), op(500, yfx, #), chr_leash/1, chr_notrace/0,
            chr_option/2, chr_show_store/1, chr_trace/0, (chr_type)/1, current_chr_constraint/1,
            find_chr_constraint/1
          ]).

:- use_module(library(chr_compiler), []).
:- use_module(library(chr_store), []).

%!  chr_option(+Name, +Value) is det.
%!  chr_type(+Definition) is det.
%   Advises the compiler, which finds out for itself what it needs. Types are not checked.
chr_option(Name, Value) :-
    (   Name == semantics,
        Value \== refined
    ->  '$not_honoured'('a `semantics` other than `refined`')
    ;   true
    ).

chr_type(_).

%!  find_chr_constraint(?Constraint) is nondet.
%!  current_chr_constraint(?Constraint) is nondet.
%   Constraint is in the store.
find_chr_constraint(Constraint) :-
    chr_store:stored(_, Constraint).

current_chr_constraint(Qualified) :-
    strip_module(Qualified, _, Constraint),
    find_chr_constraint(Constraint).

%!  chr_show_store(+Module) is det.
%   Writes each constraint of Module that is in the store.
chr_show_store(Module) :-
    forall(chr_store:stored(Module, Constraint), format("~p~n", [Constraint])).

rule((_ @ Written), Pragmas, Rule) :-
    rule(Written, Pragmas, Rule).
rule((Written pragma Conjunction), _, Rule) :-
    comma_list(Conjunction, Pragmas),
    rule(Written, Pragmas, Rule).
rule((Heads ==> Action), Pragmas, rule(Kept, [], Guard, Body, Pragmas)) :-
    comma_list(Heads, Kept),
    guarded(Action, Guard, Body).
rule((Heads <=> Action), Pragmas, rule(Kept, Removed, Guard, Body, Pragmas)) :-
    (   subsumes_term((_ \ _), Heads)
    ->  Heads = (Left \ Right),
        comma_list(Left, Kept),
        comma_list(Right, Removed)
    ;   Kept = [],
        comma_list(Heads, Removed)
    ),
    guarded(Action, Guard, Body).

guarded(Action, Guard, Body) :-
    (   subsumes_term('|'(_, _), Action)
    ->  Action = '|'(Guard, Body)
    ;   Guard-Body = true-Action
    ).

term_expansion((:- chr_constraint Specs), Clauses) :-
    prolog_load_context(module, Module),
    comma_list(Specs, List),
    foldl(chr_compiler:declaration(Module), List, Clauses, []).
term_expansion(Written, Clauses) :-
    rule(Written, [], Rule),
    prolog_load_context(module, Module),
    chr_compiler:has_constraints(Module),
    chr_compiler:rule_clauses(Module, Rule, Clauses).

%!  chr_trace is det.
%!  chr_notrace is det.
%!  chr_leash(+Ports) is det.
%   Would control a tracer of rules. chr_show_store/1 shows what they have done.
chr_trace :-
    '$not_honoured'('`chr_trace/0`').

chr_notrace.

chr_leash(_).
