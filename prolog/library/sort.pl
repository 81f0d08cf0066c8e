% Sorting by an order of the caller's.

:- module(sort, [locale_sort/2, predsort/3]).

:- meta_predicate
    predsort(3, +, -).

%!  predsort(:Compare, +List, -Sorted) is semidet.
%   Sorts List by call(Compare, Order, X, Y), which gives `<`, `=` or `>`. Of elements that
%   compare as `=`, only the first stays.
predsort(Compare, List, Sorted) :-
    must_be(list, List),
    length(List, Length),
    (   sort_prefix(Length, Compare, List, [], Result)
    ->  Sorted = Result
    ).

sort_prefix(Length, Compare, List, Rest, Sorted) :-
    (   Length >= 2
    ->  Half is Length // 2,
        Others is Length - Half,
        sort_prefix(Half, Compare, List, Middle, Left),
        sort_prefix(Others, Compare, Middle, Rest, Right),
        merge_runs(Left, Right, Compare, Sorted)
    ;   Length =:= 1
    ->  List = [Item|Rest],
        Sorted = [Item]
    ;   Sorted = []
    ).

merge_runs([], Ys, _, Ys).
merge_runs([X|Xs], Right, Compare, Merged) :-
    (   Right = [Y|Ys]
    ->  call(Compare, Order, X, Y),
        merge_step(Order, X, Xs, Y, Ys, Compare, Merged)
    ;   Merged = [X|Xs]
    ).

merge_step(<, X, Xs, Y, Ys, Compare, [X|Merged]) :-
    merge_runs(Xs, [Y|Ys], Compare, Merged).
merge_step(=, X, Xs, _, Ys, Compare, [X|Merged]) :-
    merge_runs(Xs, Ys, Compare, Merged).
merge_step(>, X, Xs, Y, Ys, Compare, [Y|Merged]) :-
    merge_runs([X|Xs], Ys, Compare, Merged).

%!  locale_sort(+Texts, -Sorted) is det.
%   Sorts atoms or strings by their characters' codes, whatever the locale.
locale_sort(Texts, Sorted) :-
    map_list_to_pairs(text_to_string, Texts, Keyed),
    keysort(Keyed, Ordered),
    pairs_values(Ordered, Sorted).
