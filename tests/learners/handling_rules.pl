:- use_module(library(chr)).
:- chr_option(debug,off).
:- chr_type color ---> red ; blue.
:- chr_constraint leq/2, cand(+int), prime/1, fib/2, upto/1, path/2, edge/2, count/1, go/0.
reflexivity  @ leq(X,X) <=> true.
antisymmetry @ leq(X,Y), leq(Y,X) <=> X = Y.
idempotence  @ leq(X,Y) \ leq(X,Y) <=> true.
transitivity @ leq(X,Y), leq(Y,Z) ==> leq(X,Z).
cand(1) <=> true.
cand(N) <=> prime(N), M is N-1, cand(M).
prime(Y) \ prime(X) <=> 0 is X mod Y | true.
upto(_) ==> fib(0,1), fib(1,1).
upto(M), fib(A,X), fib(B,Y) ==> B =:= A+1, B < M | C is B+1, Z is X+Y, fib(C,Z).
path(X,Y) \ path(X,Y) <=> true.
edge(X,Y) ==> path(X,Y), writeln(e(X,Y)).
edge(X,Y), path(Y,Z) ==> writeln(p(X,Z)), path(X,Z).
count(0) <=> writeln(done).
count(N) <=> M is N-1, count(M).
go, prime(P) # passive ==> write(P), nl.
main :- leq(A,B), leq(B,C), leq(C,A), (A==C->writeln(same);true), \+ find_chr_constraint(leq(_,_)), cand(40), findall(P,find_chr_constraint(prime(P)),Ps), print(Ps), nl, upto(8), findall(F,find_chr_constraint(fib(_,F)),Fs), print(Fs), nl, edge(a,b), edge(b,c), edge(c,a), count(1000), go, leq(U,V), U=1, V=1, \+ find_chr_constraint(leq(_,_)).
