% Each job visits every machine in an order of its own. Finish as early as possible.
include "disjunctive.mzn";
function int: scatter(int: n, int: low, int: high) = low + (n * n * 7919 + n * 613) mod 10007 mod (high - low + 1);
int: size = 8;
set of int: Job = 0..size - 1;
set of int: Machine = 0..size - 1;
array[Job, Machine] of int: duration =
  array2d(Job, Machine, [scatter(1 + j * size + m, 5, 60) | j in Job, m in Machine]);
array[Job, Machine] of var 0..sum(duration): start;
var 0..sum(duration): makespan;
constraint forall(j in Job)(
  let { array[int] of int: route = sort_by([m | m in Machine], [scatter(200 + j * size + m, 0, 9999) | m in Machine]) } in
  forall(k in 1..size)(
    start[j, route[k]] + duration[j, route[k]] <= if k < size then start[j, route[k + 1]] else makespan endif));
constraint forall(m in Machine)(disjunctive([start[j, m] | j in Job], [duration[j, m] | j in Job]));
solve :: int_search(array1d(start) ++ [makespan], smallest, indomain_min) minimize makespan;
