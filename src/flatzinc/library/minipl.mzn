% The solver's own constraints that have no standard name. Their positions start at 1.

predicate minipl_table(array[int] of var int: x, array[int] of int: rows);
predicate minipl_regular(array[int] of var int: x, int: states, array[int] of int: symbols,
                         array[int] of int: transitions, int: start, set of int: accepting);
predicate minipl_circuit(array[int] of var int: x);
predicate minipl_subcircuit(array[int] of var int: x);
predicate minipl_inverse(array[int] of var int: f, array[int] of var int: g);
predicate minipl_global_cardinality(array[int] of var int: x, array[int] of int: cover,
                                    array[int] of var int: counts);
predicate minipl_lex_lesseq(array[int] of var int: x, array[int] of var int: y);

% The members of `x`, which are positions in `places`, counted from 1.
function array[int] of var int: minipl_positions(array[int] of var int: x, set of int: places) =
  if card(places) = 0 \/ min(places) = 1 then array1d(x)
  else [place - min(places) + 1 | place in x] endif;

% Where the shorter list ties with the start of the other, `may_tie` decides.
predicate minipl_lex(array[int] of var int: x, array[int] of var int: y, bool: may_tie) =
  let { int: n = min(length(x), length(y)) } in
  minipl_lex_lesseq([array1d(x)[i] | i in 1..n] ++ [bool2int(not may_tie)],
                    [array1d(y)[i] | i in 1..n] ++ [0]);
