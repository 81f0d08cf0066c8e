% Scripts and their arguments.

:- module(main, [argv_options/3, main/0]).

%!  main is semidet.
%   Calls the program's main/1 with the command line's arguments, as a list of atoms.
main :-
    current_prolog_flag(argv, Words),
    (   Words = [_Program|Arguments]
    ->  true
    ;   Arguments = []
    ),
    user:main(Arguments).

%!  argv_options(+Arguments, -Positional, -Options) is det.
%   Splits a command line. `--name=value` gives name(Value), `--name` and `-n` give name(true) and
%   n(true), and `--no-name` gives name(false). All that follows `--` is positional.
argv_options([], [], []).
argv_options([Word|Words], Positional, Options) :-
    (   Word == '--'
    ->  Positional = Words,
        Options = []
    ;   word_options(Word, Found)
    ->  append(Found, Later, Options),
        argv_options(Words, Positional, Later)
    ;   Positional = [Word|Later],
        argv_options(Words, Later, Options)
    ).

word_options(Word, [Option]) :-
    atom_concat('--', Long, Word),
    (   atomic_list_concat([Name, First|Others], =, Long)
    ->  atomic_list_concat([First|Others], =, Text),
        atom_codes(Text, Codes),
        name(Value, Codes)
    ;   atom_concat('no-', Name, Long)
    ->  Value = false
    ;   Name = Long,
        Value = true
    ),
    named_option(Value, Name, Option).
word_options(Word, Options) :-
    atom_chars(Word, [-, Letter|Letters]),
    \+ atom_number(Word, _),
    maplist(named_option(true), [Letter|Letters], Options).

named_option(Value, Dashed, Option) :-
    atomic_list_concat(Parts, -, Dashed),
    atomic_list_concat(Parts, '_', Name),
    Option =.. [Name, Value].
