:- initialization(writeln(loaded)).
term_expansion(colours(L), Facts) :- findall(colour(C), member(C, L), Facts).
colours([red, green]).
count(G, N) :- S = c(0), ( G, arg(1,S,A), B is A+1, nb_setarg(1,S,B), fail ; arg(1,S,N) ).
main :- count(colour(_), N), writeln(N), nb_setval(t, 0), forall(between(1,4,I), (nb_getval(t,V), W is V+I, nb_setval(t,W))), nb_getval(t,T), writeln(T),
    gensym(n, A), gensym(n, B), writeln(A-B), time(true), ansi_format([bold], "~w~n", [hi]),
    forall(between(1,15,K), ( K mod 15 =:= 0 -> write('FizzBuzz') ; K mod 3 =:= 0 -> write('Fizz ') ; format('~d ', K) )), nl.
