line(1,2,3). line(4,5,6). line(7,8,9). line(1,4,7). line(2,5,8). line(3,6,9). line(1,5,9). line(3,5,7).
wins(B, P) :- line(I,J,K), arg(I,B,P), arg(J,B,P), arg(K,B,P), !.
other(x, o). other(o, x).
play(B, P, I, C) :- arg(I, B, -), duplicate_term(B, C), setarg(I, C, P).
value(B, P, -1) :- other(P, Q), wins(B, Q), !.
value(B, P, V) :- ( best(B, P, V-_) -> true ; V = 0 ).
best(B, P, Best) :- other(P, Q), findall(V-I, (play(B,P,I,C), value(C,Q,W), V is -W), L), max_member(Best, L).
main :- B = b(x,o,-,-,x,-,-,-,o), best(B, x, M), print(M), nl, B =.. [_|Cs], format("~w|~w|~w~n~w|~w|~w~n~w|~w|~w~n", Cs), writeq(B), nl.
