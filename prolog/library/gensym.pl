% Fresh atoms, made by numbering a base.

:- module(gensym, [gensym/2, reset_gensym/0, reset_gensym/1]).

:- dynamic
    last_number/2.

%!  gensym(+Base, -Atom) is det.
%   Atom is Base followed by 1 the first time, by 2 the next, and so on.
gensym(Base, Atom) :-
    must_be(atomic, Base),
    (   retract(last_number(Base, Last))
    ->  Number is Last + 1
    ;   Number = 1
    ),
    assertz(last_number(Base, Number)),
    atom_concat(Base, Number, Atom).

%!  reset_gensym is det.
%   Starts the numbering again for every base.
reset_gensym :-
    reset_gensym(_).

%!  reset_gensym(+Base) is det.
%   Starts the numbering again for Base.
reset_gensym(Base) :-
    retractall(last_number(Base, _)).
