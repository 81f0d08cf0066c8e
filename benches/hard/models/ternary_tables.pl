% Random tables over three variables each, about as likely to have a solution as not.

%!  model(-Vars, -Cost) is semidet.
model(Vars, 0) :-
    length(Vars, 28),
    Vars ins 1..6,
    length(Triples, 69),
    maplist(related(Vars), Triples).

related(Vars, [X, Y, Z]) :-
    shuffle(Vars, [X, Y, Z|_]),
    findall(Row, allowed(Row), Rows),
    tuples_in([[X, Y, Z]], Rows).

allowed(Row) :-
    length(Row, 3),
    maplist(between(1, 6), Row),
    draw(1, 100, Roll),
    Roll =< 50.
