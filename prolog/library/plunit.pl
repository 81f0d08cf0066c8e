% Unit tests.
%
% The clauses between begin_tests/1 and end_tests/1 go into a module of their own, which sees the
% predicates of the module around it. Its test/1 and test/2 clauses are the tests.

:- module(plunit,
          [ begin_tests/1, begin_tests/2, current_test/5, current_test_unit/2, end_tests/1,
            load_test_files/1, run_tests/0, run_tests/1, running_tests/0, set_test_options/1,
            test_report/1
          ]).

:- dynamic
    unit/3,
    open_unit/2,
    outcome/1,
    running/2.

%!  begin_tests(+Unit) is det.
%   Starts the tests of Unit.
begin_tests(Unit) :-
    begin_tests(Unit, []).

%!  begin_tests(+Unit, +Options) is det.
%   Like begin_tests/1, with setup(Goal), cleanup(Goal), condition(Goal) or blocked(Reason) for the
%   whole Unit.
begin_tests(Unit, Options) :-
    must_be(atom, Unit),
    must_be(list, Options),
    atom_concat(plunit_, Unit, Module),
    (   '$set_source_module'(Outer, Module)
    ->  true
    ;   throw(error(permission_error(begin, test_unit, Unit),
                    context(begin_tests/2, 'tests are written in a file')))
    ),
    '$inherit_from'(Module, Outer),
    discontiguous(Module:[test/1, test/2]),
    retractall(unit(Unit, _, _)),
    assertz(unit(Unit, Module, Options)),
    asserta(open_unit(Unit, Outer)).

%!  end_tests(+Unit) is det.
%   Ends the tests of Unit.
end_tests(Unit) :-
    must_be(atom, Unit),
    (   once(retract(open_unit(Open, Outer)))
    ->  '$set_source_module'(_, Outer),
        (   Open == Unit
        ->  true
        ;   complain(error, "end_tests(~q) closes begin_tests(~q)", [Unit, Open])
        )
    ;   complain(error, "end_tests(~q) has no begin_tests", [Unit])
    ).

%!  load_test_files(+Options) is det.
%   Loads the `.plt` file beside each loaded file that has one.
load_test_files(_) :-
    forall(( source_file(File),
             file_name_extension(Base, pl, File),
             file_name_extension(Base, plt, Tests),
             exists_file(Tests)
           ),
           ensure_loaded(user:Tests)).

%!  set_test_options(+Options) is det.
%   Accepts the settings of other systems. Tests are always loaded, and run only when asked.
set_test_options(Options) :-
    must_be(list, Options),
    forall(( member(Option, Options),
             memberchk(Option, [load(never), run(make), run(make(all)), sto(true), timeout(_),
                                occurs_check(true), occurs_check(error)])
           ),
           ( format(atom(Subject), "the test option `~q`", [Option]), '$not_honoured'(Subject) )).

%!  current_test_unit(?Unit, ?Options) is nondet.
%   Unit is loaded, and began with Options.
current_test_unit(Unit, Options) :-
    unit(Unit, _, Options).

%!  current_test(?Unit, ?Name, ?Line, ?Body, ?Options) is nondet.
%   Unit has a test called Name on this Line.
current_test(Unit, Name, Line, Module:Body, Options) :-
    unit(Unit, Module, _),
    test_clause(Module, Name, Options, Body, Reference),
    '$clause_place'(Reference, _, Line, _).

%!  running_tests is det.
%   Writes to standard error which test is running.
running_tests :-
    forall(running(Unit, Name), format(user_error, "% running ~q:~q~n", [Unit, Name])).

%!  test_report(+What) is det.
%   With `fixme`, writes how many tests of the last run were marked so.
test_report(What) :-
    must_be(oneof([fixme]), What),
    report_count(fixme, "marked fixme").

%!  run_tests is semidet.
%   Runs all the tests and reports to standard error. Fails if one of them does, or if there are
%   none and loading has reported an error.
run_tests :-
    findall(Unit, unit(Unit, _, _), Units),
    run_tests(Units).

%!  run_tests(+Which) is semidet.
%   Like run_tests/0, for a Unit, a Unit:Test, a Unit:Tests or a list of these.
run_tests(Which) :-
    retractall(outcome(_)),
    as_list(Which, Selections),
    maplist(run_selection, Selections),
    summary,
    \+ outcome(failed),
    % The tests may have been lost to an error.
    once(( outcome(_) ; statistics(errors, 0) )).

