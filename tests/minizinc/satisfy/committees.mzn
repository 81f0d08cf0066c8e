% Three committees of five people, as set variables.
set of int: Person = 0..4;
array[1..3] of var set of Person: members;
var Person: chair;
constraint card(members[1]) = 3 /\ card(members[2]) = 2;
constraint members[1] union members[2] union members[3] = Person;
constraint card(members[1] intersect members[2]) = 1;
constraint members[3] subset members[1] symdiff members[2] \/ card(members[3]) = 1;
constraint chair in members[1] diff members[3];
constraint 0 in members[2];
solve satisfy;
