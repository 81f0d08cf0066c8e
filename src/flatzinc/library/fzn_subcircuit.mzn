include "minipl.mzn";

predicate fzn_subcircuit(array[int] of var int: x) =
  minipl_subcircuit(minipl_positions(x, index_set(x)));
