% Variables as '$VAR'(Number) terms, and back. numbervars/3 is built in.

:- module(varnumbers,
          [ max_var_number/3, numbervars/1, numbervars/4, var_number/2, varnumbers/2, varnumbers/3,
            varnumbers_names/3
          ]).

%!  numbervars(+Term) is det.
%   Like numbervars/3, from 0.
numbervars(Term) :-
    numbervars(Term, 0, _).

%!  numbervars(+Term, +Start, -End, +Options) is det.
%   Like numbervars/3. Options are functor_name(Name), singletons(true), which binds a variable
%   that occurs once to '$VAR'('_'), and attvar(Action): `error`, `skip` or `bind`.
numbervars(Term, Start, End, Options) :-
    must_be(integer, Start),
    option(functor_name(Name), Options, '$VAR'),
    option(attvar(Action), Options, error),
    must_be(oneof([error, skip, bind]), Action),
    term_variables(Term, All),
    partition(attvar, All, Constrained, Free),
    (   Action == error,
        Constrained \== []
    ->  type_error(free_of_attvar, Term)
    ;   Action == bind
    ->  maplist(del_attrs, Constrained),
        Variables = All
    ;   Variables = Free
    ),
    (   option(singletons(true), Options)
    ->  term_singletons(Term, Singletons),
        exclude(attvar, Singletons, Lone),
        Anonymous =.. [Name, '_'],
        maplist(=(Anonymous), Lone)
    ;   true
    ),
    include(var, Variables, Unnamed),
    foldl(number_variable(Name), Unnamed, Start, End).

number_variable(Name, Variable, Number, Next) :-
    Variable =.. [Name, Number],
    Next is Number + 1.

%!  var_number(@Term, -Number) is semidet.
%   Term is '$VAR'(Number).
var_number(Term, Number) :-
    nonvar(Term),
    Term = '$VAR'(Number).

%!  varnumbers(+Numbered, -Term) is det.
%   Term is Numbered with a fresh variable for each '$VAR'(N). It undoes numbervars/3.
varnumbers(Numbered, Term) :-
    unnumbered(_Variables, Numbered, Term).

unnumbered(Variables, Numbered, Term) :-
    (   \+ compound(Numbered)
    ->  Term = Numbered
    ;   Numbered = '$VAR'(Number),
        integer(Number)
    ->  memberchk(Number-Term, Variables)
    ;   mapargs(unnumbered(Variables), Numbered, Term)
    ).

%!  varnumbers(+Numbered, +Start, -Term) is det.
%   Like varnumbers/2, for the numbers from Start on.
varnumbers(Numbered, Start, Term) :-
    must_be(nonneg, Start),
    mapsubterms(numbered_from(Start, _Variables), Numbered, Term).

numbered_from(Start, Variables, '$VAR'(Number), Variable) :-
    integer(Number),
    Number >= Start,
    memberchk(Number-Variable, Variables).

%!  varnumbers_names(+Named, -Term, -Bindings) is det.
%   Term is Named with a variable for each '$VAR'(Name), and Bindings has `Name = Variable`.
varnumbers_names(Named, Term, Bindings) :-
    mapsubterms(named(Open), Named, Term),
    once(length(Open, _)),
    sort(1, @<, Open, Bindings).

named(Bindings, '$VAR'(Name), Variable) :-
    memberchk(Name = Variable, Bindings).

%!  max_var_number(+Term, +Start, -Greatest) is det.
%   Greatest is the greatest of Start and each N of a '$VAR'(N) in Term.
max_var_number(Term, Start, Greatest) :-
    findall(Number, ( sub_term(Part, Term), var_number(Part, Number), integer(Number) ), Numbers),
    max_list([Start|Numbers], Greatest).
