% What the models make their data with. The numbers come from Park and Miller's minimal standard
% generator, so that an instance stays the same whatever becomes of library(random).

%!  seed(+Seed) is det.
%
%   Starts the numbers of instance Seed.

seed(Seed) :-
    Start is 104729 + 7919 * Seed,
    flag(generator, _, Start).

%!  draw(+Low, +High, -Number) is det.
%
%   The next number, from Low to High. Backtracking does not take it back.

draw(Low, High, Number) :-
    flag(generator, Last, 48271 * Last mod (2 ^ 31 - 1)),
    flag(generator, Current, Current),
    Number is Current mod (1 + High - Low) + Low.

%!  draws(+Count, +Low, +High, -Numbers) is det.

draws(Count, Low, High, Numbers) :-
    findall(Number, (between(1, Count, _), draw(Low, High, Number)), Numbers).

%!  shuffle(+Items, -Shuffled) is det.

shuffle(Items, Shuffled) :-
    map_list_to_pairs(ticket, Items, Tickets),
    sort(1, @=<, Tickets, Queue),
    pairs_values(Queue, Shuffled).

ticket(_, Ticket) :-
    draw(1, 1000000, Ticket).

%!  matrix(+Height, +Width, -Rows, -Columns, -Cells) is det.
%
%   A grid of new variables. Cells has them row by row.

matrix(Height, Width, Rows, Columns, Cells) :-
    findall(Row, (between(1, Height, _), length(Row, Width)), Rows),
    transpose(Rows, Columns),
    append(Rows, Cells).

%!  each_pair(:Goal, +Items) is nondet.
%
%   Calls Goal with each item and each that comes after it.

each_pair(Goal, Items) :-
    foldl(with_later(Goal), Items, Items, []).

with_later(Goal, Item, [_|Later], Later) :-
    maplist(call(Goal, Item), Later).
