% A talk of no length may fall within another in the hall, but not in the studio.
include "disjunctive.mzn";
include "disjunctive_strict.mzn";
array[1..3] of var 0..3: hall;
array[1..3] of var 0..3: studio;
var 0..2: extra;
constraint disjunctive(hall, [2, extra, 1]);
constraint disjunctive_strict(studio, [3, extra, 0]);
constraint hall[1] = studio[1];
solve satisfy;
