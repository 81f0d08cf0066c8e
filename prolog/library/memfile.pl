% Files that live in memory. Offsets and sizes count characters.

:- module(memfile,
          [ atom_to_memory_file/2, delete_memory_file/3, free_memory_file/1, insert_memory_file/3,
            memory_file_line_position/4, memory_file_substring/5, memory_file_to_atom/2,
            memory_file_to_atom/3, memory_file_to_codes/2, memory_file_to_codes/3,
            memory_file_to_string/2, memory_file_to_string/3, new_memory_file/1, open_memory_file/3,
            open_memory_file/4, size_memory_file/2, size_memory_file/3
          ]).

:- dynamic
    content/3,                          % File, Text, its encoding
    writer/2.                           % File, Stream

%!  new_memory_file(-File) is det.
%!  atom_to_memory_file(+Text, -File) is det.
%   File is new, and empty or holding Text. It lasts until free_memory_file/1.
new_memory_file(File) :-
    atom_to_memory_file('', File).

atom_to_memory_file(Text, '$memory_file'(Number)) :-
    atom_string(Text, String),
    flag('$memory_files', Number, Number + 1),
    assertz(content('$memory_file'(Number), String, utf8)).

%!  free_memory_file(+File) is det.
%   Frees File, and closes a stream that writes it.
free_memory_file(File) :-
    must_be(ground, File),
    forall(writer(File, Stream), close(Stream)),
    retractall(content(File, _, _)).

held(File, Text, Encoding) :-
    must_be(ground, File),
    (   writer(File, _)
    ->  throw(error(permission_error(access, memory_file, File), context(_, 'it is open for writing')))
    ;   content(File, Found, Own)
    ->  Text-Encoding = Found-Own
    ;   existence_error(memory_file, File)
    ).

% Text is what the file's bytes say in Encoding.
held_as(File, Encoding, Text) :-
    held(File, Stored, Own),
    (   ( var(Encoding) ; Encoding == Own )
    ->  Encoding-Text = Own-Stored
    ;   string_bytes(Stored, Bytes, Own),
        string_bytes(Text, Bytes, Encoding)
    ).

store(File, Encoding, Parts) :-
    atomics_to_string(Parts, Text),
    retractall(content(File, _, _)),
    assertz(content(File, Text, Encoding)).

%!  open_memory_file(+File, +Mode, -Stream) is det.
%!  open_memory_file(+File, +Mode, -Stream, +Options) is det.
%   Opens File to `read`, `write`, `append`, or `insert` or `update` at its start. The options are
%   encoding(Name) and free_on_close(true).
open_memory_file(File, Mode, Stream) :-
    open_memory_file(File, Mode, Stream, []).

open_memory_file(File, Mode, Stream, Options) :-
    must_be(oneof([read, write, append, insert, update]), Mode),
    ignore(option(encoding(Encoding), Options)),
    held_as(File, Encoding, Old),
    (   Mode == read
    ->  open_string(Old, Stream),
        ( Encoding == octet -> set_stream(Stream, type(binary)) ; true )
    ;   '$open_memory'(Stream),
        assertz(writer(File, Stream)),
        '$on_close'(Stream, memfile:written(File, Mode, Encoding, Old))
    ),
    (   option(free_on_close(true), Options)
    ->  '$on_close'(Stream, memfile:freed(File))
    ;   true
    ).

written(File, Mode, Encoding, Old, New) :-
    retractall(writer(File, _)),
    string_length(New, Length),
    ( sub_string(Old, Length, _, 0, Rest) -> true ; Rest = "" ),
    memberchk(Mode-Parts, [write-[New], append-[Old, New], insert-[New, Old], update-[New, Rest]]),
    store(File, Encoding, Parts).

freed(File, _) :-
    free_memory_file(File).

%!  memory_file_to_string(+File, -String) is det.
%!  memory_file_to_string(+File, -String, +Encoding) is det.
%!  memory_file_to_atom(+File, -Atom) is det.
%!  memory_file_to_atom(+File, -Atom, +Encoding) is det.
%!  memory_file_to_codes(+File, -Codes) is det.
%!  memory_file_to_codes(+File, -Codes, +Encoding) is det.
%   What File holds, in the Encoding given or else in its own.
memory_file_to_string(File, String) :-
    held(File, String, _).

memory_file_to_string(File, String, Encoding) :-
    held_as(File, Encoding, Text),
    String = Text.

memory_file_to_atom(File, Atom) :-
    memory_file_to_atom(File, Atom, _).

memory_file_to_atom(File, Atom, Encoding) :-
    held_as(File, Encoding, Text),
    atom_string(Atom, Text).

memory_file_to_codes(File, Codes) :-
    memory_file_to_codes(File, Codes, _).

memory_file_to_codes(File, Codes, Encoding) :-
    held_as(File, Encoding, Text),
    string_codes(Text, Codes).

%!  size_memory_file(+File, -Size) is det.
%!  size_memory_file(+File, -Size, +Encoding) is det.
%   File holds Size characters.
size_memory_file(File, Size) :-
    size_memory_file(File, Size, _).

size_memory_file(File, Size, Encoding) :-
    held_as(File, Encoding, Text),
    string_length(Text, Size).

%!  memory_file_substring(+File, ?Before, ?Length, ?After, -String) is nondet.
%   Like sub_string/5, for what File holds.
memory_file_substring(File, Before, Length, After, String) :-
    held(File, Text, _),
    sub_string(Text, Before, Length, After, String).

%!  insert_memory_file(+File, +Offset, +Text) is det.
%!  delete_memory_file(+File, +Offset, +Length) is det.
%   Puts Text in at Offset, or takes up to Length characters out from there.
insert_memory_file(File, Offset, Text) :-
    text_to_string(Text, String),
    splice(File, Offset, 0, String).

delete_memory_file(File, Offset, Length) :-
    must_be(nonneg, Length),
    splice(File, Offset, Length, "").

splice(File, Offset, Length, New) :-
    held(File, Text, Encoding),
    (   sub_string(Text, 0, Offset, _, Front)
    ->  End is Offset + Length,
        ( sub_string(Text, End, _, 0, Back) -> true ; Back = "" ),
        store(File, Encoding, [Front, New, Back])
    ;   domain_error(offset, Offset)
    ).

%!  memory_file_line_position(+File, ?Line, ?Column, ?Offset) is semidet.
%   Offset is at Column, from 0, of Line, from 1. Either it or both of those must be given.
memory_file_line_position(File, Line, Column, Offset) :-
    held(File, Text, _),
    (   integer(Offset)
    ->  sub_string(Text, 0, Offset, _, Front),
        split_string(Front, "\n", "", Lines),
        length(Lines, Line),
        last(Lines, Last),
        string_length(Last, Column)
    ;   split_string(Text, "\n", "", Lines),
        succ(Count, Line),
        length(Earlier, Count),
        append(Earlier, [This|_], Lines),
        string_length(This, Length),
        Column =< Length,
        maplist(string_length, Earlier, Lengths),
        sum_list([Count, Column|Lengths], Offset)
    ).
