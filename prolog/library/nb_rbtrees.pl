% Red-black trees of library(rbtrees) that are changed in place, and stay so on backtracking.

:- module(nb_rbtrees,
          [ nb_rb_get_node/3, nb_rb_insert/3, nb_rb_node_value/2, nb_rb_set_node_value/2
          ]).

%!  nb_rb_insert(+Tree, +Key, +Value) is det.
%   Gives Key a copy of Value in Tree.
nb_rb_insert(Tree, Key, Value) :-
    (   nb_rb_get_node(Tree, Key, Node)
    ->  nb_rb_set_node_value(Node, Value)
    ;   duplicate_term(Key-Value, NewKey-NewValue),
        rb_insert_new(Tree, NewKey, NewValue, t(_, Root)),
        nb_linkarg(2, Tree, Root)
    ).

%!  nb_rb_get_node(+Tree, +Key, -Node) is semidet.
%   Node holds the value of Key, until the next insertion.
nb_rb_get_node(t(_, Root), Key, Node) :-
    node_below(Root, Key, Node).

node_below(Here, Key, Node) :-
    Here =.. [_, Left, Own, _, Right],
    Left \== '',
    compare(Order, Key, Own),
    (   Order == (=)
    ->  Node = Here
    ;   Order == (<)
    ->  node_below(Left, Key, Node)
    ;   node_below(Right, Key, Node)
    ).

%!  nb_rb_node_value(+Node, -Value) is det.
%!  nb_rb_set_node_value(+Node, +Value) is det.
%   Node has Value, or is given a copy of it.
nb_rb_node_value(Node, Value) :-
    arg(3, Node, Value).

nb_rb_set_node_value(Node, Value) :-
    nb_setarg(3, Node, Value).
