% Bytes as text, in the Base64 encoding.

:- module(base64, [base64/2]).

%!  base64(?Plain, ?Encoded) is det.
%   Encoded is the Base64 of Plain, whose characters must have codes below 256. A result is an atom.
base64(Plain, Encoded) :-
    (   nonvar(Plain)
    ->  atom_codes(Plain, Bytes),
        must_be(list(between(0, 255)), Bytes),
        '$base64_encode'(Bytes, Encoded)
    ;   '$base64_decode'(Encoded, Plain)
    ).
