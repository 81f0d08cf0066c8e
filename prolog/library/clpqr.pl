% What library(clpq) and library(clpr) share. They differ only in their Domain, `clpq` or `clpr`,
% which decides whether numbers enter the tableau as rationals or as floats.
%
% A variable's attribute is real(Domain, Unknown, Waiting). Unknown stands for it in the tableau.
% Waiting has waiting(Done, Goal) for each goal that is not linear yet.

:- module(clpqr,
          [ '$clpqr'/2
          ]).

% '$clpqr'(+Goal, +Domain)

'$clpqr'({Constraints}, Domain) :-
    constrain(Constraints, Domain).
'$clpqr'(entailed(Constraints), Domain) :-
    negation(Constraints, Domain, Negation),
    \+ constrain(Negation, Domain).
'$clpqr'(inf(Expression, Inf, Vector, Vertex), Domain) :-
    when_linear(inf(Expression, Inf, Vector, Vertex), Domain, [Expression|Vector], [Row|Rows],
                extreme(Domain, 1, Row, Rows, Inf-Vertex)).
'$clpqr'(sup(Expression, Sup, Vector, Vertex), Domain) :-
    when_linear(sup(Expression, Sup, Vector, Vertex), Domain, [-Expression|Vector], [Row|Rows],
                extreme(Domain, -1, Row, Rows, Sup-Vertex)).
'$clpqr'(minimize(Expression), Domain) :-
    when_linear(minimize(Expression), Domain, [Expression], [Row], minimize_row(Row)).
'$clpqr'(bb_inf(Integers, Expression, Inf, Vertex, Tolerance), Domain) :-
    must_be(list, Integers),
    Slack is Tolerance,
    must_be(between(0, 0.5), Slack),
    (   Domain == clpq
    ->  Goal = bb_inf(Integers, Expression, Inf, Vertex)
    ;   Goal = bb_inf(Integers, Expression, Inf, Vertex, Slack)
    ),
    when_linear(Goal, Domain, [Expression|Integers], [Row|Rows],
                least_whole(Domain, Row, Rows, Slack, Inf-Vertex)).
'$clpqr'(bb_inf(Integers, Expression, Inf, Vertex), Domain) :-
    '$clpqr'(bb_inf(Integers, Expression, Inf, Vertex, 0), Domain).
'$clpqr'(ordering(Order), Domain) :-
    must_be(nonvar, Order),
    (   ( Order = (A < B) ; Order = (B > A) )
    ->  Listed = [A, B]
    ;   must_be(list, Order),
        Listed = Order
    ),
    term_variables(Listed, Variables),
    suspend(ordering(Variables), Domain, Variables).
'$clpqr'(clp_type(Variable, Domain), _) :-
    get_attr(Variable, clpqr, real(Domain, _, _)).

constrain(Constraint, Domain) :-
    (   var(Constraint)
    ->  instantiation_error(Constraint)
    ;   Constraint = (A, B)
    ->  constrain(A, Domain),
        constrain(B, Domain)
    ;   Constraint = (A ; B)
    ->  (   constrain(A, Domain)
        ;   constrain(B, Domain)
        )
    ;   comparison(Constraint, Domain, Relation, Left, Right),
        '$polynomial'(Domain, Left - Right, Polynomial),
        post(Relation, Polynomial, Domain, Left-Right)
    ).

comparison(Constraint, Domain, Relation, Left, Right) :-
    (   relation(Constraint, Relation, Left, Right)
    ->  true
    ;   atom_concat(Domain, '_constraint', Type),
        type_error(Type, Constraint)
    ).

relation(A = B, =, A, B).
relation(A =:= B, =, A, B).
relation(A =\= B, =\=, A, B).
relation(A < B, <, A, B).
relation(A > B, <, B, A).
relation(A =< B, =<, A, B).
relation(<=(A, B), =<, A, B).
relation(A >= B, =<, B, A).

negation(Constraint, Domain, Negation) :-
    must_be(nonvar, Constraint),
    (   ( Constraint-Negation = (A, B)-(NotA ; NotB) ; Constraint-Negation = (A ; B)-(NotA, NotB) )
    ->  negation(A, Domain, NotA),
        negation(B, Domain, NotB)
    ;   comparison(Constraint, Domain, Relation, Left, Right),
        memberchk(Relation-Opposite, [(=)-(=\=), (=\=)-(=), (<)-(>=), (=<)-(>)]),
        Negation =.. [Opposite, Left, Right]
    ).

post(Relation, Polynomial, Domain, Sides) :-
    (   Relation == (=),
        Polynomial = row(Constant, [Variable-Factor]),
        var(Variable),
        \+ get_attr(Variable, clpqr, _)
    ->  '$tableau_quotient'(Constant, Factor, Negated),
        '$polynomial_number'(Domain, -Negated, Value),
        Variable = Value
    ;   is_linear(Polynomial)
    ->  enrol_subject_last(Sides, Polynomial, Domain),
        unknowns(Domain, Polynomial, Row),
        post_row(Relation, Row)
    ;   Relation == (=),
        '$polynomial_inverse'(Domain, Polynomial, Inner, Values)
    ->  member(Value, Values),
        constrain(Inner = Value, Domain)
    ;   '$polynomial_expression'(Polynomial, Expression),
        '$polynomial_number'(Domain, 0, Zero),
        Constraint =.. [Relation, Expression, Zero],
        suspend({Constraint}, Domain, Constraint)
    ).

