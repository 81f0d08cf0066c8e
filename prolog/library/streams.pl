% More on streams: copying, waiting for input, and catching what several are given.

:- module(streams,
          [ byte_count/2, copy_stream_data/3, fast_read/2, fast_term_serialized/2, fast_write/2,
            fill_buffer/1, read_pending_chars/3, read_pending_codes/3, set_prolog_IO/3,
            string_bytes/3, wait_for_input/3, with_output_to/3, '$on_close'/2, '$stream_closed'/2
          ]).

:- meta_predicate
    with_output_to(+, 0, +).

:- dynamic
    on_close/2.                         % Stream, Closure

% Closure is called with the text that Stream was given, once that is closed.
'$on_close'(Stream, Closure) :-
    '$watch_stream'(Stream),
    assertz(on_close(Stream, Closure)).

'$stream_closed'(Stream, Text) :-
    forall(retract(on_close(Stream, Closure)), call(Closure, Text)).

%!  copy_stream_data(+In, +Out, +Length) is det.
%   Like copy_stream_data/2, for at most Length characters.
copy_stream_data(In, Out, Length) :-
    must_be(nonneg, Length),
    read_string(In, Length, Text),
    write(Out, Text).

%!  byte_count(+Stream, -Count) is det.
%   Count bytes have passed through Stream.
byte_count(Stream, Count) :-
    stream_property(Stream, position(Position)),
    stream_position_data(byte_count, Position, Count),
    !.

%!  fill_buffer(+Stream) is det.
%   Waits until Stream has something to read, or has ended.
fill_buffer(Stream) :-
    ignore(at_end_of_stream(Stream)).

%!  read_pending_codes(+Stream, -Codes, ?Tail) is det.
%!  read_pending_chars(+Stream, -Chars, ?Tail) is det.
%   Reads what has arrived, and does not wait for more. At the end of Stream, Tail is `[]`.
read_pending_codes(Stream, Codes, Tail) :-
    pending(Stream, Text, Tail),
    format(codes(Codes, Tail), "~s", [Text]).

read_pending_chars(Stream, Chars, Tail) :-
    pending(Stream, Text, Tail),
    format(chars(Chars, Tail), "~s", [Text]).

pending(Stream, Text, Tail) :-
    (   '$pending_input'(Stream, Count)
    ->  read_string(Stream, Count, Text),
        ( Count =:= 0 -> Tail = [] ; true )
    ;   Text = ""
    ).

%!  wait_for_input(+Streams, -Ready, +Seconds) is det.
%   Ready are those of Streams that can be read with no wait, as soon as there are any, or `[]`
%   after Seconds, which may be `infinite`.
wait_for_input(Streams, Ready, Seconds) :-
    must_be(list, Streams),
    get_time(Now),
    (   Seconds == infinite
    ->  Due is inf
    ;   Due is Now + Seconds
    ),
    ready_by(Due, Streams, Found),
    Ready = Found.

ready_by(Due, Streams, Ready) :-
    findall(Stream, ( member(Stream, Streams), '$pending_input'(Stream, _) ), Found),
    get_time(Now),
    (   Found == [],
        Now < Due
    ->  ready_by(Due, Streams, Ready)
    ;   Ready = Found
    ).

%!  with_output_to(+Sink, :Goal, +Options) is semidet.
%   Like with_output_to/2, and it also catches what goes to the streams whose aliases are in the
%   option capture(Aliases). With color(true), the output counts as a terminal.
with_output_to(Sink, Goal, Options) :-
    option(capture(Aliases), Options, []),
    option(color(IsTerminal), Options, false),
    must_be(list(oneof([user_output, user_error])), Aliases),
    findall(Alias-Old, ( member(Alias, Aliases), stream_property(Old, alias(Alias)) ), Saved),
    with_output_to(Sink, capturing(Saved, IsTerminal, Goal)).

