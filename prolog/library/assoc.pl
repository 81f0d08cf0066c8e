% Maps from keys to values, as AVL trees.
%
% A tree is `t`, or t(Key, Value, Tilt, Left, Right). Tilt is `<` if the left side is the deeper,
% `>` if the right is, and `-` if they are level.

:- module(assoc,
          [ assoc_to_keys/2, assoc_to_list/2, assoc_to_values/2, del_assoc/4, del_max_assoc/4,
            del_min_assoc/4, empty_assoc/1, gen_assoc/3, get_assoc/3, get_assoc/5, is_assoc/1,
            list_to_assoc/2, map_assoc/2, map_assoc/3, max_assoc/3, min_assoc/3,
            ord_list_to_assoc/2, put_assoc/4
          ]).

:- meta_predicate
    map_assoc(1, ?),
    map_assoc(2, ?, ?).

need_assoc(Assoc) :-
    (   var(Assoc)
    ->  instantiation_error(Assoc)
    ;   ( Assoc = t(_, _, _, _, _) ; Assoc = t )
    ->  true
    ;   type_error(btree, Assoc)
    ).

%!  empty_assoc(?Assoc) is semidet.
%   Assoc has no keys.
empty_assoc(t).

%!  is_assoc(@Term) is semidet.
%   Term is a balanced tree with its keys in order.
is_assoc(Term) :-
    balanced(Term, _),
    assoc_to_keys(Term, Keys),
    is_ordset(Keys).

balanced(Tree, Depth) :-
    nonvar(Tree),
    (   Tree = t(_, _, Tilt, Left, Right)
    ->  balanced(Left, LeftDepth),
        balanced(Right, RightDepth),
        tilt(LeftDepth, RightDepth, Actual),
        Tilt == Actual,
        Depth is max(LeftDepth, RightDepth) + 1
    ;   Tree = t,
        Depth = 0
    ).

tilt(LeftDepth, RightDepth, Tilt) :-
    Difference is RightDepth - LeftDepth,
    difference_tilt(Difference, Tilt).

difference_tilt(-1, <).
difference_tilt(0, -).
difference_tilt(1, >).

%!  get_assoc(+Key, +Assoc, -Value) is semidet.
%   Assoc maps Key to Value.
get_assoc(Key, Assoc, Value) :-
    need_assoc(Assoc),
    look_up(Assoc, Key, Value).

look_up(t(Here, Found, _, Left, Right), Key, Value) :-
    compare(Order, Key, Here),
    (   Order == (<)
    ->  look_up(Left, Key, Value)
    ;   Order == (>)
    ->  look_up(Right, Key, Value)
    ;   Value = Found
    ).

%!  get_assoc(+Key, +Assoc0, ?Value0, -Assoc, ?Value) is semidet.
%   Assoc0 maps Key to Value0, and Assoc is the same but for mapping it to Value.
get_assoc(Key, Assoc0, Value0, Assoc, Value) :-
    get_assoc(Key, Assoc0, Value0),
    insert(Assoc0, Key, Value, Assoc, _).

%!  gen_assoc(?Key, +Assoc, ?Value) is nondet.
%   Assoc maps Key to Value. Keys come in ascending order.
gen_assoc(Key, Assoc, Value) :-
    (   ground(Key)
    ->  get_assoc(Key, Assoc, Value)
    ;   need_assoc(Assoc),
        entry(Assoc, Key, Value)
    ).

entry(t(Here, Found, _, Left, Right), Key, Value) :-
    (   entry(Left, Key, Value)
    ;   Key = Here,
        Value = Found
    ;   entry(Right, Key, Value)
    ).

%!  put_assoc(+Key, +Assoc0, +Value, -Assoc) is det.
%   Assoc is Assoc0 with Key mapped to Value.
put_assoc(Key, Assoc0, Value, Assoc) :-
    need_assoc(Assoc0),
    insert(Assoc0, Key, Value, Assoc, _).

% The last argument says whether the depth changed, here and below.
insert(t, Key, Value, t(Key, Value, -, t, t), true).
insert(t(K, V, Tilt, Left, Right), Key, Value, Tree, Grew) :-
    compare(Order, Key, K),
    (   Order == (<)
    ->  insert(Left, Key, Value, NewLeft, SideGrew),
        grown(SideGrew, <, t(K, V, Tilt, NewLeft, Right), Tree, Grew)
    ;   Order == (>)
    ->  insert(Right, Key, Value, NewRight, SideGrew),
        grown(SideGrew, >, t(K, V, Tilt, Left, NewRight), Tree, Grew)
    ;   Tree = t(K, Value, Tilt, Left, Right),
        Grew = false
    ).

