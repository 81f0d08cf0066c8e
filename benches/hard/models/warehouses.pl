% Open warehouses, each with room for a few shops, and supply every shop at the least cost.

%!  model(-Suppliers, -Cost) is det.
model(Suppliers, Cost) :-
    Sites = 16,
    length(Suppliers, 40),
    maplist(shop(Sites), Suppliers, Demands, Carriage),
    numlist(1, Sites, Numbers),
    maplist(warehouse(Suppliers, Demands), Numbers, Rents),
    append(Carriage, Rents, Bills),
    sum(Bills, #=, Cost).

shop(Sites, Supplier, Demand, Carriage) :-
    draw(5, 30, Demand),
    draws(Sites, 5, 90, Prices),
    element(Supplier, Prices, Carriage).

warehouse(Suppliers, Demands, Number, Rent) :-
    draw(100, 200, Price),
    draw(70, 130, Capacity),
    maplist(supplies(Number), Suppliers, Supplied),
    scalar_product(Demands, Supplied, #=, Load),
    Load in 0..Capacity,
    Open #<==> Load #> 0,
    Rent #= Price * Open.

supplies(Number, Supplier, Supplied) :-
    Supplied #<==> Supplier #= Number.