is_linear(row(_, Terms)) :-
    \+ ( member(Monomial-_, Terms), nonvar(Monomial) ).

% An equation is solved for its newest unknown. In `X = Sum` that had better be X, as answers show it.
enrol_subject_last(Left-Right, row(_, Terms), Domain) :-
    (   var(Left),
        nonvar(Right)
    ->  enrol_others(Terms, Left, Domain)
    ;   true
    ).

enrol_others([], _, _).
enrol_others([Variable-_|Terms], Subject, Domain) :-
    (   Variable == Subject
    ->  true
    ;   enrol(Variable, Domain, _, _)
    ),
    enrol_others(Terms, Subject, Domain).

unknowns(Domain, row(Constant, Terms), row(Constant, Unknowns)) :-
    unknown_terms(Terms, Domain, Unknowns).

unknown_terms([], _, []).
unknown_terms([Variable-Factor|Terms], Domain, [Unknown-Factor|Unknowns]) :-
    enrol(Variable, Domain, Unknown, _),
    unknown_terms(Terms, Domain, Unknowns).

enrol(Variable, Domain, Unknown, Waiting) :-
    (   get_attr(Variable, clpqr, real(Own, Unknown, Waiting))
    ->  (   Own == Domain
        ->  true
        ;   permission_error(mix, clpq_and_clpr_variables, Variable)
        )
    ;   '$tableau_unknown'(Variable, Unknown),
        Waiting = [],
        put_attr(Variable, clpqr, real(Domain, Unknown, []))
    ).

post_row(Relation, Row) :-
    '$tableau_post'(Relation, Row, Fixed),
    bind(Fixed).

% An owner that is bound already has had its hook called, or is about to.
bind([]).
bind([Owner-Value|Fixed]) :-
    (   get_attr(Owner, clpqr, real(Domain, _, _))
    ->  '$polynomial_number'(Domain, Value, Number),
        Owner = Number
    ;   true
    ),
    bind(Fixed).

suspend(Goal, Domain, Term) :-
    term_variables(Term, Variables),
    maplist(add_waiting(waiting(_, Goal), Domain), Variables).

add_waiting(Suspension, Domain, Variable) :-
    enrol(Variable, Domain, Unknown, Waiting),
    put_attr(Variable, clpqr, real(Domain, Unknown, [Suspension|Waiting])).

attr_unify_hook(real(Domain, Unknown, Waiting), Other) :-
    (   var(Other)
    ->  enrol(Other, Domain, Same, _),
        post_row(=, row(0, [Unknown-1, Same-(-1)]))
    ;   must_be_number(Domain, Other),
        '$polynomial_number'(Domain, -Other, Constant),
        post_row(=, row(Constant, [Unknown-1]))
    ),
    wake(Waiting, Domain).

must_be_number(clpq, Term) :-
    (   rational(Term)
    ->  true
    ;   type_error(rational, Term)
    ).
must_be_number(clpr, Term) :-
    (   number(Term)
    ->  true
    ;   type_error(real, Term)
    ).

wake([], _).
wake([waiting(Done, Goal)|Older], Domain) :-
    wake(Older, Domain),
    (   var(Done)
    ->  Done = true,
        '$clpqr'(Goal, Domain)
    ;   true
    ).

% The goals come from '$projected_goals'//1, which sees all of a term's variables at once.
attribute_goals(_) -->
    [].

% Calls Then with the Rows of Expressions, or has Goal wait until those are linear.
when_linear(Goal, Domain, Expressions, Rows, Then) :-
    must_be(list, Expressions),
    maplist('$polynomial'(Domain), Expressions, Polynomials),
    (   maplist(is_linear, Polynomials)
    ->  maplist(unknowns(Domain), Polynomials, Rows),
        call(Then)
    ;   suspend(Goal, Domain, Polynomials)
    ).

extreme(Domain, Sign, Row, Rows, Extreme-Vertex) :-
    findall([Sign*Least|Values],
            ( '$tableau_least'(Row, _, Least),
              '$tableau_vertex'(Rows),
              maplist('$tableau_value', Rows, Values)
            ),
            [Found]),
    maplist('$polynomial_number'(Domain), Found, [Number|Numbers]),
    constrain(Extreme = Number, Domain),
    Vertex = Numbers.

minimize_row(Row) :-
    '$tableau_least'(Row, row(0, Terms), Least),
    Constant is -Least,
    post_row(=, row(Constant, Terms)).

least_whole(Domain, Row, Rows, Tolerance, Inf-Vertex) :-
    '$least_whole'(Row, Rows, Tolerance, bind, Rows, Least-Values),
    maplist(rounded, Values, Integers),
    constrain(Inf = Least, Domain),
    Vertex = Integers.

rounded(Number, Integer) :-
    Integer is round(Number).
