% Sets as lists in the standard order of terms, without duplicates.

:- module(ordsets,
          [ is_ordset/1, list_to_ord_set/2, ord_add_element/3, ord_del_element/3, ord_disjoint/2,
            ord_empty/1, ord_intersect/2, ord_intersect/3, ord_intersection/2, ord_intersection/3,
            ord_intersection/4, ord_memberchk/2, ord_selectchk/3, ord_seteq/2, ord_subset/2,
            ord_subtract/3, ord_symdiff/3, ord_union/2, ord_union/3, ord_union/4
          ]).

%!  is_ordset(@Term) is semidet.
%   Term is a list whose elements strictly ascend.
is_ordset(Term) :-
    is_list(Term),
    sort(Term, Sorted),
    Sorted == Term.

%!  list_to_ord_set(+List, -Set) is det.
%   Set has the elements of List.
list_to_ord_set(List, Set) :-
    sort(List, Set).

%!  ord_empty(?Set) is semidet.
%   Set has no elements.
ord_empty([]).

%!  ord_seteq(+Xs, +Ys) is semidet.
%   The two sets have the same elements.
ord_seteq(Xs, Ys) :-
    Xs == Ys.

%!  ord_memberchk(+Item, +Set) is semidet.
%   Item is identical to an element of Set.
ord_memberchk(Item, [X|Xs]) :-
    (   Item @> X
    ->  ord_memberchk(Item, Xs)
    ;   Item == X
    ).

%!  ord_add_element(+Set0, +Item, -Set) is det.
%   Set is Set0 with Item.
ord_add_element(Set0, Item, Set) :-
    ord_union(Set0, [Item], Set).

%!  ord_del_element(+Set0, +Item, -Set) is det.
%   Set is Set0 without Item.
ord_del_element(Set0, Item, Set) :-
    ord_subtract(Set0, [Item], Set).

%!  ord_selectchk(+Item, ?Set, ?Rest) is semidet.
%   Set is Rest with Item, which Rest lacks. Either set may be the one given.
ord_selectchk(Item, Set, Rest) :-
    (   is_list(Set)
    ->  selected(Set, Item, Rest)
    ;   \+ ord_memberchk(Item, Rest),
        ord_add_element(Rest, Item, Set)
    ).

% The first member that is not below Item need only unify with it.

selected([First|Others], Item, Rest) :-
    (   First @< Item
    ->  Rest = [First|More],
        selected(Others, Item, More)
    ;   Item = First,
        Rest = Others
    ).

%!  ord_union(+Xs, +Ys, -Union) is det.
%   Union has the elements of either set.
ord_union([], Ys, Ys).
ord_union([X|Xs], Ys, Union) :-
    union_from(Ys, X, Xs, Union).

union_from([], X, Xs, [X|Xs]).
union_from([Y|Ys], X, Xs, [Least|Union]) :-
    compare(Order, X, Y),
    (   Order == (<)
    ->  Least = X,
        union_from(Xs, Y, Ys, Union)
    ;   Order == (>)
    ->  Least = Y,
        union_from(Ys, X, Xs, Union)
    ;   Least = X,
        ord_union(Xs, Ys, Union)
    ).

%!  ord_union(+Sets, -Union) is det.
%   Union has the elements of all of Sets.
ord_union(Sets, Union) :-
    append(Sets, Items),
    sort(Items, Union).

%!  ord_union(+Xs, +Ys, -Union, -New) is det.
%   Like ord_union/3, and New has the elements of Ys that Xs lacks.
ord_union(Xs, Ys, Union, New) :-
    ord_union(Xs, Ys, Union),
    ord_subtract(Ys, Xs, New).

%!  ord_intersection(+Xs, +Ys, -Common, -OnlyInYs) is det.
%   Splits Ys into the elements that Xs has too, and the others.
ord_intersection([], Ys, [], Ys).
ord_intersection([X|Xs], Ys, Common, Only) :-
    split_from(Ys, X, Xs, Common, Only).

split_from([], _, _, [], []).
split_from([Y|Ys], X, Xs, Common, Only) :-
    compare(Order, X, Y),
    (   Order == (<)
    ->  ord_intersection(Xs, [Y|Ys], Common, Only)
    ;   Order == (>)
    ->  Only = [Y|Rest],
        split_from(Ys, X, Xs, Common, Rest)
    ;   Common = [Y|Rest],
        ord_intersection(Xs, Ys, Rest, Only)
    ).

%!  ord_intersection(+Xs, +Ys, -Common) is det.
%   Common has the elements that are in both sets.
ord_intersection(Xs, Ys, Common) :-
    ord_intersection(Xs, Ys, Common, _).

%!  ord_intersect(+Xs, +Ys, -Common) is det.
%   Another name for ord_intersection/3.
ord_intersect(Xs, Ys, Common) :-
    ord_intersection(Xs, Ys, Common).

%!  ord_intersection(+Sets, -Common) is semidet.
%   Common has the elements that are in all of Sets. Fails if there are no sets.
ord_intersection([Set|Sets], Common) :-
    foldl(ord_intersection, Sets, Set, Common).

%!  ord_subtract(+Xs, +Ys, -Rest) is det.
%   Rest has the elements of Xs that Ys lacks.
ord_subtract(Xs, Ys, Rest) :-
    ord_intersection(Ys, Xs, _, Rest).

%!  ord_symdiff(+Xs, +Ys, -Difference) is det.
%   Difference has the elements that are in just one of the sets.
ord_symdiff(Xs, Ys, Difference) :-
    ord_subtract(Xs, Ys, OnlyInXs),
    ord_subtract(Ys, Xs, OnlyInYs),
    ord_union(OnlyInXs, OnlyInYs, Difference).

%!  ord_subset(+Xs, +Ys) is semidet.
%   Every element of Xs is in Ys.
ord_subset(Xs, Ys) :-
    ord_subtract(Xs, Ys, []).

%!  ord_disjoint(+Xs, +Ys) is semidet.
%   The sets have no element in common.
ord_disjoint(Xs, Ys) :-
    ord_intersection(Xs, Ys, []).

%!  ord_intersect(+Xs, +Ys) is semidet.
%   The sets have an element in common.
ord_intersect(Xs, Ys) :-
    \+ ord_disjoint(Xs, Ys).
