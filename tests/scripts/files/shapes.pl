:- module(shapes, [area/2, twice/1, op(700, xfx, has)]).

:- meta_predicate twice(0).

area(square(Side), Area) :- times(Side, Side, Area).
times(X, Y, Z) :- Z is X*Y.
twice(Goal) :- Goal, Goal.
