hanoi(0, _, _, _) :- !.
hanoi(N, A, B, C) :- succ(M, N), hanoi(M, A, C, B), flag(moves, K, K+1),
    writef("Move %w from %w to %w\n", [N, A, B]), hanoi(M, C, B, A).
main :- hanoi(3, left, right, middle), flag(moves, K, K), write(K), tab(2), write(moves), nl.
