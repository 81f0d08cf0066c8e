% Checking types, and raising the standard errors.
%
% A program adds a type of its own with a clause for error:has_type(Type, Term).

:- module(error,
          [ current_type/3, domain_error/2, existence_error/2, existence_error/3,
            instantiation_error/1, is_of_type/2, must_be/2, permission_error/3,
            representation_error/1, resource_error/1, syntax_error/1, type_error/2,
            uninstantiation_error/1
          ]).

:- dynamic
    has_type/2.

%!  type_error(+Type, +Culprit) is erroneous.
%   Raises the error that Culprit is not of Type.
type_error(Type, Culprit) :-
    throw(error(type_error(Type, Culprit), _)).

%!  domain_error(+Domain, +Culprit) is erroneous.
%   Raises the error that Culprit has the right type, but lies outside Domain.
domain_error(Domain, Culprit) :-
    throw(error(domain_error(Domain, Culprit), _)).

%!  existence_error(+Kind, +Culprit) is erroneous.
%   Raises the error that there is no Kind called Culprit.
existence_error(Kind, Culprit) :-
    throw(error(existence_error(Kind, Culprit), _)).

%!  existence_error(+Kind, +Culprit, +Place) is erroneous.
%   Raises the error that Place has no Kind called Culprit.
existence_error(Kind, Culprit, Place) :-
    throw(error(existence_error(Kind, Culprit, Place), _)).

%!  permission_error(+Action, +Kind, +Culprit) is erroneous.
%   Raises the error that Action is not allowed on Culprit.
permission_error(Action, Kind, Culprit) :-
    throw(error(permission_error(Action, Kind, Culprit), _)).

%!  instantiation_error(@Culprit) is erroneous.
%   Raises the error that an argument is not bound enough.
instantiation_error(_) :-
    throw(error(instantiation_error, _)).

%!  uninstantiation_error(+Culprit) is erroneous.
%   Raises the error that Culprit should have been a variable.
uninstantiation_error(Culprit) :-
    throw(error(uninstantiation_error(Culprit), _)).

%!  representation_error(+Limit) is erroneous.
%   Raises the error that a value is beyond Limit.
representation_error(Limit) :-
    throw(error(representation_error(Limit), _)).

%!  resource_error(+Resource) is erroneous.
%   Raises the error that Resource has run out.
resource_error(Resource) :-
    throw(error(resource_error(Resource), _)).

%!  syntax_error(+Cause) is erroneous.
%   Raises a syntax error.
syntax_error(Cause) :-
    throw(error(syntax_error(Cause), _)).

%!  must_be(+Type, @Term) is det.
%   Raises the fitting error unless Term is of Type, such as `integer`, `positive_integer`,
%   `between(Low, High)`, `oneof(Choices)` or `list(Type)`. current_type/3 lists them all.
must_be(Type, Term) :-
    (   is_of_type(Type, Term)
    ->  true
    ;   reject(Type, Term)
    ).

reject(var, Term) :-
    uninstantiation_error(Term).
reject(cyclic, Term) :-
    domain_error(cyclic_term, Term).
reject(acyclic, Term) :-
    domain_error(acyclic_term, Term).
reject(ground, Term) :-
    instantiation_error(Term).
reject(list_or_partial_list, Term) :-
    type_error(list, Term).
reject(Type, Term) :-
    element_type(Type, Element),
    of_type(list_or_partial_list, Term),
    (   is_list(Term)
    ->  maplist(must_be(Element), Term)
    ;   instantiation_error(Term)
    ).
reject(Type, Term) :-
    (   \+ known_type(Type),
        \+ clause(has_type(Type, _), _)
    ->  existence_error(type, Type)
    ;   var(Term)
    ->  instantiation_error(Term)
    ;   type_error(Type, Term)
    ).

element_type(list, any).
element_type(proper_list, any).
element_type(list(Type), Type).
element_type(chars, char).
element_type(codes, code).

%!  is_of_type(+Type, @Term) is semidet.
%   Term is of Type, as must_be/2 understands it.
is_of_type(Type, Term) :-
    (   var(Type)
    ->  instantiation_error(Type)
    ;   of_type(Type, Term)
    ->  true
    ;   has_type(Type, Term)
    ->  true
    ).

%!  current_type(?Type, @Term, -Test) is nondet.
%   Type is known to must_be/2, and Test checks that Term is of it.
current_type(Type, Term, error:of_type(Type, Term)) :-
    known_type(Type).
current_type(Type, Term, error:Test) :-
    clause(has_type(Type, Term), Test).

known_type(Type) :-
    member(Type,
           [ acyclic, any, atom, atomic, between(_, _), boolean, callable, char, chars, code,
             codes, compound, constant, cyclic, dict, float, ground, integer, list, list(_),
             list_or_partial_list, negative_integer, nonneg, nonvar, number, oneof(_), pair,
             positive_integer, proper_list, rational, stream, string, symbol, text, type, var
           ]).

of_type(acyclic, X) :-
    acyclic_term(X).
of_type(any, _).
of_type(atom, X) :-
    atom(X).
of_type(atomic, X) :-
    atomic(X).
of_type(between(Low, High), X) :-
    (   integer(Low),
        \+ float(High)
    ->  integer(X)
    ;   number(X)
    ),
    X >= Low,
    (   High == infinite
    ->  true
    ;   X =< High
    ).
of_type(boolean, X) :-
    of_type(oneof([true, false]), X).
of_type(callable, X) :-
    callable(X).
of_type(char, X) :-
    atom(X),
    atom_length(X, 1).
of_type(chars, X) :-
    of_type(list(char), X).
of_type(code, X) :-
    of_type(between(0, 0x10ffff), X).
of_type(codes, X) :-
    of_type(list(code), X).
of_type(compound, X) :-
    compound(X).
of_type(constant, X) :-
    atomic(X).
of_type(cyclic, X) :-
    \+ acyclic_term(X).
of_type(dict, X) :-
    is_dict(X).
of_type(float, X) :-
    float(X).
of_type(ground, X) :-
    ground(X).
of_type(integer, X) :-
    integer(X).
of_type(list, X) :-
    is_list(X).
of_type(list(Type), X) :-
    is_list(X),
    maplist(is_of_type(Type), X).
of_type(list_or_partial_list, X) :-
    '$skip_list'(_, X, End),
    (   var(End)
    ;   End == []
    ).
of_type(negative_integer, X) :-
    integer(X),
    X < 0.
of_type(nonneg, X) :-
    integer(X),
    X >= 0.
of_type(nonvar, X) :-
    nonvar(X).
of_type(number, X) :-
    number(X).
of_type(oneof(Choices), X) :-
    nonvar(X),
    \+ \+ memberchk(X, Choices).
of_type(pair, X) :-
    nonvar(X),
    X = _-_.
of_type(positive_integer, X) :-
    integer(X),
    X > 0.
of_type(proper_list, X) :-
    is_list(X).
of_type(rational, X) :-
    rational(X).
of_type(stream, X) :-
    is_stream(X).
of_type(string, X) :-
    string(X).
of_type(symbol, X) :-
    atom(X).
of_type(text, X) :-
    (   atom(X)
    ;   string(X)
    ;   of_type(chars, X)
    ;   of_type(codes, X)
    ).
of_type(type, X) :-
    nonvar(X),
    \+ \+ current_type(X, _, _).
of_type(var, X) :-
    var(X).
