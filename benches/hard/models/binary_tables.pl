% Random tables between pairs of variables, about as likely to have a solution as not.

%!  model(-Vars, -Cost) is semidet.
model(Vars, 0) :-
    length(Vars, 32),
    Vars ins 1..12,
    each_pair(maybe_related, Vars).

maybe_related(X, Y) :-
    draw(1, 100, Roll),
    (   Roll =< 40
    ->  findall([A, B], allowed(A, B), Rows),
        tuples_in([[X, Y]], Rows)
    ;   true
    ).

allowed(A, B) :-
    between(1, 12, A),
    between(1, 12, B),
    draw(1, 100, Roll),
    Roll =< 67.
