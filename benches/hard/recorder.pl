% Redefines the constraints that the models use, so that they are collected and not posted.

term_expansion(collected(Name/Arity), (Head :- collect(Head))) :-
    functor(Head, Name, Arity).

collected((in)/2).
collected((ins)/2).
collected((#=)/2).
collected((#\=)/2).
collected((#<)/2).
collected((#=<)/2).
collected((#>)/2).
collected((#>=)/2).
collected((#\/)/2).
collected((#==>)/2).
collected((#<==>)/2).
collected(sum/3).
collected(scalar_product/4).
collected(all_different/1).
collected(element/3).
collected(tuples_in/2).
collected(global_cardinality/2).
collected(circuit/1).
collected(automaton/3).
collected(serialized/2).

%!  constraints_of(:Goal, -Constraints) is nondet.
%
%   Constraints are those that Goal calls, in order.

constraints_of(Goal, Constraints) :-
    b_setval(open_end, Constraints),
    call(Goal),
    b_getval(open_end, []).

collect(Constraint) :-
    b_getval(open_end, [Constraint|End]),
    b_setval(open_end, End).
