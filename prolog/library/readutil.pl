% Reading whole lines, streams and files. read_line_to_string/2 is built in.

:- module(readutil,
          [ read_clause/3, read_file_to_codes/3, read_file_to_string/3, read_file_to_terms/3,
            read_line_to_codes/2, read_line_to_codes/3, read_stream_to_codes/2,
            read_stream_to_codes/3
          ]).

%!  read_line_to_codes(+Stream, -Codes) is det.
%   Codes is the next line without its end, or `end_of_file`.
read_line_to_codes(Stream, Codes) :-
    read_line_to_string(Stream, Line),
    (   Line == end_of_file
    ->  Codes = end_of_file
    ;   string_codes(Line, Read),
        Codes = Read
    ).

%!  read_line_to_codes(+Stream, -Codes, ?Tail) is det.
%   Codes is the next line with its end, then Tail. At the end of the stream, Tail is `[]`.
read_line_to_codes(Stream, Codes, Tail) :-
    read_string(Stream, "\n", "", Separator, Line),
    (   Separator == -1
    ->  Tail = [],
        format(codes(Codes), "~s", [Line])
    ;   format(codes(Codes, Tail), "~s~n", [Line])
    ).

%!  read_stream_to_codes(+Stream, -Codes) is det.
%   Codes is all that is left in Stream.
read_stream_to_codes(Stream, Codes) :-
    read_stream_to_codes(Stream, Codes, []).

%!  read_stream_to_codes(+Stream, -Codes, ?Tail) is det.
%   Codes is all that is left in Stream, then Tail.
read_stream_to_codes(Stream, Codes, Tail) :-
    read_string(Stream, _, Text),
    format(codes(Codes, Tail), "~s", [Text]).

%!  read_file_to_string(+File, -String, +Options) is det.
%   String is the text of File. Options are those of open/4.
read_file_to_string(File, String, Options) :-
    with_file(File, Options, Stream, read_string(Stream, _, String)).

%!  read_file_to_codes(+File, -Codes, +Options) is det.
%   Codes is the text of File. Options are those of open/4, and tail(Tail).
read_file_to_codes(File, Codes, Options) :-
    option(tail(Tail), Options, []),
    with_file(File, Options, Stream, read_stream_to_codes(Stream, Codes, Tail)).

%!  read_file_to_terms(+File, -Terms, +Options) is det.
%   Terms are the clauses of File. Options are those of open/4, and tail(Tail).
read_file_to_terms(File, Terms, Options) :-
    option(tail(Tail), Options, []),
    with_file(File, Options, Stream, read_terms(Stream, Read, Tail)),
    Terms = Read.

read_terms(Stream, Terms, Tail) :-
    read(Stream, Term),
    (   Term == end_of_file
    ->  Terms = Tail
    ;   Terms = [Term|Later],
        read_terms(Stream, Later, Tail)
    ).

with_file(File, Options, Stream, Goal) :-
    setup_call_cleanup(open(File, read, Stream, Options), Goal, close(Stream)).

%!  read_clause(+Stream, -Term, +Options) is det.
%   The same as read_term/3.
read_clause(Stream, Term, Options) :-
    read_term(Stream, Term, Options).
