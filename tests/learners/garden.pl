:- dynamic wall/2.
load :- read_file_to_string('garden.txt', S, []), split_string(S, "\n", "", Rows),
    forall((nth0(Y, Rows, Row), sub_string(Row, X, 1, _, "#")), assertz(wall(X, Y))).
near(X, Y, N) :- aggregate_all(count, (between(-1,1,A), between(-1,1,B), A-B \== 0-0, plus(X,A,U), plus(Y,B,V), wall(U,V)), N).
main :- load, forall(between(0,2,Y), (forall(between(0,3,X), (near(X,Y,N), (wall(X,Y) -> put_char(*) ; write(N)))), nl)),
    retractall(wall(_, 1)), listing(wall/2).
