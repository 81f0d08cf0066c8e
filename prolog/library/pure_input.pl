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
%   Grammar describes the codes of File, which is read whole first.
phrase_from_file(Grammar, File) :-
    phrase_from_file(Grammar, File, []).

%!  phrase_from_file(:Grammar, +File, +Options) is nondet.
%   Like phrase_from_file/2, with the options of open/4.
phrase_from_file(Grammar, File, Options) :-
    read_file_to_codes(File, Codes, Options),
    parse(Grammar, file(File), Codes).

%!  phrase_from_stream(:Grammar, +Stream) is nondet.
%   Grammar describes the codes that are left in Stream, which is read as they are needed.
phrase_from_stream(Grammar, Stream) :-
    stream_to_lazy_list(Stream, Codes),
    parse(Grammar, stream(Stream), Codes).

% The start of the input is kept, to count a position from.
parse(Grammar, Source, Codes) :-
    (   nb_current('$parsed_input', Outer)
    ->  true
    ;   Outer = []
    ),
    b_setval('$parsed_input', input(Source, Codes)),
    phrase(Grammar, Codes),
    b_setval('$parsed_input', Outer).

%!  stream_to_lazy_list(+Stream, -Codes) is det.
%   Codes is a list that reads a line of Stream whenever unification reaches its end.
stream_to_lazy_list(Stream, Codes) :-
    put_attr(Codes, pure_input, pending(Stream, unread)).

% What has been read must survive backtracking, since the stream does not go back.
attr_unify_hook(Pending, Codes) :-
    (   arg(2, Pending, unread)
    ->  arg(1, Pending, Stream),
        read_string(Stream, "\n", "", End, Line),
        nb_setarg(2, Pending, line(Line, End, pending(Stream, unread)))
    ;   true
    ),
    arg(2, Pending, Read),
    line_codes(Read, Codes).

line_codes(line(Line, End, Next), Codes) :-
    (   End == -1
    ->  string_codes(Line, Read)
    ;   put_attr(Tail, pure_input, Next),
        format(codes(Read, Tail), "~s~n", [Line])
    ),
    Codes = Read.

%!  lazy_list_location(-Location)// is det.
%   Location is file(Name, Line, Column, Count) or stream(Stream, Line, Column, Count) of this point
%   in what phrase_from_file/2 or phrase_from_stream/2 is parsing.
lazy_list_location(Location, Here, Here) :-
    (   nb_current('$parsed_input', input(Source, Codes)),
        position(Codes, Here, at(1, 0, 0), at(Line, Column, Count))
    ->  Source =.. [Kind, Name],
        Location =.. [Kind, Name, Line, Column, Count]
    ;   type_error(lazy_list, Here)
    ).

%!  lazy_list_character_count(-Count)// is det.
%   Count characters of the input come before this point.
lazy_list_character_count(Count) -->
    lazy_list_location(Location),
    { arg(4, Location, Count) }.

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
