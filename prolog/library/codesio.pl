% Writing terms to lists of character codes, and reading them back.

:- module(codesio,
          [ atom_to_chars/2, atom_to_chars/3, format_to_chars/3, format_to_chars/4,
            format_to_codes/3, format_to_codes/4, number_to_chars/2, number_to_chars/3,
            open_chars_stream/2, open_codes_stream/2, read_from_chars/2, read_from_codes/2,
            read_term_from_chars/3, read_term_from_codes/3, with_output_to_chars/2,
            with_output_to_chars/3, with_output_to_chars/4, with_output_to_codes/2,
            with_output_to_codes/3, with_output_to_codes/4, write_term_to_codes/3,
            write_term_to_codes/4, write_to_chars/2, write_to_chars/3, write_to_codes/2,
            write_to_codes/3
          ]).

:- meta_predicate
    with_output_to_chars(0, -),
    with_output_to_chars(0, -, -, ?),
    with_output_to_chars(0, -, ?),
    with_output_to_codes(0, -),
    with_output_to_codes(0, -, -, ?),
    with_output_to_codes(0, -, ?).

%!  format_to_codes(+Format, +Arguments, -Codes) is det.
%!  format_to_chars(+Format, +Arguments, -Codes) is det.
%   Codes are what format/2 would write.
format_to_codes(Format, Arguments, Codes) :-
    format(codes(Codes), Format, Arguments).

format_to_chars(Format, Arguments, Codes) :-
    format_to_codes(Format, Arguments, Codes).

%!  format_to_codes(+Format, +Arguments, -Codes, ?Tail) is det.
%   Like format_to_codes/3, with Codes ending in Tail.
format_to_codes(Format, Arguments, Codes, Tail) :-
    format(codes(Codes, Tail), Format, Arguments).

%!  write_to_codes(@Term, -Codes) is det.
%!  write_to_chars(@Term, -Codes) is det.
%!  atom_to_chars(@Term, -Codes) is det.
%!  number_to_chars(@Term, -Codes) is det.
%   Codes are what write/1 would write.
write_to_codes(Term, Codes) :-
    format_to_codes('~w', [Term], Codes).

write_to_chars(Term, Codes) :-
    write_to_codes(Term, Codes).

atom_to_chars(Term, Codes) :-
    write_to_codes(Term, Codes).

number_to_chars(Term, Codes) :-
    write_to_codes(Term, Codes).

%!  read_from_codes(+Codes, -Term) is det.
%!  read_from_chars(+Codes, -Term) is det.
%   Term is what Codes spell.
read_from_codes(Codes, Term) :-
    text_to_string(Codes, Text),
    term_string(Read, Text),
    Term = Read.

read_from_chars(Codes, Term) :-
    read_from_codes(Codes, Term).

%!  with_output_to_codes(:Goal, -Codes) is semidet.
%!  with_output_to_chars(:Goal, -Codes) is semidet.
%   Codes are what Goal writes, when it is called once.
with_output_to_codes(Goal, Codes) :-
    with_output_to(codes(Codes), Goal).

with_output_to_chars(Goal, Codes) :-
    with_output_to_codes(Goal, Codes).

%!  format_to_chars(+Format, +Arguments, -Codes, ?Tail) is det.
%!  write_to_codes(@Term, -Codes, ?Tail) is det.
%!  write_to_chars(@Term, -Codes, ?Tail) is det.
%!  atom_to_chars(@Term, -Codes, ?Tail) is det.
%!  number_to_chars(@Term, -Codes, ?Tail) is det.
%!  with_output_to_codes(:Goal, -Codes, ?Tail) is semidet.
%!  with_output_to_chars(:Goal, -Codes, ?Tail) is semidet.
%   Like those with no Tail, with Codes ending in Tail.
format_to_chars(Format, Arguments, Codes, Tail) :-
    format_to_codes(Format, Arguments, Codes, Tail).

write_to_codes(Term, Codes, Tail) :-
    format_to_codes('~w', [Term], Codes, Tail).

write_to_chars(Term, Codes, Tail) :-
    write_to_codes(Term, Codes, Tail).

atom_to_chars(Term, Codes, Tail) :-
    write_to_codes(Term, Codes, Tail).

number_to_chars(Term, Codes, Tail) :-
    write_to_codes(Term, Codes, Tail).

with_output_to_codes(Goal, Codes, Tail) :-
    with_output_to(codes(Codes, Tail), Goal).

with_output_to_chars(Goal, Codes, Tail) :-
    with_output_to_codes(Goal, Codes, Tail).

%!  with_output_to_codes(:Goal, -Stream, -Codes, ?Tail) is semidet.
%!  with_output_to_chars(:Goal, -Stream, -Codes, ?Tail) is semidet.
%   Like with_output_to_codes/3, and Goal may also write to Stream.
with_output_to_codes(Goal, Stream, Codes, Tail) :-
    with_output_to(codes(Codes, Tail), ( current_output(Stream), Goal )).

with_output_to_chars(Goal, Stream, Codes, Tail) :-
    with_output_to_codes(Goal, Stream, Codes, Tail).

%!  write_term_to_codes(@Term, -Codes, +Options) is det.
%!  write_term_to_codes(@Term, -Codes, ?Tail, +Options) is det.
%   Codes, up to Tail, are what write_term/2 would write.
write_term_to_codes(Term, Codes, Options) :-
    write_term_to_codes(Term, Codes, [], Options).

write_term_to_codes(Term, Codes, Tail, Options) :-
    format_to_codes('~W', [Term, Options], Codes, Tail).

%!  read_term_from_codes(+Codes, -Term, +Options) is det.
%!  read_term_from_chars(+Codes, -Term, +Options) is det.
%   Like read_term/2, from Codes.
read_term_from_codes(Codes, Term, Options) :-
    text_to_string(Codes, Text),
    term_string(Term, Text, Options).

read_term_from_chars(Codes, Term, Options) :-
    read_term_from_codes(Codes, Term, Options).

%!  open_codes_stream(+Codes, -Stream) is det.
%!  open_chars_stream(+Codes, -Stream) is det.
%   Stream reads Codes.
open_codes_stream(Codes, Stream) :-
    text_to_string(Codes, Text),
    open_string(Text, Stream).

open_chars_stream(Codes, Stream) :-
    open_codes_stream(Codes, Stream).
