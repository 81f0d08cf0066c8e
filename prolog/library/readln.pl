% Text as a list of words, numbers and punctuation marks.

:- module(readln, [readln/1, readln/2, readln/5, tokenize_atom/2]).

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
        {   Class = letter_or(Others)
        ->  once(( memberchk(Code, Others) ; code_type(Code, csymf), Code \== 0'_ ))
        ;   code_type(Code, Class)
        }
    ->  { Codes = [Code|Rest] },
        word(Class, Rest)
    ;   { Codes = [] }
    ).

%!  readln(-Tokens, -Last) is det.
%!  readln(-Tokens, -Last, ?Stops, ?WordCodes, ?Case) is det.
%   Like readln/1, up to one of the codes Stops, by default a line end. Last is that code, or
%   `end_of_file`. Words have letters and WordCodes, by default `_` and the digits, and are put in
%   lower case if Case is `lowercase`.
readln(Tokens, Last) :-
    readln(Tokens, Last, _, _, _).

readln(Tokens, Last, Stops, WordCodes, Case) :-
    ignore(Stops = `\n`),
    ignore(WordCodes = `_0123456789`),
    ignore(Case = uppercase),
    maplist(text_to_string, [Stops, WordCodes], [Separators, Extra]),
    current_input(Stream),
    read_string(Stream, Separators, "", Stop, Line),
    (   Stop == -1
    ->  Last-Whole = end_of_file-Line
    ;   Last = Stop,
        format(string(Whole), "~s~c", [Line, Stop])
    ),
    ( Case == lowercase -> string_lower(Whole, Text) ; Text = Whole ),
    string_codes(Extra, Codes),
    split(style(letter_or(Codes), none), Text, Tokens).
