% Picks log lines and puzzle input apart with regular expressions.

:- use_module(library(pcre)).

show(Match) :- dict_pairs(Match, _, Pairs), msort(Pairs, Sorted), print(Sorted), nl.

product(Match, Sum0, Sum) :- Sum is Sum0 + Match.a * Match.b.

collect(Match, [Match.0|Rest], Rest).

try(Regex, Text) :- ( re_matchsub(Regex, Text, Match, []) -> show(Match) ; writeln(no) ).

main :-
    re_foldl(product, "mul\\((?<a_I>\\d{1,3}),(?<b_I>\\d{1,3})\\)", "xmul(2,4)%mul[3,7]mul(11,8)", 0, Sum, []),
    print(Sum), nl,
    try("^(?<level_A>[A-Z]+) +(?<took_F>[\\d.]+)s (?<where_R>\\S+)$", "WARN  1.5s /index\n"),
    try("(a)|(b)(c)?", "b"),
    try("\\b(\\w+) \\1\\b"/i, "it is Is so"),
    try("(?<=\\$)\\d+(?!\\d*%)", "$15% $20"),
    try("[][&~-]+", "a[&&]~-b"),
    try("\\Qa.b\\E[[:digit:]]\\h\\<", "axb1 < a.b2 <"),
    try("^b.c$"/ms, "a\nb\nc\nd"),
    try("a b # spaced"/x, "ab"),
    try("\\w+"/r, "\xe9\t\xe9\"),
    try("[^\\W\\d]+"/a, "12ab3"),
    try("\\((?:[^()]|(?R))*\\)", "x(a(b)(c))"),
    ( re_match("^(<(?1)*>)(?<p>a|b)-(?&p)$", "<<><<>>>a-b") -> writeln(yes) ; writeln(no) ),
    try("([ab])\\g1\\g{-1}", "aba bbb"),
    re_compile("b+", Bs, [caseless(true), anchored(true)]),
    try(Bs, "aBb"),
    re_matchsub(Bs, "aBb", Later, [start(1)]), show(Later),
    re_foldl(collect, "\\d+"/t, "1 22 333", Numbers, [], []), print(Numbers), nl,
    re_split("\\d+"/n, "a12b", Parts), print(Parts), nl,
    re_split(",\\s*", "a, b,", Fields), print(Fields), nl,
    re_replace("(?<y>\\d{4})-(\\d\\d)"/g, "$2/${y} $$", "2020-01, 2021-02", Dates), print(Dates), nl,
    re_replace("o"/a, "0", "foo", Once), print(Once), nl.
