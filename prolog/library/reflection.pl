% More on modules, files and predicates.

:- module(reflection,
          [ add_import_module/3, compile_aux_clauses/1, compiling/0, copy_predicate_clauses/2,
            current_functor/2, current_temporary_module/1, dcg_translate_rule/4, default_module/2,
            delete_import_module/2, expand_goal/4, expand_term/4, import_module/2,
            in_temporary_module/3, rule/2, rule/3, set_module/1, source_file_property/2,
            unload_file/1, var_property/2
          ]).

:- meta_predicate
    compile_aux_clauses(:),
    copy_predicate_clauses(:, :),
    expand_goal(:, ?, -, -),
    expand_term(:, ?, -, -),
    in_temporary_module(?, 0, 0),
    rule(:, -),
    rule(:, -, -),
    set_module(:).

%!  unload_file(+File) is det.
%   Removes what File has defined, if it is loaded.
unload_file(File) :-
    (   atom(File),
        source_file(File)
    ->  '$unload'(File)
    ;   exists_source(File, Path),
        atom(Path)
    ->  '$unload'(Path)
    ;   true
    ).

%!  source_file_property(?File, ?Property) is nondet.
%   The loaded File has module(Module), or was modified(Time).
source_file_property(File, Property) :-
    source_file(File),
    (   Property = modified(Time),
        exists_file(File),
        time_file(File, Time)
    ;   Property = module(Module),
        module_property(Module, file(File))
    ).

%!  compile_aux_clauses(:Clauses) is det.
%   Adds a clause or a list of them to the file that is being loaded, as an expansion may need to.
compile_aux_clauses(Module:Clauses) :-
    flatten([Clauses], List),
    forall(member(Clause, List),
           (   Clause = (:- Goal)
           ->  call(Module:Goal)
           ;   '$add_loaded_clause'(Module:Clause)
           )).

%!  copy_predicate_clauses(:From, :To) is det.
%   Adds the clauses of From to To, which becomes dynamic. Both are Name/Arity.
copy_predicate_clauses(From, To) :-
    maplist(pi_head, [From, To], [Source, Target]),
    strip_module(Source, Home, Old),
    strip_module(Target, Module, New),
    Old =.. [_|Arguments],
    (   New =.. [_|Arguments]
    ->  dynamic(To),
        forall(clause(Source, Body),
               ( ( Home == Module ; Body == true ) -> assertz(Module:(New :- Body))
               ; assertz(Module:(New :- Home:Body))
               ))
    ;   domain_error(compatible_predicate, To)
    ).

%!  rule(:Head, -Rule) is nondet.
%!  rule(:Head, -Rule, -Reference) is nondet.
%   Rule is a clause of Head's predicate, as `Head :- Body` or as a fact. Head is left unbound.
rule(Head, Rule) :-
    rule(Head, Rule, _).

rule(Module:Head, Rule, Reference) :-
    most_general_goal(Head, Any),
    clause(Module:Any, Body, Reference),
    (   Body == true
    ->  Rule = Any
    ;   Rule = (Any :- Body)
    ).

%!  current_functor(?Name, ?Arity) is nondet.
%   Name/Arity is any that is given whole, or else that of one of the program's predicates.
current_functor(Name, Arity) :-
    (   atom(Name),
        integer(Arity)
    ->  true
    ;   setof(Name/Arity, Module^current_predicate(Module:Name/Arity), Found),
        member(Name/Arity, Found)
    ).

%!  import_module(+Module, ?Parent) is semidet.
%!  default_module(+Module, ?Seen) is multi.
%   Module calls the predicates of Parent as its own. Seen is Module, and then each parent in turn.
import_module(Module, Parent) :-
    Module \== system,
    (   Module == user
    ->  Parent = system
    ;   '$parent_module'(Module, Parent)
    ).

default_module(Module, Module).
default_module(Module, Seen) :-
    import_module(Module, Parent),
    default_module(Parent, Seen).

%!  add_import_module(+Module, +Parent, +End) is det.
%!  delete_import_module(+Module, +Parent) is semidet.
%   Lets Module call the predicates of Parent as its own, before those of `user`, or no longer. A
%   module has one such Parent at most, whether End is `start` or `end`.
add_import_module(Module, Parent, End) :-
    must_be(oneof([start, end]), End),
    '$parent_module'(Module, Old),
    (   memberchk(Parent, [user, system, Old, Module])
    ->  true
    ;   Old == user
    ->  '$inherit_from'(Module, Parent)
    ;   Cause = 'in minipl a module inherits from `user` and one other',
        throw(error(permission_error(add_import, module, Parent), context(_, Cause)))
    ).

delete_import_module(Module, Parent) :-
    '$parent_module'(Module, Parent),
    '$inherit_from'(Module, user).

%!  set_module(:Property) is det.
%   With base(Parent), the module inherits from Parent. class(Class) only documents it.
set_module(Module:Property) :-
    must_be(compound, Property),
    (   Property = base(Parent)
    ->  ( Parent == system -> '$inherit_from'(Module, user) ; '$inherit_from'(Module, Parent) )
    ;   Property = class(_)
    ->  true
    ;   Property = program_space(_)
    ->  '$not_honoured'('`program_space/1`')
    ;   domain_error(module_property, Property)
    ).

%!  compiling is semidet.
%   Fails, as no saved state is ever being made.
compiling :-
    fail.

%!  var_property(+Variable, ?Property) is semidet.
%   During an expansion, Variable has name(Name) in the clause that was read, or is singleton(Bool).
var_property(Variable, Property) :-
    (   Property = name(Name),
        prolog_load_context(variable_names, Bindings),
        member(Name = Other, Bindings),
        Other == Variable
    ;   Property = singleton(IsAlone),
        prolog_load_context(term, Term),
        ( occurrences_of_var(Variable, Term, 1) -> IsAlone = true ; IsAlone = false )
    ),
    !.

%!  expand_term(:Term, ?Layout, -Expanded, -NewLayout) is det.
%!  expand_goal(:Term, ?Layout, -Expanded, -NewLayout) is det.
%!  dcg_translate_rule(+Rule, ?Layout, -Clause, -NewLayout) is det.
%   Like those with two arguments. NewLayout is left unbound, which stands for unknown.
expand_term(Term, _, Expanded, _) :-
    expand_term(Term, Expanded).

expand_goal(Goal, _, Expanded, _) :-
    expand_goal(Goal, Expanded).

dcg_translate_rule(Rule, _, Clause, _) :-
    dcg_translate_rule(Rule, Clause).

:- dynamic
    temporary/1.                        % Module

%!  in_temporary_module(?Module, :Setup, :Goal) is nondet.
%!  current_temporary_module(?Module) is nondet.
%   Calls Setup, and then Goal as if from a new Module, whose predicates go when Goal is done.
in_temporary_module(Module, Setup, Goal) :-
    ( var(Module) -> gensym('tmp-', Module) ; true ),
    setup_call_cleanup(assertz(temporary(Module)),
                       ( once(@(Setup, Module)), @(Goal, Module) ),
                       discard(Module)).

discard(Module) :-
    retractall(temporary(Module)),
    forall(current_predicate(Module:Indicator), abolish(Module:Indicator)).

current_temporary_module(Module) :-
    temporary(Module).
