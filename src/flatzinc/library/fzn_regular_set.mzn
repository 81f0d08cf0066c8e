include "minipl.mzn";

predicate fzn_regular_set(array[int] of var int: x, int: Q, set of int: S,
                          array[int, int] of int: d, int: q0, set of int: F) =
  minipl_regular(x, Q, [s | s in S], array1d(d), q0, F);

% Its old name, which the standard library still declares.
predicate fzn_regular(array[int] of var int: x, int: Q, set of int: S, array[int, int] of int: d,
                      int: q0, set of int: F) =
  fzn_regular_set(x, Q, S, d, q0, F);
