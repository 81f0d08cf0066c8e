% Too many weighted clauses for all to hold. Break the least weight.

%!  model(-Vars, -Cost) is det.
model(Vars, Cost) :-
    length(Vars, 40),
    Vars ins 0..1,
    length(Broken, 260),
    Broken ins 0..1,
    maplist(soft_clause(Vars), Broken, Weights),
    scalar_product(Weights, Broken, #=, Cost).

soft_clause(Vars, Broken, Weight) :-
    shuffle(Vars, [X, Y, Z|_]),
    maplist(signed, [X, Y, Z], [A, B, C]),
    draw(1, 5, Weight),
    Broken #<==> #\ (A #\/ B #\/ C).

signed(Var, Literal) :-
    draw(1, 2, Sign),
    nth1(Sign, [Var, #\ Var], Literal).
