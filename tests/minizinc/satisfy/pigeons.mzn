% No solution: six pigeons, and five holes with gaps between their numbers.
include "all_different.mzn";
array[1..6] of var {1, 3, 4, 8, 9}: hole;
constraint all_different(hole);
solve satisfy;
