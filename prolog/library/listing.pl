% Writing clauses for people to read, and for the reader to load again.

:- module(listing,
          [ listing/0, listing/1, listing/2, portray_clause/1, portray_clause/2, portray_clause/3
          ]).

:- meta_predicate
    listing(:),
    listing(:, +).

%!  listing is det.
%   Writes every predicate of the program.
listing :-
    forall(matching(user, _, Head), list_predicate(user, Head)).

%!  listing(:Spec) is det.
%   Writes the predicates named by Name, Name/Arity, Name//Arity or a list of those.
listing(Module:Spec) :-
    (   is_list(Spec)
    ->  forall(member(One, Spec), listing(Module:One))
    ;   \+ \+ matching(Module, Spec, _)
    ->  forall(matching(Module, Spec, Head), list_predicate(Module, Head))
    ;   \+ \+ provided(Module, Spec, _)
    ->  forall(provided(Module, Spec, Head), list_provided(Module, Head))
    ;   existence_error(procedure, Spec)
    ).

%!  listing(:Spec, +Options) is det.
%   The same as listing/1. No option changes it.
listing(Spec, Options) :-
    must_be(list, Options),
    listing(Spec).

matching(Module, Spec, Head) :-
    spec_indicator(Spec, Indicator),
    findall(Indicator, defined(Module, Indicator), Found),
    sort(Found, Indicators),
    member(Name/Arity, Indicators),
    functor(Head, Name, Arity).

% The builtins and the libraries' predicates, none of which has more arguments than this.

provided(Module, Spec, Head) :-
    spec_indicator(Spec, Name/Arity),
    atom(Name),
    between(0, 12, Arity),
    functor(Head, Name, Arity),
    predicate_property(Module:Head, defined).

list_provided(Module, Head) :-
    (   predicate_property(Module:Head, built_in)
    ->  functor(Head, Name, Arity),
        format("%   Built in: ~q~n~n", [Name/Arity])
    ;   list_predicate(Module, Head)
    ).

defined(Module, Name/Arity) :-
    current_predicate(Name, Module:Head),
    functor(Head, Name, Arity).

spec_indicator(Spec, Name/Arity) :-
    (   Spec = Name/Arity
    ->  true
    ;   Spec = Name//Written
    ->  Arity is Written + 2
    ;   callable(Spec)
    ->  functor(Spec, Name, Given),
        (   Given > 0
        ->  Arity = Given
        ;   true
        )
    ;   type_error(predicate_indicator, Spec)
    ).

list_predicate(Module, Head) :-
    (   predicate_property(Module:Head, dynamic)
    ->  functor(Head, Name, Arity),
        format(":- dynamic ~q.~n~n", [Name/Arity])
    ;   true
    ),
    forall(( clause(Module:Head, Body, Reference), Body \= '$no_matching_rule'(_) ),
           list_clause((Head :- Body), Reference)),
    nl.

list_clause(Clause, Reference) :-
    (   '$clause_source'(Reference, Written, SourceNames),
        as_written(Written, Clause, SourceNames, Shown, Names)
    ->  true
    ;   Shown-Names = Clause-[]
    ),
    portray_clause(current_output, Shown, [variable_names(Names)]).

% Variables keep the names that they have in the source, unless loading has added some.
as_written((Head => Body), _, Names, (Head => Body), Names).
as_written(Written, Clause, Names, Clause, Names) :-
    (   Written = (Head --> Body)
    ->  dcg_translate_rule((Head --> Body), Source)
    ;   Written = (_ :- _)
    ->  Source = Written
    ;   Source = (Written :- true)
    ),
    arg(1, Source, SourceHead),
    arg(1, Clause, StoredHead),
    SourceHead =@= StoredHead,
    term_variables(Source, Named),
    term_variables(Clause, Variables),
    Named = Variables.

%!  portray_clause(@Clause) is det.
%   Writes Clause with a goal a line, letters for its variables, and a full stop.
portray_clause(Clause) :-
    current_output(Stream),
    portray_clause(Stream, Clause, []).

%!  portray_clause(+Stream, @Clause) is det.
%   Like portray_clause/1, to Stream.
portray_clause(Stream, Clause) :-
    portray_clause(Stream, Clause, []).

%!  portray_clause(+Stream, @Clause, +Options) is det.
%   Like portray_clause/2. The option variable_names(Bindings) names variables, as Name = Variable.
portray_clause(Stream, Clause, Options) :-
    (   memberchk(variable_names(Bindings), Options)
    ->  true
    ;   Bindings = []
    ),
    copy_term_nat(Clause-Bindings, Copy-Named),
    name_variables(Copy, Named),
    with_output_to(string(Text), write_clause(Copy)),
    (   sub_atom(Text, _, 1, 0, Last),
        char_type(Last, prolog_symbol)
    ->  format(Stream, "~s .~n", [Text])
    ;   format(Stream, "~s.~n", [Text])
    ).

name_variables(Clause, Named) :-
    (   acyclic_term(Clause)
    ->  term_singletons(Clause, Singletons)
    ;   Singletons = []
    ),
    maplist(take_name, Named),
    maplist(name_if_free('_'), Singletons),
    term_variables(Clause, Others),
    foldl(take_letter(Named), Others, 0, _).

