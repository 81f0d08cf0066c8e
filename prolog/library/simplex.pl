% Linear programs. Import it with use_module(library(simplex)). A variable is a ground term, and is
% never negative. A sum is a list of Coefficient*Variable and Variable. The arithmetic is exact, and
% a result that is not whole is given as a float.
%
% A number is kept as a fraction N/D. A row of the tableau is row(Basic, [Constant|Coefficients]):
% an equation in integers, whose coefficient is positive in the column numbered Basic.

:- module(simplex,
          [ assignment/2, constraint/3, constraint/4, constraint_add/4, gen_state/1, maximize/3,
            minimize/3, objective/2, transportation/4, variable_value/3
          ]).

%!  gen_state(-State) is det.
%   State has no constraints.
gen_state(problem([], [])).

%!  constraint(+Constraint, +State0, -State) is det.
%   Adds `Sum =< Number`, `Sum >= Number`, `Sum = Number` or integral(Variable).
constraint(Constraint, State0, State) :-
    constraint(_, Constraint, State0, State).

%!  constraint(+Name, +Constraint, +State0, -State) is det.
%   Like constraint/3, with a Name for constraint_add/4.
constraint(Name, Constraint, State0, problem(Limits, Integrals)) :-
    must_be(ground, Constraint),
    problem(State0, Limits0, Integrals0),
    (   Constraint = integral(Variable)
    ->  Limits-Integrals = Limits0-[Variable|Integrals0]
    ;   Constraint =.. [Relation, Sum, Number],
        slack(Relation, _)
    ->  terms(Sum, Terms),
        fraction(Number, Constant),
        Limits-Integrals = [Name-limit(Terms, Relation, Constant)|Limits0]-Integrals0
    ;   domain_error(linear_constraint, Constraint)
    ).

%!  constraint_add(+Name, +Sum, +State0, -State) is det.
%   Adds Sum to the left side of the constraint called Name.
constraint_add(Name, Sum, State0, problem(Limits, Integrals)) :-
    problem(State0, Limits0, Integrals),
    terms(Sum, Added),
    (   select(Found-limit(Old, Relation, Constant), Limits0,
               Found-limit(New, Relation, Constant), Limits),
        Found == Name
    ->  append(Added, Old, New)
    ;   existence_error(constraint, Name)
    ).

problem(State, Limits, Integrals) :-
    must_be(nonvar, State),
    (   ( State = problem(Limits, Integrals) ; State = solved(problem(Limits, Integrals), _, _) )
    ->  true
    ;   type_error(simplex_state, State)
    ).

terms(Sum, Terms) :-
    must_be(list(ground), Sum),
    maplist(term, Sum, Terms).

term(Item, Variable-Coefficient) :-
    (   Item = Number*Variable
    ->  fraction(Number, Coefficient)
    ;   Variable-Coefficient = Item-1/1
    ).

%!  maximize(+Sum, +State0, -State) is semidet.
%   State is a solution in which Sum is greatest. It fails if there is none, or no greatest.
maximize(Sum, State0, State) :-
    optimize(1, Sum, State0, State).

%!  minimize(+Sum, +State0, -State) is semidet.
%   Like maximize/3, for the least Sum.
minimize(Sum, State0, State) :-
    optimize(-1, Sum, State0, State).

%!  objective(+Solved, -Value) is det.
%   Value is that of the sum that was made greatest or least.
objective(Solved, Value) :-
    solution(Solved, Fraction, _),
    fraction_number(Fraction, Value).

%!  variable_value(+Solved, +Variable, -Value) is det.
%   Variable has Value in the solution.
variable_value(Solved, Variable, Value) :-
    solution(Solved, _, Values),
    coefficient(Values, Variable, Fraction),
    fraction_number(Fraction, Value).

solution(State, Objective, Values) :-
    must_be(nonvar, State),
    (   State = solved(_, Objective, Values)
    ->  true
    ;   domain_error(solved_state, State)
    ).

%!  transportation(+Supplies, +Demands, +Costs, -Amounts) is semidet.
%   Amounts meet Demands from Supplies at the least cost. Like Costs, it has a row for each supply.
transportation(Supplies, Demands, Costs, Amounts) :-
    foldl(foldl(route), Costs, Rows, Priced, 0, _),
    transpose(Rows, Columns),
    gen_state(Empty),
    foldl(total(=<), Rows, Supplies, Empty, Supplied),
    foldl(total(=), Columns, Demands, Supplied, Problem),
    append(Priced, Sum),
    minimize(Sum, Problem, Solved),
    maplist(maplist(variable_value(Solved)), Rows, Amounts).

