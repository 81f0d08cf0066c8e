% Texts of several lines, and of mixed kinds.

:- module(strings,
          [ dedent_lines/3, get_string_code/3, indent_lines/3, indent_lines/4, interpolate_string/4,
            string/4, string_lines/2, text_concat/3
          ]).

:- meta_predicate
    indent_lines(1, +, +, -).

%!  string_lines(?String, ?Lines) is det.
%   String is each of Lines followed by a line end. In a given String, the last may be missing.
string_lines(String, Lines) :-
    (   var(String)
    ->  must_be(list, Lines),
        append(Lines, [""], Ended),
        atomics_to_string(Ended, "\n", String)
    ;   split_string(String, "\n", "", Parts),
        (   append(Whole, [""], Parts)
        ->  Lines = Whole
        ;   Lines = Parts
        )
    ).

map_lines(Goal, Text, String) :-
    split_string(Text, "\n", "", Lines),
    maplist(Goal, Lines, Changed),
    atomics_to_string(Changed, "\n", String).

has_content(Line) :-
    \+ split_string(Line, "", " \t", [""]).

%!  indent_lines(+Prefix, +Text, -String) is det.
%   String is Text with Prefix before each line that is not blank.
indent_lines(Prefix, Text, String) :-
    indent_lines(has_content, Prefix, Text, String).

%!  indent_lines(:Test, +Prefix, +Text, -String) is det.
%   String is Text with Prefix before each line that passes Test.
indent_lines(Test, Prefix, Text, String) :-
    map_lines(indent(Test, Prefix), Text, String).

indent(Test, Prefix, Line, Indented) :-
    (   call(Test, Line)
    ->  string_concat(Prefix, Line, Indented)
    ;   Indented = Line
    ).

%!  dedent_lines(+Text, -String, +Options) is det.
%   String is Text without the indentation that all its lines share. The option chars(Chars) says
%   what counts as indentation: by default, spaces and tabs.
dedent_lines(Text, String, Options) :-
    option(chars(Chars), Options, " \t"),
    split_string(Text, "\n", "", Lines),
    convlist(indentation(Chars), Lines, Widths),
    (   min_list(Widths, Width)
    ->  map_lines(dedent(Width), Text, String)
    ;   text_to_string(Text, String)
    ).

indentation(Chars, Line, Width) :-
    sub_string(Line, Width, 1, _, Char),
    \+ sub_string(Chars, _, _, _, Char),
    !.

dedent(Width, Line, Rest) :-
    (   sub_string(Line, Width, _, 0, Found)
    ->  Rest = Found
    ;   Rest = ""
    ).

%!  interpolate_string(+Template, -String, +Bindings, +Options) is det.
%   String is Template with each `{Name}` replaced by its value in a list of Name = Value. The
%   options start(Text) and end(Text) replace the braces.
interpolate_string(Template, String, Bindings, Options) :-
    option(start(Start), Options, "{"),
    option(end(End), Options, "}"),
    atomic_list_concat([First|Pieces], Start, Template),
    maplist(fill_in(Start, End, Bindings), Pieces, Filled),
    atomics_to_string([First|Filled], String).

fill_in(Start, End, Bindings, Piece, Filled) :-
    (   member(Name = Value, Bindings),
        atom_concat(Name, End, Placeholder),
        atom_concat(Placeholder, Rest, Piece)
    ->  format(string(Filled), "~w~w", [Value, Rest])
    ;   string_concat(Start, Piece, Filled)
    ).

%!  text_concat(?Front, ?Back, ?Whole) is nondet.
%   Like atom_concat/3 for any kind of text. The result is a string or a list if an argument is.
text_concat(Front, Back, Whole) :-
    Texts = [Front, Back, Whole],
    (   member(Text, Texts),
        text_kind(Text, Kind)
    ->  true
    ;   Kind = atom
    ),
    maplist(known_string, Texts, [Start, End, All]),
    string_concat(Start, End, All),
    maplist(fill_text(Kind), Texts, [Start, End, All]).

text_kind(Text, Kind) :-
    member(Kind, [string, codes, chars]),
    is_of_type(Kind, Text).

known_string(Text, String) :-
    (   var(Text)
    ->  true
    ;   text_to_string(Text, String)
    ).

fill_text(Kind, Text, String) :-
    (   var(Text)
    ->  Sink =.. [Kind, Text],
        format(Sink, "~s", [String])
    ;   true
    ).

%!  get_string_code(+Index, +Text, -Code) is semidet.
%   Like string_code/3, but an Index outside Text is an error.
get_string_code(Index, Text, Code) :-
    (   string_code(Index, Text, Found)
    ->  Code = Found
    ;   string_length(Text, Length),
        domain_error(range(1, Length), Index)
    ).

%!  string(+Content, +Variables, +Bindings, -Result) is det.
%   The quasi-quotation `{|string(Variables)||Text|}` is Text as a string, with each `{Name}` of the
%   Variables replaced when its goal runs. An empty first line goes, and so does the indentation that
%   the lines share, up to any `| `.
string(Content, Variables, Bindings, Result) :-
    with_quasi_quotation_input(Content, Stream, read_string(Stream, _, Written)),
    (   string_concat("\n", Block, Written)
    ->  split_string(Block, "\n", "", Lines),
        once(append(Full, [Last], Lines)),
        ( has_content(Last) -> Kept = Lines ; append(Full, [""], Kept) ),
        atomics_to_string(Kept, "\n", Trimmed),
        dedent_lines(Trimmed, Text, [chars(" \t|")])
    ;   Text = Written
    ),
    include(binds_one_of(Variables), Bindings, Used),
    (   Used == []
    ->  Result = Text
    ;   dict_pairs(Dict, strings, []),
        Result = '$dot'(Dict, filled(Text, Used))
    ).

binds_one_of(Variables, _ = Variable) :-
    member(Other, Variables),
    Other == Variable.

filled(Text, Bindings, _, String) :-
    interpolate_string(Text, String, Bindings, []).
