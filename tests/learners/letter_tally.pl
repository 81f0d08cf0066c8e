:- use_module(library(rbtrees)).
tally(C, T0, T) :- ( rb_apply(T0, C, succ, T) -> true ; rb_insert_new(T0, C, 1, T) ).
show(T) :- rb_visit(T, Ps), writeln(Ps).
main :- atom_chars(mississippi, Cs), rb_new(E), rb_empty(E), foldl(tally, Cs, E, T), is_rbtree(T), show(T),
    rb_size(T, N), rb_keys(T, Ks), rb_min(T, A, B), rb_max(T, Y, Z), rb_lookup(p, P, T), writeln([N,Ks,A-B,Y-Z,P]),
    rb_fold([_-V,S0,S]>>(S is S0+V), T, 0, Sum), writeln(Sum), forall(rb_in(K, 4, T), writeln(K)),
    rb_delete(T, m, T1), rb_del_min(T1, _, _, T2), rb_del_max(T2, _, _, T3), rb_insert(T3, z, 0, T4), rb_update(T4, p, 9, T5),
    rb_map(T5, succ, T6), rb_map(T6, integer), show(T6), \+ rb_insert_new(T, m, 1, _), \+ rb_update(T, q, 1, _), \+ rb_delete(T, q, _, _),
    list_to_rbtree([b-1,a-2], L), show(L), ord_list_to_rbtree([a-1], O), show(O).
