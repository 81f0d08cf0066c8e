% Ordered sets under their older names. library(ordsets) has more.

:- module(oset,
          [ oset_addel/3, oset_delel/3, oset_diff/3, oset_dint/2, oset_dunion/2, oset_int/3,
            oset_is/1, oset_power/2, oset_union/3
          ]).

%!  oset_is(@Term) is semidet.
%   The old name of is_ordset/1.
oset_is(Term) :-
    is_ordset(Term).

%!  oset_union(+A, +B, -Union) is det.
%   The old name of ord_union/3.
oset_union(A, B, Union) :-
    ord_union(A, B, Union).

%!  oset_int(+A, +B, -Common) is det.
%   The old name of ord_intersection/3.
oset_int(A, B, Common) :-
    ord_intersection(A, B, Common).

%!  oset_diff(+A, +B, -Rest) is det.
%   The old name of ord_subtract/3.
oset_diff(A, B, Rest) :-
    ord_subtract(A, B, Rest).

%!  oset_addel(+Set, +Item, -Larger) is det.
%   The old name of ord_add_element/3.
oset_addel(Set, Item, Larger) :-
    ord_add_element(Set, Item, Larger).

%!  oset_delel(+Set, +Item, -Smaller) is det.
%   The old name of ord_del_element/3.
oset_delel(Set, Item, Smaller) :-
    ord_del_element(Set, Item, Smaller).

%!  oset_power(+Set, -Subsets) is det.
%   Subsets is the ordered set of all the subsets of Set.
oset_power([], [[]]).
oset_power([Item|Items], [[]|Subsets]) :-
    oset_power(Items, [[]|Without]),
    maplist(with_first(Item), [[]|Without], With),
    append(With, Without, Subsets).

with_first(Item, Items, [Item|Items]).

%!  oset_dunion(+Sets, -Union) is det.
%!  oset_dint(+Sets, -Common) is semidet.
%   The old names of ord_union/2 and ord_intersection/2.
oset_dunion(Sets, Union) :-
    ord_union(Sets, Union).

oset_dint(Sets, Common) :-
    ord_intersection(Sets, Common).
