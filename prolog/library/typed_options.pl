% Command lines that a program describes with opt_type/3, for library(main).

:- module(typed_options, ['$opt_refuse'/2, '$opt_usage'/1, '$opt_word'//3]).

% The Options that Word gives, which may take its value from the words after it.
'$opt_word'(Module, Word, Options) -->
    (   { atom_concat('--', Long, Word) }
    ->  long_option(Module, Long, Option),
        { Options = [Option] }
    ;   { atom_chars(Word, [-, Letter|Letters]) },
        short_options([Letter|Letters], Module, Options)
    ).

long_option(Module, Long, Option) -->
    { (   sub_atom(Long, Before, _, After, =)
      ->  sub_atom(Long, 0, Before, _, Dashed),
          sub_atom(Long, _, After, 0, Text)
      ;   Dashed = Long
      ),
      atomic_list_concat(Parts, -, Dashed),
      atomic_list_concat(Parts, '_', Flag)
    },
    (   { Module:opt_type(Flag, Name, Type) }
    ->  (   { nonvar(Text) }
        ->  { convert(Flag, Type, Text, Value) }
        ;   value(Flag, Type, Value)
        )
    ;   { var(Text),
          member(No, [no_, no]),
          atom_concat(No, Positive, Flag),
          Module:opt_type(Positive, Name, Type),
          switch(Type, Default)
        }
    ->  { ( Default == true -> Value = false ; Value = true ) }
    ;   { unknown(Module, Flag) }
    ),
    { Option =.. [Name, Value] }.

short_options([], _, []) -->
    [].
short_options([Flag|Letters], Module, [Option|Options]) -->
    { Module:opt_type(Flag, Name, Type) -> Option =.. [Name, Value] ; unknown(Module, Flag) },
    (   { Letters \== [], \+ switch(Type, _) }
    ->  { atom_chars(Text, Letters), convert(Flag, Type, Text, Value), Options = [] }
    ;   value(Flag, Type, Value),
        short_options(Letters, Module, Options)
    ).

switch(boolean, true).
switch(boolean(Default), Default).

value(Flag, Type, Value) -->
    (   { switch(Type, Default) }
    ->  { Value = Default }
    ;   [Text]
    ->  { convert(Flag, Type, Text, Value) }
    ;   { fault(missing_value(Flag, Type)) }
    ).

unknown(Module, Flag) :-
    (   memberchk(Flag, [h, ?, help])
    ->  '$opt_usage'(Module),
        halt(0)
    ;   fault(unknown_option(Module:Flag))
    ).

fault(Fault) :-
    throw(error(opt_error(Fault), _)).

% Types

convert(Flag, Type, Text, Value) :-
    (   converted(Type, Text, Found)
    ->  Value = Found
    ;   Type = file(Access)
    ->  fault(access_file(Text, Access))
    ;   fault(value_type(Flag, Type, Text))
    ).

converted(Type, Text, Value) :-
    (   switch(Type, _)
    ->  downcase_atom(Text, Word),
        memberchk(Word-Value,
                  [true-true, yes-true, on-true, '1'-true, false-false, no-false, off-false, '0'-false])
    ;   Type = '|'(First, Second)
    ->  ( converted(First, Text, Value) -> true ; converted(Second, Text, Value) )
    ;   memberchk(Type-Checked,
                  [ number-number, integer-integer, nonneg-nonneg, natural-positive_integer,
                    float-number, between(Low, High)-between(Low, High)
                  ])
    ->  atom_number(Text, Number),
        is_of_type(Checked, Number),
        (   ( Type == float ; float(Low) ; float(High) )
        ->  Value is float(Number)
        ;   Value = Number
        )
    ;   Type == string
    ->  atom_string(Text, Value)
    ;   memberchk(Type-Options, [term-[], term(Options)-Options])
    ->  catch(term_string(Value, Text, Options), error(syntax_error(_), _), fail)
    ;   Value = Text,
        is_name_of(Type, Text)
    ).

is_name_of(Type, Text) :-
    (   memberchk(Type, [atom, file])
    ->  true
    ;   Type = oneof(Atoms)
    ->  memberchk(Text, Atoms)
    ;   Type = file(Access)
    ->  ( Text == (-) -> true ; access_file(Text, Access) )
    ;   Type == directory
    ->  exists_directory(Text)
    ;   Type = directory(Access)
    ->  exists_directory(Text),
        access_file(Text, Access)
    ;   domain_error(option_type, Type)
    ).

% Messages

'$opt_refuse'(error, Error) :-
    throw(Error).
'$opt_refuse'(halt(Status), error(opt_error(Fault), _)) :-
    complaint(Fault, Format, Arguments),
    print_message(error, format(Format, Arguments)),
    halt(Status).

complaint(unknown_option(_:Flag), "there is no option `~w`; `--help` lists them", [Shown]) :-
    shown(Flag, Shown).
complaint(missing_value(Flag, Type), "the option `~w` needs a value, of the type ~q", [Shown, Type]) :-
    shown(Flag, Shown).
complaint(value_type(Flag, Type, Text), "the option `~w` needs a value of the type ~q, not ~q",
          [Shown, Type, Text]) :-
    shown(Flag, Shown).
complaint(access_file(File, Access), "cannot open ~q to ~w", [File, Access]).

shown(Flag, Shown) :-
    (   atom_length(Flag, 1)
    ->  atom_concat(-, Flag, Shown)
    ;   atom_concat('--', Flag, Shown)
    ).

'$opt_usage'(Module) :-
    current_prolog_flag(argv, [Program|_]),
    ( told(Module, opt_help(help(usage), Usage)) -> true ; Usage = " [options]" ),
    findall(Name, Module:opt_type(_, Name, _), Repeated),
    list_to_set(Repeated, Names),
    maplist(usage_row(Module), Names, Own),
    Rows = ['-h, -?, --help'-"Shows this help"|Own],
    aggregate_all(max(Length), ( member(Flags-_, Rows), atom_length(Flags, Length) ), Widest),
    Column is Widest + 2,
    forall(told(Module, opt_help(help(header), Header)), format(user_error, "~w~n", [Header])),
    format(user_error, "Usage: ~w~w~n~nOptions:~n", [Program, Usage]),
    forall(member(Flags-Help, Rows), format(user_error, "~w~t~*|~w~n", [Flags, Column, Help])),
    forall(told(Module, opt_help(help(footer), Footer)), format(user_error, "~w~n", [Footer])).

usage_row(Module, Name, Flags-Help) :-
    findall(Form, flag_form(Module, Name, Form), Forms),
    atomic_list_concat(Forms, ', ', Flags),
    ( told(Module, opt_help(Name, Help)) -> true ; Help = "" ).

flag_form(Module, Name, Form) :-
    Module:opt_type(Flag, Name, Type),
    shown(Flag, Shown),
    (   switch(Type, _)
    ->  Form = Shown
    ;   (   told(Module, opt_meta(Name, Placeholder))
        ->  true
        ;   functor(Type, Kind, _),
            upcase_atom(Kind, Placeholder)
        ),
        ( atom_length(Flag, 1) -> Joint = ' ' ; Joint = (=) ),
        atomic_list_concat([Shown, Joint, Placeholder], Form)
    ).

told(Module, Fact) :-
    current_predicate(_, Module:Fact),
    call(Module:Fact).
