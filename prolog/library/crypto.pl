% Message digests, with library(md5) and library(sha). Data is any text. The option algorithm(Name)
% is `md5`, `sha1`, `sha224`, `sha256`, `sha384`, `sha512` or `sha512_256`, and encoding(Name) is
% `utf8` or `octet`.

:- module(crypto,
          [ crypto_context_hash/2, crypto_context_new/2, crypto_data_context/3, crypto_data_hash/3,
            crypto_data_hkdf/4, crypto_file_hash/3, crypto_generate_prime/3, crypto_is_prime/2,
            crypto_modular_inverse/3, crypto_n_random_bytes/2, file_sha1/2, hash_atom/2,
            hex_bytes/2, hmac_sha/4, md5_hash/3, sha_hash/3, sha_hash_ctx/4, sha_new_ctx/2,
            variant_sha1/2
          ]).

%!  md5_hash(+Data, -Hash, +Options) is det.
%   Hash is the MD5 digest of Data, as an atom of hexadecimal digits.
md5_hash(Data, Hash, Options) :-
    option(encoding(Encoding), Options, utf8),
    '$digest'(md5, Encoding, [], [Data], Bytes),
    '$hex'(Bytes, Hash).

%!  sha_hash(+Data, -Bytes, +Options) is det.
%   Bytes are the digest of Data, by default with `sha1`.
sha_hash(Data, Bytes, Options) :-
    sha_new_ctx(Context, Options),
    sha_hash_ctx(Context, Data, _, Bytes).

%!  sha_new_ctx(-Context, +Options) is det.
%   Context is a digest of no data yet, by default with `sha1`.
sha_new_ctx(Context, Options) :-
    context(sha1, Options, Context).

%!  sha_hash_ctx(+Context, +Data, -Next, -Bytes) is det.
%   Next is Context with Data added, and Bytes are its digest.
sha_hash_ctx(Context, Data, Next, Bytes) :-
    crypto_data_context(Data, Context, Next),
    context_bytes(Next, Bytes).

%!  hmac_sha(+Key, +Data, +Algorithm, -Bytes) is det.
%   Bytes are the HMAC of Data under Key, which are both octets.
hmac_sha(Key, Data, Algorithm, Bytes) :-
    '$digest'(Algorithm, octet, [Key], [Data], Bytes).

%!  hash_atom(+Bytes, -Hex) is det.
%   Hex is an atom with two hexadecimal digits for each of Bytes.
hash_atom(Bytes, Hex) :-
    '$hex'(Bytes, Hex).

%!  hex_bytes(?Hex, ?Bytes) is det.
%   Like hash_atom/2, in either direction.
hex_bytes(Hex, Bytes) :-
    (   ground(Hex)
    ->  text_to_string(Hex, String),
        string_codes(String, Codes),
        (   digit_pairs(Codes, Found)
        ->  Bytes = Found
        ;   domain_error(hex_encoding, Hex)
        )
    ;   '$hex'(Bytes, Hex)
    ).

digit_pairs([], []).
digit_pairs([High, Low|Codes], [Byte|Bytes]) :-
    code_type(High, xdigit(Sixteens)),
    code_type(Low, xdigit(Units)),
    Byte is 16*Sixteens + Units,
    digit_pairs(Codes, Bytes).

%!  crypto_data_hash(+Data, -Hash, +Options) is det.
%   Hash is the digest of Data in hexadecimal, by default with `sha256`. With the option hmac(Key)
%   it is the HMAC.
crypto_data_hash(Data, Hash, Options) :-
    crypto_context_new(Empty, Options),
    crypto_data_context(Data, Empty, Context),
    crypto_context_hash(Context, Hash).

%!  crypto_file_hash(+File, -Hash, +Options) is det.
%   Like crypto_data_hash/3, for the bytes of File.
crypto_file_hash(File, Hash, Options) :-
    setup_call_cleanup(open(File, read, Stream, [type(binary)]),
                       read_string(Stream, _, Data),
                       close(Stream)),
    merge_options([encoding(octet)], Options, All),
    crypto_data_hash(Data, Hash, All).

%!  crypto_context_new(-Context, +Options) is det.
%   Context is a digest of no data yet, with the Options of crypto_data_hash/3.
crypto_context_new(Context, Options) :-
    context(sha256, Options, Context).

context(Usual, Options, '$digest'(Algorithm, Encoding, Keys, [])) :-
    option(algorithm(Algorithm), Options, Usual),
    ignore(Algorithm = Usual),
    option(encoding(Encoding), Options, utf8),
    findall(Key, option(hmac(Key), Options), Keys).

%!  crypto_data_context(+Data, +Context, -Next) is det.
%   Next is Context with Data added.
crypto_data_context(Data, '$digest'(Algorithm, Encoding, Keys, Parts),
                    '$digest'(Algorithm, Encoding, Keys, [Data|Parts])).

%!  crypto_context_hash(+Context, -Hash) is det.
%   Hash is the digest of all the data in Context, in hexadecimal.
crypto_context_hash(Context, Hash) :-
    context_bytes(Context, Bytes),
    '$hex'(Bytes, Hash).

context_bytes('$digest'(Algorithm, Encoding, Keys, Latest), Bytes) :-
    must_be(list, Latest),
    reverse(Latest, Parts),
    '$digest'(Algorithm, Encoding, Keys, Parts, Bytes).

