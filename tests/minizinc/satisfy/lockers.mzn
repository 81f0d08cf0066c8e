% Pupils and lockers are numbered differently, and each side has rules of its own.
include "inverse.mzn";
set of int: Pupil = 0..5;
set of int: Locker = 11..16;
array[Pupil] of var Locker: locker;
array[Locker] of var Pupil: owner;
constraint inverse(locker, owner);
constraint forall(p in Pupil)(locker[p] mod 3 != p mod 3);
constraint owner[11] < owner[16];
solve :: int_search(owner, anti_first_fail, indomain_reverse_split) satisfy;
