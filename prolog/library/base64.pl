% Bytes as text, in the Base64 encoding.

:- module(base64,
          [ base64//1, base64/2, base64_encoded//2, base64_encoded/3, base64url//1, base64url/2
          ]).

%!  base64(?Plain, ?Encoded) is det.
%   Encoded is the Base64 of Plain, whose characters must have codes below 256. A result is an atom.
base64(Plain, Encoded) :-
    (   nonvar(Plain)
    ->  atom_codes(Plain, Bytes),
        must_be(list(between(0, 255)), Bytes),
        '$base64_encode'(Bytes, Encoded)
    ;   '$base64_decode'(Encoded, Plain)
    ).

%!  base64url(?Plain, ?Encoded) is det.
%   Like base64/2, with `-` and `_` for `+` and `/`.
base64url(Plain, Encoded) :-
    base64_encoded(Plain, Encoded, [charset(url), encoding(octet), as(atom)]).

%!  base64_encoded(?Plain, ?Encoded, +Options) is det.
%   Like base64/2. The options are charset(`classic` or `url`), padding(Bool), encoding(Name), by
%   default `utf8`, and as(`string` or `atom`) for the result.
base64_encoded(Plain, Encoded, Options) :-
    option(encoding(Encoding), Options, utf8),
    option(as(Type), Options, string),
    option(charset(Charset), Options, classic),
    must_be(oneof([atom, string]), Type),
    must_be(oneof([classic, url]), Charset),
    (   nonvar(Plain)
    ->  string_bytes(Plain, Bytes, Encoding),
        '$base64_encode'(Bytes, Padded),
        ( option(padding(false), Options) -> split_string(Padded, "", "=", [Classic]) ; Classic = Padded ),
        respelled(Charset, [(+)-(-), (/)-'_'], Classic, Text),
        Sink =.. [Type, Encoded]
    ;   respelled(Charset, [(-)-(+), '_'-(/)], Encoded, Classic),
        '$base64_decode'(Classic, Octets),
        atom_codes(Octets, Bytes),
        string_bytes(Text, Bytes, Encoding),
        Sink =.. [Type, Plain]
    ),
    format(Sink, "~w", [Text]).

respelled(classic, _, Text, Text).
respelled(url, Swaps, Text, New) :-
    foldl(swapped, Swaps, Text, New).

swapped(From-To, Text, New) :-
    atomic_list_concat(Parts, From, Text),
    atomic_list_concat(Parts, To, New).

%!  base64(?Codes)// is det.
%!  base64url(?Codes)// is det.
%!  base64_encoded(?Codes, +Options)// is det.
%   The Base64 of the bytes Codes.
base64(Codes) -->
    base64_encoded(Codes, []).

base64url(Codes) -->
    base64_encoded(Codes, [charset(url)]).

base64_encoded(Codes, Options) -->
    { merge_options([encoding(octet)], Options, All) },
    (   { nonvar(Codes) }
    ->  { base64_encoded(Codes, Encoded, All), string_codes(Encoded, Digits) },
        Digits
    ;   alphabet_run(Digits),
        { string_codes(Encoded, Digits), base64_encoded(Plain, Encoded, All), string_codes(Plain, Codes) }
    ).

alphabet_run(Digits) -->
    (   [Digit],
        { Digit < 128, ( code_type(Digit, csym) ; memberchk(Digit, `+/-=`) ) }
    ->  { Digits = [Digit|Later] },
        alphabet_run(Later)
    ;   { Digits = [] }
    ).
