% Arrays read at unknown places: constant, variable, Boolean and of two dimensions, and past their ends.
array[-1..2] of int: price = array1d(-1..2, [3, 0, 2, 3]);
array[0..1, 2..4] of int: grid = array2d(0..1, 2..4, [1, 0, 2, 2, 3, 1]);
array[0..3] of var 0..3: link;
array[0..3] of var bool: marked;
var -2..3: item;
constraint link[link[0]] = grid[link[1], link[2]];
constraint forall(i in 0..3)(marked[i] <-> link[i] > i);
constraint marked[link[3]];
constraint price[item] = link[0] \/ item = -2;
solve :: int_search(link, largest, indomain_max) satisfy;
