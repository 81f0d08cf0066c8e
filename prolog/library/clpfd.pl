% The constraints that are simply said in terms of others. The solver itself is built in.

:- module(clpfd,
          [ automaton/3, automaton/8, chain/2, disjoint2/1, empty_fdset/1, empty_interval/2,
            fdset_add_element/3, fdset_del_element/3, fdset_disjoint/2, fdset_eq/2,
            fdset_intersect/2, fdset_interval/3, fdset_max/2, fdset_member/2, fdset_min/2,
            fdset_parts/4, fdset_singleton/2, fdset_subset/2, fdset_subtract/3, fdset_to_list/2,
            fdset_union/2, global_cardinality/3, is_fdset/1, transpose/2, zcompare/3
          ]).

%!  transpose(+Rows, ?Columns) is semidet.
%   Columns are the columns of Rows, which are lists of one length.
transpose(Rows, Columns) :-
    must_be(list, Rows),
    maplist(must_be(list), Rows),
    (   Rows = [First|_]
    ->  columns(First, Rows, Columns)
    ;   Columns = []
    ).

columns([], Rows, []) :-
    maplist(==([]), Rows).
columns([_|Count], Rows, [Column|Columns]) :-
    heads_tails(Rows, Column, Rests),
    columns(Count, Rests, Columns).

heads_tails([], [], []).
heads_tails([[Head|Tail]|Rows], [Head|Heads], [Tail|Tails]) :-
    heads_tails(Rows, Heads, Tails).

