% A sequence of plus and minus ones that is as unlike its own shifts as can be.
int: size = 19;
array[0..size - 1] of var {-1, 1}: sign;
array[1..size - 1] of var -size..size: correlation =
  [sum(i in 0..size - 1 - shift)(sign[i] * sign[i + shift]) | shift in 1..size - 1];
constraint sign[0] = 1;
solve :: int_search(sign, input_order, indomain_max) minimize sum(c in correlation)(pow(c, 2));
