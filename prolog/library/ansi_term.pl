% Coloured output.

:- module(ansi_term, [ansi_format/3, ansi_get_color/2, ansi_hyperlink/2, ansi_hyperlink/3]).

%!  ansi_format(+Attributes, +Format, +Arguments) is det.
%   Like format/2. On a terminal, the text has the Attributes: `bold`, `faint`, `italic`,
%   `underline`, fg(Colour), bg(Colour), or hfg(Colour) and hbg(Colour) for bright colours.
ansi_format(Attributes, Format, Arguments) :-
    flatten([Attributes], Listed),
    convlist(attribute_code, Listed, Codes),
    (   Codes \== [],
        shows_colour
    ->  atomic_list_concat(Codes, ;, Joined),
        format(string(Text), Format, Arguments),
        format("\e[~am~s\e[0m", [Joined, Text])
    ;   format(Format, Arguments)
    ).

shows_colour :-
    current_output(Stream),
    stream_property(Stream, tty(true)),
    \+ ( getenv('NO_COLOR', Value), Value \== '' ).

attribute_code(Attribute, Code) :-
    nth1(Code, [bold, faint, italic, underline], Attribute).
attribute_code(Attribute, Code) :-
    member(Attribute-Base, [fg(Colour)-30, bg(Colour)-40, hfg(Colour)-90, hbg(Colour)-100]),
    nth0(Offset, [black, red, green, yellow, blue, magenta, cyan, white], Colour),
    Code is Base + Offset.

%!  ansi_hyperlink(+Stream, +Place) is det.
%!  ansi_hyperlink(+Stream, +Place, +Label) is det.
%   Writes Place: a URL, a file, or File:Line. minipl makes no links, so Label is not needed.
ansi_hyperlink(Stream, Place) :-
    write(Stream, Place).

ansi_hyperlink(Stream, Place, _) :-
    ansi_hyperlink(Stream, Place).

%!  ansi_get_color(+Which, -Colour) is semidet.
%   Fails, as minipl does not ask the terminal for its colours.
ansi_get_color(_, _) :-
    fail.
