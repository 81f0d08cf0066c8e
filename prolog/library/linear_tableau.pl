% An incremental simplex tableau, for library(clpq), library(clpr) and library(simplex). It is exact
% for rationals, and allows for rounding in floats.
%
% An unknown is a variable that is never bound. Its attribute, which setarg/3 changes, is
% node(Row, Value, Low, High, Holes, Users, Owner):
%
%   - Row is `none` for a parameter, and otherwise row(Constant, Terms), where Terms pairs parameters
%     with coefficients. An unknown that has no Terms is fixed.
%   - The Values of all unknowns meet all rows and bounds. A parameter need not be at a bound.
%   - Low and High are numbers or `none`. Holes are values that it may not take, so a strict bound is
%     a bound with a hole at it.
%   - Users has each unknown whose row has this parameter, and perhaps some that no longer do.
%
% Every equation that the bounds imply is found at once, and eliminates a parameter. So what is left
% has an interior, and a hole matters only when its unknown is fixed.

:- module(linear_tableau,
          [ '$tableau_unknown'/2, '$tableau_post'/3, '$tableau_least'/3,
            '$tableau_value'/2, '$tableau_row'/2, '$tableau_limit'/3, '$tableau_pivot'/2,
            '$tableau_quotient'/3, '$tableau_compare'/3, '$tableau_beyond'/3, '$tableau_bound'/3,
            '$tableau_among'/2, '$tableau_expanded'/2
          ]).

attribute_goals(_) -->
    [].

% '$tableau_unknown'(+Owner, -Unknown)

'$tableau_unknown'(Owner, Unknown) :-
    put_attr(Unknown, linear_tableau, node(none, 0, none, none, [], [], Owner)).

'$tableau_quotient'(Dividend, Divisor, Quotient) :-
    (   ( float(Dividend) ; float(Divisor) )
    ->  Quotient is Dividend / Divisor
    ;   Quotient is Dividend rdiv Divisor
    ).

% '$tableau_compare'(?Order, +A, +B)
%
% Floats that differ only by rounding are equal.

'$tableau_compare'(Order, A, B) :-
    (   ( float(A) ; float(B) ),
        abs(A - B) =< 1.0e-10 + 1.0e-13*abs(A)
    ->  Order = (=)
    ;   A < B
    ->  Order = (<)
    ;   A > B
    ->  Order = (>)
    ;   Order = (=)
    ).

% A Way is 1 for up or -1 for down.
is_past(1, A, B) :-
    '$tableau_compare'(>, A, B).
is_past(-1, A, B) :-
    '$tableau_compare'(<, A, B).

% '$tableau_beyond'(+Way, +Limit, +Number)
%
% There is a Limit, and Number is past it.

'$tableau_beyond'(Way, Limit, Number) :-
    Limit \== none,
    is_past(Way, Number, Limit).

'$tableau_bound'(1, node(_, _, _, High, _, _, _), High).
'$tableau_bound'(-1, node(_, _, Low, _, _, _, _), Low).

way(Number, Way) :-
    (   Number > 0
    ->  Way = 1
    ;   Way = -1
    ).

% '$tableau_row'(+Unknown, -Row)
%
% Row is Unknown in terms of parameters.

'$tableau_row'(Unknown, Row) :-
    get_attr(Unknown, linear_tableau, Node),
    arg(1, Node, Own),
    (   Own == none
    ->  Row = row(0, [Unknown-1])
    ;   Row = Own
    ).

'$tableau_expanded'(row(Constant, Terms), Row) :-
    scaled_rows(Terms, Parts),
    '$row_sum'([1-row(Constant, [])|Parts], Row).

scaled_rows([], []).
scaled_rows([Unknown-Factor|Terms], [Factor-Row|Parts]) :-
    '$tableau_row'(Unknown, Row),
    scaled_rows(Terms, Parts).

% '$tableau_value'(+Row, -Value)

'$tableau_value'(row(Constant, Terms), Value) :-
    add_values(Terms, Constant, Value).

