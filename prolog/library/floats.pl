% The parts and the kinds of floats.

:- module(floats, [bounded_number/3, float_class/2, float_parts/4]).

%!  float_class(+Float, -Class) is det.
%   Class is `nan`, `infinite`, `zero`, `subnormal` or `normal`.
float_class(Float, Class) :-
    must_be(float, Float),
    (   Float =\= Float
    ->  Class = nan
    ;   ( Float =:= inf ; Float =:= -inf )
    ->  Class = infinite
    ;   Float =:= 0
    ->  Class = zero
    ;   abs(Float) < 2.2250738585072014e-308
    ->  Class = subnormal
    ;   Class = normal
    ).

%!  float_parts(+Float, -Mantissa, ?Base, -Exponent) is det.
%   Float is Mantissa * Base ** Exponent, and the size of Mantissa is below 1 and at least 1 / Base.
%   Base is 2 unless it is given.
float_parts(Float, Mantissa, Base, Exponent) :-
    ignore(Base = 2),
    must_be(between(2, inf), Base),
    (   float_class(Float, Class),
        memberchk(Class, [nan, infinite, zero])
    ->  Mantissa-Exponent = Float-0
    ;   scaled(Float, Base, 0, Mantissa, Exponent)
    ).

scaled(Float, Base, Power, Mantissa, Exponent) :-
    (   abs(Float) >= 1
    ->  Next is Float / Base,
        Other is Power + 1,
        scaled(Next, Base, Other, Mantissa, Exponent)
    ;   abs(Float) * Base < 1
    ->  Next is Float * Base,
        Other is Power - 1,
        scaled(Next, Base, Other, Mantissa, Exponent)
    ;   Mantissa-Exponent = Float-Power
    ).

%!  bounded_number(?Low, ?High, +Number) is semidet.
%   Number is finite, and lies strictly between Low and High. If those are unbound, they become its
%   neighbours.
bounded_number(Low, High, Number) :-
    must_be(number, Number),
    \+ ( float(Number), float_class(Number, Class), memberchk(Class, [nan, infinite]) ),
    (   nonvar(Low)
    ->  Low < Number,
        Number < High
    ;   float(Number)
    ->  Low is nexttoward(Number, -1.7976931348623157e308),
        High is nexttoward(Number, 1.7976931348623157e308)
    ;   Low is ceiling(Number) - 1,
        High is floor(Number) + 1
    ).
