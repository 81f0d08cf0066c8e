% The shortest Golomb ruler: no two pairs of marks are the same distance apart.
include "all_different.mzn";
int: marks = 10;
array[1..marks] of var 0..marks * marks: mark;
constraint mark[1] = 0;
constraint forall(i in 2..marks)(mark[i - 1] < mark[i]);
constraint all_different([mark[j] - mark[i] | i, j in 1..marks where i < j]);
constraint mark[2] < mark[marks] - mark[marks - 1];
solve :: int_search(mark, input_order, indomain_min) minimize mark[marks];
