% Ordered maps under the names of library(rbtrees). The trees are those of library(assoc).

:- module(rbtrees,
          [ is_rbtree/1, list_to_rbtree/2, ord_list_to_rbtree/2, rb_apply/4, rb_del_max/4,
            rb_del_min/4, rb_delete/3, rb_delete/4, rb_empty/1, rb_fold/4, rb_in/3, rb_insert/4,
            rb_insert_new/4, rb_keys/2, rb_lookup/3, rb_map/2, rb_map/3, rb_max/3, rb_min/3,
            rb_new/1, rb_next/4, rb_previous/4, rb_size/2, rb_update/4, rb_update/5, rb_visit/2
          ]).

:- meta_predicate
    rb_apply(+, +, 2, -),
    rb_fold(3, +, +, -),
    rb_map(+, 1),
    rb_map(+, 2, -).

%!  rb_new(-Tree) is det.
%   Tree has no keys.
rb_new(Tree) :-
    empty_assoc(Tree).

%!  rb_empty(?Tree) is semidet.
%   Tree has no keys.
rb_empty(Tree) :-
    empty_assoc(Tree).

%!  is_rbtree(@Term) is semidet.
%   Term is a tree.
is_rbtree(Term) :-
    is_assoc(Term).

%!  list_to_rbtree(+Pairs, -Tree) is det.
%   Tree has the Key-Value Pairs. Of those with the same key, the first counts.
list_to_rbtree(Pairs, Tree) :-
    sort(1, @<, Pairs, Sorted),
    ord_list_to_assoc(Sorted, Tree).

%!  ord_list_to_rbtree(+Pairs, -Tree) is det.
%   Like list_to_rbtree/2, for Pairs in the order of their keys.
ord_list_to_rbtree(Pairs, Tree) :-
    ord_list_to_assoc(Pairs, Tree).

%!  rb_lookup(+Key, -Value, +Tree) is semidet.
%   Key has Value.
rb_lookup(Key, Value, Tree) :-
    get_assoc(Key, Tree, Value).

%!  rb_in(?Key, ?Value, +Tree) is nondet.
%   Key has Value, in the order of the keys.
rb_in(Key, Value, Tree) :-
    gen_assoc(Key, Tree, Value).

%!  rb_min(+Tree, -Key, -Value) is semidet.
%   Key is the least key, and has Value.
rb_min(Tree, Key, Value) :-
    min_assoc(Tree, Key, Value).

%!  rb_max(+Tree, -Key, -Value) is semidet.
%   Key is the greatest key, and has Value.
rb_max(Tree, Key, Value) :-
    max_assoc(Tree, Key, Value).

%!  rb_next(+Tree, +Key, -Next, -Value) is semidet.
%   Next is the key after Key, which must be there, and has Value.
rb_next(Tree, Key, Next, Value) :-
    get_assoc(Key, Tree, _),
    nearest(Tree, >, Key, none, Next-Value).

%!  rb_previous(+Tree, +Key, -Previous, -Value) is semidet.
%   Like rb_next/4, for the key before.
rb_previous(Tree, Key, Previous, Value) :-
    get_assoc(Key, Tree, _),
    nearest(Tree, <, Key, none, Previous-Value).

nearest(t, _, _, Pair, Pair).
nearest(t(Here, Value, _, Left, Right), Side, Key, Best, Pair) :-
    memberchk(Side-Nearer-Further, [(>)-Left-Right, (<)-Right-Left]),
    (   compare(Side, Here, Key)
    ->  nearest(Nearer, Side, Key, Here-Value, Pair)
    ;   nearest(Further, Side, Key, Best, Pair)
    ).

%!  rb_insert(+Tree0, +Key, +Value, -Tree) is det.
%   Tree is Tree0 in which Key has Value.
rb_insert(Tree0, Key, Value, Tree) :-
    put_assoc(Key, Tree0, Value, Tree).

%!  rb_insert_new(+Tree0, +Key, +Value, -Tree) is semidet.
%   Like rb_insert/4, but fails if Tree0 has Key.
rb_insert_new(Tree0, Key, Value, Tree) :-
    \+ get_assoc(Key, Tree0, _),
    put_assoc(Key, Tree0, Value, Tree).

%!  rb_update(+Tree0, +Key, ?Value, -Tree) is semidet.
%   Like rb_insert/4, but fails unless Tree0 has Key.
rb_update(Tree0, Key, Value, Tree) :-
    rb_update(Tree0, Key, _, Value, Tree).

%!  rb_update(+Tree0, +Key, -Old, ?New, -Tree) is semidet.
%   Like rb_update/4, and Key had the value Old.
rb_update(Tree0, Key, Old, New, Tree) :-
    get_assoc(Key, Tree0, Old, Tree, New).

%!  rb_apply(+Tree0, +Key, :Goal, -Tree) is semidet.
%   Like rb_update/5, and Goal relates the old value to the new.
rb_apply(Tree0, Key, Goal, Tree) :-
    rb_update(Tree0, Key, Old, New, Tree),
    call(Goal, Old, New).

%!  rb_delete(+Tree0, +Key, -Tree) is semidet.
%   Tree is Tree0 without Key, which must be there.
rb_delete(Tree0, Key, Tree) :-
    del_assoc(Key, Tree0, _, Tree).

%!  rb_delete(+Tree0, +Key, -Value, -Tree) is semidet.
%   Like rb_delete/3, and Key had Value.
rb_delete(Tree0, Key, Value, Tree) :-
    del_assoc(Key, Tree0, Value, Tree).

%!  rb_del_min(+Tree0, -Key, -Value, -Tree) is semidet.
%   Like rb_delete/4, for the least key.
rb_del_min(Tree0, Key, Value, Tree) :-
    del_min_assoc(Tree0, Key, Value, Tree).

%!  rb_del_max(+Tree0, -Key, -Value, -Tree) is semidet.
%   Like rb_delete/4, for the greatest key.
rb_del_max(Tree0, Key, Value, Tree) :-
    del_max_assoc(Tree0, Key, Value, Tree).

%!  rb_visit(+Tree, -Pairs) is det.
%   Pairs has each Key-Value, in order.
rb_visit(Tree, Pairs) :-
    assoc_to_list(Tree, Pairs).

%!  rb_keys(+Tree, -Keys) is det.
%   Keys are those of Tree, in order.
rb_keys(Tree, Keys) :-
    assoc_to_keys(Tree, Keys).

%!  rb_size(+Tree, -Size) is det.
%   Tree has Size keys.
rb_size(Tree, Size) :-
    assoc_to_keys(Tree, Keys),
    length(Keys, Size).

%!  rb_map(+Tree, :Goal) is semidet.
%   Goal holds for each value.
rb_map(Tree, Goal) :-
    map_assoc(Goal, Tree).

%!  rb_map(+Tree0, :Goal, -Tree) is semidet.
%   Goal relates each value of Tree0 to that of the same key in Tree.
rb_map(Tree0, Goal, Tree) :-
    map_assoc(Goal, Tree0, Tree).

%!  rb_fold(:Goal, +Tree, +State0, -State) is semidet.
%   Like foldl/4 over each Key-Value, in order.
rb_fold(Goal, Tree, State0, State) :-
    assoc_to_list(Tree, Pairs),
    foldl(Goal, Pairs, State0, State).
