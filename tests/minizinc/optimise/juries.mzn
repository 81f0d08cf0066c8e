% Juries of three as sets, no two sharing more than one member, that are as expert as can be.
function int: scatter(int: n, int: low, int: high) = low + (n * n * 7919 + n * 613) mod 10007 mod (high - low + 1);
set of int: Juror = 1..8;
set of int: Trial = 1..6;
array[Trial] of var set of Juror: jury;
constraint forall(t in Trial)(card(jury[t]) = 3);
constraint forall(s, t in Trial where s < t)(card(jury[s] intersect jury[t]) <= 1);
solve maximize sum(t in Trial, j in Juror)(scatter(10 * t + j, 0, 20) * (j in jury[t]));
