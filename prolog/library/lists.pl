% Everyday operations on lists.

:- module(lists,
          [ append/2, append/3, clumped/2, delete/3, flatten/2, intersection/3, is_set/1, last/2,
            list_to_set/2, max_list/2, max_member/2, max_member/3, member/2, min_list/2,
            min_member/2, min_member/3, nextto/3, nth0/3, nth0/4, nth1/3, nth1/4, numlist/3,
            permutation/2, prefix/2, proper_length/2, reverse/2, same_length/2, select/3, select/4,
            selectchk/3, selectchk/4, subset/2, subtract/3, sum_list/2, union/3
          ]).

:- meta_predicate
    max_member(2, -, +),
    min_member(2, -, +).

% Saves loading library(error) until something is wrong.
need_list(List) :-
    (   is_list(List)
    ->  true
    ;   must_be(list, List)
    ).

%!  member(?Item, ?List) is nondet.
%   Item is an element of List.
member(Item, [First|Rest]) :-
    member_from(Rest, First, Item).

% Looking one cell ahead leaves no choice point at the last element.
member_from(_, Item, Item).
member_from([Next|Rest], _, Item) :-
    member_from(Rest, Next, Item).

%!  append(?Front, ?Back, ?List) is nondet.
%   List is Front followed by Back.
append([], List, List).
append([Item|Front], Back, [Item|List]) :-
    append(Front, Back, List).

%!  append(+Lists, ?List) is nondet.
%   List is all the lists in Lists, one after another.
append(Lists, List) :-
    need_list(Lists),
    append_all(Lists, List).

append_all([], []).
append_all([Front|Lists], List) :-
    append(Front, Rest, List),
    append_all(Lists, Rest).

%!  prefix(?Prefix, ?List) is nondet.
%   List starts with Prefix.
prefix(Prefix, List) :-
    append(Prefix, _, List).

%!  select(?Item, ?List, ?Rest) is nondet.
%   Rest is List without one occurrence of Item.
select(Item, [First|Others], Rest) :-
    select_from(Others, First, Item, Rest).

select_from(Rest, Item, Item, Rest).
select_from([Next|Others], First, Item, [First|Rest]) :-
    select_from(Others, Next, Item, Rest).

%!  selectchk(?Item, +List, -Rest) is semidet.
%   Rest is List without the first element that unifies with Item.
selectchk(Item, List, Rest) :-
    select(Item, List, Others),
    !,
    Rest = Others.

%!  select(?Old, ?Olds, ?New, ?News) is nondet.
%   News is Olds with one occurrence of Old replaced by New.
select(Old, [Old|Rest], New, [New|Rest]).
select(Old, [Item|Olds], New, [Item|News]) :-
    select(Old, Olds, New, News).

%!  selectchk(?Old, ?Olds, ?New, ?News) is semidet.
%   The first answer of select/4.
selectchk(Old, Olds, New, News) :-
    select(Old, Olds, New, News),
    !.

%!  nextto(?Left, ?Right, ?List) is nondet.
%   Right comes straight after Left in List.
nextto(Left, Right, [Left, Right|_]).
nextto(Left, Right, [_|Rest]) :-
    nextto(Left, Right, Rest).

%!  delete(+List, @Pattern, -Rest) is det.
%   Rest is List without the elements that unify with Pattern.
delete([], _, []).
delete([Item|Items], Pattern, Rest) :-
    (   Item \= Pattern
    ->  Rest = [Item|Kept]
    ;   Rest = Kept
    ),
    delete(Items, Pattern, Kept).

%!  nth0(?Index, ?List, ?Item) is nondet.
%   Item is the element of List at Index, counting from 0.
nth0(Index, List, Item) :-
    nth(Index, 0, List, Item).

%!  nth1(?Index, ?List, ?Item) is nondet.
%   Item is the element of List at Index, counting from 1.
nth1(Index, List, Item) :-
    nth(Index, 1, List, Item).

nth(Index, Base, List, Item) :-
    (   integer(Index)
    ->  Skip is Index - Base,
        Skip >= 0,
        item_after(Skip, List, Item)
    ;   var(Index)
    ->  List = [First|Rest],
        numbered_member(Rest, First, Item, Base, Index)
    ;   must_be(integer, Index)
    ).

item_after(Skip, List, Item) :-
    (   Skip >= 4
    ->  List = [_, _, _, _|Rest],
        Fewer is Skip - 4,
        item_after(Fewer, Rest, Item)
    ;   Skip >= 1
    ->  List = [_|Rest],
        Fewer is Skip - 1,
        item_after(Fewer, Rest, Item)
    ;   List = [Item|_]
    ).

numbered_member(_, Item, Item, Index, Index).
numbered_member([Next|Rest], _, Item, Here, Index) :-
    There is Here + 1,
    numbered_member(Rest, Next, Item, There, Index).

