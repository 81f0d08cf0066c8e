% Generate and test: every 3x3 grid whose rows and columns sum to 15.
:- include('../../prolog/magic_square.pl').

bench :-
    findall(x, (between(1, 2, _), solve([u,u,u,u,u,u,u,u,u], _)), All),
    length(All, Count), write(Count), nl.
