% What the constraints of library(clpq) and library(clpr) say of some of their variables.
%
% The tableau is pivoted until those are parameters, or depend only on each other. Its rows are then
% read out with ground keys: a position for a variable that is kept, and hidden(N) for any other.
% Fourier-Motzkin elimination removes the hidden ones. A fact is fact(Age, Relation, Row), which
% compares Row with zero, or fact(Age, defines(Key), Row).

:- module(clpqr_projection,
          [ '$dump'/3, '$projected_goals'/3
          ]).

'$dump'(Targets, Names, Constraints) :-
    must_be(list(var), Targets),
    must_be(list, Names),
    same_length(Targets, Names),
    findall(Copy,
            ( phrase(groups(Targets), Groups),
              reverse(Groups, NewestFirst),
              append(NewestFirst, Goals),
              convlist(braced, Goals, Found),
              copy_term_nat(Targets-Found, Copy)
            ),
            [Names-Constraints]).

braced({Constraint}, Constraint).

% '$projected_goals'(+Term)//
%
% The goals for the variables of Term. The caller must backtrack over this.

'$projected_goals'(Term) -->
    { phrase(groups(Term), Groups) },
    foldl(group_goals, Groups).

group_goals(Goals) -->
    { convlist(braced, Goals, Constraints),
      exclude(subsumes_term({_}), Goals, Others)
    },
    (   { Constraints == [] }
    ->  []
    ;   { comma_list(Conjunction, Constraints) },
        [{Conjunction}]
    ),
    Others.

% A list of goals for each set of connected variables.
groups(Term) -->
    { term_variables(Term, Variables),
      foldl(mark_target, Variables, 1, _)
    },
    foldl(group, Variables).

mark_target(Variable, Position, Next) :-
    put_attr(Variable, clpqr_projection, target(Position)),
    Next is Position + 1.

group(Variable) -->
    (   { get_attr(Variable, clpqr_projection, target(_)),
          get_attr(Variable, clpqr, real(Domain, _, _))
        }
    ->  { term_attvars(Variable, Reached),
          include(is_in(Domain), Reached, Members),
          convlist(take_target, Members, Pairs),
          keysort(Pairs, Sorted),
          pairs_values(Sorted, Targets),
          foldl(take_waiting, Members, Waiting, []),
          partition(subsumes_term(ordering(_)), Waiting, Orderings, Delayed),
          linear_goals(Domain, Targets, Delayed, Orderings, Reached, Goals)
        },
        [Goals]
    ;   []
    ).

is_in(Domain, Variable) :-
    get_attr(Variable, clpqr, real(Domain, _, _)).

take_target(Variable, Position-Variable) :-
    get_attr(Variable, clpqr_projection, target(Position)),
    del_attr(Variable, clpqr_projection).

take_waiting(Variable) -->
    { get_attr(Variable, clpqr, real(_, _, Waiting)),
      reverse(Waiting, Oldest)
    },
    foldl(take_goal, Oldest).

take_goal(waiting(Done, Goal)) -->
    (   { var(Done) }
    ->  { Done = true },
        [Goal]
    ;   []
    ).

linear_goals(Domain, Targets, Delayed, Orderings, Reached, Goals) :-
    term_variables(Targets-Delayed, Mentioned),
    include(is_in(Domain), Mentioned, Kept),
    include(is_unknown, Reached, Unsorted),
    sort(0, @>, Unsorted, Unknowns),
    findall(Count-Found, facts(Kept, Orderings, Unknowns, Count, Found), [Count-Facts]),
    length(Variables, Count),
    append(Kept, _, Variables),
    Names =.. [names|Variables],
    foldl(fact_goal(Domain, Names), Facts, Goals, Delayed).

is_unknown(Variable) :-
    get_attr(Variable, linear_tableau, _).

% While the facts are read, an unknown has the attribute key(Key, Rank). Of the unknowns in a row,
% the one of the lowest rank is to be defined by the others.
facts(Kept, Orderings, Unknowns, Count, Facts) :-
    foldl(hide, Unknowns, 0, _),
    maplist(unknown, Kept, Shown),
    foldl(show, Shown, 0, Named),
    rank(Orderings),
    rearrange(Shown),
    foldl(show_around_hole, Unknowns, Named, Count),
    findall(Fact, ( nth1(Age, Unknowns, Unknown), fact(Age, Unknown, Fact) ), All),
    partition(is_inequality, All, Inequalities, Others),
    include(is_shown_parameter, Unknowns, Parameters),
    shadow(Parameters, Inequalities, Shadow),
    append(Others, Shadow, Unsorted),
    sort(1, @=<, Unsorted, Facts).

unknown(Variable, Unknown) :-
    get_attr(Variable, clpqr, real(_, Unknown, _)).

