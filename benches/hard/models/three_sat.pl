% Random clauses of three literals, 4.26 to a variable, where satisfiability is hardest to decide.

%!  model(-Vars, -Cost) is semidet.
model(Vars, 0) :-
    length(Vars, 220),
    Vars ins 0..1,
    length(Clauses, 937),
    maplist(satisfied(Vars), Clauses).

satisfied(Vars, [A, B, C]) :-
    maplist(literal(Vars), [A, B, C]),
    A #\/ B #\/ C.

literal(Vars, Literal) :-
    length(Vars, Count),
    draw(1, Count, Index),
    nth1(Index, Vars, Var),
    draw(1, 2, Sign),
    nth1(Sign, [Var, #\ Var], Literal).
