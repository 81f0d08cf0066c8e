% The part of print/1 and write_term/2 that asks the program's portray/1.

:- module(portray, ['$write_portrayed'/3]).

% Each subterm that portray/1 writes is swapped for a variable that has its text as a name.
'$write_portrayed'(Stream, Term, Options) :-
    (   acyclic_term(Term)
    ->  portrayed(Term, Shown, Names, [])
    ;   Shown = Term,
        Names = []
    ),
    append([numbervars(true)|Options], [portray(false), variable_names(Names)], Plain),
    write_term(Stream, Shown, Plain).

portrayed(Term, Shown, Names, Tail) :-
    (   nonvar(Term),
        findall(Text, with_output_to(atom(Text), user:portray(Term)), [Name])
    ->  Names = [Name = Shown|Tail]
    ;   compound(Term)
    ->  compound_name_arguments(Term, Functor, Arguments),
        foldl(portrayed, Arguments, ShownArguments, Names, Tail),
        compound_name_arguments(Shown, Functor, ShownArguments)
    ;   Shown = Term,
        Names = Tail
    ).
