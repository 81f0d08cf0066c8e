% sizes: 200000 800000
% Fields, updates and methods of a small dict, and counts in a larger one.

Point.moved(Step) := Point.put(_{x:X, y:Y}) :-
    X is Point.x + Step,
    Y is (Point.y + Point.x) mod 1000.

walk(0, Point, Counts, Point, Counts) :- !.
walk(N, Point0, Counts0, Point, Counts) :-
    Point1 = Point0.moved(1),
    Key is Point1.y mod 50,
    Count is Counts0.get(Key, 0) + 1,
    M is N - 1,
    walk(M, Point1, Counts0.put(Key, Count), Point, Counts).

bench(Size) :-
    walk(Size, user{x:0, y:0, name:walker}, counts{}, Point, Counts),
    writeln(Point.y-Counts.get(0)).
