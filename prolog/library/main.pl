% Scripts and their arguments.

:- module(main,
          [ argv_options/3, argv_options/4, argv_usage/1, cli_debug_opt_help/2,
            cli_debug_opt_meta/2, cli_debug_opt_type/3, cli_enable_development_system/0,
            cli_parse_debug_options/2, main/0
          ]).

:- meta_predicate
    argv_options(:, -, -),
    argv_options(:, -, -, +),
    argv_usage(:).

%!  main is semidet.
%   Calls the program's main/1 with the command line's arguments, as a list of atoms.
main :-
    current_prolog_flag(argv, Words),
    (   Words = [_Program|Arguments]
    ->  true
    ;   Arguments = []
    ),
    user:main(Arguments).

%!  argv_options(:Arguments, -Positional, -Options) is det.
%!  argv_options(:Arguments, -Positional, -Options, +Settings) is det.
%   Splits a command line. `--name=value` gives name(Value), `--name` and `-n` give name(true) and
%   n(true), and `--no-name` gives name(false). All that follows `--` is positional.
%
%   If the module has facts opt_type(Flag, Name, Type), only those flags are taken, each gives
%   Name(Value) with a Value of its Type, and `--help` writes the usage and halts. A Type is
%   `boolean`, boolean(Default), `number`, `integer`, `nonneg`, `natural`, `float`,
%   between(Low, High), `atom`, oneof(Atoms), `string`, `term`, term(ReadOptions), `file`,
%   file(Access), `directory`, directory(Access) or `A|B`. Settings are on_error(`halt(Status)` or
%   `error`), by default halt(1), and options_after_arguments(Boolean).
argv_options(Arguments, Positional, Options) :-
    argv_options(Arguments, Positional, Options, []).

argv_options(Module:Arguments, Positional, Options, Settings) :-
    option(on_error(Reaction), Settings, halt(1)),
    option(options_after_arguments(Mixed), Settings, true),
    (   current_predicate(_, Module:opt_type(_, _, _))
    ->  Reader = '$opt_word'(Module)
    ;   Reader = plain_options
    ),
    catch(split(Arguments, Reader, Mixed, Positional0, Options0),
          error(opt_error(Fault), Context),
          '$opt_refuse'(Reaction, error(opt_error(Fault), Context))),
    Positional-Options = Positional0-Options0.

split([], _, _, [], []).
split([Word|Words], Reader, Mixed, Positional, Options) :-
    (   Word == '--'
    ->  Positional = Words,
        Options = []
    ;   call(Reader, Word, Found, Words, Rest)
    ->  append(Found, Later, Options),
        split(Rest, Reader, Mixed, Positional, Later)
    ;   Mixed == false
    ->  Positional = [Word|Words],
        Options = []
    ;   Positional = [Word|Later],
        split(Words, Reader, Mixed, Later, Options)
    ).

%!  argv_usage(:Level) is det.
%   Writes the usage to standard error, from the module's opt_type/3, opt_meta(Name, Placeholder)
%   and opt_help(Name, Text), where Name may also be help(header), help(usage) or help(footer).
argv_usage(Module:_) :-
    '$opt_usage'(Module).

plain_options(Word, Options, Words, Words) :-
    word_options(Word, Options).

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

%!  cli_parse_debug_options(+Options, -Others) is det.
%   Acts on debug(Topic), spy(Predicate) and interactive(true) among Options, and leaves the Others.
cli_parse_debug_options(Options, Others) :-
    exclude(debug_option, Options, Others).

debug_option(debug(Text)) :-
    term_to_atom(Topic, Text),
    debug(Topic).
debug_option(spy(Text)) :-
    term_to_atom(Predicate, Text),
    spy(user:Predicate).
debug_option(interactive(IsOn)) :-
    ( IsOn == true -> cli_enable_development_system ; true ).

%!  cli_enable_development_system is det.
%   Would open the prompt once main/1 is done. `minipl FILE` does that.
cli_enable_development_system :-
    '$not_honoured'('`cli_enable_development_system/0`').

%!  cli_debug_opt_type(?Flag, ?Name, ?Type) is nondet.
%!  cli_debug_opt_help(?Name, ?Text) is nondet.
%!  cli_debug_opt_meta(?Name, ?Placeholder) is nondet.
%   The options of cli_parse_debug_options/2, for a program's opt_type/3, opt_help/2 and opt_meta/2.
cli_debug_opt_type(debug, debug, atom).
cli_debug_opt_type(spy, spy, atom).
cli_debug_opt_type(interactive, interactive, boolean).

cli_debug_opt_help(debug, "Print the debug messages of a topic").
cli_debug_opt_help(spy, "Start the tracer at a predicate").
cli_debug_opt_help(interactive, "Open the prompt afterwards").

cli_debug_opt_meta(debug, 'TOPIC').
cli_debug_opt_meta(spy, 'PREDICATE').
