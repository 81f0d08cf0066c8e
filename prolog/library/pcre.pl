% Regular expressions in Perl's notation. A Regex is text, `Text/Flags`, or what re_compile/3 gives.
% The flags are `i`, `m`, `s` and `x`, and `a`, `r` or `t` to capture atoms, `Start-Length` ranges or
% terms. A group's name may end in its own type: `_S`, `_A`, `_R`, `_T`, or `_I`, `_F` or `_N` for a
% number. The options are caseless(Bool), multiline(Bool), dotall(Bool), extended(Bool),
% anchored(Bool), greedy(Bool), dollar_endonly(Bool), ucp(Bool), capture_type(Type) and start(From).

:- module(pcre,
          [ re_compile/3, re_config/1, re_flush/0, re_foldl/6, re_match/2, re_match/3,
            re_matchsub/3, re_matchsub/4, re_replace/4, re_replace/5, re_split/3, re_split/4
          ]).

:- meta_predicate
    re_foldl(3, +, +, ?, ?, +).

%!  re_compile(+Pattern, -Regex, +Options) is det.
%   Regex is Pattern with its Options, once that is known to be well formed.
re_compile(Pattern, '$regex'(Text, All), Options) :-
    regex(Pattern, Options, Text, All),
    matches('$regex'(Text, All), "", 0, [], _, _, _).

%!  re_flush is det.
%   Does nothing, as the store of compiled patterns empties itself.
re_flush.

%!  re_match(+Regex, +Text) is semidet.
%!  re_match(+Regex, +Text, +Options) is semidet.
%   Regex matches somewhere in Text.
re_match(Regex, Text) :-
    re_match(Regex, Text, []).
re_match(Regex, Text, Options) :-
    matches(Regex, Text, 1, Options, _, [_], _).

%!  re_matchsub(+Regex, +Text, -Match) is semidet.
%!  re_matchsub(+Regex, +Text, -Match, +Options) is semidet.
%   Match is a dict of the first match, at the key 0, and of each group, at its name or its number.
re_matchsub(Regex, Text, Match) :-
    re_matchsub(Regex, Text, Match, []).
re_matchsub(Regex, Text, Match, Options) :-
    matches(Regex, Text, 1, Options, Keys, [_-Groups], _),
    match_dict(Groups, Keys, Match).

%!  re_foldl(:Goal, +Regex, +Text, ?Start, ?End, +Options) is nondet.
%   Like foldl/4, over a dict for each match, as re_matchsub/4 gives.
re_foldl(Goal, Regex, Text, Start, End, Options) :-
    matches(Regex, Text, all, Options, Keys, Matches, _),
    foldl(fold_match(Goal, Keys), Matches, Start, End).

fold_match(Goal, Keys, _-Groups, Before, After) :-
    match_dict(Groups, Keys, Match),
    call(Goal, Match, Before, After).

%!  re_split(+Regex, +Text, -Parts) is det.
%!  re_split(+Regex, +Text, -Parts, +Options) is det.
%   Parts are in turn the text between matches and a match. With the flag `n`, a match that spells a
%   number is that number.
re_split(Regex, Text, Parts) :-
    re_split(Regex, Text, Parts, []).
re_split(Regex, Text, Parts, Options) :-
    matches(Regex, Text, all, Options, [_-Type|_], Matches, Rest),
    split(Matches, Type, 0, Rest, Found),
    Parts = Found.

split([], Type, From, Rest, [Last]) :-
    between_matches(Type, From, Rest, Last).
split([Before-[Whole|_]|Matches], Type, From, Rest, [Skipped, Match|Parts]) :-
    between_matches(Type, From, Before, Skipped),
    captured(Type, Whole, Match),
    Whole = group(Start, Length, _),
    Next is Start + Length,
    split(Matches, Type, Next, Rest, Parts).

between_matches(Type, From, String, Part) :-
    string_length(String, Length),
    (   Type == term
    ->  Part = String
    ;   captured(Type, group(From, Length, String), Part)
    ).

