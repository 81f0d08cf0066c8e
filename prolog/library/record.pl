% Terms with named fields. Import it with use_module(library(record)).

:- module(record, [op(1150, fx, record), current_record/2, current_record_predicate/2, (record)/1]).

:- meta_predicate
    current_record(?, :),
    current_record_predicate(?, :),
    record(:).

:- dynamic
    declared/3.                         % Name, Module, Declaration

%!  record(:Declarations) is det.
%   `:- record point(x:integer=0, y)` defines default_point/1, make_point/2,3, is_point/1,
%   point_data/3, set_point_field/3 and set_point_fields/3,4; and for each field point_x/2,
%   set_x_of_point/2,3 and nb_set_x_of_point/2. A field's type and default are optional.
record(Module:Declarations) :-
    comma_list(Declarations, List),
    maplist(declare(Module), List).

declare(Module, Declaration) :-
    must_be(compound, Declaration),
    compound_name_arguments(Declaration, Name, Written),
    maplist(field, Written, Fields),
    retractall(declared(Name, Module, _)),
    assertz(declared(Name, Module, Declaration)),
    findall(Clause, definition(Name, Fields, Clause), Clauses),
    forall(member((Head :- _), Clauses), forget(Module, Head)),
    forall(member(Clause, Clauses), assertz(Module:Clause)).

% The file may be loaded again.
forget(Module, Head) :-
    functor(Head, Name, Arity),
    functor(Any, Name, Arity),
    dynamic(Module:Name/Arity),
    retractall(Module:Any).

field(Written, field(Name, Type, Default)) :-
    (   subsumes_term(_=_, Written)
    ->  Written = (Typed = Default)
    ;   Typed = Written
    ),
    (   subsumes_term(_:_, Typed)
    ->  Typed = Name:Type
    ;   Name-Type = Typed-any
    ),
    must_be(atom, Name).

definition(Name, Fields, (Head :- Body)) :-
    same_length(Fields, Values),
    Record =.. [Name|Values],
    (   of_record(Name, Fields, Record, Parts, Arguments, Body)
    ;   nth1(Position, Fields, field(Field, Type, _)),
        nth1(Position, Values, Old, Others),
        nth1(Position, NewValues, New, Others),
        Changed =.. [Name|NewValues],
        Change = change(Position, Old, New, Changed, must_be(Type, New)),
        of_field(Name, Field, Record, Change, Parts, Arguments, Body)
    ),
    goal(Parts, Arguments, Head).

goal(Parts, Arguments, Goal) :-
    atomic_list_concat(Parts, '_', Name),
    Goal =.. [Name|Arguments].

of_record(Name, Fields, Record, [default, Name], [Record], true) :-
    maplist(arg(3), Fields, Defaults),
    Record =.. [_|Defaults].
of_record(Name, Fields, Record, [is, Name], [Term], record:fits(Term, Record, Fields)).
of_record(Name, _, _, [make, Name], [Settings, Made], ( Default, Set )) :-
    goal([default, Name], [Start], Default),
    goal([set, Name, fields], [Settings, Start, Made], Set).
of_record(Name, _, _, [make, Name], [Settings, Made, Rest], ( Default, Set )) :-
    goal([default, Name], [Start], Default),
    goal([set, Name, fields], [Settings, Start, Made, Rest], Set).
of_record(Name, _, _, [set, Name, fields], [Settings, Old, New], Set) :-
    goal([set, Name, fields], [Settings, Old, New, []], Set).
of_record(Name, _, _, [set, Name, fields], [[], Same, Same, []], true).
of_record(Name, _, _, [set, Name, fields], [[Setting|Settings], Old, New, Rest], Body) :-
    goal([set, Name, field], [Setting, Old, Next], SetOne),
    goal([set, Name, fields], [Settings, Next, New, Later], SetOthers),
    Body = ( ( SetOne -> Rest = Later ; Next = Old, Rest = [Setting|Later] ), SetOthers ).

of_field(Name, Field, Record, change(_, Old, _, _, _), [Name, Field], [Record, Old], true).
of_field(Name, Field, Record, change(_, Old, _, _, _), [Name, data], [Field, Record, Old], true).
of_field(Name, Field, Record, change(_, _, New, Changed, Check), [set, Field, of, Name],
         [New, Record, Changed], Check).
of_field(Name, Field, Record, change(_, _, New, Changed, Check), [set, Name, field],
         [Setting, Record, Changed], Check) :-
    Setting =.. [Field, New].
of_field(Name, Field, _, change(Position, _, New, _, Check), [Verb, Field, of, Name],
         [New, Record], ( Check, Assign )) :-
    member(Verb-Assigner, [set-setarg, nb_set-nb_setarg]),
    Assign =.. [Assigner, Position, Record, New].

fits(Term, Record, Fields) :-
    subsumes_term(Record, Term),
    Term =.. [_|Values],
    maplist(fits_field, Fields, Values).

fits_field(field(_, Type, _), Value) :-
    (   var(Value)
    ->  true
    ;   is_of_type(Type, Value)
    ).

%!  current_record(?Name, :Declaration) is nondet.
%!  current_record_predicate(?Name, :Indicator) is nondet.
%   The record Name has this Declaration, and defines the predicate Name/Arity.
current_record(Name, Module:Declaration) :-
    declared(Name, Module, Declaration).

current_record_predicate(Name, Module:Indicator) :-
    declared(Name, Module, Declaration),
    Declaration =.. [_|Written],
    maplist(field, Written, Fields),
    distinct(Indicator, ( definition(Name, Fields, (Head :- _)), pi_head(Indicator, Head) )).
