% The zebra puzzle. Five houses in a row differ in colour, and their owners in nationality, pet,
% drink and sport. Each variable is the number of the house that has that thing.
%
%     ?- zebra(Owner, WaterDrinker).

:- use_module(library(clpfd)).

%!  zebra(-Owner, -WaterDrinker) is nondet.
%
%   The nationalities of those who keep the zebra and drink water.

zebra(Owner, WaterDrinker) :-
    People = [English, Spanish, Ukrainian, Norwegian, Japanese],
    Groups = [ People,
               [Red, Green, Ivory, Yellow, Blue],
               [Dog, Snails, Fox, Horse, Zebra],
               [Coffee, Tea, Milk, Juice, Water],
               [Chess, Rowing, Tennis, Judo, Golf]
             ],
    append(Groups, Houses),
    Houses ins 1..5,
    maplist(all_different, Groups),
    English #= Red,
    Spanish #= Dog,
    Coffee #= Green,
    Ukrainian #= Tea,
    Green #= Ivory + 1,
    Chess #= Snails,
    Rowing #= Yellow,
    Milk #= 3,
    Norwegian #= 1,
    next_door(Tennis, Fox),
    next_door(Rowing, Horse),
    Judo #= Juice,
    Japanese #= Golf,
    next_door(Norwegian, Blue),
    label(Houses),
    pairs_keys_values(Residents, People, [english, spanish, ukrainian, norwegian, japanese]),
    memberchk(Zebra-Owner, Residents),
    memberchk(Water-WaterDrinker, Residents).

next_door(House, Other) :-
    abs(House - Other) #= 1.
