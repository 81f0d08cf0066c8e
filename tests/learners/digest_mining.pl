% Looks for a digest that starts with zeros, and signs a message in each way.

:- use_module(library(crypto)).
:- use_module(library(md5)).
:- use_module(library(sha)).

main :-
    once(( between(1, inf, N), atom_concat(abcdef, N, Text), md5_hash(Text, Hash, []),
           sub_atom(Hash, 0, _, _, '00') )),
    print(N-Hash), nl,
    forall(member(Name, [md5, sha1, sha224, sha256, sha384, sha512]),
           ( crypto_data_hash("h\xe9\llo", Digest, [algorithm(Name)]), writeln(Digest) )),
    md5_hash([0xe9], Octet, [encoding(octet)]), writeln(Octet),
    crypto_data_hash(message, Signed, [algorithm(sha256), hmac(key)]), writeln(Signed),
    sha_new_ctx(C0, []), sha_hash_ctx(C0, ab, C1, _), sha_hash_ctx(C1, c, _, Bytes),
    hash_atom(Bytes, Hex), writeln(Hex),
    hex_bytes('00fF10', Three), print(Three), nl,
    crypto_file_hash('cubes.txt', File, []), writeln(File),
    maplist(variant_sha1, [f(X, X), f(Y, Y), f(X, Y), f('$VAR'(0), '$VAR'(0)), f('V0', 'V0')], Hashes),
    sort(Hashes, Distinct), length(Distinct, Count), print(Count), nl.
