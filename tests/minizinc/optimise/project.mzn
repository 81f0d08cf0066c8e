% A project with precedences and three resources, between two milestones that take no time.
include "cumulative.mzn";
function int: scatter(int: n, int: low, int: high) = low + (n * n * 7919 + n * 613) mod 10007 mod (high - low + 1);
int: last = 22;
set of int: Task = 0..last;
array[Task] of int: duration = array1d(Task, [if t in {0, last} then 0 else scatter(t, 1, 9) endif | t in Task]);
array[Task] of var 0..sum(duration): start;
constraint forall(s, t in Task where s < t /\ (s = 0 \/ t = last \/ scatter(s * last + t, 1, 100) <= 12))(
  start[s] + duration[s] <= start[t]);
constraint forall(r in 1..3)(
  cumulative(start, duration, array1d(Task, [scatter(50 * r + t, 0, 8) | t in Task]), 12 + r));
solve :: int_search(start, smallest, indomain_min) minimize start[last];
