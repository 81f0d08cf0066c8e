% Writing terms to lists of character codes, and reading them back.

:- module(codesio,
          [ atom_to_chars/2, format_to_chars/3, format_to_codes/3, format_to_codes/4,
            number_to_chars/2, read_from_chars/2, read_from_codes/2, with_output_to_chars/2,
            with_output_to_codes/2, write_to_chars/2, write_to_codes/2
          ]).

:- meta_predicate
    with_output_to_chars(0, -),
    with_output_to_codes(0, -).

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
