% Number the nodes of a connected graph, so that the differences along its edges are 1, 2, 3 and so on.

%!  model(-Labels, -Cost) is semidet.
model(Labels, 0) :-
    Nodes = 13,
    Size = 30,
    edges(Nodes, Size, Edges),
    length(Labels, Nodes),
    Labels ins 0..Size,
    all_different(Labels),
    maplist(difference(Labels), Edges, Differences),
    Differences ins 1..Size,
    all_different(Differences).

% A path through all the nodes, and chords at random.
edges(Nodes, Size, Edges) :-
    findall(From-To, (between(2, Nodes, To), Before is To - 1, between(1, Before, From)), Pairs),
    partition(neighbours, Pairs, Path, Chords),
    shuffle(Chords, Shuffled),
    append(Path, Shuffled, All),
    length(Edges, Size),
    append(Edges, _, All).

neighbours(From-To) :-
    To =:= From + 1.

difference(Labels, From-To, Difference) :-
    nth1(From, Labels, A),
    nth1(To, Labels, B),
    Difference #= abs(A - B).
