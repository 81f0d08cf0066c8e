% Parsing files and streams with grammar rules.

:- module(pure_input,
          [ lazy_list_character_count/3, lazy_list_location/3, phrase_from_file/2,
            phrase_from_file/3, phrase_from_stream/2, stream_to_lazy_list/2, syntax_error/3
          ]).

:- meta_predicate
    phrase_from_file(//, +),
    phrase_from_file(//, +, +),
    phrase_from_stream(//, +).

%!  phrase_from_file(:Grammar, +File) is nondet.
%   Grammar describes the codes of File. A long one is read as it is needed, so a grammar that
%   leaves no choice points runs in constant memory.
phrase_from_file(Grammar, File) :-
    phrase_from_file(Grammar, File, []).

%!  phrase_from_file(:Grammar, +File, +Options) is nondet.
%   Like phrase_from_file/2, with the options of open/4.
phrase_from_file(Grammar, File, Options) :-
    setup_call_cleanup(open(File, read, Stream, Options),
                       parse_file(Grammar, File, Options, Stream),
                       ( is_stream(Stream) -> close(Stream) ; true )).

parse_file(Grammar, File, Options, Stream) :-
    next_codes(block, Stream, 0, Codes),
    (   is_stream(Stream),
        stream_property(Stream, reposition(true))
    ->  parse(Grammar, input(file(File), again(Options)), Codes)
    ;   parse(Grammar, input(file(File), kept(Codes)), Codes)
    ).

%!  phrase_from_stream(:Grammar, +Stream) is nondet.
%   Grammar describes the codes that are left in Stream, which is read as they are needed.
phrase_from_stream(Grammar, Stream) :-
    stream_to_lazy_list(Stream, Codes),
    parse(Grammar, input(stream(Stream), kept(Codes)), Codes).

% To count a position, the start of the input is either kept or read again.
parse(Grammar, Input, Codes) :-
    (   nb_current('$parsed_input', Outer)
    ->  true
    ;   Outer = []
    ),
    b_setval('$parsed_input', Input),
    phrase(Grammar, Codes),
    b_setval('$parsed_input', Outer).

%!  stream_to_lazy_list(+Stream, -Codes) is det.
%   Codes is a list that reads a line of Stream whenever unification reaches its end.
stream_to_lazy_list(Stream, Codes) :-
    put_attr(Codes, pure_input, pending(line, Stream, 0, unread)).

% What has been read must survive backtracking, since the stream does not go back.
attr_unify_hook(Pending, Codes) :-
    (   Pending = pending(Unit, Stream, Before, unread)
    ->  next_codes(Unit, Stream, Before, Read),
        nb_linkarg(4, Pending, Read)
    ;   true
    ),
    arg(4, Pending, Codes).

% next_codes(+Unit, +Stream, +Before, -Codes): Before characters have been read.
next_codes(Unit, Stream, Before, Codes) :-
    next_text(Unit, Stream, Text, IsLast),
    (   IsLast == true
    ->  string_codes(Text, Codes)
    ;   string_length(Text, Length),
        After is Before + Length,
        put_attr(Tail, pure_input, pending(Unit, Stream, After, unread)),
        format(codes(Codes, Tail), "~s", [Text])
    ).

next_text(line, Stream, Text, IsLast) :-
    read_string(Stream, "\n", "", End, Line),
    (   End == -1
    ->  Text = Line,
        IsLast = true
    ;   string_concat(Line, "\n", Text)
    ).
% A block is large, so that most files are plain lists to any builtin that a grammar calls.
next_text(block, Stream, Text, IsLast) :-
    read_string(Stream, 262144, Text),
    (   at_end_of_stream(Stream)
    ->  close(Stream),
        IsLast = true
    ;   true
    ).

%!  lazy_list_location(-Location)// is det.
%   Location is file(Name, Line, Column, Count) or stream(Stream, Line, Column, Count) of this point
%   in what phrase_from_file/2 or phrase_from_stream/2 is parsing.
lazy_list_location(Location, Here, Here) :-
    (   nb_current('$parsed_input', input(Source, Start)),
        Source =.. [Kind, Name],
        place(Start, Name, Here, at(Line, Column, Count))
    ->  Location =.. [Kind, Name, Line, Column, Count]
    ;   type_error(lazy_list, Here)
    ).

%!  lazy_list_character_count(-Count)// is det.
%   Count characters of the input come before this point.
lazy_list_character_count(Count) -->
    lazy_list_location(Location),
    { arg(4, Location, Count) }.

place(kept(Codes), _, Here, At) :-
    position(Codes, Here, at(1, 0, 0), At).
place(again(Options), File, Here, at(Line, Column, Count)) :-
    read_file_to_string(File, Text, Options),
    '$skip_list'(Left, Here, End),
    (   get_attr(End, pure_input, pending(_, _, Read, _))
    ->  true
    ;   string_length(Text, Read)
    ),
    Count is Read - Left,
    sub_string(Text, 0, Count, _, Before),
    split_string(Before, "\n", "", Lines),
    length(Lines, Line),
    last(Lines, Last),
    string_length(Last, Column).

position(Codes, Here, at(Line, Column, Count), At) :-
    (   same_term(Codes, Here)
    ->  At = at(Line, Column, Count)
    ;   nonvar(Codes),
        Codes = [Code|Rest],
        (   Code == 0'\n
        ->  NextLine is Line + 1,
            NextColumn = 0
        ;   NextLine = Line,
            NextColumn is Column + 1
        ),
        NextCount is Count + 1,
        position(Rest, Here, at(NextLine, NextColumn, NextCount), At)
    ).

%!  syntax_error(+Cause)// is erroneous.
%   Raises a syntax error from inside a grammar.
syntax_error(Cause, _, _) :-
    syntax_error(Cause).
