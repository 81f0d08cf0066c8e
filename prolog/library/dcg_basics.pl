% library(dcg/basics): grammar rules for the usual pieces of a list of character codes.

:- module(dcg_basics,
          [ alpha_to_lower/3, atom/3, blank/2, blanks/2, blanks_to_nl/2, csym/3, digit/3, digits/3,
            eol/2, eos/2, float/3, integer/3, nonblank/3, nonblanks/3, number/3,
            prolog_var_name/3, remainder/3, string/3, string_without/4, white/2, whites/2,
            xdigit/3, xdigits/3, xinteger/3
          ]).

one(Type, Code) -->
    [Code],
    { nonvar(Code),
      code_type(Code, Type)
    }.

longest(Type, Codes) -->
    (   one(Type, Code)
    ->  { Codes = [Code|More] },
        longest(Type, More)
    ;   { Codes = [] }
    ).

written(Term, Codes, Tail) :-
    format(codes(Codes, Tail), "~w", [Term]).

%!  string(-Codes)// is nondet.
%   Any codes, the fewest first.
string([]) -->
    [].
string([Code|Codes]) -->
    [Code],
    string(Codes).

%!  string_without(+Stops, -Codes)// is det.
%   All the codes before the first that is in the text Stops.
string_without(Stops, Codes) -->
    { string_codes(Stops, StopCodes) },
    up_to(StopCodes, Codes).

up_to(Stops, Codes) -->
    (   [Code],
        { \+ memberchk(Code, Stops) }
    ->  { Codes = [Code|More] },
        up_to(Stops, More)
    ;   { Codes = [] }
    ).

%!  remainder(-Codes)// is det.
%   All that is left.
remainder(Codes, Input, []) :-
    '$skip_list'(_, Input, End),
    (   get_attr(End, pure_input, _)
    ->  lazy_list_materialize(End)
    ;   true
    ),
    Codes = Input.

%!  eos// is semidet.
%   The end of the input.
eos([], []).

%!  eol// is semidet.
%   The end of a line, or of the input.
eol -->
    (   `\n`
    ;   `\r\n`
    ;   eos
    ),
    !.

%!  blank// is semidet.
%   One character of white space, which may be a line end.
blank -->
    one(space, _).

%!  blanks// is det.
%   Any white space, line ends included.
blanks -->
    longest(space, _).

%!  blanks_to_nl// is semidet.
%   White space as far as the end of the line or of the input.
blanks_to_nl -->
    (   eol
    ->  []
    ;   blank,
        blanks_to_nl
    ).

%!  white// is semidet.
%   A space or a tab.
white -->
    one(white, _).

%!  whites// is det.
%   Any spaces and tabs.
whites -->
    longest(white, _).

%!  nonblank(-Code)// is semidet.
%   One visible character.
nonblank(Code) -->
    one(graph, Code).

%!  nonblanks(-Codes)// is det.
%   As many visible characters as there are.
nonblanks(Codes) -->
    longest(graph, Codes).

%!  csym(?Code)// is semidet.
%   A letter, a digit or an underscore.
csym(Code) -->
    one(csym, Code).

%!  alpha_to_lower(?Code)// is semidet.
%   A letter of either case, whose lower-case form is Code.
alpha_to_lower(Lower) -->
    [Code],
    {   var(Code)
    ->  Code = Lower
    ;   code_type(Code, alpha),
        code_type(Code, to_upper(Lower))
    }.

%!  digit(?Code)// is nondet.
%   One decimal digit.
digit(Code) -->
    [Code],
    { code_type(Code, digit) }.

%!  digits(?Codes)// is det.
%   As many decimal digits as there are.
digits([Code|Codes]) -->
    digit(Code),
    !,
    digits(Codes).
digits([]) -->
    [].

%!  integer(?Integer)// is semidet.
%   Decimal digits, after an optional sign.
integer(Integer) -->
    (   { integer(Integer) }
    ->  written(Integer)
    ;   signed_digits(Codes),
        { number_codes(Integer, Codes) }
    ).

signed_digits([Sign, Digit|Digits]) -->
    (   [Sign],
        { memberchk(Sign, `+-`) }
    ->  []
    ;   { Sign = 0'0 }
    ),
    digit_codes([Digit|Digits]).

% A digit may be a character too.

digit_codes(Codes) -->
    digits(Digits),
    { string_codes(Text, Digits),
      string_codes(Text, Codes)
    }.

%!  number(?Number)// is semidet.
%   An integer, with an optional fraction and exponent.
number(Number) -->
    (   { nonvar(Number) }
    ->  written(Number)
    ;   signed_digits(Whole),
        fraction(Fraction),
        exponent(Exponent),
        { append([Whole, Fraction, Exponent], Codes),
          number_codes(Number, Codes)
        }
    ).

fraction([0'., Digit|Digits]) -->
    `.`,
    digits([Digit|Digits]),
    !.
fraction([]) -->
    [].

exponent([0'e|Codes]) -->
    (   `e`
    ;   `E`
    ),
    signed_digits(Codes),
    !.
exponent([]) -->
    [].

%!  float(?Float)// is semidet.
%   A number with a fraction or an exponent.
float(Float) -->
    number(Float),
    { float(Float) }.

%!  xdigit(-Weight)// is semidet.
%   One hexadecimal digit.
xdigit(Weight) -->
    [Code],
    { code_type(Code, xdigit(Weight)) }.

%!  xdigits(-Weights)// is det.
%   As many hexadecimal digits as there are.
xdigits([Weight|Weights]) -->
    xdigit(Weight),
    !,
    xdigits(Weights).
xdigits([]) -->
    [].

%!  xinteger(?Integer)// is semidet.
%   An integer in hexadecimal digits.
xinteger(Integer, Codes, Tail) :-
    (   integer(Integer)
    ->  format(codes(Codes, Tail), "~16r", [Integer])
    ;   xdigits([First|Weights], Codes, Tail),
        foldl(shift_in, Weights, First, Integer)
    ).

shift_in(Weight, Before, After) :-
    After is 16 * Before + Weight.

%!  atom(+Atom)// is det.
%   The characters of Atom, which must be given.
atom(Atom) -->
    { must_be(nonvar, Atom) },
    written(Atom).

%!  prolog_var_name(-Name)// is semidet.
%   The name of a Prolog variable, as an atom.
prolog_var_name(Name) -->
    one(prolog_var_start, First),
    longest(prolog_identifier_continue, Others),
    { atom_codes(Name, [First|Others]) }.
