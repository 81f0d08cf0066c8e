lines(S, []) :- at_end_of_stream(S), !.
lines(S, [L|Ls]) :- read_line_to_string(S, L), lines(S, Ls).
groups(Ls, [G|Gs]) :- ( append(G, [""|R], Ls) -> groups(R, Gs) ; G = Ls, Gs = [] ).
total(G, T) :- maplist(number_string, Ns, G), sum_list(Ns, T).
main :- setup_call_cleanup(open('calories.txt', read, S), lines(S, Ls), close(S)),
    groups(Ls, Gs), print(Gs), nl, maplist(total, Gs, Ts), sort(0, @>=, Ts, [A,B|_]), format("~D ~D~n", [A, B]).
