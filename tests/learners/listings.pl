sign(0, S) => S = zero.
sign(N, Sign) => Sign = N.
run(Goal, Result) :- Goal, writeln(Result).
main :- listing(run/2), listing(sign/2).