route(Cost, route(Number), Cost*route(Number), Number, Next) :-
    Next is Number + 1.

total(Relation, Sum, Number, State0, State) :-
    Constraint =.. [Relation, Sum, Number],
    constraint(Constraint, State0, State).

%!  assignment(+Costs, -Choices) is semidet.
%   Choices has one 1 in each row and column of the square matrix Costs, at the least cost.
assignment(Costs, Choices) :-
    findall(1, member(_, Costs), Ones),
    transportation(Ones, Ones, Costs, Choices).

optimize(Sign, Sum, State, solved(problem(Named, Integrals), Objective, Values)) :-
    problem(State, Named, Integrals),
    terms(Sum, Terms),
    pairs_values(Named, Limits),
    findall(Variable, ( member(limit(Some, _, _), [limit(Terms, _, _)|Limits]),
                        member(Variable-_, Some)
                      ), Mentioned),
    list_to_set(Mentioned, Variables),
    branch(goal(Sign, Terms, Variables, Integrals), Limits, none, best(Objective, Values)).

% Branch and bound: a variable that should be whole is pushed off its value, to either side.
branch(Goal, Limits, Best0, Best) :-
    Goal = goal(Sign, Terms, Variables, Integrals),
    (   relaxed(Sign, Terms, Variables, Limits, Values),
        foldl(add_term(Values), Terms, 0/1, N/D),
        \+ ( Best0 = best(BestN/BestD, _), Sign*N*BestD =< Sign*BestN*D )
    ->  (   member(Variable-Numerator/Denominator, Values),
            Denominator > 1,
            memberchk(Variable, Integrals)
        ->  Below is Numerator // Denominator,
            Above is Below + 1,
            branch(Goal, [limit([Variable-1/1], =<, Below/1)|Limits], Best0, Best1),
            branch(Goal, [limit([Variable-1/1], >=, Above/1)|Limits], Best1, Best)
        ;   Best = best(N/D, Values)
        )
    ;   Best = Best0
    ).

add_term(Values, Variable-N1/D1, Sum0, Sum) :-
    coefficient(Values, Variable, N2/D2),
    add((N1*N2)/(D1*D2), Sum0, Sum).

% The best solution in fractions. A row that has no slack to start from is basic in no column
% (0), and the sum of such rows is a penalty, which outweighs any gain.
relaxed(Sign, Terms, Variables, Limits, Values) :-
    length(Limits, Count),
    length(Variables, Width),
    findall(Row, ( nth1(Place, Limits, Limit), row(Variables, Place/Count, Limit, Row) ), Rows),
    findall(0, between(1, Count, _), NoSlacks),
    maplist(coefficient(Terms), Variables, Worth),
    whole([0/1|Worth], NoSlacks, Unsigned),
    maplist(times(Sign), Unsigned, Gains),
    maplist(times(0), Gains, Zeros),
    foldl(penalise, Rows, Zeros, Penalties),
    improve(Penalties, Gains, Rows, Final),
    findall(Variable-Value, basic_value(Final, Width, Variables, Variable, Value), Values).

row(Variables, Place/Count, limit(Terms, Relation, Constant), row(Basic, Cells)) :-
    maplist(coefficient(Terms), Variables, Coefficients),
    slack(Relation, Slack),
    findall(Cell, ( between(1, Count, At), ( At =:= Place -> Cell = Slack ; Cell = 0 ) ), Slacks),
    whole([Constant|Coefficients], Slacks, Unsigned),
    (   Constant = N/_,
        ( N < 0 ; N =:= 0, Slack < 0 )
    ->  Sign = -1
    ;   Sign = 1
    ),
    maplist(times(Sign), Unsigned, Cells),
    length(Variables, Width),
    Basic is max(Sign*Slack, 0) * (Width + Place).

slack(=<, 1).
slack(=, 0).
slack(>=, -1).

penalise(row(Basic, Cells), Penalties0, Penalties) :-
    (   Basic =:= 0
    ->  maplist(plus, Cells, Penalties0, Penalties)
    ;   Penalties = Penalties0
    ).

