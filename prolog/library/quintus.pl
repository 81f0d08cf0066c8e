% Arithmetic functions as predicates, as Quintus Prolog had them.

:- module(quintus,
          [ abs/2, acos/2, asin/2, atan/2, atan2/3, ceiling/2, cos/2, floor/2, log/2, log10/2,
            pow/3, round/2, sign/2, sin/2, sqrt/2, tan/2
          ]).

%!  abs(+X, -Y) is det.
%   Y is the absolute value of X.
abs(X, Y) :-
    Y is abs(X).

%!  sign(+X, -Y) is det.
%   Y is the sign of X.
sign(X, Y) :-
    Y is sign(X).

%!  sqrt(+X, -Y) is det.
%   Y is the square root of X.
sqrt(X, Y) :-
    Y is sqrt(X).

%!  floor(+X, -Y) is det.
%   Y is the floor of X.
floor(X, Y) :-
    Y is floor(X).

%!  ceiling(+X, -Y) is det.
%   Y is the ceiling of X.
ceiling(X, Y) :-
    Y is ceiling(X).

%!  round(+X, -Y) is det.
%   Y is the nearest integer to X.
round(X, Y) :-
    Y is round(X).

%!  sin(+X, -Y) is det.
%   Y is the sine of X.
sin(X, Y) :-
    Y is sin(X).

%!  cos(+X, -Y) is det.
%   Y is the cosine of X.
cos(X, Y) :-
    Y is cos(X).

%!  tan(+X, -Y) is det.
%   Y is the tangent of X.
tan(X, Y) :-
    Y is tan(X).

%!  asin(+X, -Y) is det.
%   Y is the arc sine of X.
asin(X, Y) :-
    Y is asin(X).

%!  acos(+X, -Y) is det.
%   Y is the arc cosine of X.
acos(X, Y) :-
    Y is acos(X).

%!  atan(+X, -Y) is det.
%   Y is the arc tangent of X.
atan(X, Y) :-
    Y is atan(X).

%!  log(+X, -Y) is det.
%   Y is the natural logarithm of X.
log(X, Y) :-
    Y is log(X).

%!  log10(+X, -Y) is det.
%   Y is the decimal logarithm of X.
log10(X, Y) :-
    Y is log10(X).

%!  atan2(+Y, +X, -Angle) is det.
%   Angle is the direction of the point (X, Y).
atan2(Y, X, Angle) :-
    Angle is atan2(Y, X).

%!  pow(+Base, +Exponent, -Power) is det.
%   Power is Base raised to Exponent.
pow(Base, Exponent, Power) :-
    Power is Base ** Exponent.
