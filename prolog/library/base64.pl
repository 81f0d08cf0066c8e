% Bytes as text, in the Base64 encoding.

:- module(base64, [base64/2]).

%!  base64(?Plain, ?Encoded) is det.
%   Encoded is the Base64 of Plain, whose characters must have codes below 256. A result is an atom.
base64(Plain, Encoded) :-
    (   nonvar(Plain)
    ->  atom_codes(Plain, Bytes),
        must_be(list(between(0, 255)), Bytes),
        regroup(Bytes, 8, 6, 0/0, Sixes, Rest/Count),
        findall(Last, ( Count > 0, Last is Rest << (6 - Count) ), Final),
        append(Sixes, Final, Values),
        maplist(digit_value, Digits, Values),
        length(Digits, Length),
        Padding is -Length mod 4,
        format(atom(Encoded), "~s~*c", [Digits, Padding, 0'=])
    ;   atom_chars(Encoded, Chars),
        delete(Chars, =, Digits),
        maplist(digit_value, Digits, Values),
        regroup(Values, 6, 8, 0/0, Bytes, _),
        atom_codes(Plain, Bytes)
    ).

% Cuts numbers of From bits into numbers of To bits. Bits/Count are those in hand.
regroup(Input, From, To, Bits/Count, Output, Rest) :-
    (   Count >= To
    ->  Fewer is Count - To,
        Next is Bits >> Fewer,
        Left is Bits /\ ((1 << Fewer) - 1),
        Output = [Next|Later],
        regroup(Input, From, To, Left/Fewer, Later, Rest)
    ;   Input = [Number|Numbers]
    ->  Joined is (Bits << From) \/ Number,
        More is Count + From,
        regroup(Numbers, From, To, Joined/More, Output, Rest)
    ;   Output = [],
        Rest = Bits/Count
    ).

digit_value(Digit, Value) :-
    (   sub_atom('ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/', Value, 1, _, Digit)
    ->  true
    ;   syntax_error(base64_char(Digit))
    ).
