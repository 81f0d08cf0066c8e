% Directed graphs, as ordered lists of Vertex-Neighbours pairs whose neighbours are ordered sets.

:- module(ugraphs,
          [ add_edges/3, add_vertices/3, complement/2, compose/3, connect_ugraph/3, del_edges/3,
            del_vertices/3, edges/2, neighbors/3, neighbours/3, reachable/3, top_sort/2,
            top_sort/3, transitive_closure/2, transpose_ugraph/2, ugraph_union/3, vertices/2,
            vertices_edges_to_ugraph/3
          ]).

%!  vertices(+Graph, -Vertices) is det.
%   Vertices are the vertices of Graph, in order.
vertices(Graph, Vertices) :-
    pairs_keys(Graph, Vertices).

%!  edges(+Graph, -Edges) is det.
%   Edges has a From-To pair for each edge of Graph, in order.
edges(Graph, Edges) :-
    foldl(edges_from, Graph, Edges, []).

edges_from(From-Neighbours, Edges, Tail) :-
    foldl(edge(From), Neighbours, Edges, Tail).

edge(From, To, [From-To|Tail], Tail).

%!  vertices_edges_to_ugraph(+Vertices, +Edges, -Graph) is det.
%   Graph has the From-To pairs in Edges, the vertices at their ends, and Vertices.
vertices_edges_to_ugraph(Vertices, Edges, Graph) :-
    sort(Edges, Sorted),
    pairs_keys_values(Sorted, Froms, Tos),
    append([Vertices, Froms, Tos], Mentioned),
    sort(Mentioned, All),
    group_pairs_by_key(Sorted, Groups),
    foldl(with_neighbours, All, Graph, Groups, []).

with_neighbours(Vertex, Vertex-Neighbours, Groups, Rest) :-
    (   Groups = [From-Tos|Later],
        From == Vertex
    ->  Neighbours = Tos,
        Rest = Later
    ;   Neighbours = [],
        Rest = Groups
    ).

graph_parts(Graph, Vertices, Edges) :-
    vertices(Graph, Vertices),
    edges(Graph, Edges).

%!  ugraph_union(+Graph1, +Graph2, -Graph) is det.
%   Graph has the vertices and edges of both graphs.
ugraph_union(Graph1, Graph2, Graph) :-
    append(Graph1, Graph2, Both),
    graph_parts(Both, Vertices, Edges),
    vertices_edges_to_ugraph(Vertices, Edges, Graph).

%!  add_vertices(+Graph0, +Vertices, -Graph) is det.
%   Graph is Graph0 with Vertices.
add_vertices(Graph0, Vertices, Graph) :-
    vertices_edges_to_ugraph(Vertices, [], Added),
    ugraph_union(Graph0, Added, Graph).

%!  add_edges(+Graph0, +Edges, -Graph) is det.
%   Graph is Graph0 with Edges and the vertices at their ends.
add_edges(Graph0, Edges, Graph) :-
    vertices_edges_to_ugraph([], Edges, Added),
    ugraph_union(Graph0, Added, Graph).

%!  del_vertices(+Graph0, +Vertices, -Graph) is det.
%   Graph is Graph0 without Vertices and the edges that touch them.
del_vertices(Graph0, Vertices, Graph) :-
    sort(Vertices, Removed),
    convlist(without(Removed), Graph0, Graph).

without(Removed, Vertex-Neighbours0, Vertex-Neighbours) :-
    \+ ord_memberchk(Vertex, Removed),
    ord_subtract(Neighbours0, Removed, Neighbours).

%!  del_edges(+Graph0, +Edges, -Graph) is det.
%   Graph is Graph0 without Edges. Every vertex stays.
del_edges(Graph0, Edges, Graph) :-
    graph_parts(Graph0, Vertices, All),
    sort(Edges, Removed),
    ord_subtract(All, Removed, Kept),
    vertices_edges_to_ugraph(Vertices, Kept, Graph).

%!  transpose_ugraph(+Graph, -Reversed) is det.
%   Reversed is Graph with every edge turned round.
transpose_ugraph(Graph, Reversed) :-
    graph_parts(Graph, Vertices, Edges),
    transpose_pairs(Edges, Turned),
    vertices_edges_to_ugraph(Vertices, Turned, Reversed).

%!  neighbours(+Vertex, +Graph, -Neighbours) is semidet.
%   Neighbours are the vertices one edge on from Vertex.
neighbours(Vertex, [From-Tos|Graph], Neighbours) :-
    (   From == Vertex
    ->  Neighbours = Tos
    ;   neighbours(Vertex, Graph, Neighbours)
    ).

