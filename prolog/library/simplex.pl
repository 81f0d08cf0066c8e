% Linear programs. Import it with use_module(library(simplex)). A variable is a ground term, and is
% never negative. A sum is a list of Coefficient*Variable and Variable. The arithmetic is exact. A
% result that is not whole is given as a float, unless the problem has a fraction in it or the flag
% `prefer_rationals` is on.
%
% A state is problem(Kind, Limits, Integrals), or solved(Problem, Goal, Solution, Prices). Kind is
% `exact` or floats(Tolerance), and each of Limits is Name-limit(Terms, Relation, Constant).

:- module(simplex,
          [ assignment/2, constraint/3, constraint/4, constraint_add/4, gen_state/1,
            gen_state_clpr/1, gen_state_clpr/2, maximize/3, minimize/3, objective/2, shadow_price/3,
            transportation/4, variable_value/3
          ]).

%!  gen_state(-State) is det.
%   State has no constraints.
gen_state(problem(exact, [], [])).

%!  gen_state_clpr(-State) is det.
%   Like gen_state/1, for results that are all floats, but for those of integral variables.
gen_state_clpr(State) :-
    gen_state_clpr([], State).

%!  gen_state_clpr(+Options, -State) is det.
%   Like gen_state_clpr/1. With eps(E), a value within E of an integer counts as integral.
gen_state_clpr(Options, problem(floats(Tolerance), [], [])) :-
    option(eps(Tolerance), Options, 1.0e-6),
    must_be(between(0, 0.5), Tolerance).

%!  constraint(+Constraint, +State0, -State) is det.
%   Adds `Sum =< Number`, `Sum >= Number`, `Sum = Number` or integral(Variable).
constraint(Constraint, State0, State) :-
    constraint(_, Constraint, State0, State).

%!  constraint(+Name, +Constraint, +State0, -State) is det.
%   Like constraint/3, with a Name for constraint_add/4 and shadow_price/3.
constraint(Name, Constraint, State0, problem(Kind, Limits, Integrals)) :-
    must_be(ground, Constraint),
    problem(State0, problem(Kind, Limits0, Integrals0)),
    (   Constraint = integral(Variable)
    ->  Limits-Integrals = Limits0-[Variable|Integrals0]
    ;   Constraint =.. [Relation, Sum, Number],
        relation(Relation, _, _)
    ->  terms(Sum, Terms),
        Constant is Number,
        Limits-Integrals = [Name-limit(Terms, Relation, Constant)|Limits0]-Integrals0
    ;   domain_error(linear_constraint, Constraint)
    ).

% The difference of the two sides, times Sign, is compared with zero.
relation(=<, =<, 1).
relation(=, =, 1).
relation(>=, =<, -1).

%!  constraint_add(+Name, +Sum, +State0, -State) is det.
%   Adds Sum to the left side of the constraint called Name.
constraint_add(Name, Sum, State0, problem(Kind, Limits, Integrals)) :-
    problem(State0, problem(Kind, Limits0, Integrals)),
    terms(Sum, Added),
    (   select(Found-limit(Old, Relation, Constant), Limits0,
               Found-limit(New, Relation, Constant), Limits),
        Found == Name
    ->  append(Added, Old, New)
    ;   existence_error(constraint, Name)
    ).

problem(State, Problem) :-
    must_be(nonvar, State),
    (   ( State = Problem ; State = solved(Problem, _, _, _) )
    ->  true
    ;   type_error(simplex_state, State)
    ).

terms(Sum, Terms) :-
    must_be(list(ground), Sum),
    maplist(term, Sum, Terms).

term(Item, Variable-Coefficient) :-
    (   Item = Number*Variable
    ->  Coefficient is Number
    ;   Variable-Coefficient = Item-1
    ).

%!  maximize(+Sum, +State0, -State) is semidet.
%   State is a solution in which Sum is greatest. It fails if there is none, or no greatest.
maximize(Sum, State0, State) :-
    optimize(-1, Sum, State0, State).

%!  minimize(+Sum, +State0, -State) is semidet.
%   Like maximize/3, for the least Sum.
minimize(Sum, State0, State) :-
    optimize(1, Sum, State0, State).

%!  objective(+Solved, -Value) is det.
%   Value is that of the sum that was made greatest or least.
objective(Solved, Value) :-
    solution(Solved, solution(Form, Exact, _)),
    result(Form, Exact, Value).

%!  variable_value(+Solved, +Variable, -Value) is det.
%   Variable has Value in the solution.
variable_value(Solved, Variable, Value) :-
    solution(Solved, solution(Form, _, Values)),
    (   get_assoc(Variable, Values, Exact)
    ->  true
    ;   Exact = 0
    ),
    (   Form == floats,
        Solved = solved(problem(_, _, Integrals), _, _, _),
        memberchk(Variable, Integrals)
    ->  Value is round(Exact)
    ;   result(Form, Exact, Value)
    ).

