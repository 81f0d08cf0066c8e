opp(l, r). opp(r, l).
step([M,W,G,C], [N,W,G,C], alone) :- opp(M, N).
step([M,M,G,C], [N,N,G,C], wolf) :- opp(M, N).
step([M,W,M,C], [N,W,N,C], goat) :- opp(M, N).
step([M,W,G,M], [N,W,G,N], cabbage) :- opp(M, N).
safe([M,W,G,C]) :- ( M == G -> true ; W \== G, C \== G ).
path([r,r,r,r], []).
path(S, [M|Ms]) :- step(S, T, M), safe(T), path(T, Ms).
main :- length(P, _), path([l,l,l,l], P), !, atomic_list_concat(P, ' -> ', A), writeq(A), nl,
    between(1, 20, D), call_with_depth_limit(path([l,l,l,l], Q), D, R), R \== depth_limit_exceeded, !,
    length(Q, N), writeln(N).