%!  re_replace(+Regex, +With, +Text, -Result) is det.
%!  re_replace(+Regex, +With, +Text, -Result, +Options) is det.
%   Result is Text with With for the first match, or with the flag `g` for each. In With, `$1`, `\1`,
%   `$name` and `${name}` stand for a group, `$$` for `$` and `\\` for `\`.
re_replace(Regex, With, Text, Result) :-
    re_replace(Regex, With, Text, Result, []).
re_replace(Regex, With, Text, Result, Options) :-
    regex(Regex, Options, Pattern, All),
    option(matches(Most), All, 1),
    matches('$regex'(Pattern, All), Text, Most, [], Keys, Matches, Rest),
    text_to_string(With, String),
    string_codes(String, Codes),
    phrase(template(Keys, Template), Codes),
    foldl(replaced(Template), Matches, Pieces, [Rest]),
    (   Keys = [_-atom|_]
    ->  atomic_list_concat(Pieces, Whole)
    ;   atomics_to_string(Pieces, Whole)
    ),
    Result = Whole.

template(Keys, [Piece|Pieces]) -->
    piece(Keys, Piece),
    !,
    template(Keys, Pieces).
template(_, []) -->
    [].

piece(Keys, Piece) -->
    [Mark],
    (   { memberchk(Mark, `$\\`) },
        reference(Codes)
    ->  { name(Key, Codes), group_number(Key, Keys, Piece) }
    ;   ( { memberchk(Mark, `$\\`) }, [Mark] ; [] ),
        { char_code(Piece, Mark) }
    ).

reference(Codes) -->
    (   "{"
    ->  run(csym, Codes),
        "}"
    ;   run(digit, Codes)
    ->  []
    ;   run(csym, Codes)
    ).

run(Type, [Code|Codes]) -->
    [Code],
    { code_type(Code, Type) },
    (   run(Type, Codes)
    ->  []
    ;   { Codes = [] }
    ).

group_number(Key, Keys, Number) :-
    (   nth0(Number, Keys, Name-_),
        ( Key == Name ; Key == Number )
    ->  true
    ;   throw(error(existence_error(key, Key, Keys), context(_, 'the pattern has no such group')))
    ).

replaced(Template, Before-Groups, [Before|Pieces], Rest) :-
    foldl(filled(Groups), Template, Pieces, Rest).

filled(Groups, Piece, [Text|Rest], Rest) :-
    (   atom(Piece)
    ->  Text = Piece
    ;   nth0(Piece, Groups, group(_, _, String))
    ->  Text = String
    ;   Text = ''
    ).

% matches(+Regex, +Text, +Most, +Options, -Keys, -Matches, -Rest)
%
% Keys has a Key-Type for each group.

matches(Regex, Text, Most, Options, Keys, Matches, Rest) :-
    regex(Regex, Options, Pattern, All),
    (   All == []
    ->  Flags-Start-Type = []-0-string
    ;   convlist(option_letter, All, Flags),
        option(start(Start), All, 0),
        option(capture_type(Type), All, string),
        must_be(oneof([string, atom, range, term, name]), Type)
    ),
    (   Most == all
    ->  Limit is 1 << 50
    ;   Limit = Most
    ),
    '$re_matches'(find(Pattern, Flags, Text, Start, Limit), Names, Matches, Rest),
    maplist(key(Type), Names, Keys).

regex(Regex, Options, Pattern, All) :-
    must_be(nonvar, Regex),
    (   Regex = '$regex'(Pattern, Own)
    ->  true
    ;   Regex = Pattern/Flags
    ->  atom_chars(Flags, Letters),
        maplist(flag_option, Letters, Own)
    ;   Regex-[] = Pattern-Own
    ),
    (   Options == []
    ->  All = Own
    ;   is_dict(Options)
    ->  dict_options(Options, Listed),
        merge_options(Own, Listed, All)
    ;   must_be(list, Options),
        merge_options(Own, Options, All)
    ).

flag_option(Letter, Option) :-
    (   flag(Letter, Option)
    ->  true
    ;   existence_error(re_flag, Letter)
    ).

flag(a, capture_type(atom)).
flag(g, matches(all)).
flag(i, caseless(true)).
flag(m, multiline(true)).
flag(n, capture_type(name)).
flag(r, capture_type(range)).
flag(s, dotall(true)).
flag(t, capture_type(term)).
flag(x, extended(true)).

option_letter(Option, Letter) :-
    (   letter(Name, Value, Letter),
        Option =.. [Name, Given]
    ->  must_be(boolean, Given),
        Given == Value
    ;   lacking(Option)
    ->  format(atom(Subject), "the option `~q`", [Option]),
        '$not_honoured'(Subject),
        fail
    ).

letter(anchored, true, 'A').
letter(caseless, true, i).
letter(case, false, i).
letter(dollar_endonly, true, 'D').
letter(dotall, true, s).
letter(extended, true, x).
letter(greedy, false, 'U').
letter(multiline, true, m).
letter(ucp, true, u).
letter(ungreedy, true, 'U').

lacking(Option) :-
    Option =.. [Name, Value],
    (   memberchk(Name, [auto_capture, bol, capture, empty, empty_atstart, eol])
    ->  Value \== true
    ;   memberchk(Name, [ bsr, bsr2, compat, dupnames, endanchored, firstline, literal, newline,
                          newline2, no_auto_capture, notbol, notempty, notempty_atstart, noteol,
                          partial_hard, partial_soft
                        ]),
        \+ memberchk(Value, [false, lf])
    ).

key(Usual, Name, Key-Type) :-
    (   atom(Name),
        sub_atom(Name, Before, 2, 0, Suffix),
        suffix(Suffix, Own)
    ->  sub_atom(Name, 0, Before, _, Key),
        Type = Own
    ;   Key-Type = Name-Usual
    ).

suffix('_A', atom).
suffix('_F', term).
suffix('_I', term).
suffix('_N', term).
suffix('_R', range).
suffix('_S', string).
suffix('_T', term).

match_dict(Groups, Keys, Match) :-
    captures(Groups, Keys, Pairs),
    dict_create(Match, re_match, Pairs).

captures([], _, []).
captures([Group|Groups], [Key-Type|Keys], [Key-Value|Pairs]) :-
    captured(Type, Group, Value),
    captures(Groups, Keys, Pairs).

captured(string, group(_, _, String), String).
captured(atom, group(_, _, String), Atom) :-
    atom_string(Atom, String).
captured(range, group(Start, Length, _), Start-Length).
captured(name, group(_, _, String), Name) :-
    string_codes(String, Codes),
    name(Name, Codes).
captured(term, group(_, _, String), Term) :-
    (   number_string(Number, String)
    ->  Term = Number
    ;   term_string(Term, String)
    ).

%!  re_config(?Property) is nondet.
%   Property is unicode(true), jit(false), newline2(lf), matchlimit(Steps) or version(Name).
re_config(Property) :-
    Known = [unicode(true), jit(false), newline2(lf), matchlimit(100000000), version('fancy-regex')],
    (   var(Property)
    ->  member(Property, Known)
    ;   memberchk(Property, Known)
    ).
