% sizes: 5000 15000
% The sieve of Eratosthenes.
:- use_module(library(chr)).
:- chr_option(debug, off).
:- chr_option(optimize, full).
:- chr_constraint upto/1, prime/1.

upto(1) <=> true.
upto(N) <=> M is N - 1, upto(M), prime(N).
prime(I) \ prime(J) <=> J mod I =:= 0 | true.

bench(Size) :-
    upto(Size),
    aggregate_all(count, find_chr_constraint(prime(_)), Count),
    writeln(Count).
