% Filtering, limiting and ordering the answers of a goal.

:- module(solution_sequences,
          [ call_nth/2, distinct/1, distinct/2, group_by/4, limit/2, offset/2, order_by/2,
            reduced/1, reduced/3
          ]).

:- meta_predicate
    call_nth(0, ?),
    distinct(0),
    distinct(?, 0),
    group_by(?, ?, 0, -),
    limit(+, 0),
    offset(+, 0),
    order_by(+, 0),
    reduced(0),
    reduced(?, 0, +).

%!  call_nth(:Goal, ?N) is nondet.
%   Gives the Nth answer of Goal, or numbers all its answers from 1.
call_nth(Goal, N) :-
    (   var(N)
    ->  numbered(Goal, N)
    ;   must_be(integer, N),
        N < 1
    ->  domain_error(not_less_than_one, N)
    ;   numbered(Goal, N)
    ->  true
    ).

numbered(Goal, N) :-
    State = answers(0),
    call(Goal),
    arg(1, State, Before),
    Now is Before + 1,
    nb_setarg(1, State, Now),
    N = Now.

%!  limit(+Count, :Goal) is nondet.
%   Gives at most Count answers of Goal. Count may be `infinite`.
limit(Count, Goal) :-
    (   Count == infinite
    ->  call(Goal)
    ;   Count > 0,
        numbered(Goal, N),
        (   N >= Count
        ->  !
        ;   true
        )
    ).

%!  offset(+Count, :Goal) is nondet.
%   Gives the answers of Goal after the first Count.
offset(Count, Goal) :-
    (   Count < 0
    ->  domain_error(not_less_than_zero, Count)
    ;   numbered(Goal, N),
        N > Count
    ).

%!  distinct(:Goal) is nondet.
%   Gives the answers of Goal, without repeats.
distinct(Goal) :-
    term_variables(Goal, Variables),
    distinct(Variables, Goal).

%!  distinct(?Witness, :Goal) is nondet.
%   Gives the answers of Goal that bind Witness in a way that no earlier one did.
distinct(Witness, Goal) :-
    empty_nb_set(Seen),
    call(Goal),
    add_nb_set(Witness, Seen, true).

%!  reduced(:Goal) is nondet.
%   Like distinct/1, but remembers at most 10,000 answers, so that some repeats may pass.
reduced(Goal) :-
    reduced(Goal, Goal, []).

%!  reduced(?Witness, :Goal, +Options) is nondet.
%   Like distinct/2, but forgets all it has seen on reaching size_limit(Count).
reduced(Witness, Goal, Options) :-
    option(size_limit(Limit), Options, 10000),
    empty_nb_set(Empty),
    State = seen(Empty),
    call(Goal),
    arg(1, State, Seen),
    add_nb_set(Witness, Seen, true),
    (   size_nb_set(Seen, Size),
        Size > Limit
    ->  empty_nb_set(Fresh),
        nb_setarg(1, State, Fresh)
    ;   true
    ).

%!  order_by(+Specs, :Goal) is nondet.
%   Gives the answers of Goal sorted by a list of asc(Term) and desc(Term).
order_by(Specs, Goal) :-
    must_be(list, Specs),
    (   Specs == []
    ->  domain_error(non_empty_list, Specs)
    ;   maplist(spec_order, Specs, Keys, Orders)
    ),
    term_variables(Goal, Variables),
    Row =.. [row, Variables|Keys],
    findall(Row, Goal, Rows),
    sort_columns(Orders, 2, Rows, Sorted),
    member(Row, Sorted).

spec_order(Spec, Key, Order) :-
    must_be(nonvar, Spec),
    (   memberchk(Spec-Order, [asc(Key)-(@=<), desc(Key)-(@>=)])
    ->  true
    ;   domain_error(order_specifier, Spec)
    ).

% Sorting is stable, so the least significant column goes first.
sort_columns([], _, Rows, Rows).
sort_columns([Order|Orders], Column, Rows, Sorted) :-
    Next is Column + 1,
    sort_columns(Orders, Next, Rows, Partly),
    sort(Column, Order, Partly, Sorted).

%!  group_by(+Key, +Template, :Goal, -Bag) is nondet.
%   For each binding of Key, Bag has the instances of Template in the answers of Goal.
group_by(Key, Template, Goal, Bag) :-
    free_variables(Goal, Key-Template, [], Others),
    bagof(Template, Others^Goal, Bag).
