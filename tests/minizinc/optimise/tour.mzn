% The shortest tour of towns on a street grid, from a depot numbered zero.
include "circuit.mzn";
function int: scatter(int: n, int: low, int: high) = low + (n * n * 7919 + n * 613) mod 10007 mod (high - low + 1);
set of int: Town = 0..18;
function int: distance(int: a, int: b) =
  sum(axis in [1, 100])(abs(scatter(axis + a, 0, 99) - scatter(axis + b, 0, 99)));
array[Town] of var Town: next;
array[Town] of var 0..200: leg;
constraint circuit(next);
constraint forall(a in Town)(leg[a] = array1d(Town, [distance(a, b) | b in Town])[next[a]]);
solve :: int_search(leg, max_regret, indomain_min) minimize sum(leg);
