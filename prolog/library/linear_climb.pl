% The primal simplex method: moves between the feasible points of linear_tableau.pl.

:- module(linear_climb,
          [ '$tableau_climb'/4, '$tableau_vertex'/1
          ]).

% '$tableau_climb'(+Unknown, +Way, +Target, -Outcome)
%
% Moves Unknown in the given Way towards Target, which may be `none`.
% The Outcome is `passed` if it can go past Target, and it has then come at least that far. It is
% held(Tight) if it stops just there, because of the Parameter-Bound pairs in Tight.

'$tableau_climb'(Unknown, Way, Target, Outcome) :-
    climb(Unknown, Way, Target, 0, Outcome).

climb(Unknown, Way, Target, Stalls, Outcome) :-
    get_attr(Unknown, linear_tableau, Node),
    arg(2, Node, Value),
    (   '$tableau_beyond'(Way, Target, Value)
    ->  Outcome = passed
    ;   '$tableau_row'(Unknown, row(_, Terms)),
        '$tableau_bound'(Way, Node, Own),
        (   \+ ( Own \== none, '$tableau_compare'(=, Value, Own) ),
            entering(Terms, Way, Stalls, none, best(_, Parameter, Factor, Push))
        ->  column(Parameter, Column),
            first_stop(Parameter, Column, Push, Stop),
            (   Target \== none,
                Gap is Target - Value,
                \+ ( Stop = stop(Room, _, _),
                     Reach is Value + Room*Push*Factor,
                     \+ '$tableau_beyond'(Way, Target, Reach)
                   )
            ->  '$tableau_quotient'(Gap, Factor, Step),
                move(Parameter, Column, Step),
                setarg(2, Node, Target),
                Outcome = passed
            ;   advance(Parameter, Column, Push, Stop),
                (   arg(1, Stop, Room),
                    '$tableau_compare'(=, Room, 0)
                ->  Stalled is Stalls + 1
                ;   Stalled = 0
                ),
                climb(Unknown, Way, Target, Stalled, Outcome)
            )
        ;   Target == none
        ->  Outcome = best
        ;   '$tableau_compare'(=, Value, Target),
            maplist(tight(Way), Terms, Tight),
            Outcome = held(Tight)
        )
    ).

tight(Way, Parameter-Factor, Parameter-Bound) :-
    get_attr(Parameter, linear_tableau, Node),
    push(Way, Factor, Push),
    '$tableau_bound'(Push, Node, Bound).

push(Way, Factor, Push) :-
    (   Factor > 0
    ->  Push = Way
    ;   Push is -Way
    ).

% Of the parameters that can help, one that moves no other row, or else the steepest. After many
% steps that gained nothing it is the oldest, which is Bland's rule against going in circles.
entering([], _, _, Best, Best).
entering([Parameter-Factor|Terms], Way, Stalls, Best0, Best) :-
    get_attr(Parameter, linear_tableau, Node),
    Node = node(_, Value, _, _, _, Users, _),
    push(Way, Factor, Push),
    '$tableau_bound'(Push, Node, Bound),
    (   ( Bound == none ; '$tableau_beyond'(Push, Value, Bound) )
    ->  (   Stalls > 50
        ->  Cost = Parameter
        ;   Users = [_]
        ->  Cost is -inf
        ;   Cost is -abs(Factor)
        ),
        (   Best0 = best(Lowest, _, _, _),
            Lowest @=< Cost
        ->  Best1 = Best0
        ;   Best1 = best(Cost, Parameter, Factor, Push)
        )
    ;   Best1 = Best0
    ),
    entering(Terms, Way, Stalls, Best1, Best).

% The rows that have Parameter. Its list of users is put right on the way.
column(Parameter, Column) :-
    get_attr(Parameter, linear_tableau, Node),
    arg(6, Node, Listed),
    sort(Listed, Distinct),
    entries(Distinct, Parameter, Users, Column),
    setarg(6, Node, Users).

entries([], _, [], []).
entries([User|Listed], Parameter, Users, Column) :-
    get_attr(User, linear_tableau, Node),
    arg(1, Node, Row),
    (   '$row_coefficient'(Row, Parameter, Factor)
    ->  Users = [User|MoreUsers],
        Column = [entry(User, Node, Factor)|MoreEntries],
        entries(Listed, Parameter, MoreUsers, MoreEntries)
    ;   entries(Listed, Parameter, Users, Column)
    ).

% Stop is `none`, or stop(Room, Unknown, Bound): Parameter can move by Room before Unknown is at Bound.
first_stop(Parameter, Column, Push, Stop) :-
    get_attr(Parameter, linear_tableau, Node),
    nearest([entry(Parameter, Node, 1)|Column], Push, none, Stop).

nearest([], _, Stop, Stop).
nearest([entry(Unknown, Node, Factor)|Column], Push, Stop0, Stop) :-
    push(Push, Factor, Way),
    '$tableau_bound'(Way, Node, Bound),
    (   Bound \== none,
        arg(2, Node, Value),
        Gap is (Bound - Value) * Push,
        '$tableau_quotient'(Gap, Factor, Distance),
        Room is max(Distance, 0),
        \+ ( Stop0 = stop(Least, _, _), Least =< Room )
    ->  nearest(Column, Push, stop(Room, Unknown, Bound), Stop)
    ;   nearest(Column, Push, Stop0, Stop)
    ).

advance(Parameter, Column, Push, stop(Room, Unknown, Bound)) :-
    Step is Room * Push,
    move(Parameter, Column, Step),
    get_attr(Unknown, linear_tableau, Node),
    setarg(2, Node, Bound),
    (   Unknown == Parameter
    ->  true
    ;   '$tableau_pivot'(Unknown, Parameter)
    ).

move(Parameter, Column, Step) :-
    (   Step =:= 0
    ->  true
    ;   get_attr(Parameter, linear_tableau, Node),
        shift_values([entry(Parameter, Node, 1)|Column], Step)
    ).

shift_values([], _).
shift_values([entry(_, Node, Factor)|Column], Step) :-
    arg(2, Node, Old),
    New is Old + Factor*Step,
    setarg(2, Node, New),
    shift_values(Column, Step).

% '$tableau_vertex'(+Rows)
%
% Moves each parameter of Rows until a bound stops it, if one does. An optimum stays one.

'$tableau_vertex'(Rows) :-
    maplist('$tableau_expanded', Rows, Expanded),
    term_variables(Expanded, Parameters),
    maplist(move_to_bound, Parameters).

move_to_bound(Parameter) :-
    get_attr(Parameter, linear_tableau, node(_, Value, Low, High, _, _, _)),
    (   \+ '$tableau_among'(Value, [Low, High]),
        column(Parameter, Column),
        member(Push, [-1, 1]),
        first_stop(Parameter, Column, Push, Stop),
        Stop \== none
    ->  advance(Parameter, Column, Push, Stop)
    ;   true
    ).