%!  neighbors(+Vertex, +Graph, -Neighbours) is semidet.
%   Another spelling of neighbours/3.
neighbors(Vertex, Graph, Neighbours) :-
    neighbours(Vertex, Graph, Neighbours).

%!  complement(+Graph, -Complement) is det.
%   Complement joins each two different vertices that Graph does not.
complement(Graph, Complement) :-
    vertices(Graph, Vertices),
    maplist(unjoined(Vertices), Graph, Complement).

unjoined(Vertices, Vertex-Neighbours, Vertex-Others) :-
    ord_add_element(Neighbours, Vertex, Joined),
    ord_subtract(Vertices, Joined, Others).

%!  compose(+Graph1, +Graph2, -Graph) is det.
%   Graph has an edge wherever an edge of Graph1 and then one of Graph2 lead.
compose(Graph1, Graph2, Graph) :-
    vertices(Graph2, Vertices),
    add_vertices(Graph1, Vertices, Whole),
    list_to_assoc(Graph2, Index),
    maplist(one_step_on(Index), Whole, Graph).

one_step_on(Index, Vertex-Middles, Vertex-Ends) :-
    convlist(indexed(Index), Middles, Sets),
    ord_union(Sets, Ends).

indexed(Index, Vertex, Neighbours) :-
    get_assoc(Vertex, Index, Neighbours).

%!  reachable(+Vertex, +Graph, -Vertices) is semidet.
%   Vertices are Vertex and all that a path leads to from it.
reachable(Vertex, Graph, Vertices) :-
    list_to_assoc(Graph, Index),
    reached(Index, Vertex-[Vertex], _-Vertices).

%!  transitive_closure(+Graph, -Closure) is det.
%   Closure has an edge wherever Graph has a path.
transitive_closure(Graph, Closure) :-
    list_to_assoc(Graph, Index),
    maplist(reached(Index), Graph, Closure).

reached(Index, Vertex-Starts, Vertex-Reached) :-
    empty_assoc(None),
    foldl(visit(Index), Starts, None, Seen),
    assoc_to_keys(Seen, Reached).

visit(Index, Vertex, Seen0, Seen) :-
    (   get_assoc(Vertex, Seen0, _)
    ->  Seen = Seen0
    ;   get_assoc(Vertex, Index, Neighbours),
        put_assoc(Vertex, Seen0, true, Seen1),
        foldl(visit(Index), Neighbours, Seen1, Seen)
    ).

%!  connect_ugraph(+Graph0, -Start, -Graph) is det.
%   Graph adds a vertex Start, before all others in order, with an edge to each of them.
connect_ugraph([], 0, []).
connect_ugraph([First-Neighbours|Rest], Start, [Start-Vertices, First-Neighbours|Rest]) :-
    vertices([First-Neighbours|Rest], Vertices),
    (   number(First)
    ->  Start is First - 1
    ;   Start = 0
    ).

%!  top_sort(+Graph, -Vertices) is semidet.
%   Vertices lists the vertices so that every edge leads forwards. Fails if Graph has a cycle.
top_sort(Graph, Vertices) :-
    top_sort(Graph, [], Vertices).

%!  top_sort(+Graph, ?Tail, -Vertices) is semidet.
%   Like top_sort/2, with Tail after the last vertex.
top_sort(Graph, Tail, Vertices) :-
    transpose_ugraph(Graph, Reversed),
    maplist(in_degree, Reversed, Degrees),
    convlist(source, Degrees, Sources),
    list_to_assoc(Degrees, Waiting),
    list_to_assoc(Graph, Index),
    take_sources(Sources, Index, Waiting, Sorted),
    same_length(Sorted, Graph),
    append(Sorted, Tail, Vertices).

in_degree(Vertex-Predecessors, Vertex-Degree) :-
    length(Predecessors, Degree).

source(Vertex-0, Vertex).

take_sources([], _, _, []).
take_sources([Vertex|Sources0], Index, Waiting0, [Vertex|Sorted]) :-
    get_assoc(Vertex, Index, Neighbours),
    foldl(release, Neighbours, Sources0-Waiting0, Sources-Waiting),
    take_sources(Sources, Index, Waiting, Sorted).

release(Vertex, Sources0-Waiting0, Sources-Waiting) :-
    get_assoc(Vertex, Waiting0, Before, Waiting, After),
    After is Before - 1,
    (   After =:= 0
    ->  Sources = [Vertex|Sources0]
    ;   Sources = Sources0
    ).
