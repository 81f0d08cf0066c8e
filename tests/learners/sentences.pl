s(s(N,V)) --> np(Num, N), vp(Num, V).
np(Num, np(D,N)) --> det(Num, D), noun(Num, N).
vp(Num, vp(V,O)) --> verb(Num, V), np(_, O).
det(_, det(the)) --> [the].
det(sg, det(a)) --> [a].
noun(sg, n(cat)) --> [cat].
noun(pl, n(mice)) --> [mice].
verb(sg, v(sees)) --> [sees].
verb(pl, v(see)) --> [see].
peek(X), [X] --> [X].
main :- s(T, [the,cat,sees,the,mice], []), print(T), nl, aggregate_all(count, phrase(s(_), _), N), writeln(N),
    phrase(peek(X), [a,b], R), writeln(X/R), dcg_translate_rule((a --> [x], b, {c}, !), C), portray_clause(C).
