% Input and output in the Edinburgh manner, where a file's name stands for its stream.

:- module(edinburgh,
          [ append/1, fileerrors/2, get/1, get/2, get0/1, get0/2, put/1, put/2, see/1, seeing/1,
            seen/0, skip/1, skip/2, skip_line/0, skip_line/1, tell/1, telling/1, told/0, unknown/2
          ]).

:- meta_predicate
    unknown(-, :).

:- dynamic
    named_stream/3,                     % Direction, Name, Stream
    interrupted/2.                      % Direction, Stream: the latest first

%!  see(+Source) is det.
%   Makes a file or a stream the current input. `user` is standard input.
see(Source) :-
    switch(input, read, Source).

%!  tell(+Sink) is det.
%   Makes a file or a stream the current output. `user` is standard output.
tell(Sink) :-
    switch(output, write, Sink).

%!  append(+File) is det.
%   Like tell/1, but adds to what File holds.
append(File) :-
    switch(output, append, File).

%!  seeing(-Source) is det.
%   Source is the current input, as see/1 takes it.
seeing(Source) :-
    current_name(input, Source).

%!  telling(-Sink) is det.
%   Sink is the current output, as tell/1 takes it.
telling(Sink) :-
    current_name(output, Sink).

%!  seen is det.
%   Closes the current input, and returns to the one before it.
seen :-
    finish(input).

%!  told is det.
%   Closes the current output, and returns to the one before it.
told :-
    finish(output).

standard(input, user_input).
standard(output, user_output).

current(input, Stream) :-
    current_input(Stream).
current(output, Stream) :-
    current_output(Stream).

make_current(input, Stream) :-
    set_input(Stream).
make_current(output, Stream) :-
    set_output(Stream).

switch(Direction, Mode, Name) :-
    must_be(nonvar, Name),
    (   Name == user
    ->  standard(Direction, Stream)
    ;   is_stream(Name)
    ->  Stream = Name
    ;   named_stream(Direction, Name, Stream),
        is_stream(Stream)
    ->  true
    ;   open(Name, Mode, Stream),
        assertz(named_stream(Direction, Name, Stream)),
        current(Direction, Previous),
        asserta(interrupted(Direction, Previous))
    ),
    make_current(Direction, Stream).

current_name(Direction, Name) :-
    current(Direction, Stream),
    standard(Direction, Alias),
    (   stream_property(Stream, alias(Alias))
    ->  Name = user
    ;   Name = Stream
    ).

finish(Direction) :-
    current(Direction, Stream),
    retractall(named_stream(Direction, _, Stream)),
    close(Stream),
    (   retract(interrupted(Direction, Previous)),
        is_stream(Previous)
    ->  make_current(Direction, Previous)
    ;   true
    ).

%!  get0(-Code) is det.
%   The old name of get_code/1.
get0(Code) :-
    get_code(Code).

%!  get0(+Stream, -Code) is det.
%   The old name of get_code/2.
get0(Stream, Code) :-
    get_code(Stream, Code).

%!  get(-Code) is det.
%   Reads the next character that is not white space, or -1.
get(Code) :-
    current_input(Stream),
    get(Stream, Code).

%!  get(+Stream, -Code) is det.
%   Like get/1, from Stream.
get(Stream, Code) :-
    get_code(Stream, Next),
    (   code_type(Next, space)
    ->  get(Stream, Code)
    ;   Code = Next
    ).

%!  skip(+Char) is det.
%   Reads up to and including Char, which may be a code, or to the end.
skip(Char) :-
    current_input(Stream),
    skip(Stream, Char).

%!  skip(+Stream, +Char) is det.
%   Like skip/1, from Stream.
skip(Stream, Char) :-
    read_string(Stream, [Char], "", _, _).

%!  skip_line is det.
%   Reads up to and including the end of the line.
skip_line :-
    skip(0'\n).

%!  skip_line(+Stream) is det.
%   Like skip_line/0, from Stream.
skip_line(Stream) :-
    skip(Stream, 0'\n).

%!  put(+Char) is det.
%   Writes a character, given as itself or as its code.
put(Char) :-
    current_output(Stream),
    put(Stream, Char).

%!  put(+Stream, +Char) is det.
%   Like put/1, to Stream.
put(Stream, Char) :-
    (   integer(Char)
    ->  put_code(Stream, Char)
    ;   put_char(Stream, Char)
    ).

%!  unknown(-Old, :New) is det.
%   Old is the flag `unknown`, and New becomes it. `trace` stands for `error`.
unknown(Old, Module:New) :-
    current_prolog_flag(unknown, Value),
    ( Value == error -> Old = trace ; Old = Value ),
    ( New == trace -> Next = error ; Next = New ),
    set_prolog_flag(Module:unknown, Next).

%!  fileerrors(-Old, +New) is det.
%   A file that cannot be opened is always an error, so Old is `true`.
fileerrors(true, New) :-
    (   New == true
    ->  true
    ;   '$not_honoured'('`fileerrors/2`')
    ).
