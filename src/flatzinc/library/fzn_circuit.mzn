include "minipl.mzn";

predicate fzn_circuit(array[int] of var int: x) =
  minipl_circuit(minipl_positions(x, index_set(x)));
