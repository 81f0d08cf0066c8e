% More workers finish a task sooner. Trade the size of the crew against the length of the work.
include "cumulative.mzn";
function int: scatter(int: n, int: low, int: high) = low + (n * n * 7919 + n * 613) mod 10007 mod (high - low + 1);
set of int: Task = 1..8;
array[Task] of int: effort = [scatter(t, 6, 24) | t in Task];
array[Task] of var 0..60: start;
array[Task] of var 1..12: duration;
array[Task] of var 2..4: workers;
var 4..9: crew;
var 0..60: finish = max(t in Task)(start[t] + duration[t]);
constraint forall(t in Task)(duration[t] = (effort[t] + workers[t] - 1) div workers[t]);
constraint forall(t in Task where t > 3)(start[t - 3] + duration[t - 3] <= start[t]);
constraint cumulative(start, duration, workers, crew);
solve :: seq_search([
  int_search([crew] ++ workers, input_order, indomain_max),
  int_search(start, smallest, indomain_min)
]) minimize 3 * crew + finish;
