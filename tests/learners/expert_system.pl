:- op(800, fx, if), op(700, xfx, then), op(300, xfy, or), op(200, xfy, and).
if feathers or flies and eggs then bird.
if bird and swims then penguin.
holds(A and B) :- !, holds(A), holds(B).
holds(A or B) :- !, ( holds(A) ; holds(B) ).
holds(F) :- recorded(fact, F).
chain :- if C then F, holds(C), not(holds(F)), !, print(F-C), nl, recordz(fact, F), chain.
chain :- writeln('No more facts').
main :- recorda(fact, feathers), recorda(fact, swims), chain, findall(F, recorded(fact, F), L), writeln(L), listing((if)/1).