as_list(Items, List) :-
    must_be(nonvar, Items),
    (   is_list(Items)
    ->  List = Items
    ;   List = [Items]
    ).

run_selection(Selection) :-
    must_be(nonvar, Selection),
    (   Selection = Unit:Chosen
    ->  as_list(Chosen, Names)
    ;   Unit = Selection,
        Names = [_]
    ),
    (   unit(Unit, Module, Options)
    ->  true
    ;   existence_error(unit_test, Unit)
    ),
    findall(Position-test(Name, TestOptions, Body, Place),
            ( test_clause(Module, Name, TestOptions, Body, Reference),
              memberchk(Name, Names),
              place_of(Reference, Place, Position)
            ),
            Keyed),
    keysort(Keyed, InOrder),
    pairs_values(InOrder, Tests),
    format(string(Title), "unit ~q", [Unit]),
    guarded(Title, Module, Options, maplist(run_test(Unit, Module), Tests)).

test_clause(Module, Name, Options, Body, Reference) :-
    (   Head = test(Name),
        Options = []
    ;   Head = test(Name, Options)
    ),
    clause(Module:Head, Body, Reference).

place_of(Reference, Place, Position) :-
    (   '$clause_place'(Reference, File, Line, Position)
    ->  format(string(Place), "~w:~d: ", [File, Line])
    ;   Place = "",
        Position = asserted
    ).

run_test(Unit, Module, test(Name, Written, Body, Place)) :-
    format(string(Title), "~stest ~q", [Place, Name]),
    setup_call_cleanup(
        asserta(running(Unit, Name), Reference),
        catch(run_instances(Title, Module, Written, Body), Ball, failed(Title, raised(Ball))),
        erase(Reference)).

run_instances(Title, Module, Written, Body) :-
    as_list(Written, Listed),
    maplist(test_option, Listed, Options),
    (   memberchk(forall(Generator), Options),
        \+ memberchk(blocked(_), Options)
    ->  term_variables(Generator, Variables),
        forall(Module:Generator,
               ( format(string(Instance), "~s (forall bindings = ~p)", [Title, Variables]),
                 guarded(Instance, Module, Options, check(Instance, Module, Options, Body))
               ))
    ;   guarded(Title, Module, Options, check(Title, Module, Options, Body))
    ).

test_option(Written, Option) :-
    must_be(callable, Written),
    functor(Written, Name, Arity),
    (   Arity =:= 2,
        memberchk(Name, [=, ==, =:=, =@=])
    ->  Option = true(Written)
    ;   memberchk(Written-Meant, [true-true(true), false-fail, error(Formal)-throws(error(Formal, _)),
                                  error(Formal, Context)-throws(error(Formal, Context))])
    ->  Option = Meant
    ;   memberchk(Name/Arity, [true/1, all/1, set/1, throws/1, fail/0, nondet/0, setup/1, cleanup/1,
                               forall/1, condition/1, blocked/1, fixme/1, sto/1, timeout/1])
    ->  Option = Written
    ;   domain_error(test_option, Written)
    ).

% guarded(+Title, +Module, +Options, :Goal): heeds the options that units and tests have in common.
guarded(Title, Module, Options, Goal) :-
    option(condition(Condition), Options, true),
    option(setup(Setup), Options, true),
    option(cleanup(Cleanup), Options, true),
    (   memberchk(blocked(Reason), Options)
    ->  format(user_error, "% ~s is blocked: ~w~n", [Title, Reason]),
        assertz(outcome(blocked))
    ;   attempt(Module:Condition, Allowed),
        (   Allowed == failed
        ->  true
        ;   Allowed = raised(_)
        ->  failed(Title, part(condition, Allowed))
        ;   attempt(Module:Setup, Prepared),
            (   Prepared = succeeded(_)
            ->  call_cleanup(once(Goal), clean_up(Title, Module:Cleanup))
            ;   failed(Title, part(setup, Prepared))
            )
        )
    ).

clean_up(Title, Cleanup) :-
    attempt(Cleanup, Result),
    (   Result = succeeded(_)
    ->  true
    ;   failed(Title, part(cleanup, Result))
    ).

