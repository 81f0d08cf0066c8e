% Comma-separated values. Each record is a term such as row(Field1, Field2).
%
% Options: separator(Code), functor(Name), arity(Count), match_arity(Boolean),
% convert(Boolean) to turn fields into numbers where possible, strip(Boolean) to drop spaces
% around fields, case(Case) for `down`, `up` or `preserve`, ignore_quotes(Boolean),
% skip_header(Prefix) to skip opening comment lines, and for writing end_of_line(Text). The
% predicates on files also take the options of open/4. Empty lines among rows of several fields are
% skipped.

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
    (   format(atom(Name), "~w", [File]),
        downcase_atom(Name, Lower),
        ( sub_atom(Lower, _, _, 0, '.tsv') ; sub_atom(Lower, _, _, 0, '.tsv)') )
    ->  append(Options, [separator(0'\t)], All)
    ;   All = Options
    ).

%!  csv_read_stream(+Stream, -Rows, +Options) is det.
%   Rows are the records that are left in Stream.
csv_read_stream(Stream, Rows, Options) :-
    csv_options(Settings, Options),
    start_reading(Stream, Settings),
    read_stream_to_codes(Stream, Codes),
    phrase((header(Settings, Options), records(Settings, Read)), Codes),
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
    ;   start_reading(Stream, Settings),
        record_codes(Stream, Settings, start, Codes),
        (   skipped_line(Settings, Codes, [])
        ->  csv_read_row(Stream, Row, Settings)
        ;   record(Settings, Row, Codes, [])
        )
    ).

% A quoted field keeps its line ends as they are.

start_reading(Stream, Settings) :-
    set_stream(Stream, newline(posix)),
    setting(place, Settings, Place),
    nb_setarg(1, Place, Stream),
    line_count(Stream, Line),
    nb_setarg(2, Place, Line).

% A record goes on into the next line while a quoted field is open.

record_codes(Stream, Settings, State0, Codes) :-
    read_string(Stream, "\r\n", "", End, Text),
    string_codes(Text, Line),
    (   End == -1
    ->  Ending = []
    ;   End == 0'\r,
        peek_char(Stream, '\n')
    ->  get_char(Stream, _),
        Ending = `\r\n`
    ;   Ending = [End]
    ),
    append(Line, Ending, Whole),
    append(Whole, Tail, Codes),
    (   End \== -1,
        setting(ignore_quotes, Settings, false),
        foldl(quoting(Settings), Line, State0, State),
        State == quoted
    ->  record_codes(Stream, Settings, quoted, Tail)
    ;   Tail = []
    ).

% A quote opens a field only at its `start`, or again straight after it has closed one.

quoting(Settings, Code, State0, State) :-
    (   State0 == quoted
    ->  (   Code == 0'"
        ->  State = start
        ;   State = quoted
        )
    ;   setting(separator, Settings, Code)
    ->  State = start
    ;   State0-Code == start-0'"
    ->  State = quoted
    ;   Code == 0'\s,
        setting(strip, Settings, true)
    ->  State = State0
    ;   State = plain
    ).

%!  csv_options(-Settings, +Options) is det.
%   Settings is Options, prepared for csv_read_row/3.
csv_options(settings(Separator, Name, Arity, Match, Convert, Strip, IgnoreQuotes, Case, Place),
            Options) :-
    (   option(separator(Separator), Options)
    ->  must_be(integer, Separator),
        Hint = ""
    ;   Separator = 0',,
        Hint = unknown
    ),
    option(functor(Name), Options, row),
    option(arity(Arity), Options, _),
    option(match_arity(Match), Options, true),
    option(convert(Convert), Options, true),
    option(strip(Strip), Options, false),
    option(ignore_quotes(IgnoreQuotes), Options, false),
    option(case(Case), Options, preserve),
    must_be(list(boolean), [Match, Convert, Strip, IgnoreQuotes]),
    must_be(oneof([preserve, down, up]), Case),
    % For messages: the stream, the line, and what the first record says of the separator.
    duplicate_term(place(none, 1, Hint), Place).

setting(separator, settings(Value, _, _, _, _, _, _, _, _), Value).
setting(functor, settings(_, Value, _, _, _, _, _, _, _), Value).
setting(arity, settings(_, _, Value, _, _, _, _, _, _), Value).
setting(match_arity, settings(_, _, _, Value, _, _, _, _, _), Value).
setting(convert, settings(_, _, _, _, Value, _, _, _, _), Value).
setting(strip, settings(_, _, _, _, _, Value, _, _, _), Value).
setting(ignore_quotes, settings(_, _, _, _, _, _, Value, _, _), Value).
setting(case, settings(_, _, _, _, _, _, _, Value, _), Value).
setting(place, settings(_, _, _, _, _, _, _, _, Value), Value).

%!  csv(?Rows)// is det.
%   Parses a list of codes into Rows, or writes Rows if they are given.
csv(Rows) -->
    csv(Rows, []).

%!  csv(?Rows, +Options)// is det.
%   Like csv//1, with options.
csv(Rows, Options) -->
    { csv_options(Settings, Options) },
    (   { ground(Rows) }
    ->  { setting(separator, Settings, Separator),
          option(end_of_line(Ending), Options, "\r\n"),
          string_codes(Ending, End)
        },
        foldl(written_record(Separator, End), Rows)
    ;   header(Settings, Options),
        records(Settings, Rows)
    ).

header(Settings, Options) -->
    (   { option(skip_header(Prefix), Options),
          string_codes(Prefix, Codes)
        },
        phrase(Codes),
        string_without("\r\n", _),
        line_end(Settings, _, [])
    ->  header(Settings, Options)
    ;   []
    ).

records(Settings, Rows) -->
    (   eos
    ->  { Rows = [] }
    ;   skipped_line(Settings)
    ->  records(Settings, Rows)
    ;   record(Settings, Row),
        { Rows = [Row|Later] },
        records(Settings, Later)
    ).

% Where it could only be a row of the wrong length, an empty line is none.

skipped_line(Settings) -->
    { setting(match_arity, Settings, true),
      setting(arity, Settings, Arity),
      integer(Arity),
      Arity > 1,
      setting(separator, Settings, Separator)
    },
    \+ [Separator],
    whites,
    ( line_end(Settings, _, []) ; eos ),
    !.

% line_end(+Settings, -Codes, ?Tail)// also counts the line.

line_end(Settings, Codes, Tail) -->
    (   `\r\n`
    ->  { Codes = [0'\r, 0'\n|Tail] }
    ;   [Code],
        { memberchk(Code, `\n\r`),
          Codes = [Code|Tail]
        }
    ),
    { setting(place, Settings, Place),
      arg(2, Place, Line),
      Next is Line + 1,
      nb_setarg(2, Place, Next)
    }.

record(Settings, Row) -->
    { setting(place, Settings, place(_, Line, Hint)) },
    (   { Hint == unknown }
    ->  judge_separator(Settings, Line)
    ;   []
    ),
    fields(Settings, Fields),
    { length(Fields, Count),
      setting(arity, Settings, Arity),
      (   ( setting(match_arity, Settings, false) ; Arity = Count )
      ->  setting(functor, Settings, Name),
          Row =.. [Name|Fields]
      ;   format(string(Why), "this row's number of fields is ~d, and not ~d", [Count, Arity]),
          refuse(Settings, Line, domain_error(row_arity(Arity), Count), Why)
      )
    }.

% A first line that has `;` or tabs and no comma would pass for a single field, with no error.

judge_separator(Settings, Line, Codes, Codes) :-
    string_without("\r\n", First, Codes, _),
    setting(place, Settings, Place),
    aggregate_all(count, member(0',, First), Commas),
    (   member(Code-Written, [0';-"0';", 0'\t-"0'\\t"]),
        aggregate_all(count, member(Code, First), Count),
        Count > Commas
    ->  format(string(Hint), "; if the fields are not parted by commas, give the option separator(~s)",
               [Written]),
        nb_setarg(3, Place, Hint),
        (   Commas =:= 0
        ->  placed(Settings, Line, "this row has no comma", Text),
            print_message(warning, format("~a", [Text]))
        ;   true
        )
    ;   nb_setarg(3, Place, "")
    ).

placed(Settings, Line, Why, Text) :-
    setting(place, Settings, place(Stream, _, Hint)),
    (   is_stream(Stream),
        stream_property(Stream, file_name(File))
    ->  format(atom(Text), "~w:~d: ~s~s", [File, Line, Why, Hint])
    ;   format(atom(Text), "line ~d: ~s~s", [Line, Why, Hint])
    ).

refuse(Settings, Line, Formal, Why) :-
    placed(Settings, Line, Why, Text),
    throw(error(Formal, context(_, Text))).

fields(Settings, [Field|Fields]) -->
    { setting(separator, Settings, Separator) },
    field_text(Settings, Separator, Text),
    { field_value(Settings, Text, Field) },
    (   [Separator]
    ->  fields(Settings, Fields)
    ;   ( line_end(Settings, _, []) ; eos )
    ->  { Fields = [] }
    ;   { setting(place, Settings, place(_, Line, _)),
          refuse(Settings, Line, syntax_error(csv_separator_expected), "text follows a closing quote")
        }
    ).

field_text(Settings, Separator, Text) -->
    (   { setting(ignore_quotes, Settings, false) },
        padding(Settings),
        `"`
    ->  { setting(place, Settings, place(_, Line, _)) },
        quoted(Settings, Line, Codes),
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

quoted(Settings, Line, Codes) -->
    (   `""`
    ->  { Codes = [0'"|More] },
        quoted(Settings, Line, More)
    ;   `"`
    ->  { Codes = [] }
    ;   [Code],
        { Code > 0'\r }
    ->  { Codes = [Code|More] },
        quoted(Settings, Line, More)
    ;   line_end(Settings, Codes, More)
    ->  quoted(Settings, Line, More)
    ;   [Code]
    ->  { Codes = [Code|More] },
        quoted(Settings, Line, More)
    ;   { refuse(Settings, Line, syntax_error(end_of_file_in_quoted), "a quote is never closed") }
    ).

field_value(Settings, Written, Value) :-
    setting(case, Settings, Case),
    in_case(Case, Written, Text),
    (   setting(convert, Settings, true)
    ->  name(Value, Text)
    ;   atom_string(Value, Text)
    ).

in_case(preserve, Text, Text).
in_case(down, Text, Lower) :-
    string_lower(Text, Lower).
in_case(up, Text, Upper) :-
    string_upper(Text, Upper).

written_record(Separator, End, Row) -->
    { Row =.. [_|Fields] },
    sequence(written_field(Separator), [Separator], Fields),
    phrase(End).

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
    setup_call_cleanup(open(File, write, Out, Options), csv_write_stream(Out, Rows, All), close(Out)).

%!  csv_write_stream(+Stream, +Rows, +Options) is det.
%   Writes Rows to Stream.
csv_write_stream(Stream, Rows, Options) :-
    must_be(list(ground), Rows),
    csv(Rows, Options, Codes, []),
    format(Stream, "~s", [Codes]).
