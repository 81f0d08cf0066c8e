% Nine days of day shifts (1), nights (2) and rest (3). Nights come in pairs and are followed by rest.
include "regular.mzn";
% The states: rested, one day worked, two days worked, one night, two nights.
array[1..5, 1..3] of int: next = [| 2, 4, 1 | 3, 4, 1 | 0, 4, 1 | 0, 5, 0 | 0, 0, 1 |];
array[10..18] of var 1..3: shift;
constraint regular(shift, 5, 3, next, 1, {1, 3, 5});
constraint count(s in shift)(s = 3) = 3;
solve :: int_search(shift, input_order, indomain_max) satisfy;