hide(Unknown, Number, Next) :-
    put_attr(Unknown, clpqr_projection, key(hidden(Number), 0)),
    Next is Number + 1.

show(Unknown, Previous, Position) :-
    Position is Previous + 1,
    put_attr(Unknown, clpqr_projection, key(Position, last)).

is_shown(Unknown) :-
    get_attr(Unknown, clpqr_projection, key(Key, _)),
    integer(Key).

is_shown_parameter(Unknown) :-
    is_shown(Unknown),
    '$tableau_row'(Unknown, row(_, [Parameter-_])),
    Parameter == Unknown.

rank(Orderings) :-
    findall(Earlier-Later,
            ( member(ordering(Variables), Orderings),
              convlist(position, Variables, Positions),
              nextto(Earlier, Later, Positions)
            ),
            Edges),
    vertices_edges_to_ugraph([], Edges, Graph),
    (   top_sort(Graph, Order)
    ->  term_variables(Orderings, Ordered),
        maplist(rank_in(Order), Ordered)
    ;   throw(unsatisfiable_ordering)
    ).

position(Variable, Position) :-
    unknown(Variable, Unknown),
    is_shown(Unknown),
    get_attr(Unknown, clpqr_projection, key(Position, _)).

rank_in(Order, Variable) :-
    (   position(Variable, Position),
        nth1(Rank, Order, Position)
    ->  unknown(Variable, Unknown),
        put_attr(Unknown, clpqr_projection, key(Position, Rank))
    ;   true
    ).

rearrange(Shown) :-
    include(pivot_down, Shown, Changed),
    (   Changed == []
    ->  true
    ;   rearrange(Shown)
    ).

pivot_down(Unknown) :-
    get_attr(Unknown, clpqr_projection, key(_, Rank)),
    '$tableau_row'(Unknown, row(_, Terms)),
    member(Parameter-_, Terms),
    get_attr(Parameter, clpqr_projection, key(_, Lower)),
    Lower @< Rank,
    !,
    '$tableau_pivot'(Unknown, Parameter).

% A disequation cannot be eliminated, so its parameters stay in the answer, without names.
show_around_hole(Unknown, Count0, Count) :-
    (   '$tableau_limit'(Unknown, =\=, _)
    ->  '$tableau_row'(Unknown, row(_, Terms)),
        pairs_keys(Terms, Parameters),
        exclude(is_shown, Parameters, Hidden),
        foldl(show, Hidden, Count0, Count)
    ;   Count = Count0
    ).

fact(Age, Unknown, fact(Age, Relation, Row)) :-
    '$tableau_row'(Unknown, row(Constant, Terms)),
    maplist(keyed, Terms, Keyed),
    (   is_shown(Unknown),
        \+ is_shown_parameter(Unknown),
        get_attr(Unknown, clpqr_projection, key(Key, _)),
        Relation = defines(Key),
        '$row_sum'([1-row(Constant, Keyed)], Row)
    ;   Terms \== [],
        '$tableau_limit'(Unknown, Stated, Number),
        (   mirror(Stated, Relation),
            memberchk(Stated, [>, >=])
        ->  Sign = -1
        ;   Relation-Sign = Stated-1
        ),
        Offset is Constant - Number,
        '$row_sum'([Sign-row(Offset, Keyed)], Row)
    ).

keyed(Unknown-Factor, Key-Factor) :-
    get_attr(Unknown, clpqr_projection, key(Key, _)).

mirror(<, >).
mirror(>, <).
mirror(=<, >=).
mirror(>=, =<).
mirror(=\=, =\=).

is_inequality(fact(_, Relation, _)) :-
    memberchk(Relation, [<, =<]).

% Elimination can take exponential time, which the range of one parameter does not need.
shadow(Parameters, Inequalities, Shadow) :-
    (   Parameters = [_, _|_]
    ->  eliminate(Inequalities, Shadow)
    ;   findall(Fact, ( member(Parameter, Parameters), end(Parameter, Fact) ), Shadow)
    ).

end(Parameter, fact(last, Relation, row(Least, [Key-Opposite]))) :-
    member(Sign-Opposite, [1-(-1), -1-1]),
    '$tableau_least'(row(0, [Parameter-Sign]), _, Least),
    (   \+ '$tableau_post'(=, row(Least, [Parameter-Opposite]), _)
    ->  Relation = (<)
    ;   Relation = (=<)
    ),
    keyed(Parameter-_, Key-_).

eliminate(Facts, Shadow) :-
    (   cheapest(Facts, Growth, Key)
    ->  partition(side(Key), Facts, Below, Without, Above),
        findall(Fact, ( member(A, Below), member(B, Above), cancel(Key, A, B, Fact) ), Joined),
        append(Without, Joined, All),
        (   Growth > 0
        ->  essential(All, Fewer)
        ;   Fewer = All
        ),
        eliminate(Fewer, Shadow)
    ;   essential(Facts, Shadow)
    ).