add_values([], Sum, Sum).
add_values([Unknown-Factor|Terms], Sum0, Sum) :-
    get_attr(Unknown, linear_tableau, Node),
    arg(2, Node, Value),
    Sum1 is Sum0 + Factor*Value,
    add_values(Terms, Sum1, Sum).

% '$tableau_limit'(+Unknown, -Relation, -Number)
%
% Unknown is in Relation to Number, for each of its bounds and holes.

'$tableau_limit'(Unknown, Relation, Number) :-
    get_attr(Unknown, linear_tableau, node(_, _, Low, High, Holes, _, _)),
    (   member(Number-Loose-Strict, [Low-(>=)-(>), High-(=<)-(<)]),
        Number \== none,
        (   '$tableau_among'(Number, Holes)
        ->  Relation = Strict
        ;   Relation = Loose
        )
    ;   Relation = (=\=),
        member(Number, Holes),
        \+ '$tableau_among'(Number, [Low, High])
    ).

'$tableau_among'(Number, Others) :-
    member(Other, Others),
    Other \== none,
    '$tableau_compare'(=, Number, Other),
    !.

% '$tableau_post'(+Relation, +Row, -Fixed)
%
% Row, over any unknowns, is =, =\=, =< or < zero. Fixed has Owner-Value for each unknown that this
% leaves with one value.

'$tableau_post'(Relation, Stated, Fixed) :-
    '$tableau_expanded'(Stated, Row),
    post(Relation, Stated, Row, Fixed, []).

post(Relation, Stated, row(Constant, Terms)) -->
    (   { Terms == [] }
    ->  { '$tableau_compare'(Order, Constant, 0),
          holds(Relation, Order)
        }
    ;   { Relation == (=),
          pivots(Terms, Pivots),
          last_loose(Pivots, none, Loose),
          Loose \== none
        }
    ->  { solved_for(Loose, row(Constant, Terms), Definition),
          '$tableau_value'(Definition, Value),
          set_value(Loose, Value)
        },
        replace(Loose, Definition)
    ;   { (   member(row(Offset, [Unknown-Factor]), [Stated, row(Constant, Terms)])
          ->  '$tableau_quotient'(Offset, Factor, Negated),
              Limit is -Negated,
              way(Factor, Way)
          ;   slack(row(0, Terms), Unknown),
              Limit is -Constant,
              Way = 1
          )
        },
        relate(Relation, Unknown, Way, Limit)
    ).

holds(=, =).
holds(<, <).
holds(=<, Order) :-
    Order \== (>).
holds(=\=, Order) :-
    Order \== (=).

% The terms that an equation may be solved for. To divide by a float that is far smaller than its
% neighbours would magnify their rounding.
pivots(Terms, Pivots) :-
    (   Terms = [_-First, _, _|_],
        float(First)
    ->  largest(Terms, 0, Largest),
        Least is Largest * 1.0e-4,
        include(is_at_least(Least), Terms, Pivots)
    ;   Pivots = Terms
    ).

largest([], Largest, Largest).
largest([_-Factor|Terms], Largest0, Largest) :-
    Largest1 is max(Largest0, abs(Factor)),
    largest(Terms, Largest1, Largest).

is_at_least(Least, _-Factor) :-
    abs(Factor) >= Least.

% The newest parameter that nothing constrains.
last_loose([], Loose, Loose).
last_loose([Parameter-_|Terms], Loose0, Loose) :-
    get_attr(Parameter, linear_tableau, Node),
    (   Node = node(_, _, none, none, _, [], _)
    ->  last_loose(Terms, Parameter, Loose)
    ;   last_loose(Terms, Loose0, Loose)
    ).

slack(Row, Unknown) :-
    '$tableau_value'(Row, Value),
    put_attr(Unknown, linear_tableau, node(Row, Value, none, none, [], [], none)),
    enlist_in_row(Row, Unknown).

% An inequality keeps Unknown from going past Limit in the given Way.
relate(=, Unknown, _, Limit) -->
    equate(Unknown, Limit).
relate(=\=, Unknown, _, Limit) -->
    { get_attr(Unknown, linear_tableau, Node),
      arg(5, Node, Holes),
      setarg(5, Node, [Limit|Holes])
    }.
