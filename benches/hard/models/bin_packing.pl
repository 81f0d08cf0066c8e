% Pack parcels into the fewest vans.

%!  model(-Vans, -Used) is det.
model(Vans, Used) :-
    Count = 32,
    Fleet = 16,
    draws(Count, 20, 55, Weights),
    length(Vans, Count),
    [Used|Vans] ins 1..Fleet,
    maplist(#>=(Used), Vans),
    numlist(1, Fleet, Numbers),
    maplist(not_overloaded(Vans, Weights), Numbers).

not_overloaded(Vans, Weights, Number) :-
    maplist(aboard(Number), Vans, Aboard),
    scalar_product(Weights, Aboard, #=<, 100).

aboard(Number, Van, Aboard) :-
    Aboard #<==> Van #= Number.
