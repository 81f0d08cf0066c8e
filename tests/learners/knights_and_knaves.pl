:- use_module(library(clpb)).
island(1, [A, B]) :- sat(A =:= ~A + B).
island(2, [A, B, C]) :- sat(A =:= ~A * ~B * ~C), sat(B =:= card([1], [A, B, C])).
island(3, [A, B, C]) :- sat(A =:= ~B), sat(B =:= (A =:= C)).
main :- forall(( island(N, People), labeling(People) ), format("~w: ~w~n", [N, People])).
