% Characters as bytes, in the UTF-8 encoding.

:- module(utf8, [utf8_codes//1]).

%!  utf8_codes(?Codes)// is semidet.
%   The bytes that encode Codes. Either may be given.
utf8_codes([Code|Codes]) -->
    (   { var(Code) }
    ->  decoded(Code)
    ;   encoded(Code)
    ),
    !,
    utf8_codes(Codes).
utf8_codes([]) -->
    [].

% A code below Limit takes a first byte from Lead on, and Count more bytes of six bits each.
form(0x80, 0x00, 0).
form(0x800, 0xc0, 1).
form(0x10000, 0xe0, 2).
form(0x200000, 0xf0, 3).

encoded(Code) -->
    { form(Limit, Lead, Count),
      Code < Limit,
      First is Lead + (Code >> (6*Count)),
      findall(Byte,
              ( between(1, Count, N), Byte is 0x80 + (Code >> (6*(Count - N))) mod 64 ),
              Later)
    },
    [First],
    Later.

decoded(Code) -->
    [First],
    { form(Limit, Lead, Count),
      High is First - Lead,
      High >= 0,
      High << (6*Count) < Limit,
      length(Later, Count)
    },
    Later,
    { foldl(add_bits, Later, High, Code) }.

add_bits(Byte, Code0, Code) :-
    Byte >> 6 =:= 2,
    Code is Code0*64 + Byte - 0x80.
