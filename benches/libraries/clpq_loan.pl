% sizes: 1000 4000
% A chain of equations: the payment that clears a loan whose fee changes each month.

:- use_module(library(clpq)).

bench(Size) :-
    forall(between(1, 5, _), ( loan(Size, 100000, Payment), number(Payment) )).

loan(0, Debt, _) :-
    {Debt = 0}.
loan(Months, Debt, Payment) :-
    Months > 0,
    Fee is Months mod 7,
    {Debt >= 0, Next = Debt + Fee/3 - Payment},
    Left is Months - 1,
    loan(Left, Next, Payment).
