% Identifiers that are unique with no registry.

:- module(uuid, [uuid/1, uuid/2, uuid_property/2]).

%!  uuid(-UUID) is det.
%!  uuid(-UUID, +Options) is det.
%   UUID is a random one, of version 4. With dns(Name) or url(Name) it is made from Name, as
%   version(3) or version(5). With format(integer) it is no atom.
uuid(UUID) :-
    uuid(UUID, []).

uuid(UUID, Options) :-
    (   member(Option-Last, [dns(Name)-'0', url(Name)-'1']),
        option(Option, Options)
    ->  option(version(Version), Options, 3),
        must_be(oneof([3, 5]), Version),
        atomic_list_concat(['6ba7b81', Last, '9dad11d180b400c04fd430c8'], Space),
        hex_bytes(Space, Start),
        string_bytes(Name, End, utf8),
        append(Start, End, Bytes),
        memberchk(Version-Algorithm, [3-md5, 5-sha1]),
        crypto_data_hash(Bytes, Hash, [algorithm(Algorithm), encoding(octet)]),
        sub_atom(Hash, 0, 32, _, Digits),
        atom_concat('0x', Digits, Text),
        atom_number(Text, Bits)
    ;   Version = 4,
        ( option(version(4), Options, 4) -> true ; '$not_honoured'('a `version` of UUID other than 4') ),
        Bits is random(1 << 128)
    ),
    Number is Bits /\ \ (15 << 76 \/ 3 << 62) \/ Version << 76 \/ 2 << 62,
    (   option(format(integer), Options)
    ->  UUID = Number
    ;   format(atom(Hex), "~`0t~16r~32|", [Number]),
        findall(Part, ( member(At-Length, [0-8, 8-4, 12-4, 16-4, 20-12]), sub_atom(Hex, At, Length, _, Part) ),
                Parts),
        atomic_list_concat(Parts, -, UUID)
    ).

%!  uuid_property(+UUID, ?Property) is semidet.
%   Property is its version(Number).
uuid_property(UUID, version(Version)) :-
    sub_atom(UUID, 14, 1, _, Digit),
    char_type(Digit, xdigit(Version)).
