% A shop's stock as dicts: fields in heads, bodies, rules and grammars, methods, and the library.

:- use_module(library(aggregate)).
:- use_module(library(dicts)).
:- use_module(library(option)).

item:worth(Item, Worth) :- Worth is Item.price * Item.count.

Item.sold(N) := Item.put(count, Left) :- Left is Item.count - N.

stock([ item{name:nut, price:2, count:10, place:at{row:1}},
        item{name:bolt, price:5, count:3, place:at{row:2}},
        item{name:axle, price:5, count:0, place:at{row:1}}
      ]).

name_of(Item, Item.name).

state(Item, State), Item.count > 0 => State = in_stock.
state(_, State) => State = sold_out.

label(Item) --> [Item.name], ( { Item.count =:= 0 } -> [gone] ; [Item.count] ).

show(Dict) :- dict_pairs(Dict, _, Pairs), print(Pairs), nl.

main :-
    stock(Stock),
    forall(member(I, Stock),
           ( name_of(I, Name), state(I, State), phrase(label(I), Label),
             print([Name, State, Label, I.worth(), I.place.row]), nl )),
    Stock = [Nut|_],
    print(Nut.put(place/shelf, 4).get(place/shelf)), nl,
    print(Nut.get(colour, none)), nl,
    print(Nut.put(_{count:1}).put([price=7]).worth()), nl,
    put_dict(_{}, Nut, Same), dict_pairs(Same, _, Pairs), dict_pairs(Mine, user, Pairs),
    print(Mine.sold(4).count), nl,
    sort(price, @>=, Stock, Dearest), maplist(name_of, Dearest, Names), print(Names), nl,
    sort([place, row], @<, Stock, Rows), length(Rows, RowCount), print(RowCount), nl,
    findall(K, ( Nut.K = V, integer(V) ), Keys), msort(Keys, Sorted), print(Sorted), nl,
    setof(N, J^( member(J, Stock), J.price > 2, N = J.name ), Dear), print(Dear), nl,
    aggregate_all(sum(W), ( member(J2, Stock), W = J2.worth() ), Total), print(Total), nl,
    _{name:Who, count:Many} :< Nut, print(Who-Many), nl,
    select_dict(_{place:_, name:_}, Nut, Rest), show(Rest),
    del_dict(place, Nut, _, Placeless), show(Placeless),
    Tally = tally{seen:0},
    forall(member(_, Stock), ( Seen is Tally.seen + 1, nb_set_dict(seen, Tally, Seen) )),
    print(Tally), nl,
    dicts_to_compounds(Stock, [name, colour], dict_fill(null), Table), print(Table), nl,
    dicts_slice([name], Stock, Slices), print(Slices), nl,
    dicts_join(id, [t{id:1, a:2}, t{id:2, a:3}], [t{id:1, b:4}], Joined), maplist(show, Joined),
    option(depth(Depth), _{depth:3}), option(width(Width), _{depth:3}, 80), print(Depth/Width), nl,
    write_term('A b', _{quoted:true}), nl,
    catch(print(Nut.colour), error(existence_error(What, Key, _), _), print(What-Key)), nl.
