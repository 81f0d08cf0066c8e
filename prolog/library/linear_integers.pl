% The least value of a row of the tableau, where some other rows must be whole.

:- module(linear_integers,
          [ '$least_whole'/6
          ]).

:- meta_predicate
    '$least_whole'(+, +, +, 1, +, -).

% '$least_whole'(+Objective, +Wholes, +Tolerance, :OnFixed, +Shown, -Best)
%
% Best is Least-Values, with the values of the rows Shown where Objective is Least. A value within
% Tolerance of an integer is whole. OnFixed is told of the unknowns that each branch fixes, and may
% post more. The tableau is left as it was.

'$least_whole'(Objective, Wholes, Tolerance, OnFixed, Shown, Best) :-
    Incumbent = best(none),
    \+ search(Objective, problem(Wholes, Tolerance, OnFixed, Shown, Incumbent)),
    arg(1, Incumbent, Best),
    Best \== none.

search(Row, Problem) :-
    Problem = problem(Wholes, Tolerance, OnFixed, Shown, Incumbent),
    '$tableau_least'(Row, Objective, Least),
    improves(Least, Incumbent),
    '$tableau_vertex'(Shown),
    (   branches(Wholes, Tolerance, Branches)
    ->  member(Relation-Difference, Branches),
        improves(Least, Incumbent),
        '$tableau_post'(Relation, Difference, Fixed),
        call(OnFixed, Fixed),
        search(Objective, Problem)
    ;   maplist('$tableau_value', Shown, Values),
        nb_setarg(1, Incumbent, Least-Values),
        fail
    ).

improves(Least, best(Best)) :-
    (   Best = Known-_
    ->  '$tableau_compare'(<, Least, Known)
    ;   true
    ).

% A whole value is still to be fixed, as it may be in a hole or break what OnFixed posts.
branches(Wholes, Tolerance, Branches) :-
    (   member(Row, Wholes),
        '$tableau_value'(Row, Value),
        abs(Value - round(Value)) > Tolerance
    ->  Below is floor(Value),
        Above is Below + 1,
        Branches = [(=<)-Down, (=<)-Up]
    ;   member(Row, Wholes),
        \+ is_fixed(Row)
    ->  '$tableau_value'(Row, Value),
        Below is round(Value) - 1,
        Above is Below + 2,
        difference(1, Row, Value, Same),
        Branches = [(=)-Same, (=<)-Down, (=<)-Up]
    ),
    difference(1, Row, Below, Down),
    difference(-1, Row, Above, Up).

is_fixed(row(_, Terms)) :-
    forall(member(Unknown-_, Terms), '$tableau_row'(Unknown, row(_, []))).

difference(Sign, Row, Number, Difference) :-
    Opposite is -Sign,
    '$row_sum'([Sign-Row, Opposite-row(Number, [])], Difference).
