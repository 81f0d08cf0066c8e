% Round trips through stops numbered from -2, with no leg longer than three.
include "circuit.mzn";
set of int: Stop = -2..4;
array[Stop] of var Stop: next;
constraint circuit(next);
constraint forall(s in Stop)(abs(next[s] - s) <= 3);
solve :: int_search(next, smallest, indomain_split) satisfy;
