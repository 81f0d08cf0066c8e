% Constraints over 0 and 1. Import it with use_module(library(clpb)). A formula is 0, 1, a
% variable, an atom (which stands for either value), `~F`, `F + G` (or), `F * G` (and), `F # G`
% (exclusive or), a comparison such as `F =:= G` or `F =< G`, `Var^F` (for some Var), `+(List)`,
% `*(List)`, or card(Counts, List): the number of true formulas in List is one of Counts, which are
% integers and ranges Low-High.
%
% Variables that constraints connect share one group(Diagram, Members, Formulas). Members pairs each
% level of the diagram with its variable, and a variable's attribute is boolean(Level, Group).

:- module(clpb,
          [ op(300, fy, ~), op(500, yfx, #),
            labeling/1, random_labeling/2, sat/1, sat_count/2, taut/2, weighted_maximum/3
          ]).

%!  sat(+Formula) is semidet.
%   Formula is true. Each variable that has only one value left is bound, and those that must be
%   equal are unified.
sat(Formula) :-
    known_about(Formula, group(Known, Members, Formulas)),
    diagram(Formula, Stated),
    connect(*, Known, Stated, Diagram),
    store(group(Diagram, Members, [Formula|Formulas])).

%!  taut(+Formula, -Truth) is semidet.
%   Given the constraints so far, Formula is always true (1) or never (0). Otherwise it fails.
taut(Formula, Truth) :-
    findall(Always, constant(Formula, Always), [Truth]).

constant(Formula, Truth) :-
    known_about(Formula, group(Known, _, _)),
    diagram(Formula, Stated),
    (   connect(*, Known, Stated, 0)
    ->  Truth = 0
    ;   connect(=<, Known, Stated, 1)
    ->  Truth = 1
    ).

%!  sat_count(+Formula, -Count) is det.
%   Count assignments to the variables of Formula make it true, and agree with the constraints.
sat_count(Formula, Count) :-
    findall(Found, solution_count(Formula, Found), [Count]).

solution_count(Formula, Count) :-
    known_about(Formula, group(Known, Members, _)),
    diagram(Formula, Stated),
    connect(*, Known, Stated, Both),
    term_variables(Formula, Variables),
    maplist(level, Variables, Counted),
    pairs_keys(Members, Levels),
    subtract(Levels, Counted, Others),
    foldl('$bdd_exists', Others, Both, Diagram),
    length(Counted, Size),
    All is 2^Size,
    '$bdd_fold'(mean, 0, All, Diagram, Count).

mean(_, Low, High, Mean) :-
    Mean is (Low + High) // 2.

%!  labeling(+Variables) is multi.
%   Gives each of Variables the value 0 and then 1, in the order in which constraints first met them.
labeling(Variables) :-
    in_order(Variables, Ordered),
    maplist(take_value([0, 1]), Ordered).

%!  random_labeling(+Seed, +Variables) is det.
%   Gives Variables one solution, which Seed chooses.
random_labeling(Seed, Variables) :-
    in_order(Variables, Ordered),
    set_random(seed(Seed)),
    maplist(take_random_value, Ordered).

in_order(Variables, Ordered) :-
    must_be(list, Variables),
    maplist(must_be_boolean, Variables),
    term_variables(Variables, Unbound),
    maplist(enrol, Unbound),
    map_list_to_pairs(level, Unbound, Pairs),
    keysort(Pairs, Sorted),
    pairs_values(Sorted, Ordered).

take_value(Values, Variable) :-
    (   var(Variable)
    ->  member(Variable, Values)
    ;   true
    ).

take_random_value(Variable) :-
    random_permutation([0, 1], Values),
    once(take_value(Values, Variable)).

%!  weighted_maximum(+Weights, +Variables, -Maximum) is multi.
%   Labels Variables in each way that gives their sum, weighted by the integer Weights, its Maximum.
weighted_maximum(Weights, Variables, Maximum) :-
    must_be(list(integer), Weights),
    in_order(Variables, Ordered),
    greatest_sum(Weights, Variables, Maximum),
    maplist(keep_maximum(Weights, Variables, Maximum), Ordered).

keep_maximum(Weights, Variables, Maximum, Variable) :-
    take_value([0, 1], Variable),
    greatest_sum(Weights, Variables, Maximum).

% This starts from the best value of each variable, and finds the path that gives up the least.
greatest_sum(Weights, Variables, Sum) :-
    known_about(Variables, group(Diagram, _, _)),
    maplist(level, Variables, Levels),
    pairs_keys_values(Pairs, Levels, Weights),
    keysort(Pairs, Sorted),
    group_pairs_by_key(Sorted, Grouped),
    aggregate_all(sum(Best), best_gain(Grouped, Best), Ideal),
    '$bdd_fold'(least_loss(Grouped), none, 0, Diagram, Loss),
    Sum is Ideal - Loss.

best_gain(Grouped, Best) :-
    member(Level-Weights, Grouped),
    sum_list(Weights, Weight),
    (   integer(Level)
    ->  Best is Level*Weight
    ;   Best is max(Weight, 0)
    ).

least_loss(Grouped, Level, Low, High, Loss) :-
    (   memberchk(Level-Weights, Grouped)
    ->  sum_list(Weights, Weight)
    ;   Weight = 0
    ),
    aggregate_all(min(Below + max(Forgone, 0)),
                  ( member(Below-Forgone, [Low-Weight, High-(-Weight)]), Below \== none ),
                  Loss).

must_be_boolean(Term) :-
    (   ( var(Term) ; Term == 0 ; Term == 1 )
    ->  true
    ;   domain_error(clpb_variable, Term)
    ).

% A bound variable has its value in place of a level.
level(Variable, Level) :-
    (   get_attr(Variable, clpb, boolean(Own, _))
    ->  Level = Own
    ;   Level = Variable
    ).

enrol(Variable) :-
    (   get_attr(Variable, clpb, _)
    ->  true
    ;   flag('$clpb_levels', Number, Number + 1),
        put_attr(Variable, clpb, boolean(v(Number), group(1, [v(Number)-Variable], [])))
    ).

% Group joins the groups of all the variables in Term, and takes in what has been unified since.
known_about(Term, Group) :-
    gather(Term, [], Groups),
    joined(Groups, Group).

gather(Term, Groups0, Groups) :-
    term_variables(Term, Variables),
    maplist(enrol, Variables),
    foldl(gather_group, Variables, Groups0, Groups).

gather_group(Variable, Groups0, Groups) :-
    get_attr(Variable, clpb, boolean(_, Group)),
    (   member(Seen, Groups0),
        same_term(Seen, Group)
    ->  Groups = Groups0
    ;   arg(2, Group, Members),
        gather(Members, [Group|Groups0], Groups)
    ).

joined(Groups, group(Diagram, Members, Formulas)) :-
    maplist(arg(2), Groups, MemberLists),
    append(MemberLists, AllMembers),
    sort(AllMembers, Distinct),
    maplist(arg(3), Groups, FormulaLists),
    append(FormulaLists, AllFormulas),
    exclude(ground, AllFormulas, Open),
    list_to_set(Open, Formulas),
    (   sort(1, @<, Distinct, Distinct)
    ->  maplist(arg(1), Groups, Diagrams),
        foldl(connect(*), Diagrams, 1, Both),
        partition(is_in_place, Distinct, Members, Unified),
        foldl(substitute, Unified, Both, Diagram)
    ;   % A copy of a variable has met the original, and they need levels of their own.
        term_variables(Distinct, Variables),
        maplist(enrol_again, Variables, Members),
        diagram(*(AllFormulas), Diagram)
    ).

enrol_again(Variable, Level-Variable) :-
    del_attr(Variable, clpb),
    enrol(Variable),
    level(Variable, Level).

is_in_place(Level-Variable) :-
    get_attr(Variable, clpb, boolean(Level, _)).

substitute(Level-Value, Diagram0, Diagram) :-
    must_be_boolean(Value),
    (   integer(Value)
    ->  '$bdd_restrict'([Level-Value], Diagram0, Diagram)
    ;   diagram(Value, Other),
        connect(=:=, node(2, Level, 0, 1), Other, Same),
        connect(*, Diagram0, Same, Both),
        '$bdd_exists'(Level, Both, Diagram)
    ).

store(group(Whole, Members, Formulas)) :-
    holds_for_all_atoms(Whole),
    '$bdd_forced'(Whole, Known),
    partition(is_bit, Known, Bits, Classes),
    convlist(alias(Members), Classes, Aliases),
    '$bdd_restrict'(Bits, Whole, Restricted),
    pairs_keys(Aliases, Merged),
    foldl('$bdd_exists', Merged, Restricted, Diagram),
    append(Bits, Aliases, Unsorted),
    keysort(Unsorted, Forced),
    partition(is_forced(Forced), Members, Fixed, Free),
    maplist(attach(group(Diagram, Free, Formulas)), Free),
    maplist(detach, Fixed),
    sort(Fixed, Sorted),
    Sorted = Forced.

is_bit(_-Value) :-
    integer(Value).

% A variable that equals an atom stays a variable.
alias(Members, Level-First, Level-Variable) :-
    Level \== First,
    memberchk(First-Variable, Members).

% Atoms come before all other levels.
holds_for_all_atoms(Diagram) :-
    (   Diagram = node(_, Level, _, _),
        atom(Level)
    ->  '$bdd_fold'(satisfiable, 0, 1, Diagram, 1)
    ;   true
    ).

satisfiable(Level, Low, High, Truth) :-
    (   atom(Level)
    ->  Truth is Low /\ High
    ;   Truth is Low \/ High
    ).

is_forced(Forced, Level-_) :-
    memberchk(Level-_, Forced).

attach(Group, Level-Variable) :-
    put_attr(Variable, clpb, boolean(Level, Group)).

detach(_-Variable) :-
    del_attr(Variable, clpb).

attr_unify_hook(boolean(_, Own), _) :-
    arg(2, Own, Members),
    gather(Members, [Own], Groups),
    joined(Groups, Group),
    store(Group).

attribute_goals(Variable) -->
    { get_attr(Variable, clpb, boolean(_, group(_, Members, Formulas))),
      maplist(detach, Members),
      exclude(ground, Formulas, Open),
      reverse(Open, InOrder)
    },
    foldl(sat_goal, InOrder).

sat_goal(Formula) -->
    [sat(Formula)].

diagram(Formula, Diagram) :-
    (   ( Formula == 0 ; Formula == 1 )
    ->  Diagram = Formula
    ;   ( var(Formula) ; atom(Formula) )
    ->  level(Formula, Level),
        Diagram = node(2, Level, 0, 1)
    ;   compound_diagram(Formula, Built)
    ->  Diagram = Built
    ;   domain_error(clpb_expr, Formula)
    ).

compound_diagram(~Formula, Diagram) :-
    diagram(1 # Formula, Diagram).
compound_diagram(Variable^Formula, Diagram) :-
    var(Variable),
    level(Variable, Level),
    diagram(Formula, Inner),
    '$bdd_exists'(Level, Inner, Diagram).
compound_diagram(+(Formulas), Diagram) :-
    last_first(Formulas, Diagrams),
    foldl(connect(+), Diagrams, 0, Diagram).
compound_diagram(*(Formulas), Diagram) :-
    last_first(Formulas, Diagrams),
    foldl(connect(*), Diagrams, 1, Diagram).
compound_diagram(card(Counts, Formulas), Diagram) :-
    must_be(list, Counts),
    last_first(Formulas, Diagrams),
    length(Diagrams, Size),
    numlist(0, Size, Totals),
    maplist(total_diagram(Counts), Totals, Row),
    foldl(count_one, Diagrams, Row, [Diagram]).
compound_diagram(Formula, Diagram) :-
    compound(Formula),
    compound_name_arguments(Formula, Connective, [Left, Right]),
    connective(Connective, _),
    diagram(Left, A),
    diagram(Right, B),
    connect(Connective, A, B, Diagram).

last_first(Formulas, Diagrams) :-
    must_be(list, Formulas),
    reverse(Formulas, Reversed),
    maplist(diagram, Reversed, Diagrams).

total_diagram(Counts, Total, Diagram) :-
    (   member(Count, Counts),
        (   subsumes_term(_-_, Count)
        ->  Count = Low-High
        ;   Count-Count = Low-High
        ),
        between(Low, High, Total)
    ->  Diagram = 1
    ;   Diagram = 0
    ).

% A row has a diagram for each number of true formulas before this one.
count_one(Counted, [Same|Later], Row) :-
    foldl(choose(Counted), Later, Row, Same, _).

choose(If, Then, Diagram, Else, Then) :-
    connect(*, If, Then, WhenTrue),
    connect(<, If, Else, WhenFalse),
    connect(+, WhenTrue, WhenFalse, Diagram).

connect(Connective, A, B, Diagram) :-
    connective(Connective, Table),
    '$bdd_apply'(Table, A, B, Built),
    Diagram = Built.

connective(*, truth(0, 0, 0, 1)).
connective(+, truth(0, 1, 1, 1)).
connective(#, truth(0, 1, 1, 0)).
connective(=\=, truth(0, 1, 1, 0)).
connective(=:=, truth(1, 0, 0, 1)).
connective(=<, truth(1, 1, 0, 1)).
connective(>=, truth(1, 0, 1, 1)).
connective(<, truth(0, 1, 0, 0)).
connective(>, truth(0, 0, 1, 0)).
