leap(Y) :- 0 is Y mod 4, ( Y mod 100 =\= 0 ; Y mod 400 =:= 0 ), !.
pending :- current_prolog_flag(argv, ['--all'|_]).
pending :- write('\nA TEST IS PENDING!\n'), fail.
:- begin_tests(leap).
    test(common, [condition(true), fail]) :- leap(2015).
    test(fourth, condition(true)) :- leap(1996), writeln(checked).
    test(century, condition(pending)) :- \+ leap(2100).
    test(table, [forall(member(Y, [4, 400])), true(Y > 0)]) :- assertion(leap(Y)).
:- end_tests(leap).
main :- ( run_tests -> writeln(passed) ; writeln(failed) ).
