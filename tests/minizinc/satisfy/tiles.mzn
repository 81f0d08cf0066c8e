% Tiles that may be turned fill a three by four tray.
include "diffn.mzn";
set of int: Tile = 0..3;
array[Tile] of int: area = array1d(Tile, [4, 3, 3, 2]);
array[Tile] of var 0..3: x;
array[Tile] of var 0..2: y;
array[Tile] of var 1..4: width;
array[Tile] of var 1..3: height;
constraint forall(t in Tile)(width[t] * height[t] = area[t] /\ x[t] + width[t] <= 4 /\ y[t] + height[t] <= 3);
constraint diffn(x, y, width, height);
solve :: seq_search([
  int_search(width, input_order, indomain_max),
  int_search([x[t] | t in Tile] ++ [y[t] | t in Tile], smallest, indomain_min)
]) satisfy;
