% Classes of characters, under their names in Quintus Prolog. char_type/2 has more.

:- module(ctypes,
          [ is_alnum/1, is_alpha/1, is_ascii/1, is_cntrl/1, is_csym/1, is_csymf/1, is_digit/1,
            is_digit/3, is_endfile/1, is_endline/1, is_graph/1, is_lower/1, is_newline/1,
            is_newpage/1, is_paren/2, is_period/1, is_print/1, is_punct/1, is_quote/1, is_space/1,
            is_upper/1, is_white/1, to_lower/2, to_upper/2, upper_lower/2
          ]).

%!  is_alnum(?Code) is nondet.
%   Code is a letter or a digit.
is_alnum(Code) :-
    code_type(Code, alnum).

%!  is_alpha(?Code) is nondet.
%   Code is a letter.
is_alpha(Code) :-
    code_type(Code, alpha).

%!  is_csym(?Code) is nondet.
%   Code is a letter, a digit or `_`.
is_csym(Code) :-
    code_type(Code, csym).

%!  is_csymf(?Code) is nondet.
%   Code is a letter or `_`.
is_csymf(Code) :-
    code_type(Code, csymf).

%!  is_digit(?Code) is nondet.
%   Code is a decimal digit.
is_digit(Code) :-
    code_type(Code, digit).

%!  is_graph(?Code) is nondet.
%   Code is a visible character.
is_graph(Code) :-
    code_type(Code, graph).

%!  is_lower(?Code) is nondet.
%   Code is a lower-case letter.
is_lower(Code) :-
    code_type(Code, lower).

%!  is_upper(?Code) is nondet.
%   Code is an upper-case letter.
is_upper(Code) :-
    code_type(Code, upper).

%!  is_punct(?Code) is nondet.
%   Code is a punctuation mark.
is_punct(Code) :-
    code_type(Code, punct).

%!  is_space(?Code) is nondet.
%   Code is white space.
is_space(Code) :-
    code_type(Code, space).

%!  is_white(?Code) is nondet.
%   Code is a space or a tab.
is_white(Code) :-
    code_type(Code, white).

%!  is_digit(+Code, +Base, -Weight) is semidet.
%   Code is the digit for Weight in Base, which is at most 16.
is_digit(Code, Base, Weight) :-
    code_type(Code, xdigit(Weight)),
    Weight < Base.

%!  upper_lower(?Upper, ?Lower) is semidet.
%   Upper and Lower are the codes of one letter in its two cases.
upper_lower(Upper, Lower) :-
    code_type(Upper, upper(Lower)).

%!  to_lower(+Code, -Lower) is det.
%   Lower is Code in lower case, if that is a letter, and otherwise Code.
to_lower(Code, Lower) :-
    (   upper_lower(Code, Letter)
    ->  Lower = Letter
    ;   Lower = Code
    ).

%!  to_upper(+Code, -Upper) is det.
%   Like to_lower/2, for upper case.
to_upper(Code, Upper) :-
    (   code_type(Code, lower(Letter))
    ->  Upper = Letter
    ;   Upper = Code
    ).

%!  is_newline(?Code) is semidet.
%   Code ends a line.
is_newline(0'\n).

%!  is_endfile(?Code) is semidet.
%   Code is -1, which stands for the end of the input.
is_endfile(-1).

%!  is_period(?Code) is nondet.
%   Code ends a sentence.
is_period(Code) :-
    code_type(Code, period).

%!  is_quote(?Code) is nondet.
%   Code is a single, double or back quote.
is_quote(Code) :-
    code_type(Code, quote).

%!  is_ascii(?Code) is nondet.
%!  is_cntrl(?Code) is nondet.
%!  is_print(?Code) is nondet.
%   Code is below 128; a control character; a visible one or a space.
is_ascii(Code) :-
    between(0, 127, Code).

is_cntrl(Code) :-
    code_type(Code, cntrl).

is_print(Code) :-
    (   Code = 0'\s
    ;   is_graph(Code)
    ).

%!  is_endline(?Code) is nondet.
%!  is_newpage(?Code) is semidet.
%   Code ends a line, or a page.
is_endline(Code) :-
    between(0'\n, 0'\r, Code).

is_newpage(0'\f).

%!  is_paren(?Open, ?Close) is nondet.
%   The codes are a pair of brackets.
is_paren(0'(, 0')).
is_paren(0'[, 0']).
is_paren(0'{, 0'}).
