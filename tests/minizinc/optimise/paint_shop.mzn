% Paint a day's orders with the least cleaning. A table says which colour may follow which, and at what cost.
include "global_cardinality_closed.mzn";
include "table.mzn";
function int: scatter(int: n, int: low, int: high) = low + (n * n * 7919 + n * 613) mod 10007 mod (high - low + 1);
set of int: Colour = 0..6;
array[int] of int: orders = [scatter(c + 1, 2, 3) | c in Colour];
array[int] of int: cells = [
  [a, b, scatter(10 * a + b, 1, 30)][k] | a, b in Colour where a != b /\ (a + 2 * b) mod 7 != 1, k in 1..3
];
array[int, 1..3] of int: changes = array2d(1..length(cells) div 3, 1..3, cells);
array[1..sum(orders)] of var Colour: colour;
array[2..sum(orders)] of var 0..30: cleaning;
constraint global_cardinality_closed(colour, [c | c in Colour], orders);
constraint forall(i in index_set(cleaning))(table([colour[i - 1], colour[i], cleaning[i]], changes));
solve :: int_search(colour, first_fail, indomain_min) minimize sum(cleaning);