%!  nth0(?Index, ?List, ?Item, ?Rest) is nondet.
%   Like nth0/3, and Rest is List without that element.
nth0(Index, List, Item, Rest) :-
    nth_select(Index, 0, nonneg, List, Item, Rest).

%!  nth1(?Index, ?List, ?Item, ?Rest) is nondet.
%   Like nth1/3, and Rest is List without that element.
nth1(Index, List, Item, Rest) :-
    nth_select(Index, 1, positive_integer, List, Item, Rest).

nth_select(Index, Base, Type, List, Item, Rest) :-
    (   var(Index)
    ->  numbered_select(List, Item, Rest, Base, Index)
    ;   integer(Index),
        Index >= Base
    ->  Skip is Index - Base,
        select_after(Skip, List, Item, Rest)
    ;   must_be(Type, Index)
    ).

numbered_select([Item|Rest], Item, Rest, Index, Index).
numbered_select([First|List], Item, [First|Rest], Here, Index) :-
    There is Here + 1,
    numbered_select(List, Item, Rest, There, Index).

select_after(Skip, [First|List], Item, Rest) :-
    (   Skip =:= 0
    ->  Item = First,
        Rest = List
    ;   Rest = [First|Others],
        Fewer is Skip - 1,
        select_after(Fewer, List, Item, Others)
    ).

%!  last(?List, ?Last) is nondet.
%   Last is the final element of List.
last([First|Rest], Last) :-
    last_of(Rest, First, Last).

last_of([], Last, Last).
last_of([Next|Rest], _, Last) :-
    last_of(Rest, Next, Last).

%!  proper_length(@List, -Length) is semidet.
%   List is a proper list of Length elements.
proper_length(List, Length) :-
    is_list(List),
    length(List, Count),
    Length = Count.

%!  same_length(?Xs, ?Ys) is nondet.
%   The two lists have the same number of elements.
same_length([], []).
same_length([_|Xs], [_|Ys]) :-
    same_length(Xs, Ys).

%!  reverse(?List, ?Reversed) is nondet.
%   Reversed has the elements of List in the opposite order. Either may be the one given.
reverse(List, Reversed) :-
    (   is_list(List)
    ->  true
    ;   same_length(Reversed, List)
    ),
    reverse_onto(List, [], Reversed).

reverse_onto([], Reversed, Reversed).
reverse_onto([Item|Items], Done, Reversed) :-
    reverse_onto(Items, [Item|Done], Reversed).

%!  permutation(?Xs, ?Ys) is nondet.
%   Ys has the elements of Xs in some order. Either may be the one given.
permutation(Xs, Ys) :-
    (   is_list(Xs)
    ->  true
    ;   must_be(list_or_partial_list, Xs)
    ),
    (   ( var(Ys) ; is_list(Ys) )
    ->  true
    ;   must_be(list_or_partial_list, Ys)
    ),
    same_length(Xs, Ys),
    permute(Xs, Ys).

permute([], []).
permute([X|Xs], [Y|Ys]) :-
    select_from(Xs, X, Y, Rest),
    permute(Rest, Ys).

%!  flatten(+Nested, -Flat) is det.
%   Flat holds, in order, whatever in Nested is not a list, however deep.
flatten(Nested, Flat) :-
    flatten_onto(Nested, Items, []),
    Flat = Items.

flatten_onto(Term, Flat, Tail) :-
    (   Term == []
    ->  Flat = Tail
    ;   nonvar(Term),
        Term = [First|Rest]
    ->  flatten_onto(First, Flat, Middle),
        flatten_onto(Rest, Middle, Tail)
    ;   Flat = [Term|Tail]
    ).

%!  clumped(+Items, -Runs) is det.
%   Runs has an Item-Count pair for each run of identical elements.
clumped(Items, Runs) :-
    need_list(Items),
    runs(Items, Runs).

runs([], []).
runs([Item|Items], [Item-Count|Runs]) :-
    run_length(Items, Item, 1, Count, Rest),
    runs(Rest, Runs).

run_length(Items, Item, Seen, Count, Rest) :-
    (   Items = [Next|Others],
        Next == Item
    ->  More is Seen + 1,
        run_length(Others, Item, More, Count, Rest)
    ;   Count = Seen,
        Rest = Items
    ).

%!  max_member(-Max, +List) is semidet.
%   Max is the last element of List in the standard order of terms.
max_member(Max, List) :-
    need_list(List),
    List = [First|Rest],
    last_in_order(Rest, First, Max).

last_in_order([], Max, Max).
last_in_order([Item|Items], Best, Max) :-
    (   Item @> Best
    ->  last_in_order(Items, Item, Max)
    ;   last_in_order(Items, Best, Max)
    ).

%!  min_member(-Min, +List) is semidet.
%   Min is the first element of List in the standard order of terms.
min_member(Min, List) :-
    need_list(List),
    List = [First|Rest],
    first_in_order(Rest, First, Min).

first_in_order([], Min, Min).
first_in_order([Item|Items], Best, Min) :-
    (   Item @< Best
    ->  first_in_order(Items, Item, Min)
    ;   first_in_order(Items, Best, Min)
    ).

