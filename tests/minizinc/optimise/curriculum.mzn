% Spread courses over terms, each after those it builds on, with loads as even as can be.
include "global_cardinality.mzn";
function int: scatter(int: n, int: low, int: high) = low + (n * n * 7919 + n * 613) mod 10007 mod (high - low + 1);
set of int: Course = 1..20;
set of int: Term = 1..6;
array[Course] of int: credits = [scatter(c, 3, 19) | c in Course];
array[Course] of var Term: term;
array[Term] of var 2..5: courses;
array[Term] of var 0..sum(credits): load = [sum(c in Course)(credits[c] * (term[c] = t)) | t in Term];
constraint global_cardinality(term, [t | t in Term], courses);
constraint forall(b, c in Course where b < c /\ scatter(40 * b + c, 1, 100) <= 10)(term[b] < term[c]);
solve :: int_search(term, first_fail, indomain_min) minimize max(load) - min(load);
