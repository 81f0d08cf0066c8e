:- table fib/2.
fib(0, 0). fib(1, 1).
fib(N, F) :- N > 1, A is N-1, B is N-2, fib(A, X), fib(B, Y), F is X+Y.
main :- fib(200, F), format("~d~n~D~n", [F, F]), X is 2**200, number_codes(X, Cs), foldl([C,A,B]>>(B is A+C-48), Cs, 0, S), writeln(S),
    forall(member(E, [sqrt(2), 10/4, 10/5, 2** -1, 2^10, 2.0**3, pi, exp(1), max(1,1.0), gcd(12,18), 1e22, 1e-7, 5 xor 3, \ 5, 1<<70, sign(-2.5), float_integer_part(-2.5), seven, "a", [0'b]]),
           ( catch((V is E, print(V)), error(Err, _), print(Err)), nl )).
