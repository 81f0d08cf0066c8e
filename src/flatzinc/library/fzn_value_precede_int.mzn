% `is_seen[i]` says whether `s` comes before position `i`.
predicate fzn_value_precede_int(int: s, int: t, array[int] of var int: x) =
  let { array[int] of var int: y = array1d(x), array[1..length(x) + 1] of var bool: is_seen } in
  not is_seen[1] /\
  forall(i in index_set(y))(
    is_seen[i + 1] = (is_seen[i] \/ y[i] = s) /\ (y[i] = t -> is_seen[i]));