grown(false, _, Tree, Tree, false).
grown(true, Side, Tree0, Tree, Grew) :-
    lean(Tree0, Side, Tree, Level),
    opposite(Level, Grew).

shrunk(false, _, Tree, Tree, false).
shrunk(true, OtherSide, Tree0, Tree, Shrank) :-
    lean(Tree0, OtherSide, Tree, Shrank).

opposite(true, false).
opposite(false, true).

% Rebalances a tree that has become one step heavier towards Side, and says if it ends up level.
lean(t(K, V, Tilt, Left, Right), Side, Tree, Level) :-
    (   Tilt == (-)
    ->  Tree = t(K, V, Side, Left, Right),
        Level = false
    ;   Tilt \== Side
    ->  Tree = t(K, V, -, Left, Right),
        Level = true
    ;   Side == (<)
    ->  arg(3, Left, Inner),
        rotate_right(Inner, Left, K, V, Right, Tree, Level)
    ;   arg(3, Right, Inner),
        rotate_left(Inner, Left, K, V, Right, Tree, Level)
    ).

rotate_right(<, t(LK, LV, _, A, B), K, V, C, t(LK, LV, -, A, t(K, V, -, B, C)), true).
rotate_right(-, t(LK, LV, _, A, B), K, V, C, t(LK, LV, >, A, t(K, V, <, B, C)), false).
rotate_right(>, t(LK, LV, _, A, Middle), K, V, D, Tree, true) :-
    lift(Middle, A, LK, LV, K, V, D, Tree).

rotate_left(>, A, K, V, t(RK, RV, _, B, C), t(RK, RV, -, t(K, V, -, A, B), C), true).
rotate_left(-, A, K, V, t(RK, RV, _, B, C), t(RK, RV, <, t(K, V, >, A, B), C), false).
rotate_left(<, A, K, V, t(RK, RV, _, Middle, D), Tree, true) :-
    lift(Middle, A, K, V, RK, RV, D, Tree).

% A double rotation makes the middle subtree's root the root of all.
lift(t(K, V, Tilt, B, C), A, LK, LV, RK, RV, D,
     t(K, V, -, t(LK, LV, LeftTilt, A, B), t(RK, RV, RightTilt, C, D))) :-
    lifted_tilts(Tilt, LeftTilt, RightTilt).

lifted_tilts(<, -, >).
lifted_tilts(-, -, -).
lifted_tilts(>, <, -).

%!  del_assoc(+Key, +Assoc0, ?Value, -Assoc) is semidet.
%   Assoc is Assoc0 without Key, which it mapped to Value.
del_assoc(Key, Assoc0, Value, Assoc) :-
    need_assoc(Assoc0),
    remove(Assoc0, Key, Value, Assoc, _).

remove(t(K, V, Tilt, Left, Right), Key, Value, Tree, Shrank) :-
    compare(Order, Key, K),
    (   Order == (<)
    ->  remove(Left, Key, Value, NewLeft, SideShrank),
        shrunk(SideShrank, >, t(K, V, Tilt, NewLeft, Right), Tree, Shrank)
    ;   Order == (>)
    ->  remove(Right, Key, Value, NewRight, SideShrank),
        shrunk(SideShrank, <, t(K, V, Tilt, Left, NewRight), Tree, Shrank)
    ;   Value = V,
        remove_root(Tilt, Left, Right, Tree, Shrank)
    ).

remove_root(Tilt, Left, Right, Tree, Shrank) :-
    (   Left == t
    ->  Tree = Right,
        Shrank = true
    ;   Tilt == (>)
    ->  remove_min(Right, K, V, NewRight, SideShrank),
        shrunk(SideShrank, <, t(K, V, Tilt, Left, NewRight), Tree, Shrank)
    ;   remove_max(Left, K, V, NewLeft, SideShrank),
        shrunk(SideShrank, >, t(K, V, Tilt, NewLeft, Right), Tree, Shrank)
    ).

%!  del_min_assoc(+Assoc0, ?Key, ?Value, -Assoc) is semidet.
%   Assoc is Assoc0 without its least key.
del_min_assoc(Assoc0, Key, Value, Assoc) :-
    need_assoc(Assoc0),
    remove_min(Assoc0, Key, Value, Assoc, _).

remove_min(t(K, V, Tilt, Left, Right), Key, Value, Tree, Shrank) :-
    (   Left == t
    ->  removed(K, V, Right, true) = removed(Key, Value, Tree, Shrank)
    ;   remove_min(Left, Key, Value, NewLeft, SideShrank),
        shrunk(SideShrank, >, t(K, V, Tilt, NewLeft, Right), Tree, Shrank)
    ).

