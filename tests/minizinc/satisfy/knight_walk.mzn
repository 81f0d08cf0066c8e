% Five squares that a knight visits in turn on a small board, from a corner and none twice.
include "all_different.mzn";
include "table.mzn";
int: side = 4;
set of int: Square = 0..side * side - 1;
array[int] of int: ends = [
  [a, b][k] | a, b in Square where abs(a div side - b div side) * abs(a mod side - b mod side) = 2, k in 1..2
];
array[int, 1..2] of int: moves = array2d(1..length(ends) div 2, 1..2, ends);
array[0..4] of var Square: visit;
constraint visit[0] = 0;
constraint all_different(visit);
constraint forall(i in 1..4)(table([visit[i - 1], visit[i]], moves));
solve satisfy;
