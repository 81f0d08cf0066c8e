% sizes: 10000 40000
% Union by rank with path compression, on random pairs.
:- use_module(library(chr)).
:- chr_option(debug, off).
:- chr_option(optimize, full).
:- chr_constraint make(+int), union(+int, +int), find(+int, ?int), link(+int, ?int),
                  root(+int, +int), arrow(+int, ?int).

make(A) <=> root(A, 0).
union(A, B) <=> find(A, X), find(B, Y), link(X, Y).
arrow(A, B), find(A, X) <=> find(B, X), arrow(A, X).
root(A, _) \ find(A, X) <=> X = A.
link(A, A) <=> true.
link(A, B), root(A, N), root(B, M) <=> N >= M | arrow(B, A), K is max(N, M + 1), root(A, K).
link(B, A), root(A, N), root(B, M) <=> N >= M | arrow(B, A), K is max(N, M + 1), root(A, K).

unite(0, _, _) :- !.
unite(Count, Size, Seed) :-
    Next is (Seed * 1103515245 + 12345) mod 2147483648,
    A is Seed // 7 mod Size + 1,
    B is Next // 11 mod Size + 1,
    union(A, B),
    Left is Count - 1,
    unite(Left, Size, Next).

bench(Size) :-
    numlist(1, Size, Nodes),
    maplist(make, Nodes),
    unite(Size, Size, 1),
    maplist(find, Nodes, Roots),
    sort(Roots, Sets),
    length(Sets, Count),
    writeln(Count).