% The hidden key whose elimination adds the fewest facts.
cheapest(Facts, Growth, hidden(Number)) :-
    findall(Hidden-Factor,
            ( member(fact(_, _, row(_, Terms)), Facts), member(hidden(Hidden)-Factor, Terms) ),
            Pairs),
    keysort(Pairs, Sorted),
    group_pairs_by_key(Sorted, Columns),
    aggregate_all(min(Ups*Downs - Ups - Downs, Hidden),
                  ( member(Hidden-Factors, Columns),
                    partition(<(0), Factors, Positive, Negative),
                    length(Positive, Ups),
                    length(Negative, Downs)
                  ),
                  min(Growth, Number)).

side(Key, fact(_, _, row(_, Terms)), Side) :-
    (   memberchk(Key-Factor, Terms)
    ->  compare(Side, Factor, 0)
    ;   Side = (=)
    ).

cancel(Key, fact(Age, RelationA, A), fact(_, RelationB, B), fact(Age, Relation, Row)) :-
    unit(Key, A, UnitA),
    unit(Key, B, UnitB),
    '$row_sum'([UnitA, UnitB], Row),
    Row \= row(_, []),
    min_member(Relation, [RelationA, RelationB]).

unit(Key, row(Constant, Terms), Scale-row(Constant, Terms)) :-
    memberchk(Key-Factor, Terms),
    Size is abs(Factor),
    '$tableau_quotient'(1, Size, Scale).

% Essential are the Facts that the others do not imply, as a tableau of their own shows.
essential(Facts, Essential) :-
    findall(Key, ( member(fact(_, _, row(_, Terms)), Facts), member(Key-_, Terms) ), Listed),
    sort(Listed, Keys),
    maplist('$tableau_unknown', Keys, Unknowns),
    pairs_keys_values(Pairs, Keys, Unknowns),
    list_to_assoc(Pairs, Table),
    sift(Facts, Table, Essential).

% Each half is sifted while the other is posted, so a fact is posted only a logarithm of times.
sift([], _, []).
sift([Fact|Facts], Table, Essential) :-
    (   Facts == []
    ->  Fact = fact(Age, Relation, Row),
        select(Relation, [<, =<], [Opposite]),
        '$row_sum'([-1-Row], Negated),
        findall(Fact, assume(Table, fact(Age, Opposite, Negated)), Essential)
    ;   length([Fact|Facts], Count),
        Half is Count // 2,
        length(Front, Half),
        append(Front, Back, [Fact|Facts]),
        sift_under(Back, Front, Table, FrontKept),
        sift_under(FrontKept, Back, Table, BackKept),
        append(FrontKept, BackKept, Essential)
    ),
    !.

sift_under(Assumed, Facts, Table, Essential) :-
    findall(Kept, ( maplist(assume(Table), Assumed), sift(Facts, Table, Kept) ), [Essential]).

assume(Table, fact(_, Relation, row(Constant, Keyed))) :-
    maplist(looked_up(Table), Keyed, Terms),
    '$tableau_post'(Relation, row(Constant, Terms), _).

looked_up(Table, Key-Factor, Unknown-Factor) :-
    get_assoc(Key, Table, Unknown).

% A comparison has its variables on the left, and the first of them has no coefficient.
fact_goal(Domain, Names, fact(_, Relation, row(Constant, Terms))) -->
    { (   Relation = defines(Key)
      ->  arg(Key, Names, Left),
          expression(Domain, Names, 1, row(Constant, Terms), Right),
          Shown = (=)
      ;   Terms = [_-Lead|_],
          Opposite is -Lead,
          expression(Domain, Names, Lead, row(0, Terms), Left),
          expression(Domain, Names, Opposite, row(Constant, []), Right),
          (   Lead > 0
          ->  Shown = Relation
          ;   mirror(Relation, Shown)
          )
      ),
      Constraint =.. [Shown, Left, Right]
    },
    [{Constraint}].

expression(Domain, Names, Divisor, row(Constant, Keyed), Expression) :-
    divided(Domain, Divisor, Constant, Number),
    maplist(named(Domain, Names, Divisor), Keyed, Terms),
    '$polynomial_expression'(row(Number, Terms), Expression).

named(Domain, Names, Divisor, Key-Factor, Variable-Number) :-
    arg(Key, Names, Variable),
    divided(Domain, Divisor, Factor, Number).

divided(Domain, Divisor, Dividend, Number) :-
    '$tableau_quotient'(Dividend, Divisor, Quotient),
    '$polynomial_number'(Domain, Quotient, Number).
