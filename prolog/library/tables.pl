% Negating tabled goals, and forgetting their answers. table/1 is built in.

:- module(tables, [abolish_module_tables/1, abolish_table_subgoals/1, tnot/1]).

:- meta_predicate
    tnot(0).

%!  tnot(:Goal) is semidet.
%   The tabled Goal has no solution. It is an error if Goal depends on this negation in turn.
tnot(Goal) :-
    findall(found, Goal, []).

%!  abolish_table_subgoals(+Goal) is det.
%   Forgets the answers of Goal, and those of all other tables with them.
abolish_table_subgoals(Goal) :-
    must_be(callable, Goal),
    abolish_all_tables.

%!  abolish_module_tables(+Module) is det.
%   Forgets the tables of Module, and all others with them.
abolish_module_tables(Module) :-
    must_be(atom, Module),
    abolish_all_tables.