relate(<, Unknown, Way, Limit) -->
    relate(=\=, Unknown, Way, Limit),
    relate(=<, Unknown, Way, Limit).
relate(=<, Unknown, Way, Limit) -->
    { get_attr(Unknown, linear_tableau, Node),
      Back is -Way,
      '$tableau_bound'(Way, Node, Old),
      '$tableau_bound'(Back, Node, Opposite)
    },
    (   { Old \== none,
          \+ is_past(Way, Old, Limit)
        }
    ->  { set_bound(Way, Node, Old) }
    ;   { Opposite \== none,
          \+ is_past(Way, Limit, Opposite)
        }
    ->  equate(Unknown, Limit)
    ;   { '$tableau_climb'(Unknown, Back, Limit, Outcome) },
        (   { Outcome = held(Tight) }
        ->  pin(Tight)
        ;   { set_bound(Way, Node, Limit) }
        )
    ).

set_bound(Way, Node, Limit) :-
    Position is (7 + Way) >> 1,
    setarg(Position, Node, Limit),
    arg(5, Node, Holes),
    (   Holes == []
    ->  true
    ;   exclude('$tableau_beyond'(Way, Limit), Holes, Within),
        setarg(5, Node, Within)
    ).

% If Unknown can lie on both sides of Target, then fixing it implies no other equation among the
% bounds. If it cannot, the bounds that hold it back must all be met exactly.
equate(Unknown, Target) -->
    { get_attr(Unknown, linear_tableau, Node),
      Node = node(Row, Value, Low, High, _, _, _),
      '$tableau_compare'(Order, Value, Target)
    },
    (   { Row = row(_, []) }
    ->  { Order == (=) }
    ;   { \+ '$tableau_beyond'(-1, Low, Target),
          \+ '$tableau_beyond'(1, High, Target),
          setarg(3, Node, none),
          setarg(4, Node, none),
          cross(Order, Unknown, Target, Outcome)
        },
        (   { Outcome = held(Tight) }
        ->  pin(Tight)
        ;   fix(Unknown, Target)
        )
    ).

% Fixes parameters at their bounds. Any equation that this implies involves a row that has changed,
% and is at a bound that it cannot leave.
pin(Tight) -->
    pin_parameters(Tight, Listed),
    { sort(Listed, Users),
      include(is_open_row, Users, Changed)
    },
    foldl(rewrite, Changed),
    foldl(pin_if_held, Changed).

pin_parameters([], []) -->
    [].
pin_parameters([Parameter-Bound|Tight], Listed) -->
    { get_attr(Parameter, linear_tableau, Node),
      arg(6, Node, Users),
      setarg(6, Node, []),
      append(Users, Others, Listed)
    },
    define(Node, row(Bound, [])),
    pin_parameters(Tight, Others).

is_open_row(Unknown) :-
    get_attr(Unknown, linear_tableau, Node),
    arg(1, Node, row(_, [_|_])).

rewrite(Unknown) -->
    { get_attr(Unknown, linear_tableau, Node),
      arg(1, Node, Old),
      '$tableau_expanded'(Old, Row)
    },
    define(Node, Row).

pin_if_held(Unknown) -->
    (   { get_attr(Unknown, linear_tableau, node(Row, Value, Low, High, _, _, _)),
          Row \= row(_, []),
          member(Bound-Inward, [Low-1, High-(-1)]),
          '$tableau_among'(Value, [Bound])
        }
    ->  { '$tableau_climb'(Unknown, Inward, Bound, Outcome) },
        (   { Outcome = held(Tight) }
        ->  pin(Tight)
        ;   []
        )
    ;   []
    ).

cross(<, Unknown, Target, Outcome) :-
    '$tableau_climb'(Unknown, 1, Target, Outcome).
cross(>, Unknown, Target, Outcome) :-
    '$tableau_climb'(Unknown, -1, Target, Outcome).
cross(=, Unknown, Target, Outcome) :-
    '$tableau_climb'(Unknown, 1, Target, Up),
    (   Up == passed
    ->  '$tableau_climb'(Unknown, -1, Target, Outcome)
    ;   Outcome = Up
    ).

