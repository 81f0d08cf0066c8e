:- op(800, xfx, :=), op(900, fx, while), op(850, xfy, do).
run((A;B), E0, E) :- run(A, E0, E1), run(B, E1, E).
run(X := V, E0, [X=N|E]) :- ev(V, E0, N), delete(E0, X=_, E).
run(while C do B, E0, E) :- C =.. [Op,L,R], ev(L,E0,X), ev(R,E0,Y), ( call(Op,X,Y) -> run((B; while C do B), E0, E) ; E = E0 ).
ev(N, _, N) :- number(N), !.
ev(X, E, V) :- atom(X), !, ( memberchk(X=V, E) -> true ; existence_error(variable, X) ).
ev(T, E, V) :- T =.. [F|As], maplist({E}/[A,B]>>ev(A,E,B), As, Vs), U =.. [F|Vs], V is U.
main :- P = (n := 25; f := 1; while n > 0 do (f := f*n; n := n-1)), print(P), nl, write_canonical(P), nl,
    run(P, [], E), writeln(E), catch(run(a := b, [], _), error(X, _), (writeq(X), nl)).
