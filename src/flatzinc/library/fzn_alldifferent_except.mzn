include "fzn_global_cardinality_low_up.mzn";

predicate fzn_alldifferent_except(array[int] of var int: vs, set of int: S) =
  if length(vs) < 2 then true
  elseif forall(v in vs)(has_bounds(v)) /\ card(dom_array(vs)) <= 256 + 8 * length(vs) then
    let { array[int] of int: values = [v | v in dom_array(vs) diff S] } in
    fzn_global_cardinality_low_up(vs, values, [0 | v in values], [1 | v in values])
  else
    forall(i, j in index_set(vs) where i < j)(vs[i] in S \/ vs[i] != vs[j])
  endif;
