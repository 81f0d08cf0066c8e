include "minipl.mzn";

predicate fzn_global_cardinality(array[int] of var int: x, array[int] of int: cover,
                                 array[int] of var int: counts) =
  let {
    set of int: values = {v | v in cover},
    bool: is_narrow = forall(y in x)(has_bounds(y) /\ card(dom(y)) <= 256 + 2 * card(values))
  } in
  if is_narrow then minipl_global_cardinality(x, cover, counts)
  else forall(i in index_set(cover))(counts[i] = sum(y in x)(y = cover[i])) endif /\
  if card(values) < length(cover) then true
  elseif is_narrow /\ forall(y in x)(dom(y) subset values) then sum(counts) = length(x)
  else sum(counts) <= length(x) endif;
