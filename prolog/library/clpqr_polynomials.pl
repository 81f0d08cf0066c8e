% The expressions of library(clpq) and library(clpr) in a normal form, and back.
%
% A polynomial is row(Constant, Terms), where Terms pairs monomials with coefficients. A monomial is
% a variable or product(Factors), and Factors pairs bases with whole exponents. A base is a variable,
% or an expression that cannot be multiplied out. The Domain is `clpq` or `clpr`.

:- module(clpqr_polynomials,
          [ '$polynomial'/3, '$polynomial_expression'/2, '$polynomial_number'/3,
            '$polynomial_inverse'/4
          ]).

% '$polynomial_number'(+Domain, +Number, -Own)

'$polynomial_number'(clpq, Number, Own) :-
    Own is rationalize(Number).
'$polynomial_number'(clpr, Number, Own) :-
    Own is Number + 0.0.

% '$polynomial'(+Domain, +Expression, -Polynomial)
%
% It fails for a division by zero.

'$polynomial'(Domain, Expression, Polynomial) :-
    '$polynomial_number'(Domain, 1, One),
    parts(Expression, Domain, One, Parts, []),
    '$row_sum'(Parts, Polynomial).

parts(Expression, Domain, Scale) -->
    (   { var(Expression) }
    ->  [Scale-row(0, [Expression-1])]
    ;   { number(Expression) }
    ->  { '$polynomial_number'(Domain, Expression, Number) },
        [Scale-row(Number, [])]
    ;   compound_parts(Expression, Domain, Scale)
    ).

compound_parts(A + B, Domain, Scale) -->
    !,
    parts(A, Domain, Scale),
    parts(B, Domain, Scale).
compound_parts(A - B, Domain, Scale) -->
    !,
    parts(A, Domain, Scale),
    compound_parts(-B, Domain, Scale).
compound_parts(+A, Domain, Scale) -->
    !,
    parts(A, Domain, Scale).
compound_parts(-A, Domain, Scale) -->
    !,
    { Negated is -Scale },
    parts(A, Domain, Negated).
compound_parts(A * B, Domain, Scale) -->
    { number(A) },
    !,
    { '$polynomial_number'(Domain, A, Number),
      Scaled is Scale * Number
    },
    parts(B, Domain, Scaled).
compound_parts(Expression, Domain, Scale) -->
    { (   compound(Expression),
          compound_name_arguments(Expression, Name, Arguments),
          operation(Name, Arguments, Operation)
      ->  maplist('$polynomial'(Domain), Arguments, Operands),
          apply_operation(Operation, Operands, Domain, Polynomial)
      ;   atom_concat(Domain, '_expression', Type),
          type_error(Type, Expression)
      )
    },
    [Scale-Polynomial].

operation(*, [_, _], *).
operation(/, [_, _], /).
operation(rdiv, [_, _], /).
operation(^, [_, _], ^).
operation(**, [_, _], ^).
operation(pow, [_, _], ^).
operation(exp, [_, _], ^).
operation(min, [_, _], min).
operation(max, [_, _], max).
operation(abs, [_], abs).
operation(sin, [_], sin).
operation(cos, [_], cos).
operation(tan, [_], tan).

apply_operation(*, [A, B], _, Product) :-
    !,
    product(A, B, Product).
apply_operation(/, [A, B], _, Quotient) :-
    !,
    (   A-B = row(Dividend, [])-row(Divisor, [])
    ->  Divisor =\= 0,
        '$tableau_quotient'(Dividend, Divisor, Number),
        Quotient = row(Number, [])
    ;   reciprocal(B, Reciprocal),
        product(A, Reciprocal, Quotient)
    ).
apply_operation(^, [A, row(Exponent, [])], _, Power) :-
    Times is truncate(Exponent),
    Times =:= Exponent,
    \+ ( A = row(Base, []), Base =\= 0, ( float(Base) ; Times >= 0 ) ),
    !,
    (   Times < 0
    ->  reciprocal(A, Raised)
    ;   Raised = A
    ),
    Count is abs(Times),
    power(Count, Raised, Power).
apply_operation(Name, Operands, Domain, Polynomial) :-
    maplist('$polynomial_expression', Operands, Arguments),
    Base =.. [Name|Arguments],
    (   ground(Base)
    ->  Value is Base,
        '$polynomial_number'(Domain, Value, Number),
        Polynomial = row(Number, [])
    ;   Polynomial = row(0, [product([Base-1])-1])
    ).

product(A, B, Product) :-
    (   A = row(Number, [])
    ->  '$row_sum'([Number-B], Product)
    ;   B = row(Number, [])
    ->  '$row_sum'([Number-A], Product)
    ;   A = row(Constant, Terms),
        B = row(Offset, Others),
        foldl(cross([product([])-Offset|Others]), Terms, Parts, []),
        '$row_sum'([Constant-B|Parts], Product)
    ).

cross(Others, Term) -->
    foldl(term_product(Term), Others).

term_product(A-ScaleA, B-ScaleB) -->
    { Scale is ScaleA * ScaleB,
      monomial([1-A, 1-B], Row)
    },
    [Scale-Row].

