% Queens on a board whose rows and columns count from zero.
include "all_different.mzn";
set of int: Line = 0..7;
array[Line] of var Line: row;
constraint all_different(row);
constraint all_different([row[c] + c | c in Line]);
constraint all_different([row[c] - c | c in Line]);
solve :: int_search(row, first_fail, indomain_median) satisfy;