%!  variant_sha1(@Term, -Hash) is det.
%   Hash has 40 hexadecimal digits, and is the same for terms that differ only in their variables'
%   names. Term must be finite, and have no constraints.
variant_sha1(Term, Hash) :-
    (   cyclic_term(Term)
    ->  type_error(acyclic_term, Term)
    ;   term_attvars(Term, [_|_])
    ->  type_error(free_of_attvar, Term)
    ;   term_variables(Term, Variables),
        foldl(numbered, Variables, Names, 0, _),
        format(string(Text), '~W', [Term, [quoted(true), ignore_ops(true), variable_names(Names)]]),
        '$digest'(sha1, utf8, [], [Text], Bytes),
        '$hex'(Bytes, Hash)
    ).

numbered(Variable, Name = Variable, Number, Next) :-
    atom_concat('V', Number, Name),
    Next is Number + 1.

%!  file_sha1(+File, -Hash) is det.
%   Hash is the SHA-1 digest of File, in hexadecimal.
file_sha1(File, Hash) :-
    crypto_file_hash(File, Hash, [algorithm(sha1)]).

%!  crypto_data_hkdf(+Data, +Length, -Bytes, +Options) is det.
%   Bytes are Length bytes of key, derived from Data as RFC 5869 says. The options are algorithm/1,
%   encoding/1, salt(Bytes) and info(Text).
crypto_data_hkdf(Data, Length, Bytes, Options) :-
    option(algorithm(Algorithm), Options, sha256),
    ignore(Algorithm = sha256),
    option(encoding(Encoding), Options, utf8),
    option(salt(Salt), Options, ""),
    option(info(Info), Options, ""),
    string_bytes(Data, Secret, Encoding),
    string_bytes(Info, Label, utf8),
    maplist(text_to_string, [Salt, Secret], [SaltText, SecretText]),
    hmac_sha(SaltText, SecretText, Algorithm, Key),
    length(Key, Size),
    Most is 255 * Size,
    must_be(between(0, Most), Length),
    Count is Length // Size + 1,
    numlist(1, Count, Numbers),
    foldl(key_block(Algorithm, Key, Label), Numbers, Blocks, [], _),
    append(Blocks, All),
    length(Found, Length),
    append(Found, _, All),
    Bytes = Found.

key_block(Algorithm, Key, Label, Number, Block, Previous, Block) :-
    Counter is Number /\ 255,
    append([Previous, Label, [Counter]], Input),
    hmac_sha(Key, Input, Algorithm, Block).

%!  crypto_n_random_bytes(+Count, -Bytes) is det.
%   Bytes come from the system's source of unguessable numbers, `/dev/urandom`.
crypto_n_random_bytes(Count, Bytes) :-
    must_be(nonneg, Count),
    setup_call_cleanup(open('/dev/urandom', read, Stream, [type(binary)]),
                       read_string(Stream, Count, Text),
                       close(Stream)),
    string_codes(Text, Bytes).

%!  crypto_modular_inverse(+Number, +Modulus, -Inverse) is semidet.
%   Number * Inverse is 1, modulo Modulus.
crypto_modular_inverse(Number, Modulus, Inverse) :-
    must_be(positive_integer, Modulus),
    Reduced is Number mod Modulus,
    bezout(Reduced, Modulus, 1, 0, Factor),
    Inverse is Factor mod Modulus.

bezout(A, B, OfA, OfB, Factor) :-
    (   B =:= 0
    ->  A =:= 1,
        Factor = OfA
    ;   divmod(A, B, Quotient, Rest),
        OfRest is OfA - Quotient * OfB,
        bezout(B, Rest, OfB, OfRest, Factor)
    ).

%!  crypto_is_prime(+Number, +Options) is semidet.
%   Number passes the Miller-Rabin test for random bases: 40, or iterations(Count).
crypto_is_prime(Number, Options) :-
    must_be(integer, Number),
    option(iterations(Count), Options, 40),
    (   Number < 5
    ->  memberchk(Number, [2, 3])
    ;   Number mod 2 =:= 1,
        Twos is lsb(Number - 1),
        forall(between(1, Count, _),
               ( Base is 2 + random(Number - 3),
                 Power is powm(Base, (Number - 1) >> Twos, Number),
                 ( Power =:= 1 -> true ; squares_to_last(Twos, Power, Number) )
               ))
    ).

squares_to_last(Left, Power, Number) :-
    (   Power =:= Number - 1
    ->  true
    ;   Left > 1,
        Fewer is Left - 1,
        Square is Power * Power mod Number,
        squares_to_last(Fewer, Square, Number)
    ).

%!  crypto_generate_prime(+Bits, -Prime, +Options) is det.
%   Prime is a random prime of so many Bits. With safe(true), so is half of one less.
crypto_generate_prime(Bits, Prime, Options) :-
    must_be(between(3, inf), Bits),
    Count is Bits // 8 + 1,
    repeat,
    crypto_n_random_bytes(Count, Bytes),
    foldl(with_byte, Bytes, 0, Random),
    Number is Random mod (1 << Bits) \/ (1 << (Bits - 1)) \/ 1,
    crypto_is_prime(Number, []),
    Half is Number // 2,
    ( option(safe(true), Options) -> crypto_is_prime(Half, []) ; true ),
    !,
    Prime = Number.

with_byte(Byte, High, Number) :-
    Number is High << 8 + Byte.
