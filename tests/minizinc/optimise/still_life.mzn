% The most live cells in a square that the game of life leaves as they are.
int: side = 7;
set of int: Inside = 1..side;
set of int: Padded = -1..side + 2;
array[Padded, Padded] of var bool: alive;
constraint forall(r, c in Padded where not (r in Inside /\ c in Inside))(not alive[r, c]);
constraint forall(r, c in 0..side + 1)(
  let { var 0..8: around = sum(i, j in -1..1 where i != 0 \/ j != 0)(alive[r + i, c + j]) } in
  if alive[r, c] then around in 2..3 else around != 3 endif);
solve :: bool_search([alive[r, c] | r, c in Inside], input_order, indomain_max) maximize sum(alive);