fix(Unknown, Target) -->
    { get_attr(Unknown, linear_tableau, Node),
      arg(1, Node, Row)
    },
    (   { Row = row(Constant, Terms) }
    ->  { Offset is Constant - Target,
          pivots(Terms, Pivots),
          foldl(least_used, Pivots, none, _-Parameter),
          solved_for(Parameter, row(Offset, Terms), Definition)
        },
        define(Node, row(Target, [])),
        replace(Parameter, Definition)
    ;   replace(Unknown, row(Target, []))
    ).

least_used(Parameter-_, Best0, Best) :-
    get_attr(Parameter, linear_tableau, Node),
    arg(6, Node, Users),
    length(Users, Count),
    (   Best0 = Fewest-_,
        Fewest < Count
    ->  Best = Best0
    ;   Best = Count-Parameter
    ).

% Where Row is zero, Parameter is Definition.
solved_for(Parameter, Row, Definition) :-
    (   Row = row(Constant, [_-Factor])
    ->  '$tableau_quotient'(Constant, Factor, Negated),
        Value is -Negated,
        Definition = row(Value, [])
    ;   '$row_coefficient'(Row, Parameter, Factor),
        '$tableau_quotient'(-1, Factor, Scale),
        '$row_sum'([Scale-Row, 1-row(0, [Parameter-1])], Definition)
    ).

% '$tableau_pivot'(+Unknown, +Parameter)
%
% Unknown, whose row has Parameter, becomes a parameter in its place.

'$tableau_pivot'(Unknown, Parameter) :-
    get_attr(Unknown, linear_tableau, Node),
    arg(1, Node, row(Constant, Terms)),
    solved_for(Parameter, row(Constant, [Unknown-(-1)|Terms]), Definition),
    setarg(1, Node, none),
    replace(Parameter, Definition, _, []).

replace(Parameter, Definition) -->
    { get_attr(Parameter, linear_tableau, Node),
      arg(6, Node, Users),
      setarg(6, Node, []),
      enlist_in_row(Definition, Parameter)
    },
    define(Node, Definition),
    substitute(Users, Parameter, Definition).

substitute([], _, _) -->
    [].
substitute([User|Users], Parameter, Definition) -->
    { get_attr(User, linear_tableau, Node),
      arg(1, Node, Old)
    },
    (   { '$row_substitute'(Old, Parameter, Definition, Row, Gained) }
    ->  { enlist(Gained, User) },
        define(Node, Row)
    ;   []
    ),
    substitute(Users, Parameter, Definition).

define(Node, Row) -->
    { setarg(1, Node, Row) },
    (   { Row = row(Value, []) }
    ->  { Node = node(_, _, _, _, Holes, _, Owner),
          \+ ( Holes \== [], '$tableau_among'(Value, Holes) ),
          setarg(2, Node, Value)
        },
        [Owner-Value]
    ;   []
    ).

enlist_in_row(row(_, Terms), User) :-
    pairs_keys(Terms, Parameters),
    enlist(Parameters, User).

enlist([], _).
enlist([Parameter|Parameters], User) :-
    get_attr(Parameter, linear_tableau, Node),
    arg(6, Node, Users),
    setarg(6, Node, [User|Users]),
    enlist(Parameters, User).

set_value(Unknown, Value) :-
    get_attr(Unknown, linear_tableau, Node),
    setarg(2, Node, Value).

% '$tableau_least'(+Row, -Objective, -Least)
%
% Moves to where Row is least, holes aside. It fails if Row has no lower bound. Objective is a row
% that equals Row, and is quicker to minimise again.

'$tableau_least'(Row, Objective, Least) :-
    (   Row = row(0, [Unknown-1])
    ->  true
    ;   '$tableau_expanded'(Row, Expanded),
        slack(Expanded, Unknown)
    ),
    Objective = row(0, [Unknown-1]),
    '$tableau_climb'(Unknown, -1, none, _),
    '$tableau_value'(Objective, Least).
