% Text as a list of words, numbers and punctuation marks.

:- module(readln, [readln/1, tokenize_atom/2]).

%!  readln(-Tokens) is det.
%   Reads a line, and splits it into words, numbers with no sign, and single other characters.
readln(Tokens) :-
    current_input(Stream),
    read_string(Stream, "\n", "", _, Line),
    split(style(csym, none), Line, Tokens).

%!  tokenize_atom(+Text, -Tokens) is det.
%   Splits Text like readln/1, but a number may have a minus sign, and `_` is no part of a word.
tokenize_atom(Text, Tokens) :-
    split(style(alnum, 0'-), Text, Tokens).

split(Style, Text, Tokens) :-
    string_codes(Text, Codes),
    phrase(tokens(Style, Found), Codes),
    Tokens = Found.

tokens(Style, Tokens) -->
    blanks,
    (   token(Style, Token)
    ->  { Tokens = [Token|Later] },
        tokens(Style, Later)
    ;   { Tokens = [] }
    ).

token(style(_, Sign), Number) -->
    \+ \+ ( digit(_) ; [Sign] ),
    number(Number).
token(style(Class, _), Word) -->
    word(Class, [First|Rest]),
    { atom_codes(Word, [First|Rest]) }.
token(_, Mark) -->
    [Code],
    { char_code(Mark, Code) }.

word(Class, Codes) -->
    (   [Code],
        { code_type(Code, Class) }
    ->  { Codes = [Code|Rest] },
        word(Class, Rest)
    ;   { Codes = [] }
    ).
