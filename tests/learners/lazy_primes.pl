from(N, L) :- freeze(L, (L = [N|T], M is N+1, from(M, T))).
sieve([P|Xs], Ps) :- freeze(Ps, (Ps = [P|Qs], strike(P, Xs, Ys), sieve(Ys, Qs))).
strike(P, Xs, Ys) :- freeze(Ys, (Xs = [X|T], ( X mod P =:= 0 -> strike(P, T, Ys0), Ys = [_|_], Ys0 = Ys ; Ys = [X|Zs], strike(P, T, Zs) ))).
main :- from(2, Ns), sieve(Ns, Ps), length(F, 10), append(F, _, Ps), writeln(F),
    when(ground(A+B), (C is A+B, writeln(C))), A = 1, writeln(waiting), B = 2.
