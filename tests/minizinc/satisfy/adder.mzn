% The pairs of four-bit numbers that add up to 19, by a table of Booleans for each full adder.
include "table.mzn";
array[1..8, 1..5] of bool: full_adder = array2d(1..8, 1..5, [
  [a, b, c, (a + b + c) mod 2, (a + b + c) div 2][k] = 1 | a, b, c in 0..1, k in 1..5
]);
array[0..3] of var bool: x;
array[0..3] of var bool: y;
array[0..3] of var bool: total;
array[0..4] of var bool: carry;
constraint not carry[0];
constraint forall(i in 0..3)(table([x[i], y[i], carry[i], total[i], carry[i + 1]], full_adder));
constraint sum(i in 0..3)(pow(2, i) * total[i]) + 16 * carry[4] = 19;
solve :: seq_search([
  bool_search(x, input_order, indomain_max),
  bool_search(y, input_order, indomain_min)
]) satisfy;
