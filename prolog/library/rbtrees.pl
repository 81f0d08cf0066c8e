% Ordered maps, as red-black trees.
%
% A tree is t(Nil, Root), and a node is red(Left, Key, Value, Right) or black(…) alike. No red node
% has a red child, and each path down passes as many black nodes. Paths end at Nil, which is
% black('', _, _, '').

:- module(rbtrees,
          [ is_rbtree/1, list_to_rbtree/2, ord_list_to_rbtree/2, rb_apply/4, rb_clone/3,
            rb_del_max/4, rb_del_min/4, rb_delete/3, rb_delete/4, rb_empty/1, rb_fold/4, rb_in/3,
            rb_insert/4, rb_insert_new/4, rb_keys/2, rb_lookup/3, rb_map/2, rb_map/3, rb_max/3,
            rb_min/3, rb_new/1, rb_next/4, rb_partial_map/4, rb_previous/4, rb_size/2, rb_update/4,
            rb_update/5, rb_visit/2
          ]).

:- meta_predicate
    rb_apply(+, +, 2, -),
    rb_fold(3, +, +, -),
    rb_map(+, 1),
    rb_map(+, 2, -),
    rb_partial_map(+, +, 2, -).

% It fails on Nil.
parts(red(Left, Key, Value, Right), red, Left, Key, Value, Right).
parts(black(Left, Key, Value, Right), black, Left, Key, Value, Right) :-
    Left \== ''.

node(red, Left, Key, Value, Right, red(Left, Key, Value, Right)).
node(black, Left, Key, Value, Right, black(Left, Key, Value, Right)).

blackened(red(Left, Key, Value, Right), black(Left, Key, Value, Right)).
blackened(black(Left, Key, Value, Right), black(Left, Key, Value, Right)).

%!  rb_new(-Tree) is det.
%   Tree has no keys.
rb_new(t(Nil, Nil)) :-
    Nil = black('', _, _, '').

%!  rb_empty(?Tree) is semidet.
%   Tree has no keys.
rb_empty(Tree) :-
    rb_new(Tree).

%!  is_rbtree(@Term) is semidet.
%   Term is a tree, in order and in balance.
is_rbtree(Term) :-
    subsumes_term(t(_, _), Term),
    Term = t(_, Root),
    black_height(Root, red, _),
    rb_keys(Term, Keys),
    is_ordset(Keys).

black_height(Node, Parent, Height) :-
    nonvar(Node),
    (   parts(Node, Colour, Left, _, _, Right)
    ->  Parent-Colour \== red-red,
        black_height(Left, Colour, Below),
        black_height(Right, Colour, Below),
        ( Colour == black -> Height is Below + 1 ; Height = Below )
    ;   subsumes_term(black('', _, _, ''), Node),
        Height = 0
    ).

%!  list_to_rbtree(+Pairs, -Tree) is det.
%   Tree has the Key-Value Pairs. Of those with the same key, the first counts.
list_to_rbtree(Pairs, Tree) :-
    sort(1, @<, Pairs, Sorted),
    ord_list_to_rbtree(Sorted, Tree).

%!  ord_list_to_rbtree(+Pairs, -Tree) is det.
%   Like list_to_rbtree/2, for Pairs in the order of their keys.
ord_list_to_rbtree(Pairs, t(Nil, Root)) :-
    must_be(list(pair), Pairs),
    pairs_keys(Pairs, Keys),
    (   is_ordset(Keys)
    ->  length(Pairs, Count),
        Full is msb(Count + 1),
        rb_new(t(Nil, _)),
        built(Count, Full, Nil, Root, Pairs, [])
    ;   domain_error(key_ordered_pairs, Pairs)
    ).

