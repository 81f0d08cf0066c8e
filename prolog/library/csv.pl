% Comma-separated values. Each record is a term such as row(Field1, Field2).
%
% Options: separator(Code), functor(Name), arity(Count), match_arity(Boolean),
% convert(Boolean) to turn fields into numbers where possible, strip(Boolean) to drop spaces
% around fields, ignore_quotes(Boolean), and skip_header(Prefix) to skip opening comment lines.

:- module(csv,
          [ csv/3, csv/4, csv_options/2, csv_read_file/2, csv_read_file/3, csv_read_file_row/3,
            csv_read_row/3, csv_read_stream/3, csv_write_file/2, csv_write_file/3,
            csv_write_stream/3
          ]).

%!  csv_read_file(+File, -Rows) is det.
%   Rows are the records of File. Tabs separate the fields of a `.tsv` file.
csv_read_file(File, Rows) :-
    csv_read_file(File, Rows, []).

%!  csv_read_file(+File, -Rows, +Options) is det.
%   Like csv_read_file/2, with options.
csv_read_file(File, Rows, Options) :-
    file_options(File, Options, All),
    setup_call_cleanup(open(File, read, In, Options), csv_read_stream(In, Rows, All), close(In)).

file_options(File, Options, All) :-
    (   sub_atom(File, _, _, 0, '.tsv')
    ->  append(Options, [separator(0'\t)], All)
    ;   All = Options
    ).

%!  csv_read_stream(+Stream, -Rows, +Options) is det.
%   Rows are the records that are left in Stream.
csv_read_stream(Stream, Rows, Options) :-
    read_stream_to_codes(Stream, Codes),
    csv(Read, Options, Codes, []),
    Rows = Read.

%!  csv_read_file_row(+File, -Row, +Options) is nondet.
%   Row is each record of File in turn. The option line(Number) gives its number.
csv_read_file_row(File, Row, Options) :-
    csv_read_file(File, Rows, Options),
    option(line(Number), Options, _),
    nth1(Number, Rows, Row).

%!  csv_read_row(+Stream, -Row, +Settings) is det.
%   Row is the next record, or `end_of_file`. Settings come from csv_options/2.
csv_read_row(Stream, Row, Settings) :-
    (   at_end_of_stream(Stream)
    ->  Row = end_of_file
    ;   record_codes(Stream, Settings, 0, Codes),
        record(Settings, Row, Codes, _)
    ).

% A record goes on into the next line while a quote is open.
record_codes(Stream, Settings, Quotes0, Codes) :-
    read_string(Stream, "\n", "", End, Line),
    format(codes(Codes, Tail), "~s~n", [Line]),
    aggregate_all(count, sub_string(Line, _, _, _, "\""), Count),
    Quotes is Quotes0 + Count,
    (   End \== -1,
        Quotes mod 2 =:= 1,
        setting(ignore_quotes, Settings, false)
    ->  record_codes(Stream, Settings, Quotes, Tail)
    ;   Tail = []
    ).

%!  csv_options(-Settings, +Options) is det.
%   Settings is Options, prepared for csv_read_row/3.
csv_options(settings(Separator, Name, Arity, Match, Convert, Strip, IgnoreQuotes), Options) :-
    option(separator(Separator), Options, 0',),
    option(functor(Name), Options, row),
    option(arity(Arity), Options, _),
    option(match_arity(Match), Options, true),
    option(convert(Convert), Options, true),
    option(strip(Strip), Options, false),
    option(ignore_quotes(IgnoreQuotes), Options, false).

setting(separator, settings(Value, _, _, _, _, _, _), Value).
setting(functor, settings(_, Value, _, _, _, _, _), Value).
setting(arity, settings(_, _, Value, _, _, _, _), Value).
setting(match_arity, settings(_, _, _, Value, _, _, _), Value).
setting(convert, settings(_, _, _, _, Value, _, _), Value).
setting(strip, settings(_, _, _, _, _, Value, _), Value).
setting(ignore_quotes, settings(_, _, _, _, _, _, Value), Value).

%!  csv(?Rows)// is det.
%   Parses a list of codes into Rows, or writes Rows if they are given.
csv(Rows) -->
    csv(Rows, []).

%!  csv(?Rows, +Options)// is det.
%   Like csv//1, with options.
csv(Rows, Options) -->
    { csv_options(Settings, Options) },
    (   { ground(Rows) }
    ->  { setting(separator, Settings, Separator) },
        foldl(written_record(Separator), Rows)
    ;   header(Options),
        records(Settings, Rows)
    ).

header(Options) -->
    (   { option(skip_header(Prefix), Options),
          string_codes(Prefix, Codes)
        },
        phrase(Codes),
        string_without("\n", _),
        `\n`
    ->  header(Options)
    ;   []
    ).

records(Settings, Rows) -->
    (   eos
    ->  { Rows = [] }
    ;   record(Settings, Row),
        { Rows = [Row|Later] },
        records(Settings, Later)
    ).

record(Settings, Row) -->
    fields(Settings, Fields),
    { length(Fields, Count),
      setting(arity, Settings, Arity),
      (   ( setting(match_arity, Settings, false) ; Arity = Count )
      ->  setting(functor, Settings, Name),
          Row =.. [Name|Fields]
      ;   domain_error(row_arity(Arity), Count)
      )
    }.

fields(Settings, [Field|Fields]) -->
    { setting(separator, Settings, Separator) },
    field_text(Settings, Separator, Text),
    { field_value(Settings, Text, Field) },
    (   [Separator]
    ->  fields(Settings, Fields)
    ;   ( eol ; `\r` )
    ->  { Fields = [] }
    ;   { syntax_error(csv_separator_expected) }
    ).

field_text(Settings, Separator, Text) -->
    (   { setting(ignore_quotes, Settings, false) },
        padding(Settings),
        `"`
    ->  quoted(Codes),
        padding(Settings),
        { string_codes(Text, Codes) }
    ;   string_without([Separator|`\r\n`], Codes),
        {   setting(strip, Settings, true)
        ->  split_string(Codes, "", " \t", [Text])
        ;   string_codes(Text, Codes)
        }
    ).

padding(Settings) -->
    (   { setting(strip, Settings, true) },
        ` `
    ->  padding(Settings)
    ;   []
    ).

quoted(Codes) -->
    (   `""`
    ->  { Codes = [0'"|More] },
        quoted(More)
    ;   `"`
    ->  { Codes = [] }
    ;   [Code]
    ->  { Codes = [Code|More] },
        quoted(More)
    ;   { syntax_error(end_of_file_in_quoted) }
    ).

field_value(Settings, Text, Value) :-
    (   setting(convert, Settings, true)
    ->  name(Value, Text)
    ;   atom_string(Value, Text)
    ).

written_record(Separator, Row) -->
    { Row =.. [_|Fields] },
    sequence(written_field(Separator), [Separator], Fields),
    `\r\n`.

written_field(Separator, Field, Codes, Tail) :-
    format(atom(Text), "~w", [Field]),
    (   split_string(Text, [Separator|`"\r\n`], "", [_])
    ->  format(codes(Codes, Tail), "~a", [Text])
    ;   atomic_list_concat(Parts, '"', Text),
        atomic_list_concat(Parts, '""', Doubled),
        format(codes(Codes, Tail), "\"~a\"", [Doubled])
    ).

%!  csv_write_file(+File, +Rows) is det.
%   Writes Rows to File.
csv_write_file(File, Rows) :-
    csv_write_file(File, Rows, []).

%!  csv_write_file(+File, +Rows, +Options) is det.
%   Like csv_write_file/2, with options.
csv_write_file(File, Rows, Options) :-
    must_be(list(ground), Rows),
    file_options(File, Options, All),
    setup_call_cleanup(open(File, write, Out), csv_write_stream(Out, Rows, All), close(Out)).

%!  csv_write_stream(+Stream, +Rows, +Options) is det.
%   Writes Rows to Stream.
csv_write_stream(Stream, Rows, Options) :-
    must_be(list(ground), Rows),
    csv(Rows, Options, Codes, []),
    format(Stream, "~s", [Codes]).
