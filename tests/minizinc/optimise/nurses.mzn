% A roster of day shifts (1), nights (2) and rest (3) that pleases the nurses most.
include "global_cardinality_low_up.mzn";
include "regular.mzn";
function int: scatter(int: n, int: low, int: high) = low + (n * n * 7919 + n * 613) mod 10007 mod (high - low + 1);
set of int: Nurse = 1..5;
set of int: Day = 1..10;
% The states: rested, one to three days worked, one or two nights worked.
array[1..6, 1..3] of int: next = [| 2, 5, 1 | 3, 5, 0 | 4, 5, 1 | 0, 0, 1 | 0, 6, 1 | 0, 0, 1 |];
array[Nurse, Day] of var 1..3: shift;
constraint forall(n in Nurse)(regular(shift[n, ..], 6, 3, next, 1, 1..6));
constraint forall(d in Day)(global_cardinality_low_up(shift[.., d], [1, 2], [2, 1], [3, 1]));
var int: pleasure = sum(n in Nurse, d in Day)([scatter(100 * n + 3 * d + s, 0, 9) | s in 1..3][shift[n, d]]);
solve :: int_search([shift[n, d] | d in Day, n in Nurse], input_order, indomain_min) maximize pleasure;
