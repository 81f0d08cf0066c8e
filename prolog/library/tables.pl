% Looking into tables, and forgetting them. table/1, tnot/1, abolish_all_tables/0 and
% abolish_table_subgoals/1 are built in. A table is named by an integer.

:- module(tables,
          [ abolish_module_tables/1, abolish_monotonic_tables/0, abolish_nonincremental_tables/0,
            abolish_private_tables/0, abolish_shared_tables/0, abolish_table_call/1,
            abolish_table_call/2, abolish_table_pred/1, abolish_table_subgoals/2, current_table/2,
            get_call/3, get_calls/3, get_residual/2, get_returns/2, get_returns/3,
            get_returns_and_dls/3, get_returns_and_tvs/3, get_returns_for_call/2, set_pil_off/0,
            set_pil_on/0, tfindall/3, 't not'/1, op(900, fy, tnot)
          ]).

:- meta_predicate
    abolish_table_call(:),
    abolish_table_call(:, +),
    abolish_table_pred(:),
    abolish_table_subgoals(:, +),
    current_table(:, -),
    get_call(:, -, -),
    get_calls(:, -, -),
    get_residual(:, -),
    get_returns_for_call(:, :),
    tfindall(?, 0, -),
    't not'(0).

%!  abolish_module_tables(+Module) is det.
%   Forgets the tables of the predicates of Module.
abolish_module_tables(Module) :-
    must_be(atom, Module),
    forall(any_table(Table, Module:_, _), '$abolish_table'(Table)).

any_table(Table, Goal, State) :-
    '$tables'(_, Tables),
    member(Table, Tables),
    '$table'(Table, Goal, _, _, _, State).

%!  abolish_nonincremental_tables is det.
%   Forgets the tables that do not follow changes.
abolish_nonincremental_tables :-
    forall(any_table(Table, _, plain), '$abolish_table'(Table)).

%!  abolish_monotonic_tables is det.
%   Forgets the tables that follow changes.
abolish_monotonic_tables :-
    forall(( any_table(Table, _, State), State \== plain ), '$abolish_table'(Table)).

%!  abolish_private_tables is det.
%   The same as abolish_all_tables/0, as there is one thread.
abolish_private_tables :-
    abolish_all_tables.

%!  abolish_shared_tables is det.
%   The same as abolish_all_tables/0, as there is one thread.
abolish_shared_tables :-
    abolish_all_tables.

%!  abolish_table_call(:Goal) is det.
%   The same as abolish_table_subgoals/1.
abolish_table_call(Goal) :-
    abolish_table_subgoals(Goal).

%!  abolish_table_call(:Goal, +Options) is det.
%   The same as abolish_table_subgoals/2.
abolish_table_call(Goal, Options) :-
    abolish_table_subgoals(Goal, Options).

%!  abolish_table_subgoals(:Goal, +Options) is det.
%   Like abolish_table_subgoals/1. With abolish_tables_transitively among the Options, the tables
%   that have an undefined answer go too, since that may rest on Goal.
abolish_table_subgoals(Goal, Options) :-
    must_be(list, Options),
    abolish_table_subgoals(Goal),
    (   memberchk(abolish_tables_transitively, Options)
    ->  forall(( any_table(Table, _, _), once(get_returns(Table, _, undefined)) ),
               '$abolish_table'(Table))
    ;   true
    ).

%!  abolish_table_pred(:Predicate) is det.
%   Forgets the tables of Predicate, which is Name/Arity or a head.
abolish_table_pred(Qualified) :-
    strip_module(Qualified, Module, Predicate),
    must_be(callable, Predicate),
    (   Predicate = Name/Arity
    ->  true
    ;   functor(Predicate, Name, Arity)
    ),
    functor(Goal, Name, Arity),
    abolish_table_subgoals(Module:Goal).

%!  current_table(:Goal, -Table) is nondet.
%   Table is that of a variant of Goal, or of any goal if Goal is unbound.
current_table(Qualified, Table) :-
    strip_module(Qualified, Module, Goal),
    (   var(Goal)
    ->  any_table(Table, Module:Goal, _)
    ;   get_call(Module:Goal, Table, _)
    ).

%!  get_call(:Goal, -Table, -Template) is semidet.
%   Table is that of a variant of Goal, and Template is ret(Variables...).
get_call(Qualified, Table, Template) :-
    strip_module(Qualified, _, Goal),
    '$tables'(Qualified, Tables),
    member(Table, Tables),
    '$table'(Table, _:Own, Template, _, _, _),
    Own =@= Goal,
    !,
    Own = Goal.

%!  get_calls(:Goal, -Table, -Template) is nondet.
%   Like get_call/3, for each table whose goal unifies with Goal.
get_calls(Qualified, Table, Template) :-
    strip_module(Qualified, _, Goal),
    '$tables'(Qualified, Tables),
    member(Table, Tables),
    '$table'(Table, _:Goal, Template, _, _, _).

%!  get_returns(+Table, ?Template) is nondet.
%   Template is an answer in Table.
get_returns(Table, Template) :-
    get_returns(Table, Template, _).

%!  get_returns(+Table, ?Template, -Truth) is nondet.
%   Likewise, and Truth is `true` or `undefined`.
get_returns(Table, Template, Truth) :-
    '$answer_of'(Table, _, Template, Conditions),
    (   Conditions == [[]]
    ->  Truth = true
    ;   Truth = undefined
    ).

%!  get_returns_and_tvs(+Table, ?Template, -Truth) is nondet.
%   Likewise, and Truth is `t` or `u`.
get_returns_and_tvs(Table, Template, Letter) :-
    get_returns(Table, Template, Truth),
    sub_atom(Truth, 0, 1, _, Letter).

%!  get_returns_and_dls(+Table, ?Template, -Delays) is nondet.
%   Likewise. Delays has a list of undefined goals for each way in which an undefined answer may hold.
get_returns_and_dls(Table, Template, Delays) :-
    '$answer_of'(Table, Module:_, Template, Conditions),
    exclude(==([]), Conditions, Doubts),
    maplist('$delayed_goals'(Module), Doubts, Delays).

%!  get_returns_for_call(:Goal, :Answer) is nondet.
%   Answer is an answer in the table of a variant of Goal.
get_returns_for_call(Goal, Qualified) :-
    strip_module(Qualified, _, Answer),
    get_call(Goal, Table, _),
    '$answer_of'(Table, _:Answer, _, _).

%!  get_residual(:Goal, -Delays) is nondet.
%   Goal is an answer in a table, which holds if the list of undefined goals Delays does.
get_residual(Qualified, Delays) :-
    strip_module(Qualified, Module, Goal),
    '$tables'(Qualified, Tables),
    member(Table, Tables),
    '$answer_of'(Table, _:Goal, _, Conditions),
    member(Condition, Conditions),
    '$delayed_goals'(Module, Condition, Delays).

%!  tfindall(?Template, :Goal, -List) is det.
%   The same as findall/3, for programs from XSB.
tfindall(Template, Goal, List) :-
    findall(Template, Goal, List).

% The same as tnot/1, for programs from XSB.
't not'(Goal) :-
    tnot(Goal).

%!  set_pil_on is det.
%   Does nothing, for programs from XSB, where it starts a tracer.
set_pil_on.

%!  set_pil_off is det.
%   Does nothing, for programs from XSB.
set_pil_off.
