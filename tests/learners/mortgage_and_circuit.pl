% library(clpr): a mortgage in every direction, a resistor network, and a cheapest diet.

:- use_module(library(clpr)).

mortgage(Debt, Months, _, Balance, _) :-
    {Months = 0, Balance = Debt}.
mortgage(Debt, Months, Rate, Balance, Payment) :-
    {Months >= 1, Next = Debt*(1 + Rate) - Payment, Left = Months - 1},
    mortgage(Next, Left, Rate, Balance, Payment).

circuit(resistor(R), V, I) :- {V = I*R}.
circuit(series(A, B), V, I) :- {V = VA + VB}, circuit(A, VA, I), circuit(B, VB, I).
circuit(parallel(A, B), V, I) :- {I = IA + IB}, circuit(A, V, IA), circuit(B, V, IB).

diet([Bread, Milk, Cheese], Cost) :-
    { Bread >= 0, Milk >= 0, Cheese >= 0,
      4*Bread + 8*Milk + 7*Cheese >= 40, 90*Bread + 120*Milk + 106*Cheese >= 700, Milk =< 2,
      Cost = 2*Bread + 3.5*Milk + 8*Cheese
    }.

main :-
    once(mortgage(120000, 360, 0.005, 0, Payment)), format("pay ~2f~n", [Payment]),
    once(mortgage(Debt, 120, 0.01, 0, 1721.65)), format("borrow ~2f~n", [Debt]),
    {Rest =< 0}, once(mortgage(1000, Months, 0.01, Rest, 100)), format("~0f months~n", [Months]),
    once(mortgage(1000, 3, Rate, Balance, 300)), Rate = 0.1, format("owe ~2f~n", [Balance]),
    circuit(series(resistor(10), parallel(resistor(20), resistor(30))), 11, I), format("~3f A~n", [I]),
    circuit(series(resistor(R), resistor(4)), 12, 2), format("~1f ohm~n", [R]),
    circuit(parallel(resistor(2), resistor(2)), V, J), dump([V, J], [v, i], Law), length(Law, Laws),
    ( entailed(V = J) -> format("~d law: v = i~n", [Laws]) ; true ),
    diet(Foods, Cost), bb_inf(Foods, Cost, Whole, Counts, 0.001), format("~2f for ~w~n", [Whole, Counts]),
    minimize(Cost), format("~2f for ~2f ~2f ~2f~n", [Cost|Foods]).
