move(s(_,B), s(4,B), fill(a)).
move(s(A,_), s(A,3), fill(b)).
move(s(_,B), s(0,B), empty(a)).
move(s(A,_), s(A,0), empty(b)).
move(s(A,B), s(C,D), pour(a,b)) :- T is min(A, 3-B), C is A-T, D is B+T.
move(s(A,B), s(C,D), pour(b,a)) :- T is min(B, 4-A), C is A+T, D is B-T.
bfs([s(2,_)-P|_], _, R) :- !, reverse(P, R).
bfs([S-P|Q], Seen, R) :-
    findall(N-[M|P], (move(S, N, M), \+ ord_memberchk(N, Seen)), New),
    pairs_keys(New, Ks), sort(Ks, Sorted), ord_union(Seen, Sorted, Seen1),
    append(Q, New, Q1), bfs(Q1, Seen1, R).
main :- bfs([s(0,0)-[]], [s(0,0)], R), forall(nth1(I, R, M), format("~d. ~p~n", [I, M])).
