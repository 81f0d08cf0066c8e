:- module(units, []).

private(1).
private(2).

:- begin_tests(passing, [setup(writeln(begin)), cleanup(writeln(end))]).
test(plain) :- writeln(first).
test(compared, X == 1) :- once(private(X)), writeln(second).
test(in_order) :- writeln(third).
test(true, true(X =:= 2)) :- X = 1+1.
test(all, all(X == [1, 2])) :- private(X).
test(set, set(X == [2, 1])) :- member(X, [1, 2, 1]).
test(throws, throws(ball(_))) :- throw(ball(1)).
test(error, error(type_error(_, _))) :- atom_length(f(x), _).
test(fail, fail) :- private(3).
test(nondet, nondet) :- private(_).
test(around, [setup(X = 7), cleanup(writeln(X))]) :- X == 7.
test(forall, forall(private(X))) :- writeln(X).
test(condition, condition(fail)) :- fail.
test(blocked, blocked(later)) :- fail.
:- end_tests(passing).

:- begin_tests(failing).
test(fails) :- fail.
test(wrong, X == 3) :- X = 2.
test(all, all(X == [1])) :- private(X).
test(set, set(X == [1])) :- private(X).
test(raises) :- throw(ball).
test(no_error, throws(_)) :- true.
test(other_error, throws(a)) :- throw(b).
test(succeeds, fail) :- true.
test(setup, setup(fail)) :- true.
test(instance, forall(private(X))) :- X < 2.
test(option, nonsense) :- true.
:- end_tests(failing).

% Messages are shown on standard output, without the folder.
user:message_hook(format(_, [Title, Reason]), error, _) :-
    split_string(Title, "/\\", "", Parts),
    last(Parts, Place),
    format("~s: ~s~n", [Place, Reason]).
