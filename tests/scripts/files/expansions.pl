term_expansion(twice(Fact), [Fact, Fact]).
term_expansion(dropped, []).

goal_expansion(double(X, Y), Y is 2*X).
goal_expansion(noisy(X), (write(X), noisy(X))).

twice(pair(a)).
dropped.
quadruple(X, Z) :- double(X, Y), \+ \+ double(Y, _), double(Y, Z).
greeting --> [hello], { double(1, 2) }.

:- arithmetic_function(square/1).
square(X, Y) :- Y is X*X.
area(Side, Area) :- Area is 1 + square(Side + 1), square(2) < 5.

:- if(fail).
branch(first).
:- elif(true).
:- if(fail).
branch(inner).
:- else.
branch(second).
:- endif.
:- else.
branch(third).
:- endif.

:- source_location(_, Line), assertz(line(Line)).

:- char_conversion(x, y), set_prolog_flag(char_conversion, on).
letter(x, 'x').
:- set_prolog_flag(char_conversion, off).

:- mode(size(+, -)).
size([], Size) => Size = 0.
size([_|Rest], Size), is_list(Rest) => size(Rest, Less), Size is Less + 1.

prolog:message(hello(Name)) --> ['hello ~w'-[Name], nl, again].
