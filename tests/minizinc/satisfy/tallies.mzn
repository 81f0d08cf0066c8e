% Counts that are themselves unknown, of values that need not cover the domain.
include "global_cardinality.mzn";
array[0..4] of var -1..3: x;
array[1..3] of var 0..5: tally;
constraint global_cardinality(x, [2, -1, 0], tally);
constraint tally[1] > tally[2] /\ tally[3] = x[0];
solve satisfy;