%!  chain(+Vars, +Relation) is semidet.
%   Each of Vars stands in Relation to the next: one of #=, #<, #=<, #> and #>=.
chain(Vars, Relation) :-
    must_be(nonvar, Relation),
    (   memberchk(Relation, [#=, #<, #=<, #>, #>=])
    ->  Vars ins inf..sup
    ;   domain_error(chain_relation, Relation)
    ),
    (   Vars = [First|Rest]
    ->  foldl(link(Relation), Rest, First, _)
    ;   true
    ).

link(Relation, Next, Previous, Next) :-
    call(Relation, Previous, Next).

%!  zcompare(?Order, ?A, ?B) is semidet.
%   Like compare/3 on integers, as a constraint.
zcompare(Order, A, B) :-
    (   integer(A),
        integer(B)
    ->  compare(Actual, A, B),
        Order = Actual
    ;   nonvar(Order)
    ->  ordered(Order, A, B)
    ;   [A, B] ins inf..sup,
        Less #<==> A #< B,
        Greater #<==> A #> B,
        Sign #= Greater - Less,
        freeze(Sign, compare(Order, Sign, 0)),
        freeze(Order, ordered(Order, A, B))
    ).

ordered(<, A, B) :-
    A #< B.
ordered(=, A, B) :-
    A #= B.
ordered(>, A, B) :-
    A #> B.

%!  global_cardinality(+Vars, +Pairs, +Options) is semidet.
%   Like global_cardinality/2. With consistency(value) it prunes less, and sooner. With
%   cost(Cost, Matrix), which has a row for each variable and a column for each key, Cost is the
%   sum of the entries chosen.
global_cardinality(Vars, Pairs, Options) :-
    must_be(list, Options),
    (   memberchk(consistency(value), Options)
    ->  '$fd_cardinality_by_value'(Vars, Pairs)
    ;   global_cardinality(Vars, Pairs)
    ),
    (   memberchk(cost(Cost, Matrix), Options)
    ->  pairs_keys(Pairs, Keys),
        maplist(chosen_cost(Keys), Vars, Matrix, Costs),
        sum(Costs, #=, Cost)
    ;   true
    ).

chosen_cost(Keys, Var, Row, Cost) :-
    transpose([Keys, Row], Table),
    tuples_in([[Var, Cost]], Table).

%!  disjoint2(+Rectangles) is semidet.
%   No two of Rectangles overlap. Each is a term such as r(X, Width, Y, Height).
disjoint2(Rectangles) :-
    must_be(list, Rectangles),
    maplist(rectangle_sides, Rectangles, Sides),
    all_apart(Sides).

rectangle_sides(Rectangle, sides(X, Width, Y, Height)) :-
    (   Rectangle =.. [_, X, Width, Y, Height]
    ->  true
    ;   type_error(rectangle, Rectangle)
    ).

all_apart([]).
all_apart([Sides|Others]) :-
    maplist(apart(Sides), Others),
    all_apart(Others).

apart(sides(X1, W1, Y1, H1), sides(X2, W2, Y2, H2)) :-
    X1 + W1 #=< X2 #\/ X2 + W2 #=< X1 #\/ Y1 + H1 #=< Y2 #\/ Y2 + H2 #=< Y1.

%!  automaton(+Vars, +Nodes, +Arcs) is semidet.
%   Vars spell a path from a source(Node) to a sink(Node) of Nodes, along Arcs, each of which is
%   arc(From, Integer, To).
automaton(Vars, Nodes, Arcs) :-
    automaton(_, _, Vars, Nodes, Arcs, [], [], _).

%!  automaton(?Sequence, ?Template, +Signature, +Nodes, +Arcs, +Counters, +Initials, ?Finals) is semidet.
%   Like automaton/3 on Signature, with Counters that go from Initials to Finals. An
%   arc(From, Integer, To, Expressions) gives their next values, in terms of Counters and of the
%   variables in Template, which stand for the parts of the present item of Sequence.
automaton(Sequence, Template, Signature, Nodes, Arcs, Counters, Initials, Finals) :-
    maplist(must_be(list), [Signature, Nodes, Arcs, Counters, Initials]),
    (   var(Sequence)
    ->  Sequence = Signature
    ;   must_be(list, Sequence)
    ),
    maplist(full_arc(Counters), Arcs, FullArcs),
    findall(Node, mentioned_node(Nodes, FullArcs, Node), Mentioned),
    sort(Mentioned, States),
    findall([From, Label, To, Number], transition(States, FullArcs, From, Label, To, Number), Table),
    node_in(States, source, Nodes, First),
    node_in(States, sink, Nodes, Last),
    foldl(automaton_step, Signature, Steps, First, Last),
    tuples_in(Steps, Table),
    maplist(arg(4), FullArcs, Updates),
    foldl(count(Template-Counters-Updates), Sequence, Steps, Initials, Finals).

full_arc(Counters, Arc, Full) :-
    must_be(nonvar, Arc),
    (   Arc = arc(From, Label, To)
    ->  Full = arc(From, Label, To, Counters)
    ;   Arc = arc(_, _, _, _)
    ->  Full = Arc
    ;   domain_error(automaton_arc, Arc)
    ).

mentioned_node(Nodes, _, Node) :-
    member(Term, Nodes),
    arg(1, Term, Node).
mentioned_node(_, Arcs, Node) :-
    member(arc(From, _, To, _), Arcs),
    member(Node, [From, To]).

transition(States, Arcs, FromState, Label, ToState, Number) :-
    nth1(Number, Arcs, arc(From, Label, To, _)),
    once(nth0(FromState, States, From)),
    once(nth0(ToState, States, To)).

node_in(States, Role, Nodes, State) :-
    Term =.. [Role, Node],
    findall(Number, ( member(Term, Nodes), nth0(Number, States, Node) ), Numbers),
    list_to_fdset(Numbers, Set),
    State in_set Set.

automaton_step(Label, [From, Label, To, _Arc], From, To).

count(Scheme, Item, [_, _, _, Arc], Before, After) :-
    (   Before == []
    ->  After = []
    ;   copy_term_nat(Scheme, Template-Before-Updates),
        Template = Item,
        transpose(Updates, Alternatives),
        maplist(updated_counter(Arc), Alternatives, After)
    ).

updated_counter(Arc, Expressions, Value) :-
    maplist(#=, Values, Expressions),
    element(Arc, Values, Value).

%!  is_fdset(@Term) is semidet.
%   Term is an FD set.
is_fdset(Term) :-
    catch(fdset_size(Term, _), error(_, _), fail).

%!  empty_fdset(?Set) is semidet.
%   Set is the empty FD set.
empty_fdset(empty).

%!  empty_interval(+Min, +Max) is semidet.
%   No integer lies in Min..Max.
empty_interval(Min, Max) :-
    (   ( Min == sup ; Max == inf )
    ->  true
    ;   range_to_fdset(Min..Max, empty)
    ).

%!  fdset_interval(?Set, ?Min, ?Max) is semidet.
%   Set is all of Min..Max, which is not empty.
fdset_interval(Set, Min, Max) :-
    fdset_parts(Set, Min, Max, empty).

%!  fdset_singleton(?Set, ?Member) is semidet.
%   Member is the only member of Set.
fdset_singleton(Set, Member) :-
    fdset_interval(Set, Member, Member).

%!  fdset_parts(?Set, ?Min, ?Max, ?Rest) is semidet.
%   Min..Max is the first interval of Set, and Rest is what lies above it.
fdset_parts(Set, Min, Max, Rest) :-
    (   var(Set)
    ->  range_to_fdset(Min..Max, First),
        fdset_union(First, Rest, Set)
    ;   true
    ),
    first_interval(Set, Interval),
    Interval = from_to(Low, High),
    bound_value(Low, Min),
    bound_value(High, Max),
    fdset_subtract(Set, Interval, Rest).

first_interval(from_to(Low, High), from_to(Low, High)).
first_interval(split(_, Below, _), Interval) :-
    first_interval(Below, Interval).

bound_value(n(Value), Value).
bound_value(inf, inf).
bound_value(sup, sup).

%!  fdset_min(+Set, -Min) is semidet.
%   Min is the least member of Set, or inf.
fdset_min(Set, Min) :-
    Var in_set Set,
    fd_inf(Var, Min).

%!  fdset_max(+Set, -Max) is semidet.
%   Max is the greatest member of Set, or sup.
fdset_max(Set, Max) :-
    Var in_set Set,
    fd_sup(Var, Max).

%!  fdset_member(?Member, +Set) is nondet.
%   Member is in Set, which must be finite if Member is unbound.
fdset_member(Member, Set) :-
    Member in_set Set,
    indomain(Member).

%!  fdset_to_list(+Set, -List) is det.
%   List has the members of the finite Set, in order.
fdset_to_list(Set, List) :-
    findall(Member, fdset_member(Member, Set), List).

%!  fdset_add_element(+Set, +Member, -Larger) is det.
%   Larger is Set with Member.
fdset_add_element(Set, Member, Larger) :-
    list_to_fdset([Member], Single),
    fdset_union(Set, Single, Larger).

%!  fdset_del_element(+Set, +Member, -Smaller) is det.
%   Smaller is Set without Member.
fdset_del_element(Set, Member, Smaller) :-
    list_to_fdset([Member], Single),
    fdset_subtract(Set, Single, Smaller).

%!  fdset_subtract(+Set, +Unwanted, -Rest) is det.
%   Rest has the members of Set that are not in Unwanted.
fdset_subtract(Set, Unwanted, Rest) :-
    fdset_complement(Unwanted, Wanted),
    fdset_intersection(Set, Wanted, Rest).

%!  fdset_union(+Sets, -Union) is det.
%   Union has the members of all of Sets.
fdset_union(Sets, Union) :-
    foldl(fdset_union, Sets, empty, Union).

%!  fdset_disjoint(+A, +B) is semidet.
%   The FD sets have no member in common.
fdset_disjoint(A, B) :-
    fdset_intersection(A, B, empty).

%!  fdset_intersect(+A, +B) is semidet.
%   The FD sets have a member in common.
fdset_intersect(A, B) :-
    \+ fdset_disjoint(A, B).

%!  fdset_subset(+Part, +Whole) is semidet.
%   Every member of Part is in Whole.
fdset_subset(Part, Whole) :-
    fdset_subtract(Part, Whole, empty).

%!  fdset_eq(+A, +B) is semidet.
%   The FD sets have the same members.
fdset_eq(A, B) :-
    fdset_subset(A, B),
    fdset_subset(B, A).
