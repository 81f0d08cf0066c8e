% Command lines, by a list of specifications. Each is a list of opt(Key), type(Type),
% default(Value), shortflags(Letters), longflags(Words), meta(Name) and help(Text). A Type is
% `boolean`, `atom`, `integer`, `float` or, by default, `term`.

:- module(optparse, [opt_arguments/3, opt_help/2, opt_parse/4, opt_parse/5]).

%!  opt_arguments(+Specifications, -Options, -Positional) is det.
%   Like opt_parse/4, for the program's own command line.
opt_arguments(Specifications, Options, Positional) :-
    current_prolog_flag(argv, Words),
    ( Words = [_|Arguments] -> true ; Arguments = [] ),
    opt_parse(Specifications, Arguments, Options, Positional).

%!  opt_parse(+Specifications, +Arguments, -Options, -Positional) is det.
%!  opt_parse(+Specifications, +Arguments, -Options, -Positional, +Settings) is det.
%   Options has Key(Value) for each default that stands, and then for each flag. Settings are
%   output_functor(Name), for Name(Key, Value), and duplicated_flags(How), which is `keeplast`,
%   `keepfirst` or `keepall`.
opt_parse(Specifications, Arguments, Options, Positional) :-
    opt_parse(Specifications, Arguments, Options, Positional, []).

opt_parse(Specifications, Arguments, Options, Positional, Settings) :-
    must_be(list(list), Specifications),
    must_be(list, Arguments),
    words(Arguments, Specifications, Found, Others),
    option(duplicated_flags(How), Settings, keeplast),
    must_be(oneof([keeplast, keepfirst, keepall]), How),
    kept(How, Found, Given),
    findall(Key-Default,
            ( member(Specification, Specifications),
              memberchk(opt(Key), Specification),
              \+ memberchk(Key-_, Given),
              ignore(memberchk(default(Default), Specification))
            ),
            Pairs, Given),
    maplist(option_term(Settings), Pairs, Options),
    Positional = Others.

option_term(Settings, Key-Value, Option) :-
    (   option(output_functor(Name), Settings)
    ->  Option =.. [Name, Key, Value]
    ;   Option =.. [Key, Value]
    ).

kept(keepall, Pairs, Pairs).
kept(keepfirst, Pairs, Kept) :-
    findall(Key-Value, distinct(Key, member(Key-Value, Pairs)), Kept).
kept(keeplast, Pairs, Kept) :-
    findall(Key-Value, ( append(_, [Key-Value|Later], Pairs), \+ memberchk(Key-_, Later) ), Kept).

words([], _, [], []).
words([Word|Words], Specifications, Pairs, Positional) :-
    (   flag_parts(Word, Kind, Flag, Attached)
    ->  (   specified(Specifications, Kind, Flag, Key, Type)
        ->  value(Type, Attached, Flag, Value, Words, Rest)
        ;   atom_concat('no-', Positive, Flag),
            specified(Specifications, Kind, Positive, Key, boolean)
        ->  Value-Rest = false-Words
        ;   existence_error(commandline_option, Word)
        ),
        Pairs = [Key-Value|Later],
        words(Rest, Specifications, Later, Positional)
    ;   Positional = [Word|Later],
        words(Words, Specifications, Pairs, Later)
    ).

% Attached has the value, if that is in the same word.
flag_parts(Word, longflags, Flag, Attached) :-
    atom_concat('--', Long, Word),
    Long \== '',
    atomic_list_concat([Flag|Parts], =, Long),
    ( Parts == [] -> Attached = [] ; atomic_list_concat(Parts, =, Text), Attached = [Text] ).
flag_parts(Word, shortflags, Flag, Attached) :-
    atom_chars(Word, [-, Flag|Chars]),
    char_type(Flag, csymf),
    ( Chars == [] -> Attached = [] ; atom_chars(Text, Chars), Attached = [Text] ).

specified(Specifications, Kind, Flag, Key, Type) :-
    member(Specification, Specifications),
    flags(Specification, Kind, Flags),
    memberchk(Flag, Flags),
    memberchk(opt(Key), Specification),
    option(type(Type), Specification, term).

flags(Specification, Kind, Flags) :-
    Option =.. [Kind, Flags],
    option(Option, Specification, []).

value(Type, Attached, Flag, Value, Words, Rest) :-
    (   Attached = [Text]
    ->  Rest = Words
    ;   Words = [Text|Rest],
        ( Type == boolean -> memberchk(Text, [true, false]) ; \+ flag_parts(Text, _, _, _) )
    ->  true
    ;   Rest = Words,
        ( Type == boolean -> Text = true ; Text = '' )
    ),
    (   converted(Type, Text, Value)
    ->  true
    ;   format(atom(Cause), "the flag `~w` got `~w`", [Flag, Text]),
        throw(error(type_error(flag_value, Type), context(_, Cause)))
    ).

converted(boolean, Text, Text) :-
    memberchk(Text, [true, false]).
converted(atom, Text, Text).
converted(integer, Text, Value) :-
    atom_number(Text, Value),
    integer(Value).
converted(float, Text, Value) :-
    atom_number(Text, Number),
    Value is float(Number).
converted(term, Text, Value) :-
    Text \== '',
    term_to_atom(Value, Text).

%!  opt_help(+Specifications, -Help) is det.
%   Help is a table of the flags, their types and defaults, and what they are for.
opt_help(Specifications, Help) :-
    convlist(help_row, Specifications, Rows),
    maplist(column_width(Rows), [1, 2, 3], Widths),
    with_output_to(atom(Help), maplist(write_row(Widths), Rows)).

help_row(Specification, row(Long, Short, Usage, Lines)) :-
    maplist(flag_list(Specification), [longflags-'--', shortflags-(-)], [Long, Short]),
    Long-Short \== ''-'',
    option(type(Type), Specification, term),
    ( option(meta(Name), Specification) -> Typed = Name:Type ; Typed = Type ),
    ( option(default(Default), Specification), nonvar(Default) -> true ; Default = '_' ),
    format(atom(Usage), "~w=~w", [Typed, Default]),
    option(help(Text), Specification, ''),
    flatten([Text], Lines).

flag_list(Specification, Kind-Dashes, Text) :-
    flags(Specification, Kind, Flags),
    maplist(atom_concat(Dashes), Flags, Dashed),
    atomic_list_concat(Dashed, ',', Text).

column_width(Rows, Column, Width) :-
    findall(Length, ( member(Row, Rows), arg(Column, Row, Text), atom_length(Text, Length) ), Lengths),
    max_list([0|Lengths], Widest),
    Width is Widest + 2.

write_row([First, Second, Third], row(Long, Short, Usage, Lines)) :-
    format("~w~t~*+~w~t~*+~w~t~*+", [Long, First, Short, Second, Usage, Third]),
    Indent is First + Second + Third,
    format(atom(Break), "~n~*c", [Indent, 0'\s]),
    atomic_list_concat(Lines, Break, Text),
    writeln(Text).
