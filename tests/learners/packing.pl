:- use_module(library(simplex)), use_module(library(record)).
:- record item(name:atom, weight:integer=1, worth).
stock(Item) :- member(Fields, [[name(map), worth(4)], [name(tent), weight(7), worth(30)], [name(pan), weight(4), worth(17)]]),
    make_item(Fields, Item).
at_most_two(Name, S0, S) :- constraint([Name] =< 2, S0, S1), constraint(integral(Name), S1, S).
sum_of(Field, Sum) :- findall(N*Name, ( stock(I), item_name(I, Name), item_data(Field, I, N) ), Sum).
main :- sum_of(weight, Weight), sum_of(worth, Worth), Names = [map, tent, pan],
    gen_state(S0), constraint(Weight =< 13, S0, S1), foldl(at_most_two, Names, S1, S2), maximize(Worth, S2, S),
    maplist(variable_value(S), Names, Counts), objective(S, Total), print(Counts-Total), nl,
    default_item(D), set_name_of_item(cup, D, Cup), set_worth_of_item(2, Cup), print(Cup), nl,
    ( is_item(Cup), \+ is_item(item(1, 2, 3)) -> writeln(typed) ; true ),
    make_item([name(a), size(1), worth(1)], Made, Rest), print(Made-Rest), nl,
    catch(set_weight_of_item(heavy, D, _), error(E, _), ( print(E), nl )).
