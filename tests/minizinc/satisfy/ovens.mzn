% Durations, demands and the capacity are all unknown, and a task may take no time or no room.
include "cumulative.mzn";
array[0..2] of var 0..2: start;
array[0..2] of var 0..2: duration;
array[0..2] of var 0..3: demand;
var 1..3: capacity;
constraint cumulative(start, duration, demand, capacity);
constraint sum(t in 0..2)(duration[t] * demand[t]) = 3 * capacity;
constraint forall(t in 0..2)(start[t] + duration[t] <= 3);
constraint demand[0] = 3 /\ demand[1] <= demand[2];
solve satisfy;
