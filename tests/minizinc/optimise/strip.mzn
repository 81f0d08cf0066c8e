% Cut rectangles, which may be turned, from the shortest length of a strip.
include "diffn.mzn";
function int: scatter(int: n, int: low, int: high) = low + (n * n * 7919 + n * 613) mod 10007 mod (high - low + 1);
set of int: Piece = 1..7;
int: breadth = 12;
array[Piece, 0..1] of int: side = array2d(Piece, 0..1, [scatter(2 * p + k, 2, 8) | p in Piece, k in 0..1]);
array[Piece] of var bool: turned;
array[Piece] of var 0..breadth: x;
array[Piece] of var 0..60: y;
array[Piece] of var 2..8: width = [side[p, bool2int(turned[p])] | p in Piece];
array[Piece] of var 2..8: height = [side[p, 1 - turned[p]] | p in Piece];
var 0..60: used;
constraint forall(p in Piece)(x[p] + width[p] <= breadth /\ y[p] + height[p] <= used);
constraint diffn(x, y, width, height);
constraint breadth * used >= sum(p in Piece)(side[p, 0] * side[p, 1]);
solve :: seq_search([
  bool_search(turned, input_order, indomain_min),
  int_search([[y[p], x[p]][k] | p in Piece, k in 1..2] ++ [used], input_order, indomain_min)
]) minimize used;
