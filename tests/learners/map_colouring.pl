colour(red). colour(green). colour(blue).
main :- Vs = [A,B,C,D], maplist(dif, [A,A,B,B,C], [B,C,C,D,D]),
    findall(Vs, maplist(colour, Vs), All), length(All, N), All = [First|_], format("~w of ~w~n", [First, N]),
    copy_term([A], _, Gs), length(Gs, K), writeln(K).
