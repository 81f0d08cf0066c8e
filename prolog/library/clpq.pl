% Linear constraints over the rationals. Import it with use_module(library(clpq)). An expression has
% numbers, variables, `+`, `-`, `*`, `/`, `^` (or `pow` or `exp`), `abs`, `min`, `max`, `sin`, `cos` and
% `tan`. A float stands for the simplest rational that rounds to it. What is not linear waits until
% it is.

:- module(clpq,
          [ {}/1, bb_inf/3, bb_inf/4, clp_type/2, dump/3, entailed/1, inf/2, inf/4, maximize/1,
            minimize/1, ordering/1, sup/2, sup/4
          ]).

%!  {}(+Constraints) is nondet.
%   Constraints hold: comparisons by `=`, `=\=`, `<`, `>`, `=<` or `>=`, joined by `,` and `;`. A
%   variable that has only one value left is bound.
{Constraints} :-
    '$clpqr'({Constraints}, clpq).

%!  entailed(+Constraints) is semidet.
%   Constraints follow from the linear constraints so far.
entailed(Constraints) :-
    '$clpqr'(entailed(Constraints), clpq).

%!  inf(+Expression, -Inf) is semidet.
%   Inf is the greatest lower bound of Expression. It fails if there is none.
inf(Expression, Inf) :-
    '$clpqr'(inf(Expression, Inf, [], _), clpq).

%!  inf(+Expression, -Inf, +Variables, -Vertex) is semidet.
%   Like inf/2, and Vertex has values of Variables at that bound.
inf(Expression, Inf, Variables, Vertex) :-
    '$clpqr'(inf(Expression, Inf, Variables, Vertex), clpq).

%!  sup(+Expression, -Sup) is semidet.
%   Sup is the least upper bound of Expression. It fails if there is none.
sup(Expression, Sup) :-
    '$clpqr'(sup(Expression, Sup, [], _), clpq).

%!  sup(+Expression, -Sup, +Variables, -Vertex) is semidet.
%   Like sup/2, and Vertex has values of Variables at that bound.
sup(Expression, Sup, Variables, Vertex) :-
    '$clpqr'(sup(Expression, Sup, Variables, Vertex), clpq).

%!  minimize(+Expression) is semidet.
%   Expression equals its greatest lower bound.
minimize(Expression) :-
    '$clpqr'(minimize(Expression), clpq).

%!  maximize(+Expression) is semidet.
%   Expression equals its least upper bound.
maximize(Expression) :-
    '$clpqr'(minimize(-Expression), clpq).

%!  bb_inf(+Integers, +Expression, -Inf) is semidet.
%   Like inf/2, where each of the variables Integers is whole.
bb_inf(Integers, Expression, Inf) :-
    bb_inf(Integers, Expression, Inf, _).

%!  bb_inf(+Integers, +Expression, -Inf, -Vertex) is semidet.
%   Like bb_inf/3, and Vertex has the values of Integers there.
bb_inf(Integers, Expression, Inf, Vertex) :-
    '$clpqr'(bb_inf(Integers, Expression, Inf, Vertex), clpq).

%!  dump(+Variables, +Names, -Constraints) is det.
%   Constraints is a list of what is known of Variables, with Names in their places.
dump(Variables, Names, Constraints) :-
    '$dump'(Variables, Names, Constraints).

%!  ordering(+Order) is det.
%   Answers define earlier variables by later ones. Order is a list, `A < B` or `B > A`.
ordering(Order) :-
    '$clpqr'(ordering(Order), clpq).

%!  clp_type(?Variable, -Library) is semidet.
%   Variable is constrained by Library, which is `clpq` or `clpr`.
clp_type(Variable, Library) :-
    '$clpqr'(clp_type(Variable, Library), clpq).
