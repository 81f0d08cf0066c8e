% Knights tell the truth and knaves lie. Each says something about the others, or about the gold.
array[1..6] of var bool: knight;
var 0..9: gold;
constraint knight[1] <-> (knight[2] xor knight[3]);
constraint knight[2] <-> gold in {2, 3, 5, 7};
constraint knight[3] <-> (gold > 4 -> not knight[5]);
constraint knight[4] <-> sum(knight) <= gold;
constraint knight[5] <-> exists(i in 1..3)(knight[i] /\ gold != 2 * i);
constraint knight[6] -> xorall(knight);
solve :: bool_search(knight, input_order, indomain_max) satisfy;