%!  max_member(:AtMost, -Max, +List) is semidet.
%   Max is the greatest element of List, where AtMost compares as `=<` does.
max_member(AtMost, Max, List) :-
    need_list(List),
    List = [First|Rest],
    foldl(greater(AtMost), Rest, First, Max).

greater(AtMost, Item, Best, Better) :-
    (   call(AtMost, Item, Best)
    ->  Better = Best
    ;   Better = Item
    ).

%!  min_member(:AtMost, -Min, +List) is semidet.
%   Min is the least element of List, where AtMost compares as `=<` does.
min_member(AtMost, Min, List) :-
    need_list(List),
    List = [First|Rest],
    foldl(lesser(AtMost), Rest, First, Min).

lesser(AtMost, Item, Best, Better) :-
    (   call(AtMost, Best, Item)
    ->  Better = Best
    ;   Better = Item
    ).

%!  sum_list(+Numbers, -Sum) is det.
%   Sum is the total of Numbers.
sum_list(Numbers, Sum) :-
    need_list(Numbers),
    add_up(Numbers, 0, Sum).

add_up([], Sum, Sum).
add_up([Number|Numbers], Sum0, Sum) :-
    Sum1 is Sum0 + Number,
    add_up(Numbers, Sum1, Sum).

%!  max_list(+Numbers, -Max) is semidet.
%   Max is the largest of Numbers. Fails if there are none.
max_list(Numbers, Max) :-
    need_list(Numbers),
    Numbers = [First|Rest],
    largest(Rest, First, Max).

largest([], Max, Max).
largest([Number|Numbers], Max0, Max) :-
    Max1 is max(Max0, Number),
    largest(Numbers, Max1, Max).

%!  min_list(+Numbers, -Min) is semidet.
%   Min is the smallest of Numbers. Fails if there are none.
min_list(Numbers, Min) :-
    need_list(Numbers),
    Numbers = [First|Rest],
    smallest(Rest, First, Min).

smallest([], Min, Min).
smallest([Number|Numbers], Min0, Min) :-
    Min1 is min(Min0, Number),
    smallest(Numbers, Min1, Min).

%!  numlist(+Low, +High, -Integers) is semidet.
%   Integers runs from Low to High. Fails if High is below Low.
numlist(Low, High, Integers) :-
    (   integer(Low),
        integer(High)
    ->  Low =< High,
        count_up(Low, High, Integers)
    ;   must_be(integer, Low),
        must_be(integer, High)
    ).

count_up(Low, High, [Low|Rest]) :-
    (   Low < High
    ->  Next is Low + 1,
        count_up(Next, High, Rest)
    ;   Rest = []
    ).

%!  is_set(@List) is semidet.
%   List is a proper list with no two identical elements.
is_set(List) :-
    is_list(List),
    sort(List, Distinct),
    same_length(List, Distinct).

%!  list_to_set(+List, -Set) is det.
%   Set is List without the elements that are identical to an earlier one.
list_to_set(List, Set) :-
    need_list(List),
    marked(List, Marked),
    sort(1, @<, Marked, Firsts),
    mark_first(Firsts),
    firsts(Marked, Set).

marked([], []).
marked([Item|Items], [Item-_|Marked]) :-
    marked(Items, Marked).

mark_first([]).
mark_first([_-first|Marked]) :-
    mark_first(Marked).

firsts([], []).
firsts([Item-Mark|Marked], Set) :-
    (   Mark == first
    ->  Set = [Item|Rest]
    ;   Set = Rest
    ),
    firsts(Marked, Rest).

%!  intersection(+Xs, +Ys, -Common) is det.
%   Common has the elements of Xs that unify with an element of Ys.
intersection(Xs, Ys, Common) :-
    need_list(Xs),
    split_by(Xs, Ys, Common, _, []).

%!  union(+Xs, +Ys, -All) is det.
%   All has the elements of Xs that are not in Ys, and then Ys.
union(Xs, Ys, All) :-
    need_list(Xs),
    split_by(Xs, Ys, _, All, Ys).

%!  subtract(+Xs, +Ys, -Rest) is det.
%   Rest has the elements of Xs that unify with no element of Ys.
subtract(Xs, Ys, Rest) :-
    need_list(Xs),
    split_by(Xs, Ys, _, Rest, []).

%!  subset(+Xs, +Ys) is semidet.
%   Each element of Xs unifies with an element of Ys.
subset(Xs, Ys) :-
    subtract(Xs, Ys, []).

split_by([], _, [], Tail, Tail).
split_by([X|Xs], Ys, Inside, Outside, Tail) :-
    (   memberchk(X, Ys)
    ->  Inside = [X|Rest],
        split_by(Xs, Ys, Rest, Outside, Tail)
    ;   Outside = [X|Rest],
        split_by(Xs, Ys, Inside, Rest, Tail)
    ).