% The product of monomials, each as Exponent-Monomial. Exponents add up as coefficients do.
monomial(Powers, Row) :-
    maplist(exponents, Powers, Parts),
    '$row_sum'(Parts, row(_, Factors)),
    (   Factors == []
    ->  Row = row(1, [])
    ;   Factors = [Base-1],
        var(Base)
    ->  Row = row(0, [Base-1])
    ;   Row = row(0, [product(Factors)-1])
    ).

exponents(Exponent-Monomial, Exponent-row(0, Factors)) :-
    factors(Monomial, Factors).

factors(Monomial, Factors) :-
    (   var(Monomial)
    ->  Factors = [Monomial-1]
    ;   Monomial = product(Factors)
    ).

reciprocal(row(Constant, Terms), Reciprocal) :-
    (   Terms == []
    ->  Constant =\= 0,
        '$tableau_quotient'(1, Constant, Number),
        Reciprocal = row(Number, [])
    ;   Constant =:= 0,
        Terms = [Monomial-Scale]
    ->  '$tableau_quotient'(1, Scale, Number),
        monomial([-1-Monomial], Row),
        '$row_sum'([Number-Row], Reciprocal)
    ;   '$polynomial_expression'(row(Constant, Terms), Base),
        Reciprocal = row(0, [product([Base-(-1)])-1])
    ).

power(Count, Base, Power) :-
    (   Count =:= 0
    ->  Power = row(1, [])
    ;   Half is Count >> 1,
        power(Half, Base, Root),
        product(Root, Root, Square),
        (   Count /\ 1 =:= 0
        ->  Power = Square
        ;   product(Square, Base, Power)
        )
    ).

% '$polynomial_expression'(+Polynomial, -Expression)

'$polynomial_expression'(row(Constant, Terms), Expression) :-
    (   Constant =:= 0,
        Terms = [Monomial-Scale|Others]
    ->  scaled(Scale, Monomial, First),
        foldl(add_term, Others, First, Expression)
    ;   foldl(add_term, Terms, Constant, Expression)
    ).

add_term(Monomial-Scale, Left, Sum) :-
    Size is abs(Scale),
    scaled(Size, Monomial, Right),
    (   Scale < 0
    ->  Sum = Left - Right
    ;   Sum = Left + Right
    ).

scaled(Scale, Monomial, Expression) :-
    factors(Monomial, Factors),
    maplist(raised, Factors, [First|Others]),
    foldl(multiplied, Others, First, Product),
    (   Scale =:= 1
    ->  Expression = Product
    ;   Scale =:= -1
    ->  Expression = -Product
    ;   Expression = Scale*Product
    ).

multiplied(Right, Left, Left*Right).

raised(Base-Exponent, Expression) :-
    (   Exponent =:= 1
    ->  Expression = Base
    ;   Exponent > 0
    ->  Expression = Base^Exponent
    ;   Positive is -Exponent,
        raised(Base-Positive, Divisor),
        Expression = 1/Divisor
    ).

% '$polynomial_inverse'(+Domain, +Polynomial, -Inner, -Values)
%
% Polynomial is a number and one function of the expression Inner, and is zero where Inner is one of
% Values. Of the periodic functions only the principal value is given.

'$polynomial_inverse'(Domain, row(Constant, [product([Base-Exponent])-Scale]), Inner, Values) :-
    '$tableau_quotient'(Constant, Scale, Negated),
    Value is -Negated,
    (   Exponent =:= 1
    ->  function_inverse(Base, Value, Inner, Values)
    ;   Inner = Base,
        roots(Domain, Exponent, Value, Values)
    ).

roots(Domain, Degree, Value, Roots) :-
    (   Value =:= 0
    ->  findall(0, Degree > 0, Roots)
    ;   Degree =:= -1
    ->  Roots = [1/Value]
    ;   Domain == clpr,
        Root is abs(Value) ** (1.0/Degree),
        (   Degree mod 2 =:= 1
        ->  Roots = [Signed],
            Signed is copysign(Root, Value)
        ;   Value < 0
        ->  Roots = []
        ;   Roots = [Root, -Root]
        )
    ).

function_inverse(sin(Inner), Value, Inner, Values) :-
    findall(Angle, ( abs(Value) =< 1, Angle is asin(Value) ), Values).
function_inverse(cos(Inner), Value, Inner, Values) :-
    findall(Angle, ( abs(Value) =< 1, Angle is acos(Value) ), Values).
function_inverse(tan(Inner), Value, Inner, [Angle]) :-
    Angle is atan(Value).
function_inverse(Base^Exponent, Value, Inner, Values) :-
    (   number(Exponent)
    ->  Inner = Base,
        findall(Value^(1/Exponent), Value >= 0, Values)
    ;   number(Base),
        Base > 0,
        Base =\= 1,
        Inner = Exponent,
        findall(Logarithm, ( Value > 0, logarithm(Base, Value, Logarithm) ), Values)
    ).

logarithm(Base, Value, Logarithm) :-
    Near is log(Value) / log(Base),
    (   abs(Near - round(Near)) < 1.0e-14 * abs(Near)
    ->  Logarithm is round(Near)
    ;   Logarithm = Near
    ).
