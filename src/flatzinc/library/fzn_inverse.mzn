include "minipl.mzn";

predicate fzn_inverse(array[int] of var int: f, array[int] of var int: invf) =
  minipl_inverse(minipl_positions(f, index_set(invf)), minipl_positions(invf, index_set(f)));