capturing(Saved, IsTerminal, Goal) :-
    current_output(Stream),
    set_stream(Stream, tty(IsTerminal)),
    setup_call_cleanup(forall(member(Alias-_, Saved), set_stream(Stream, alias(Alias))),
                       once(Goal),
                       forall(member(Alias-Old, Saved), set_stream(Old, alias(Alias)))).

%!  set_prolog_IO(+In, +Out, +Errors) is det.
%   Makes these the standard streams, and the first two the current ones.
set_prolog_IO(In, Out, Errors) :-
    set_stream(In, alias(user_input)),
    set_stream(Out, alias(user_output)),
    set_stream(Errors, alias(user_error)),
    set_input(In),
    set_output(Out).

%!  fast_term_serialized(?Term, ?String) is det.
%!  fast_write(+Stream, +Term) is det.
%!  fast_read(+Stream, -Term) is det.
%   Terms as bytes, which only minipl reads back: their canonical text in UTF-8, on one line.
fast_term_serialized(Term, String) :-
    (   var(String)
    ->  format(string(Text), "~k", [Term]),
        string_bytes(Text, Bytes, utf8),
        string_codes(String, Bytes)
    ;   string_codes(String, Bytes),
        string_bytes(Text, Bytes, utf8),
        term_string(Read, Text, [module(system)]),
        Term = Read
    ).

fast_write(Stream, Term) :-
    fast_term_serialized(Term, String),
    format(Stream, "~s~n", [String]).

fast_read(Stream, Term) :-
    read_line_to_string(Stream, Line),
    (   Line == end_of_file
    ->  Term = end_of_file
    ;   fast_term_serialized(Term, Line)
    ).

%!  string_bytes(?String, ?Bytes, +Encoding) is det.
%   Bytes spell String in Encoding: `utf8`, `text`, `utf16be`, `utf16le`, `iso_latin_1`, `octet` or
%   `ascii`.
string_bytes(String, Bytes, Encoding) :-
    must_be(oneof([utf8, text, utf16be, utf16le, iso_latin_1, octet, ascii]), Encoding),
    (   nonvar(String)
    ->  text_to_string(String, Text),
        string_codes(Text, Codes),
        (   encoded(Encoding, Codes, Found)
        ->  Bytes = Found
        ;   representation_error(encoding)
        )
    ;   must_be(list(between(0, 255)), Bytes),
        (   encoded(Encoding, Codes, Bytes)
        ->  string_codes(String, Codes)
        ;   domain_error(Encoding, Bytes)
        )
    ).

encoded(Encoding, Codes, Bytes) :-
    (   memberchk(Encoding, [utf8, text])
    ->  phrase(utf8_codes(Codes), Bytes)
    ;   memberchk(Encoding, [utf16be, utf16le])
    ->  (   is_list(Codes)
        ->  foldl(to_utf16(Encoding), Codes, Bytes, [])
        ;   from_utf16(Encoding, Codes, Bytes)
        )
    ;   Codes = Bytes,
        \+ ( member(Code, Codes), ( Code > 255 ; Encoding == ascii, Code > 127 ) )
    ).

to_utf16(Order, Code) -->
    (   { Code > 0xFFFF }
    ->  { First is 0xD7C0 + (Code >> 10), Second is 0xDC00 + (Code /\ 0x3FF) },
        to_utf16(Order, First),
        to_utf16(Order, Second)
    ;   { divmod(Code, 256, High, Low) },
        unit(Order, High, Low)
    ).

from_utf16(Order, Codes, Bytes) :-
    (   Bytes == []
    ->  Codes = []
    ;   unit(Order, High, Low, Bytes, After),
        (   between(0xD8, 0xDB, High)
        ->  unit(Order, NextHigh, NextLow, After, Rest),
            Code is (High * 256 + Low - 0xD7C0) << 10 + (NextHigh /\ 3) * 256 + NextLow
        ;   Code is High * 256 + Low,
            Rest = After
        ),
        Codes = [Code|Later],
        from_utf16(Order, Later, Rest)
    ).

unit(utf16be, High, Low) -->
    [High, Low].
unit(utf16le, High, Low) -->
    [Low, High].