% Taking the first column and row that will do keeps this from going in circles.
improve([Unmet|Penalties], [Gained|Gains], Rows, Final) :-
    (   entering(Penalties, Gains, 1, Column)
    ->  foldl(tighter(Column), Rows, none, row(Leaving, Pivot)),
        maplist(eliminate(Column, Pivot), [[Unmet|Penalties], [Gained|Gains]], [Left, Next]),
        selectchk(row(Leaving, Pivot), Rows, Others),
        maplist(eliminate_in_row(Column, Pivot), Others, Changed),
        improve(Left, Next, [row(Column, Pivot)|Changed], Final)
    ;   Unmet =:= 0,
        Final = Rows
    ).

entering([Penalty|Penalties], [Gain|Gains], Here, Column) :-
    (   Penalty-Gain @> 0-0
    ->  Column = Here
    ;   Next is Here + 1,
        entering(Penalties, Gains, Next, Column)
    ).

tighter(Column, row(Basic, Cells), Best0, Best) :-
    nth0(Column, Cells, Cell),
    (   Cell > 0,
        \+ ( Best0 = row(BestBasic, BestCells),
             nth0(Column, BestCells, BestCell),
             Cells-BestCells = [Constant|_]-[BestConstant|_],
             Looser is Constant*BestCell - BestConstant*Cell,
             Looser-Basic @>= 0-BestBasic
           )
    ->  Best = row(Basic, Cells)
    ;   Best = Best0
    ).

eliminate_in_row(Column, Pivot, row(Basic, Cells0), row(Basic, Cells)) :-
    eliminate(Column, Pivot, Cells0, Cells).

eliminate(Column, Pivot, Cells0, Cells) :-
    nth0(Column, Cells0, Unwanted),
    (   Unwanted =:= 0
    ->  Cells = Cells0
    ;   nth0(Column, Pivot, Scale),
        foldl(cross(Scale, Unwanted), Cells0, Pivot, Large, 0, Common),
        Divisor is max(Common, 1),
        maplist(divided(Divisor), Large, Cells)
    ).

cross(Scale, Unwanted, Cell0, PivotCell, Cell, Common0, Common) :-
    Cell is Cell0*Scale - PivotCell*Unwanted,
    Common is gcd(Common0, Cell).

basic_value(Rows, Width, Variables, Variable, Value) :-
    between(1, Width, Column),
    memberchk(row(Column, [Constant|Cells]), Rows),
    nth1(Column, Variables, Variable),
    nth1(Column, Cells, Cell),
    add(Constant/Cell, 0/1, Value).

times(Factor, Number, Product) :-
    Product is Factor*Number.

divided(Divisor, Number, Quotient) :-
    Quotient is Number // Divisor.

coefficient(Terms, Variable, Coefficient) :-
    findall(Part, member(Variable-Part, Terms), Parts),
    foldl(add, Parts, 0/1, Coefficient).

add(N1/D1, N2/D2, N/D) :-
    Numerator is N1*D2 + N2*D1,
    Common is gcd(Numerator, D1*D2),
    N is Numerator // Common,
    D is D1*D2 // Common.

% Cells is a multiple of Fractions in integers, followed by Tail.
whole(Fractions, Tail, Cells) :-
    foldl(common_denominator, Fractions, 1, Common),
    findall(Cell, ( member(N/D, Fractions), Cell is N*Common // D ), Cells, Tail).

common_denominator(_/D, Common0, Common) :-
    Common is lcm(Common0, D).

% A float stands for the first convergent of its continued fraction that rounds to it.
fraction(Expression, Fraction) :-
    Number is Expression,
    (   integer(Number)
    ->  Fraction = Number/1
    ;   convergent(Number, Number, 0/1, 1/0, Fraction)
    ).

convergent(Float, Rest, N0/D0, N1/D1, Fraction) :-
    Whole is floor(Rest),
    N is Whole*N1 + N0,
    D is Whole*D1 + D0,
    (   ( float(N / D) =:= Float ; Rest =:= Whole )
    ->  Fraction = N/D
    ;   Next is 1 / (Rest - Whole),
        convergent(Float, Next, N1/D1, N/D, Fraction)
    ).

fraction_number(N/D, Number) :-
    (   D =:= 1
    ->  Number = N
    ;   Number is N / D
    ).
