% Guests choose among three dishes of a longer menu, and drinks and desserts are rationed.
include "global_cardinality_closed.mzn";
include "global_cardinality_low_up.mzn";
include "global_cardinality_low_up_closed.mzn";
set of int: Guest = 1..4;
array[Guest] of var 1..6: dish;
array[Guest] of var 0..2: drink;
array[Guest] of var 1..4: dessert;
array[1..3] of var 1..2: portions;
constraint global_cardinality_closed(dish, [2, 3, 5], portions);
constraint global_cardinality_low_up(drink, [1, 2], [1, 0], [2, 1]);
constraint global_cardinality_low_up_closed(dessert, [1, 4], [1, 2], [2, 3]);
constraint forall(g in Guest)((dish[g] = 5 <-> drink[g] = 1) /\ (dessert[g] = 1 -> dish[g] = 2));
solve satisfy;