take_name(Name = Variable) :-
    name_if_free(Name, Variable).

name_if_free(Name, Variable) :-
    ignore(Variable = '$VAR'(Name)).

take_letter(Named, Variable, Number, Next) :-
    format(atom(Name), "~w", ['$VAR'(Number)]),
    Following is Number + 1,
    (   memberchk(Name = _, Named)
    ->  take_letter(Named, Variable, Following, Next)
    ;   Variable = '$VAR'(Number),
        Next = Following
    ).

write_clause(Clause) :-
    (   \+ acyclic_term(Clause)
    ->  write_part(Clause, 1200)
    ;   Clause = (Head :- true)
    ->  write_part(Head, 1199)
    ;   rule_parts(Clause, Head, Neck, Body)
    ->  write_part(Head, 1199),
        format(" ~w", [Neck]),
        new_line(4),
        write_body(Body, 4)
    ;   Clause = (:- Directive)
    ->  write(':- '),
        write_body(Directive, 3)
    ;   is_control(Clause)
    ->  write_body(Clause, 0)
    ;   write_part(Clause, 1200)
    ).

rule_parts((Head :- Body), Head, :-, Body).
rule_parts((Head --> Body), Head, -->, Body).
rule_parts((Head => Body), Head, =>, Body).

write_part(Term, Priority) :-
    write_term(Term, [quoted(true), numbervars(true), spacing(next_argument), priority(Priority)]).

new_line(Column) :-
    nl,
    tab(Column).

is_control((_, _)).
is_control(Goal) :-
    branch(Goal, _, _, _).

branch((Left ; Right), Left, ';   ', Right).
branch((Left -> Right), Left, '->  ', Right).
branch((Left *-> Right), Left, '*-> ', Right).

% Each of these starts with the cursor at Column.
write_body(Body, Column) :-
    (   Body = (First, Rest)
    ->  write_body(First, Column),
        write(','),
        new_line(Column),
        write_body(Rest, Column)
    ;   branch(Body, _, _, _)
    ->  write('(   '),
        write_alternatives(Body, Column),
        new_line(Column),
        write(')')
    ;   Body = (\+ Goal)
    ->  write('\\+ '),
        Inner is Column + 3,
        write_enclosed(Goal, 900, Inner)
    ;   rule_parts(Body, _, _, _)
    ->  write('( '),
        write_part(Body, 1200),
        new_line(Column),
        write(')')
    ;   write_goal(Body, Column)
    ).

write_alternatives(Body, Column) :-
    (   Body = (Left ; Right)
    ->  write_condition(Left, Column),
        new_line(Column),
        write(';   '),
        write_alternatives(Right, Column)
    ;   write_condition(Body, Column)
    ).

write_condition(Body, Column) :-
    Inner is Column + 4,
    (   Body \= (_ ; _),
        branch(Body, If, Arrow, Then)
    ->  write_body(If, Inner),
        new_line(Column),
        write(Arrow),
        write_condition(Then, Column)
    ;   write_body(Body, Inner)
    ).

write_enclosed(Goal, Priority, Column) :-
    (   Goal = (_, _)
    ->  write('( '),
        Inner is Column + 2,
        write_body(Goal, Inner),
        new_line(Column),
        write(')')
    ;   ( is_control(Goal) ; Goal = (\+ _) )
    ->  write_body(Goal, Column)
    ;   write_part(Goal, Priority)
    ).

% A goal gets a line for each argument if it is too wide, or runs goals that need lines.
write_goal(Goal, Column) :-
    with_output_to(string(Text), write_part(Goal, 999)),
    (   compound(Goal),
        compound_name_arguments(Goal, Name, [First|Others]),
        format(string(Opening), "~q(", [Name]),
        string_concat(Opening, _, Text),
        argument_kinds(Goal, Kinds),
        pairs_keys_values([Part|Parts], Kinds, [First|Others]),
        needs_lines(Text, Column, [Part|Parts])
    ->  write(Opening),
        string_length(Opening, Width),
        Inner is Column + Width,
        write_argument(Part, Inner),
        forall(member(Later, Parts), ( write(','), new_line(Inner), write_argument(Later, Inner) )),
        write(')')
    ;   write(Text)
    ).

argument_kinds(Goal, Kinds) :-
    functor(Goal, Name, Arity),
    functor(Declaration, Name, Arity),
    ignore(predicate_property(user:Goal, meta_predicate(Declaration))),
    Declaration =.. [_|Kinds].

needs_lines(Text, Column, _) :-
    string_length(Text, Width),
    Column + Width > 72.
needs_lines(_, _, Parts) :-
    member(Part, Parts),
    is_control_argument(Part).

is_control_argument(Kind-Argument) :-
    ( Kind == 0 ; Kind == (^) ),
    is_control(Argument).

write_argument(Kind-Argument, Column) :-
    (   is_control_argument(Kind-Argument)
    ->  write_enclosed(Argument, 999, Column)
    ;   write_part(Argument, 999)
    ).
