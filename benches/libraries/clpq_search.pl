% sizes: 6 7
% Backtracking over disjunctions: every order of Size jobs on one machine that meets their deadlines.

:- use_module(library(clpq)).

bench(Size) :-
    numlist(1, Size, Lengths),
    sum_list(Lengths, Total),
    maplist(job(Total), Lengths, Jobs),
    aggregate_all(count, apart(Jobs), Count),
    Count > 0.

job(Total, Length, Start-Length) :-
    {Start >= 0, Start + Length =< Total + 1 - Length/2}.

apart([]).
apart([Job|Jobs]) :-
    apart(Jobs),
    maplist(before_or_after(Job), Jobs).

before_or_after(A-LengthA, B-LengthB) :-
    {A + LengthA =< B ; B + LengthB =< A}.
