% Red-black trees stay in order and in balance, and agree with library(assoc).

step(N, Tree0-Assoc0, Tree-Assoc) :-
    Key is N * N * 7919 mod 101,
    (   N mod 3 =:= 0,
        rb_delete(Tree0, Key, Value, Tree)
    ->  del_assoc(Key, Assoc0, Value, Assoc)
    ;   rb_insert(Tree0, Key, N, Tree),
        put_assoc(Key, Assoc0, N, Assoc)
    ),
    is_rbtree(Tree),
    rb_visit(Tree, Pairs),
    assoc_to_list(Assoc, Pairs).

drain(Tree) :-
    is_rbtree(Tree),
    rb_size(Tree, Size),
    (   Size =:= 0
    ->  rb_empty(Tree)
    ;   ( Size mod 2 =:= 0 -> rb_del_min(Tree, _, _, Rest) ; rb_del_max(Tree, _, _, Rest) ),
        drain(Rest)
    ).

main :-
    numlist(1, 600, Steps),
    rb_new(Empty),
    foldl(step, Steps, Empty-t, Tree-_),
    rb_keys(Tree, Keys),
    print(Keys), nl,
    forall(between(0, 40, N),
           ( findall(K-K, between(1, N, K), Pairs), list_to_rbtree(Pairs, Built), drain(Built) )),
    writeln(drained).
