% Order the scenes of a film, paying each actor from their first scene to their last.
include "inverse.mzn";
function int: scatter(int: n, int: low, int: high) = low + (n * n * 7919 + n * 613) mod 10007 mod (high - low + 1);
set of int: Scene = 1..11;
set of int: Day = 0..card(Scene) - 1;
set of int: Actor = 1..7;
array[Actor] of set of Scene: plays = [{s | s in Scene where scatter(20 * a + s, 1, 10) <= 4 \/ s = a} | a in Actor];
array[Scene] of var Day: day;
array[Day] of var Scene: scene;
constraint inverse(day, scene);
constraint day[1] < day[2];
var int: wages = sum(a in Actor)(
  scatter(a, 2, 20) * (1 + max(s in plays[a])(day[s]) - min(s in plays[a])(day[s])));
solve :: int_search(scene, input_order, indomain_min) minimize wages;