% The Full levels are black, and what lies below them is red.
built(Count, Full, Nil, Node) -->
    (   { Count =:= 0 }
    ->  { Node = Nil }
    ;   { Before is (Count - 1) // 2, After is Count - 1 - Before, Lower is Full - 1 },
        built(Before, Lower, Nil, Left),
        [Key-Value],
        built(After, Lower, Nil, Right),
        { ( Full > 0 -> Colour = black ; Colour = red ),
          node(Colour, Left, Key, Value, Right, Node)
        }
    ).

%!  rb_lookup(+Key, -Value, +Tree) is semidet.
%   Key has Value.
rb_lookup(Key, Value, t(_, Root)) :-
    lookup(Root, Key, Value).

lookup(red(Left, Here, Found, Right), Key, Value) :-
    compare(Order, Key, Here),
    lookup(Order, Left, Found, Right, Key, Value).
lookup(black(Left, Here, Found, Right), Key, Value) :-
    Left \== '',
    compare(Order, Key, Here),
    lookup(Order, Left, Found, Right, Key, Value).

lookup(<, Left, _, _, Key, Value) :-
    lookup(Left, Key, Value).
lookup(=, _, Value, _, _, Value).
lookup(>, _, _, Right, Key, Value) :-
    lookup(Right, Key, Value).

%!  rb_in(?Key, ?Value, +Tree) is nondet.
%   Key has Value, in the order of the keys.
rb_in(Key, Value, t(_, Root)) :-
    (   ground(Key)
    ->  lookup(Root, Key, Value)
    ;   within(Root, Key, Value)
    ).

within(Node, Key, Value) :-
    parts(Node, _, Left, Here, Found, Right),
    (   within(Left, Key, Value)
    ;   Key-Value = Here-Found
    ;   within(Right, Key, Value)
    ).

%!  rb_min(+Tree, -Key, -Value) is semidet.
%   Key is the least key, and has Value.
rb_min(t(_, Root), Key, Value) :-
    least(Root, none, Key-Value).

least(Node, Best, Pair) :-
    (   parts(Node, _, Left, Key, Value, _)
    ->  least(Left, Key-Value, Pair)
    ;   Pair = Best
    ).

%!  rb_max(+Tree, -Key, -Value) is semidet.
%   Key is the greatest key, and has Value.
rb_max(t(_, Root), Key, Value) :-
    greatest(Root, none, Key-Value).

greatest(Node, Best, Pair) :-
    (   parts(Node, _, _, Key, Value, Right)
    ->  greatest(Right, Key-Value, Pair)
    ;   Pair = Best
    ).

%!  rb_next(+Tree, +Key, -Next, -Value) is semidet.
%   Next is the key after Key, which must be there, and has Value.
rb_next(t(_, Root), Key, Next, Value) :-
    lookup(Root, Key, _),
    nearest(Root, >, Key, none, Next-Value).

%!  rb_previous(+Tree, +Key, -Previous, -Value) is semidet.
%   Like rb_next/4, for the key before.
rb_previous(t(_, Root), Key, Previous, Value) :-
    lookup(Root, Key, _),
    nearest(Root, <, Key, none, Previous-Value).

nearest(Node, Side, Key, Best, Pair) :-
    (   parts(Node, _, Left, Here, Value, Right)
    ->  ( Side == (>) -> Nearer-Further = Left-Right ; Nearer-Further = Right-Left ),
        (   compare(Side, Here, Key)
        ->  nearest(Nearer, Side, Key, Here-Value, Pair)
        ;   nearest(Further, Side, Key, Best, Pair)
        )
    ;   Pair = Best
    ).

%!  rb_insert(+Tree0, +Key, +Value, -Tree) is det.
%   Tree is Tree0 in which Key has Value.
rb_insert(t(Nil, Before), Key, Value, t(Nil, After)) :-
    insert(Before, Key, Value, _, Grown),
    blackened(Grown, After).

%!  rb_insert_new(+Tree0, +Key, +Value, -Tree) is semidet.
%   Like rb_insert/4, but fails if Tree0 has Key.
rb_insert_new(t(Nil, Before), Key, Value, t(Nil, After)) :-
    insert(Before, Key, Value, new, Grown),
    blackened(Grown, After).

% The result may be a red node with a red child, which the black node above it mends.
insert(Node, Key, Value, Novelty, Grown) :-
    (   parts(Node, Colour, Left, Here, Found, Right)
    ->  (   Key @< Here
        ->  insert(Left, Key, Value, Novelty, Wider),
            left_grown(Colour, Wider, Here, Found, Right, Grown)
        ;   Key @> Here
        ->  insert(Right, Key, Value, Novelty, Wider),
            right_grown(Colour, Left, Here, Found, Wider, Grown)
        ;   Novelty = old,
            node(Colour, Left, Key, Value, Right, Grown)
        )
    ;   Grown = red(Node, Key, Value, Node)
    ).

left_grown(red, Left, K, V, Right, red(Left, K, V, Right)).
left_grown(black, Left, K, V, Right, Node) :-
    (   Left = red(red(A, K1, V1, B), K2, V2, C)
    ->  Node = red(black(A, K1, V1, B), K2, V2, black(C, K, V, Right))
    ;   Left = red(A, K1, V1, red(B, K2, V2, C))
    ->  Node = red(black(A, K1, V1, B), K2, V2, black(C, K, V, Right))
    ;   Node = black(Left, K, V, Right)
    ).

right_grown(red, Left, K, V, Right, red(Left, K, V, Right)).
right_grown(black, Left, K, V, Right, Node) :-
    (   Right = red(A, K1, V1, red(B, K2, V2, C))
    ->  Node = red(black(Left, K, V, A), K1, V1, black(B, K2, V2, C))
    ;   Right = red(red(A, K1, V1, B), K2, V2, C)
    ->  Node = red(black(Left, K, V, A), K1, V1, black(B, K2, V2, C))
    ;   Node = black(Left, K, V, Right)
    ).

%!  rb_update(+Tree0, +Key, ?Value, -Tree) is semidet.
%   Like rb_insert/4, but fails unless Tree0 has Key.
rb_update(Tree0, Key, Value, Tree) :-
    rb_update(Tree0, Key, _, Value, Tree).

%!  rb_update(+Tree0, +Key, -Old, ?New, -Tree) is semidet.
%   Like rb_update/4, and Key had the value Old.
rb_update(t(Nil, Before), Key, Old, New, t(Nil, After)) :-
    update(Before, Key, Old, New, After).

update(Node, Key, Old, New, Updated) :-
    parts(Node, Colour, Left, Here, Value, Right),
    (   Key @< Here
    ->  node(Colour, Changed, Here, Value, Right, Updated),
        update(Left, Key, Old, New, Changed)
    ;   Key @> Here
    ->  node(Colour, Left, Here, Value, Changed, Updated),
        update(Right, Key, Old, New, Changed)
    ;   Old = Value,
        node(Colour, Left, Here, New, Right, Updated)
    ).

%!  rb_apply(+Tree0, +Key, :Goal, -Tree) is semidet.
%   Like rb_update/5, and Goal relates the old value to the new.
rb_apply(Tree0, Key, Goal, Tree) :-
    rb_update(Tree0, Key, Old, New, Tree),
    call(Goal, Old, New).

%!  rb_delete(+Tree0, +Key, -Tree) is semidet.
%   Tree is Tree0 without Key, which must be there.
rb_delete(Tree0, Key, Tree) :-
    rb_delete(Tree0, Key, _, Tree).

%!  rb_delete(+Tree0, +Key, -Value, -Tree) is semidet.
%   Like rb_delete/3, and Key had Value.
rb_delete(t(Nil, Before), Key, Value, t(Nil, After)) :-
    delete(Before, Key, Value, Shrunk, _),
    blackened(Shrunk, After).

% Height is `lower` if paths through the result pass a black node less, and otherwise `same`.
delete(Node, Key, Value, Shrunk, Height) :-
    parts(Node, Colour, Left, Here, Found, Right),
    (   Key @< Here
    ->  delete(Left, Key, Value, Rest, Below),
        left_shrunk(Below, Colour, Rest, Here, Found, Right, Shrunk, Height)
    ;   Key @> Here
    ->  delete(Right, Key, Value, Rest, Below),
        right_shrunk(Below, Colour, Left, Here, Found, Rest, Shrunk, Height)
    ;   Value = Found,
        (   least(Right, none, Next-Its)
        ->  delete(Right, Next, _, Rest, Below),
            right_shrunk(Below, Colour, Left, Next, Its, Rest, Shrunk, Height)
        ;   absorb(Colour, Left, Shrunk, Height)
        )
    ).

% Node takes the place of one of that Colour, and has a black node less than a black one would.
absorb(red, Node, Node, same).
absorb(black, Node, Result, Height) :-
    (   Node = red(Left, Key, Value, Right)
    ->  Result-Height = black(Left, Key, Value, Right)-same
    ;   Result-Height = Node-lower
    ).

% The other side is lowered to match, by making its top red.
left_shrunk(same, Colour, Left, K, V, Right, Node, same) :-
    node(Colour, Left, K, V, Right, Node).
left_shrunk(lower, Colour, Left, K, V, Right, Node, Height) :-
    (   Right = black(A, K1, V1, B)
    ->  right_grown(black, Left, K, V, red(A, K1, V1, B), Level),
        absorb(Colour, Level, Node, Height)
    ;   Right = red(A, K1, V1, B),
        left_shrunk(lower, red, Left, K, V, A, Mended, _),
        Node-Height = black(Mended, K1, V1, B)-same
    ).

right_shrunk(same, Colour, Left, K, V, Right, Node, same) :-
    node(Colour, Left, K, V, Right, Node).
right_shrunk(lower, Colour, Left, K, V, Right, Node, Height) :-
    (   Left = black(A, K1, V1, B)
    ->  left_grown(black, red(A, K1, V1, B), K, V, Right, Level),
        absorb(Colour, Level, Node, Height)
    ;   Left = red(A, K1, V1, B),
        right_shrunk(lower, red, B, K, V, Right, Mended, _),
        Node-Height = black(A, K1, V1, Mended)-same
    ).

%!  rb_del_min(+Tree0, -Key, -Value, -Tree) is semidet.
%   Like rb_delete/4, for the least key.
rb_del_min(Tree0, Key, Value, Tree) :-
    rb_min(Tree0, Key, Value),
    rb_delete(Tree0, Key, Tree).

%!  rb_del_max(+Tree0, -Key, -Value, -Tree) is semidet.
%   Like rb_delete/4, for the greatest key.
rb_del_max(Tree0, Key, Value, Tree) :-
    rb_max(Tree0, Key, Value),
    rb_delete(Tree0, Key, Tree).

%!  rb_visit(+Tree, -Pairs) is det.
%   Pairs has each Key-Value, in order.
rb_visit(t(_, Root), Pairs) :-
    visit(Root, Pairs, []).

visit(Node, Pairs, Tail) :-
    (   parts(Node, _, Left, Key, Value, Right)
    ->  visit(Left, Pairs, [Key-Value|Later]),
        visit(Right, Later, Tail)
    ;   Pairs = Tail
    ).

%!  rb_keys(+Tree, -Keys) is det.
%   Keys are those of Tree, in order.
rb_keys(Tree, Keys) :-
    rb_visit(Tree, Pairs),
    pairs_keys(Pairs, Keys).

%!  rb_size(+Tree, -Size) is det.
%   Tree has Size keys.
rb_size(Tree, Size) :-
    rb_visit(Tree, Pairs),
    length(Pairs, Size).

%!  rb_clone(+Tree0, -Tree, -Pairs) is det.
%   Tree has the keys of Tree0 with new variables as values, and Pairs has each Key-Variable.
rb_clone(t(Nil, Root), t(Nil, Clone), Pairs) :-
    clone(Root, Clone),
    visit(Clone, Pairs, []).

clone(Node, Clone) :-
    (   parts(Node, Colour, Left, Key, _, Right)
    ->  node(Colour, NewLeft, Key, _, NewRight, Clone),
        clone(Left, NewLeft),
        clone(Right, NewRight)
    ;   Clone = Node
    ).

%!  rb_map(+Tree, :Goal) is semidet.
%   Goal holds for each value.
rb_map(Tree, Goal) :-
    rb_visit(Tree, Pairs),
    pairs_values(Pairs, Values),
    maplist(Goal, Values).

%!  rb_map(+Tree0, :Goal, -Tree) is semidet.
%   Goal relates each value of Tree0 to that of the same key in Tree.
rb_map(Tree0, Goal, Tree) :-
    rb_visit(Tree0, Before),
    rb_clone(Tree0, Tree, After),
    maplist(pairs_values, [Before, After], [Olds, News]),
    maplist(Goal, Olds, News).

%!  rb_partial_map(+Tree0, +Keys, :Goal, -Tree) is semidet.
%   Like rb_apply/4 for each of Keys that Tree0 has.
rb_partial_map(Tree0, Keys, Goal, Tree) :-
    foldl(apply_if_there(Goal), Keys, Tree0, Tree).

apply_if_there(Goal, Key, Tree0, Tree) :-
    (   rb_update(Tree0, Key, Old, New, Updated)
    ->  call(Goal, Old, New),
        Tree = Updated
    ;   Tree = Tree0
    ).

%!  rb_fold(:Goal, +Tree, +State0, -State) is semidet.
%   Like foldl/4 over each Key-Value, in order.
rb_fold(Goal, Tree, State0, State) :-
    rb_visit(Tree, Pairs),
    foldl(Goal, Pairs, State0, State).