%!  shadow_price(+Solved, +Name, -Price) is semidet.
%   The objective grows by Price for each unit that is added to the right side of the constraint
%   called Name, while integral variables keep their values.
shadow_price(Solved, Name, Price) :-
    solution(Solved, solution(Form, _, Values)),
    Solved = solved(problem(_, Named, Integrals), Goal, _, _),
    (   arg(4, Solved, unknown)
    ->  pairs_values(Named, Limits),
        prices(Goal, Limits, Integrals, Values, Found),
        nb_setarg(4, Solved, Found)
    ;   true
    ),
    arg(4, Solved, Prices),
    nth1(Place, Named, Own-_),
    Own == Name,
    !,
    nth1(Place, Prices, Exact),
    result(Form, Exact, Price).

solution(State, Solution) :-
    must_be(nonvar, State),
    (   State = solved(_, _, Solution, _)
    ->  true
    ;   domain_error(solved_state, State)
    ).

result(Form, Exact, Number) :-
    (   Form \== floats,
        ( integer(Exact) ; Form == fractions ; current_prolog_flag(prefer_rationals, true) )
    ->  Number = Exact
    ;   Number is float(Exact)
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

% Sign times the sum is made least.
optimize(Sign, Sum, State, solved(Problem, Sign-Terms, solution(Form, Objective, Values), unknown)) :-
    Problem = problem(Kind, Named, Integrals),
    problem(State, Problem),
    terms(Sum, Terms),
    pairs_values(Named, Newest),
    reverse(Newest, Limits),
    findall(Term, ( member(limit(Some, _, _), [limit(Terms, _, _)|Limits]), member(Term, Some) ), All),
    pairs_keys_values(All, Mentioned, Coefficients),
    list_to_set(Mentioned, Variables),
    (   Kind = floats(Tolerance)
    ->  Form = floats
    ;   Tolerance = 0,
        (   ( member(Number, Coefficients) ; member(limit(_, _, Number), Limits) ),
            rational(Number),
            \+ integer(Number)
        ->  Form = fractions
        ;   Form = plain
        )
    ),
    findall(Limit, ( member(Variable, Variables), Limit = limit([Variable-1], >=, 0) ), Signs),
    append(Signs, Limits, Whole),
    least(Sign-Terms, Variables, Whole, Integrals-Tolerance, Least-Numbers),
    Objective is Sign*Least,
    pairs_keys_values(Pairs, Variables, Numbers),
    list_to_assoc(Pairs, Values).

least(Sign-Terms, Variables, Limits, Integrals-Tolerance, Best) :-
    maplist('$tableau_unknown', Variables, Unknowns),
    pairs_keys_values(Pairs, Variables, Unknowns),
    list_to_assoc(Pairs, Table),
    maplist(post(Table), Limits),
    row(Table, Sign, Terms, 0, Objective),
    maplist(own_row(Table), Variables, Shown),
    intersection(Variables, Integrals, Whole),
    maplist(own_row(Table), Whole, Wholes),
    '$least_whole'(Objective, Wholes, Tolerance, is_list, Shown, Best).

post(Table, limit(Terms, Stated, Constant)) :-
    relation(Stated, Relation, Sign),
    row(Table, Sign, Terms, Constant, Row),
    '$tableau_post'(Relation, Row, _).

own_row(Table, Variable, row(0, [Unknown-1])) :-
    get_assoc(Variable, Table, Unknown).

row(Table, Sign, Terms, Constant, Row) :-
    maplist(exact_term(Table), Terms, Exact),
    Offset is -rationalize(Constant),
    '$row_sum'([Sign-row(Offset, Exact)], Row).

exact_term(Table, Variable-Coefficient, Unknown-Exact) :-
    get_assoc(Variable, Table, Unknown),
    Exact is rationalize(Coefficient).

% Prices solve the dual program, whose variables are the places of Limits. The tableau cannot give
% them, as it forgets an equation once that has eliminated a variable.
prices(Sign-Terms, Limits, Integrals, Values, Prices) :-
    findall(limit([Variable-1], =, Value),
            ( member(Variable, Integrals), get_assoc(Variable, Values, Value) ),
            Kept),
    append(Limits, Kept, All),
    findall(Place-Constant, nth1(Place, All, limit(_, _, Constant)), Worth),
    findall(Dual, dual_limit(Sign-Terms, All, Dual), Duals),
    pairs_keys(Worth, Places),
    Opposite is -Sign,
    least(Opposite-Worth, Places, Duals, []-0, _-Prices).

dual_limit(Sign-_, Limits, limit([Place-Factor], =<, 0)) :-
    nth1(Place, Limits, limit(_, Stated, _)),
    relation(Stated, =<, Side),
    Factor is Sign*Side.
dual_limit(Sign-Terms, Limits, limit(Column, Relation, Cost)) :-
    findall(Variable-(Place-Coefficient),
            ( nth0(Place, [limit(Terms, _, _)|Limits], limit(Some, _, _)),
              member(Variable-Coefficient, Some)
            ),
            Entries),
    keysort(Entries, Sorted),
    group_pairs_by_key(Sorted, Columns),
    relation(Relation, =<, Sign),
    member(_-Whole, Columns),
    aggregate_all(sum(rationalize(Part)), member(0-Part, Whole), Cost),
    exclude(subsumes_term(0-_), Whole, Column).
