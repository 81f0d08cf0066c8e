% Like library(clpq), in floats: numbers within 1e-10 of each other count as equal. Import it with
% use_module(library(clpr)). It also solves a power of one variable, as in `X*X = 2`.

:- module(clpr,
          [ {}/1, bb_inf/3, bb_inf/5, clp_type/2, dump/3, entailed/1, inf/2, inf/4, maximize/1,
            minimize/1, ordering/1, sup/2, sup/4
          ]).

%!  {}(+Constraints) is nondet.
%   Constraints hold: comparisons by `=`, `=\=`, `<`, `>`, `=<` or `>=`, joined by `,` and `;`. A
%   variable that has only one value left is bound.
{Constraints} :-
    '$clpqr'({Constraints}, clpr).

%!  entailed(+Constraints) is semidet.
%   Constraints follow from the linear constraints so far.
entailed(Constraints) :-
    '$clpqr'(entailed(Constraints), clpr).

%!  inf(+Expression, -Inf) is semidet.
%   Inf is the greatest lower bound of Expression. It fails if there is none.
inf(Expression, Inf) :-
    '$clpqr'(inf(Expression, Inf, [], _), clpr).

%!  inf(+Expression, -Inf, +Variables, -Vertex) is semidet.
%   Like inf/2, and Vertex has values of Variables at that bound.
inf(Expression, Inf, Variables, Vertex) :-
    '$clpqr'(inf(Expression, Inf, Variables, Vertex), clpr).

%!  sup(+Expression, -Sup) is semidet.
%   Sup is the least upper bound of Expression. It fails if there is none.
sup(Expression, Sup) :-
    '$clpqr'(sup(Expression, Sup, [], _), clpr).

%!  sup(+Expression, -Sup, +Variables, -Vertex) is semidet.
%   Like sup/2, and Vertex has values of Variables at that bound.
sup(Expression, Sup, Variables, Vertex) :-
    '$clpqr'(sup(Expression, Sup, Variables, Vertex), clpr).

%!  minimize(+Expression) is semidet.
%   Expression equals its greatest lower bound.
minimize(Expression) :-
    '$clpqr'(minimize(Expression), clpr).

%!  maximize(+Expression) is semidet.
%   Expression equals its least upper bound.
maximize(Expression) :-
    '$clpqr'(minimize(-Expression), clpr).

%!  bb_inf(+Integers, +Expression, -Inf) is semidet.
%   Like inf/2, where each of the variables Integers is whole.
bb_inf(Integers, Expression, Inf) :-
    bb_inf(Integers, Expression, Inf, _, 0.001).

%!  bb_inf(+Integers, +Expression, -Inf, -Vertex, +Tolerance) is semidet.
%   Like bb_inf/3, and Vertex has the values of Integers there. A number within Tolerance of an
%   integer counts as whole.
bb_inf(Integers, Expression, Inf, Vertex, Tolerance) :-
    '$clpqr'(bb_inf(Integers, Expression, Inf, Vertex, Tolerance), clpr).

%!  dump(+Variables, +Names, -Constraints) is det.
%   Constraints is a list of what is known of Variables, with Names in their places.
dump(Variables, Names, Constraints) :-
    '$dump'(Variables, Names, Constraints).

%!  ordering(+Order) is det.
%   Answers define earlier variables by later ones. Order is a list, `A < B` or `B > A`.
ordering(Order) :-
    '$clpqr'(ordering(Order), clpr).

%!  clp_type(?Variable, -Library) is semidet.
%   Variable is constrained by Library, which is `clpq` or `clpr`.
clp_type(Variable, Library) :-
    '$clpqr'(clp_type(Variable, Library), clpr).