%!  del_max_assoc(+Assoc0, ?Key, ?Value, -Assoc) is semidet.
%   Assoc is Assoc0 without its greatest key.
del_max_assoc(Assoc0, Key, Value, Assoc) :-
    need_assoc(Assoc0),
    remove_max(Assoc0, Key, Value, Assoc, _).

remove_max(t(K, V, Tilt, Left, Right), Key, Value, Tree, Shrank) :-
    (   Right == t
    ->  removed(K, V, Left, true) = removed(Key, Value, Tree, Shrank)
    ;   remove_max(Right, Key, Value, NewRight, SideShrank),
        shrunk(SideShrank, <, t(K, V, Tilt, Left, NewRight), Tree, Shrank)
    ).

%!  min_assoc(+Assoc, -Key, -Value) is semidet.
%   Key is the least key of Assoc, which maps it to Value.
min_assoc(Assoc, Key, Value) :-
    del_min_assoc(Assoc, Key, Value, _).

%!  max_assoc(+Assoc, -Key, -Value) is semidet.
%   Key is the greatest key of Assoc, which maps it to Value.
max_assoc(Assoc, Key, Value) :-
    del_max_assoc(Assoc, Key, Value, _).

%!  list_to_assoc(+Pairs, -Assoc) is det.
%   Assoc holds the Key-Value pairs in Pairs, whose keys must differ.
list_to_assoc(Pairs, Assoc) :-
    keysort(Pairs, Sorted),
    (   from_ordered(Sorted, Tree)
    ->  Assoc = Tree
    ;   domain_error(unique_key_pairs, Pairs)
    ).

%!  ord_list_to_assoc(+Pairs, -Assoc) is det.
%   Like list_to_assoc/2, for pairs whose keys already ascend.
ord_list_to_assoc(Pairs, Assoc) :-
    must_be(list(pair), Pairs),
    (   from_ordered(Pairs, Tree)
    ->  Assoc = Tree
    ;   domain_error(key_ordered_pairs, Pairs)
    ).

from_ordered(Pairs, Tree) :-
    sort(1, @<, Pairs, Ordered),
    Ordered == Pairs,
    length(Pairs, Size),
    build(Size, Pairs, [], Tree, _).

build(0, Pairs, Pairs, t, 0) :-
    !.
build(Size, Pairs, Rest, t(Key, Value, Tilt, Left, Right), Depth) :-
    LeftSize is Size // 2,
    RightSize is Size - LeftSize - 1,
    build(LeftSize, Pairs, [Key-Value|Later], Left, LeftDepth),
    build(RightSize, Later, Rest, Right, RightDepth),
    tilt(LeftDepth, RightDepth, Tilt),
    Depth is LeftDepth + 1.

%!  assoc_to_list(+Assoc, -Pairs) is det.
%   Pairs has a Key-Value pair for each key of Assoc, in ascending order.
assoc_to_list(Assoc, Pairs) :-
    need_assoc(Assoc),
    entries(Assoc, Pairs, []).

entries(t, Pairs, Pairs).
entries(t(Key, Value, _, Left, Right), Pairs, Tail) :-
    entries(Left, Pairs, [Key-Value|Later]),
    entries(Right, Later, Tail).

%!  assoc_to_keys(+Assoc, -Keys) is det.
%   Keys are the keys of Assoc, in ascending order.
assoc_to_keys(Assoc, Keys) :-
    assoc_to_list(Assoc, Pairs),
    pairs_keys(Pairs, Keys).

%!  assoc_to_values(+Assoc, -Values) is det.
%   Values are the values of Assoc, in the order of their keys.
assoc_to_values(Assoc, Values) :-
    assoc_to_list(Assoc, Pairs),
    pairs_values(Pairs, Values).

%!  map_assoc(:Goal, +Assoc) is nondet.
%   Goal holds for each value of Assoc.
map_assoc(Goal, Assoc) :-
    assoc_to_values(Assoc, Values),
    maplist(Goal, Values).

%!  map_assoc(:Goal, +Assoc0, -Assoc) is nondet.
%   Assoc has the keys of Assoc0, and Goal relates each old value to the new one.
map_assoc(Goal, Assoc0, Assoc) :-
    map_values(Assoc0, Goal, Assoc).

map_values(t, _, t).
map_values(t(Key, Old, Tilt, Left0, Right0), Goal, t(Key, New, Tilt, Left, Right)) :-
    map_values(Left0, Goal, Left),
    call(Goal, Old, New),
    map_values(Right0, Goal, Right).