% Result is succeeded(det), succeeded(nondet), `failed` or raised(Ball).
attempt(Goal, Result) :-
    (   catch(call_cleanup(Goal, IsLast = true), Ball, true),
        (   nonvar(Ball)
        ->  Result = raised(Ball)
        ;   IsLast == true
        ->  Result = succeeded(det)
        ;   Result = succeeded(nondet)
        )
    ->  true
    ;   Result = failed
    ).

check(Title, Module, Options, Body) :-
    (   memberchk(timeout(Seconds), Options)
    ->  Goal = call_with_time_limit(Seconds, Module:Body)
    ;   Goal = Module:Body
    ),
    verdict(Options, Module, Goal, Verdict),
    (   memberchk(fixme(_), Options)
    ->  assertz(outcome(fixme))
    ;   Verdict = succeeded(Determinism)
    ->  assertz(outcome(passed)),
        (   Determinism == nondet,
            \+ memberchk(nondet, Options)
        ->  complain(warning, "~s: succeeded with a choice point", [Title])
        ;   true
        )
    ;   failed(Title, Verdict)
    ).

verdict(Options, Module, Goal, Verdict) :-
    member(Option, Options),
    Option =.. [Kind, Comparison],
    memberchk(Kind-Arrange, [all-(=), set-sort]),
    !,
    Comparison =.. [Operator, Template, Wanted],
    attempt(findall(Template, Goal, Found), Result),
    call(Arrange, Found, Got),
    call(Arrange, Wanted, Expected),
    Check =.. [Operator, Got, Expected],
    checked(Result, Module, [Check], Verdict).
verdict(Options, Module, Goal, Verdict) :-
    attempt(Goal, Result),
    (   memberchk(throws(Expected), Options)
    ->  (   Result = raised(Ball),
            subsumes_term(Expected, Ball)
        ->  Verdict = succeeded(det)
        ;   Verdict = instead_of(Expected, Result)
        )
    ;   memberchk(fail, Options),
        Result \= raised(_)
    ->  (   Result == failed
        ->  Verdict = succeeded(det)
        ;   Verdict = should_fail
        )
    ;   convlist(true_check, Options, Checks),
        checked(Result, Module, Checks, Verdict)
    ).

true_check(true(Check), Check).

checked(Result, Module, Checks, Verdict) :-
    (   Result = succeeded(_),
        member(Check, Checks),
        \+ Module:Check
    ->  Verdict = wrong(Check)
    ;   Verdict = Result
    ).

failed(Title, Why) :-
    assertz(outcome(failed)),
    with_output_to(string(Reason), explain(Why)),
    complain(error, "~s: ~s", [Title, Reason]).

explain(failed) :-
    write(failed).
explain(succeeded(_)) :-
    write(succeeded).
explain(should_fail) :-
    write('succeeded, but should fail').
explain(raised(Ball)) :-
    (   subsumes_term(error(_, _), Ball)
    ->  message_to_string(Ball, Text),
        format("raised an error: ~s", [Text])
    ;   format("threw ~p", [Ball])
    ).
explain(part(Part, Result)) :-
    format("its ~w ", [Part]),
    explain(Result).
explain(instead_of(Expected, Result)) :-
    (   Result = raised(Ball)
    ->  format("wrong exception~n    expected: ~p~n    got:      ~p", [Expected, Ball])
    ;   explain(Result),
        format(", but should throw ~p", [Expected])
    ).
explain(wrong(Check)) :-
    (   Check =.. [Operator, Got, Expected],
        memberchk(Operator, [=, ==, =:=, =@=])
    ->  format("wrong answer (compared with ~w)~n    expected: ~p~n    got:      ~p",
               [Operator, Expected, Got])
    ;   format("wrong answer: ~p does not hold", [Check])
    ).

complain(Kind, Format, Arguments) :-
    print_message(Kind, format(Format, Arguments)).

summary :-
    (   outcome(_)
    ->  report_count(blocked, "blocked"),
        report_count(fixme, "marked fixme"),
        report_count(failed, "failed"),
        report_count(passed, "passed")
    ;   format(user_error, "% no tests to run~n", [])
    ).

report_count(Outcome, Words) :-
    aggregate_all(count, outcome(Outcome), Count),
    (   Count =:= 0
    ->  true
    ;   Count =:= 1
    ->  format(user_error, "% 1 test ~s~n", [Words])
    ;   format(user_error, "% ~D tests ~s~n", [Count, Words])
    ).
