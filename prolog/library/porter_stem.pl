% English words without their endings, by Martin Porter's algorithm of 1980.

:- module(porter_stem, [atom_to_stem_list/2, porter_stem/2, unaccent_atom/2]).

%!  porter_stem(+Word, -Stem) is det.
%   Stem is the stem of Word, in lower case and without accents.
porter_stem(Word, Stem) :-
    unaccent_atom(Word, Plain),
    downcase_atom(Plain, Lower),
    (   atom_length(Lower, Length),
        Length =< 2
    ->  Stem = Lower
    ;   foldl(call, [replaced(plural), participle, final_y, replaced(double), replaced(single),
                     replaced(last), final_e, final_l],
              Lower, Stem)
    ).

% Only the first ending that the word has is considered.
replaced(Step, Word, New) :-
    endings(Step, Least, Endings),
    (   member(Ending-Other, Endings),
        atom_concat(Stem, Ending, Word)
    ->  (   measure(Stem, Measure),
            Measure >= Least,
            ( Ending == ion -> sub_atom(Stem, _, 1, 0, Last), memberchk(Last, [s, t]) ; true )
        ->  atom_concat(Stem, Other, New)
        ;   New = Word
        )
    ;   New = Word
    ).

endings(plural, 0, [sses-ss, ies-i, ss-ss, s-'']).
endings(double, 1,
        [ ational-ate, tional-tion, enci-ence, anci-ance, izer-ize, bli-ble, alli-al, entli-ent,
          eli-e, ousli-ous, ization-ize, ation-ate, ator-ate, alism-al, iveness-ive, fulness-ful,
          ousness-ous, aliti-al, iviti-ive, biliti-ble, logi-log
        ]).
endings(single, 1, [icate-ic, ative-'', alize-al, iciti-ic, ical-ic, ful-'', ness-'']).
endings(last, 2,
        [ al-'', ance-'', ence-'', er-'', ic-'', able-'', ible-'', ant-'', ement-'', ment-'', ent-'',
          ion-'', ou-'', ism-'', ate-'', iti-'', ous-'', ive-'', ize-''
        ]).

participle(Word, New) :-
    (   atom_concat(Stem, eed, Word)
    ->  ( measure(Stem, 0) -> New = Word ; atom_concat(Stem, ee, New) )
    ;   member(Ending, [ed, ing]),
        atom_concat(Stem, Ending, Word),
        has_vowel(Stem)
    ->  mended(Stem, New)
    ;   New = Word
    ).

mended(Stem, New) :-
    (   (   member(Ending, [at, bl, iz]),
            sub_atom(Stem, _, _, 0, Ending)
        ;   measure(Stem, 1),
            is_short(Stem)
        )
    ->  atom_concat(Stem, e, New)
    ;   sub_atom(Stem, _, 1, 0, Last),
        sub_atom(Stem, _, 1, 1, Last),
        \+ sub_atom(aeioulsz, _, _, _, Last)
    ->  sub_atom(Stem, 0, _, 1, New)
    ;   New = Stem
    ).

final_y(Word, New) :-
    (   atom_concat(Stem, y, Word),
        has_vowel(Stem)
    ->  atom_concat(Stem, i, New)
    ;   New = Word
    ).

final_e(Word, New) :-
    (   atom_concat(Stem, e, Word),
        measure(Stem, Measure),
        ( Measure > 1 ; Measure =:= 1, \+ is_short(Stem) )
    ->  New = Stem
    ;   New = Word
    ).

final_l(Word, New) :-
    (   sub_atom(Word, _, _, 0, ll),
        measure(Word, Measure),
        Measure > 1
    ->  sub_atom(Word, 0, _, 1, New)
    ;   New = Word
    ).

% Shape has a `v` for each vowel, and a `c` for each consonant.
shape(Word, Shape) :-
    atom_chars(Word, Letters),
    foldl(kind, Letters, Kinds, v, _),
    atom_chars(Shape, Kinds).

kind(Letter, Kind, Before, Kind) :-
    (   ( sub_atom(aeiou, _, _, _, Letter) ; Letter-Before == y-c )
    ->  Kind = v
    ;   Kind = c
    ).

measure(Word, Measure) :-
    shape(Word, Shape),
    aggregate_all(count, sub_atom(Shape, _, _, _, vc), Measure).

has_vowel(Word) :-
    shape(Word, Shape),
    once(sub_atom(Shape, _, _, _, v)).

is_short(Word) :-
    shape(Word, Shape),
    sub_atom(Shape, _, _, 0, cvc),
    sub_atom(Word, _, 1, 0, Last),
    \+ memberchk(Last, [w, x, y]).

%!  unaccent_atom(+Text, -Plain) is det.
%   Plain is Text with the letters of Latin-1 replaced by those of ASCII.
unaccent_atom(Text, Plain) :-
    atom_chars(Text, Chars),
    maplist(unaccented, Chars, Letters),
    atomic_list_concat(Letters, Plain).

unaccented(Char, Plain) :-
    (   sub_atom('ÀÁÂÃÄÅÇÈÉÊËÌÍÎÏÐÑÒÓÔÕÖØÙÚÛÜÝàáâãäåçèéêëìíîïðñòóôõöøùúûüýÿ', At, 1, _, Char)
    ->  sub_atom('AAAAAACEEEEIIIIDNOOOOOOUUUUYaaaaaaceeeeiiiidnoooooouuuuyy', At, 1, _, Plain)
    ;   memberchk(Char-Two, ['Æ'-'AE', æ-ae, ß-ss])
    ->  Plain = Two
    ;   Plain = Char
    ).

%!  atom_to_stem_list(+Text, -Stems) is det.
%   Stems are the numbers in Text, and the stems of its words.
atom_to_stem_list(Text, Stems) :-
    tokenize_atom(Text, Tokens),
    convlist(token_stem, Tokens, Stems).

token_stem(Token, Stem) :-
    (   number(Token)
    ->  Stem = Token
    ;   sub_atom(Token, 0, 1, _, First),
        char_type(First, alnum),
        porter_stem(Token, Stem)
    ).
