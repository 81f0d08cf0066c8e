//! The Rust API, as a host uses it.

use minipl::{Answer, Error, ErrorKind, Machine, Term, View};
use std::sync::mpsc;
use std::time::Duration;

fn first(machine: &mut Machine, query: &str) -> Answer {
    machine.query(query).once().unwrap().expect("the query succeeds")
}

/// The error that ends `query`, after which the machine must still work.
fn error(machine: &mut Machine, query: &str) -> Error {
    let error = machine.query(query).once().unwrap_err();
    assert_eq!(first(machine, "X is 6 * 7").get::<i32>("X").unwrap(), 42);
    error
}

fn formal(error: &Error) -> String {
    let Some(View::Compound("error", [formal, _])) = error.term().map(Term::view) else {
        panic!("{error}")
    };
    formal.to_string()
}

#[test]
fn fractions_and_dicts_go_in_and_come_out() {
    let third = Term::rational(2, -6).unwrap();
    assert_eq!(third.view(), View::Rational((-1).into(), 3.into()));
    assert_eq!(Term::rational(4, 2).unwrap(), 2.into());
    assert!(Term::rational(1, 0).is_err() && Term::rational(0.5, 2).is_err());

    let given = Term::dict(Term::atom("point"), [("y", third), ("x", 1.into())]);
    assert_eq!(given.to_string(), "point{x:1, y: -1r3}");
    let mut machine = Machine::new();
    let query = machine.query("Half is In.y / 2, Out = In.put(x, Half)").bind("In", &given);
    let out: Term = query.once().unwrap().unwrap().get("Out").unwrap();
    let View::Dict(tag, [[key, value], _]) = out.view() else { panic!("{out}") };
    assert_eq!((tag, key), (&"point".into(), &"x".into()));
    assert_eq!(value, &Term::rational(-1, 6).unwrap());
}

#[test]
fn answers_are_lazy_and_an_error_is_the_last() {
    let mut machine = Machine::new();
    let endless = machine.query("between(1, inf, X)").answers();
    let some: Vec<u32> = endless.take(3).map(|answer| answer.unwrap().get("X").unwrap()).collect();
    assert_eq!(some, [1, 2, 3]);
    let all: Vec<_> = machine.query("member(X, [1, 0, 2]), Y is 2 / X").answers().collect();
    assert_eq!(all.len(), 2);
    assert_eq!(all[0].as_ref().unwrap().to_string(), "X = 1, Y = 2");
    assert_eq!(formal(all[1].as_ref().unwrap_err()), "evaluation_error(zero_divisor)");
    assert!(machine.query("fail").once().unwrap().is_none());
}

#[test]
fn values_go_in_and_come_out_unchanged() {
    let huge = "-123456789012345678901234567890123456789012345678901234567890";
    let values = [
        (Term::from(i64::MIN), "integer(X)"),
        (u128::MAX.into(), "X =:= 2 ** 128 - 1"),
        (Term::integer(huge).unwrap(), "X < -(10 ** 59)"),
        ((-0.0).into(), "X == -0.0"),
        (f64::NAN.into(), "float(X)"),
        ("it's :- halt. \0é".into(), "atom_length(X, 16)"),
        (Term::string("a"), "X == \"a\""),
        (true.into(), "X == true"),
        ("[]".into(), "X == []"),
        (vec![vec![1], vec![]].into(), "X == [[1], []]"),
        (("k", 1.5).into(), "X == k-1.5"),
        (Term::compound("f", []), "compound_name_arity(X, f, 0)"),
        (Term::compound(".", [1.into(), [2].into()]), "X == [1, 2]"),
        (Term::compound(".", [1.into(), "end".into()]), "X == [1|end]"),
    ];
    let mut machine = Machine::new();
    for (value, test) in values {
        let answer = machine.query(test).bind("X", &value).once().unwrap().expect(test);
        assert_eq!(answer.get::<Term>("X").unwrap(), value);
    }
    assert_eq!(Term::integer(huge).unwrap().view(), View::BigInteger(huge.into()));
    assert_ne!(Term::from(1), Term::from(1.0));
    assert_ne!(Term::atom("a"), Term::string("a"));
}

#[test]
fn a_wrong_type_or_name_is_an_error_that_names_it() {
    let mut machine = Machine::new();
    let answer = first(&mut machine, "N = 300, L = [1, a], P = [x-\"y\"], V = _");
    let errors = [
        answer.get::<u8>("N").unwrap_err(),
        answer.get::<Vec<i32>>("L").unwrap_err(),
        answer.get::<[Term; 3]>("L").unwrap_err(),
        answer.get::<String>("V").unwrap_err(),
        answer.get::<Term>("Z").unwrap_err(),
        machine.query("true").bind("Z", 1).once().unwrap_err(),
        Term::integer("1.5").unwrap_err(),
    ];
    insta::assert_snapshot!(errors.map(|error| error.to_string()).join("\n"), @r#"
    `N`: expected an integer that fits `u8`, found `300`
    `L`: expected an integer, found `a`
    `L`: expected a list of 3 items, found `[1, a]`
    `V`: expected an atom or a string, found an unbound variable
    the query has no variable `Z`
    the query has no variable `Z`
    expected an integer, found `"1.5"`
    "#);
    assert_eq!(answer.get::<f64>("N").unwrap(), 300.0);
    assert_eq!(answer.get::<Vec<(String, String)>>("P").unwrap(), [("x".into(), "y".into())]);
    assert_eq!(answer.variables().collect::<Vec<_>>(), ["N", "L", "P", "V"]);
}

#[test]
fn variables_of_one_name_are_one_and_each_unknown_is_its_own() {
    let (mut machine, row) = (Machine::new(), Term::from([None::<u8>; 2]));
    let query = machine.query("term_variables(Grid-A-B, Vs), length(Vs, N), A == B");
    let query =
        query.bind("Grid", [&row, &row]).bind("A", Term::var("N")).bind("B", Term::var("N"));
    assert_eq!(query.once().unwrap().unwrap().get::<u8>("N").unwrap(), 5);
    let answer = first(&mut machine, "X #> 3, X #< 9, Y = X, Z = f(X, _A, _, [1|_A])");
    assert_eq!(answer.to_string(), "Y = X, Z = f(X, _A, _G3, [1|_A]), X in 4..8");
}

#[test]
fn deep_and_long_terms_need_no_stack() {
    const SIZE: usize = 1_000_000;
    let nest = || (0..SIZE).fold(Term::from(0), |inner, _| Term::compound("s", [inner]));
    let mut machine = Machine::new();
    for value in [nest(), Term::list(0..SIZE)] {
        let answer = machine.query("X = Y").bind("X", &value).once().unwrap().unwrap();
        assert!(answer.get::<Term>("Y").unwrap() == value.clone());
    }
    assert_eq!(format!("{:?}", nest()).len(), 3 * SIZE + 1);
    let open = first(&mut machine, "numlist(1, 200000, _Ns), append(_Ns, _, Open)");
    assert!(matches!(open.get::<Term>("Open").unwrap().view(), View::Compound(".", _)));
}

#[test]
fn shared_terms_stay_shared_or_are_refused() {
    let double = |leaf: Term| (0..200).fold(leaf, |half, _| Term::list([&half, &half]));
    let (mut machine, shared) = (Machine::new(), double(Term::string(&"x".repeat(1000))));
    machine.set_memory_limit(4 << 20);
    let answer = machine.query("X = Y").bind("X", &shared).once().unwrap().unwrap();
    assert!(answer.get::<Term>("Y").unwrap() == shared);
    assert!(shared.to_string().ends_with("..."));

    let unknowns = machine.query("X = _").bind("X", double(Term::var("_"))).once();
    assert_eq!(unknowns.unwrap_err().kind(), ErrorKind::MemoryLimit);
    let square = first(&mut machine, "numlist(1, 20000, _R), length(S, 20000), maplist(=(_R), S)");
    assert_eq!(square.get::<Vec<Term>>("S").unwrap().len(), 20000);
    assert_eq!(square.get::<Vec<Vec<u64>>>("S").unwrap_err().kind(), ErrorKind::MemoryLimit);
}

#[test]
fn a_cyclic_value_spoils_only_itself() {
    let mut machine = Machine::new();
    let answer = first(&mut machine, "X = f(Y, X), L = [1|L], M = [M], Y = g(1)");
    for name in ["X", "L", "M"] {
        assert_eq!(answer.get::<Term>(name).unwrap_err().kind(), ErrorKind::Conversion);
    }
    assert_eq!(answer.get::<Term>("Y").unwrap().to_string(), "g(1)");
    assert_eq!(error(&mut machine, "X = f(X), throw(X)").kind(), ErrorKind::Exception);
}

#[test]
fn errors_and_warnings_are_values() {
    let mut machine = Machine::new();
    let failed =
        machine.consult_text("a(Lone).\nb :- (.\nc :- X is a + 1, a(X).\nnl.").unwrap_err();
    let lines: Vec<_> = failed.messages().iter().map(|error| error.place().unwrap().1).collect();
    assert_eq!((failed.kind(), lines), (ErrorKind::Load, vec![2, 4]));
    let warnings = machine.take_messages();
    assert!(matches!(&warnings[..], [only] if !only.is_error() && only.cause().contains("Lone")));
    assert!(machine.take_messages().is_empty());

    let raised = error(&mut machine, "c");
    assert_eq!(formal(&raised), "type_error(evaluable, a/0)");
    assert!(raised.to_string().contains("text:3:6"), "{raised}");
    assert_eq!(error(&mut machine, "throw(ball)").term(), Some(&"ball".into()));
    assert_eq!(error(&mut machine, "a b").kind(), ErrorKind::Syntax);
    assert_eq!(error(&mut machine, "catch(halt(3), _, true)").kind(), ErrorKind::Halt(3));
    assert_eq!(machine.consult_text(":- halt.").unwrap_err().kind(), ErrorKind::Halt(0));
    let missing = machine.consult_file("no/such/file").unwrap_err();
    assert_eq!(formal(&missing), "existence_error(source_sink, 'no/such/file')");
}

#[test]
fn giving_up_answers_runs_cleanups() {
    let mut machine = Machine::sandboxed();
    let query = "call_cleanup(member(_, [1, 2]), write(done))";
    machine.query(query).answers().next();
    assert_eq!(machine.take_output(), "done");

    let mut leaked = machine.query(query).answers();
    leaked.next();
    std::mem::forget(leaked);
    first(&mut machine, "write(next)");
    assert_eq!(machine.take_output(), "donenext");
    let thrown = error(&mut machine, "call_cleanup(member(_, [1, 2]), throw(late))");
    assert_eq!(thrown.term(), Some(&"late".into()));
}

#[test]
fn closures_succeed_fail_and_raise() {
    let (mut machine, mut count) = (Machine::new(), 0);
    machine.consult_text("half(old, old).").unwrap();
    let half = move |call: &mut minipl::Call| {
        count += 1;
        let whole: i64 = call.get(0)?;
        call.unify(1, (whole / 2, count));
        if whole < 0 { Err(Error::throw("negative")) } else { Ok(whole % 2 == 0) }
    };
    machine.define("half", 2, half).unwrap();
    let answer =
        first(&mut machine, "findall(H, (between(1, 4, N), half(N, H)), Hs), \\+ half(2, no)");
    assert_eq!(answer.get::<Vec<(u8, u8)>>("Hs").unwrap(), [(1, 2), (2, 4)]);
    first(&mut machine, "catch(half(-2, _), negative, true)");
    first(
        &mut machine,
        "catch(half(old, _), error(type_error(integer, old), context(half/2, _)), true)",
    );
    assert_eq!(formal(&error(&mut machine, "half(_, _)")), "instantiation_error");

    let same = |call: &mut minipl::Call| {
        call.unify(1, call.get::<Term>(0)?);
        Ok(true)
    };
    machine.define("same", 2, same).unwrap();
    first(&mut machine, "X in 1..3, same(f(X, Y), Z), Z == f(X, Y)");
    machine.define("same", 1, same).unwrap();
    assert!(error(&mut machine, "same(1)").to_string().contains("no argument 1"));
    assert!(
        machine.define("write", 1, same).is_err() && machine.define("wide", 1 << 40, same).is_err()
    );
    machine.consult_text("same(new, new).").unwrap();
    assert_eq!(first(&mut machine, "findall(X, same(X, _), Xs)").to_string(), "Xs = [new]");
}

#[test]
fn a_panic_under_hot_code_is_an_error() {
    let mut machine = Machine::new();
    machine.define("boom", 0, |_| panic!("on purpose")).unwrap();
    machine.consult_text("down(0) :- !, boom, true. down(N) :- M is N - 1, down(M).").unwrap();
    assert_eq!(error(&mut machine, "down(3000000)").kind(), ErrorKind::Panic);
}

#[test]
fn a_panic_in_the_hosts_code_is_an_error() {
    struct Broken;
    impl std::io::Write for Broken {
        fn write(&mut self, _: &[u8]) -> std::io::Result<usize> {
            panic!("no ink")
        }
        fn flush(&mut self) -> std::io::Result<()> {
            Ok(())
        }
    }
    let mut machine = Machine::sandboxed();
    machine.define("boom", 0, |_| panic!("on purpose")).unwrap();
    for _ in 0..2 {
        let panicked = error(&mut machine, "catch(call_cleanup(boom, write(done)), _, true)");
        assert_eq!((panicked.kind(), &*machine.take_output()), (ErrorKind::Panic, "done"));
        assert_eq!(panicked.to_string(), "`boom/0`: the closure panicked: on purpose");
    }
    machine.set_output(Broken);
    assert!(error(&mut machine, "nl").to_string().contains("no ink"));
    assert_eq!(error(&mut machine, "write(a)").kind(), ErrorKind::Output);
}

#[test]
fn limits_hold_for_each_query_and_cannot_be_caught_or_lifted() {
    let endless = "catch((repeat, fail), _, true)";
    let mut machine = Machine::sandboxed();
    machine.set_inference_limit(10_000);
    let lifted =
        format!("'$clear_alarms'(0), call_with_inference_limit({endless}, 1000000000000, _)");
    assert_eq!(error(&mut machine, &lifted).kind(), ErrorKind::InferenceLimit);
    assert!(machine.query("repeat").answers().last().unwrap().is_err());
    assert_eq!(
        machine.consult_text(":- repeat, fail.").unwrap_err().kind(),
        ErrorKind::InferenceLimit
    );
    machine.set_inference_limit(None);

    machine.set_time_limit(Duration::from_millis(20));
    for query in [endless, "sleep(100000)"] {
        assert_eq!(machine.query(query).once().unwrap_err().kind(), ErrorKind::TimeLimit);
    }
    machine.set_time_limit(Duration::MAX);

    machine.set_memory_limit(2 << 20);
    let lifted = "set_prolog_flag(stack_limit, 1000000000000), numlist(1, 1000000, L), msort(L, _)";
    for query in [lifted, "repeat, format('~*c', [10000, 0'x]), fail"] {
        assert_eq!(machine.query(query).once().unwrap_err().kind(), ErrorKind::MemoryLimit);
        machine.take_output();
        first(&mut machine, "numlist(1, 1000, _)");
    }
}

#[test]
fn whatever_a_program_hoards_counts_as_memory() {
    let ways = [
        "create_prolog_flag(Name, Large, [])",
        "Head =.. [Name, Large], meta_predicate(Head)",
        "initialization(Large = _)",
        "format(atom(Alias), '~w~t~20000|', [Name]), set_stream(user_error, alias(Alias))",
        "consult('prolog/queens')",
        "print_message(warning, format('~*c', [5000, 0'x]))",
        "between(1, 100, _), '$open_bag'",
    ];
    for way in ways {
        let mut machine = Machine::sandboxed();
        machine.set_memory_limit(1 << 20);
        let each = "numlist(1, 2000, Large), between(1, 5000, N), atom_concat(n, N, Name)";
        let failed = machine.consult_text(&format!(":- {each}, {way}, fail.")).expect_err(way);
        assert!(failed.to_string().contains("out of memory"), "{way}: {failed}");
    }
}

#[test]
fn cleanup_goals_cannot_outlast_a_limit() {
    let mut machine = Machine::sandboxed();
    let program = "spin :- repeat, fail.\nagain :- call_cleanup(spin, again).\n\
        swallow :- repeat, '$mark'(Level), call_cleanup(spin, ('$cut'(Level), fail)).";
    machine.consult_text(program).unwrap();
    machine.set_inference_limit(10_000);
    for goal in ["again", "swallow"] {
        assert_eq!(error(&mut machine, goal).kind(), ErrorKind::InferenceLimit);
        assert!(machine.query("fail").once().unwrap().is_none());
    }
}

#[test]
fn a_forged_table_is_only_data() {
    let forged = "'$tabled'(table(0, v, att(a, [[100000000|x]], []), true))";
    first(&mut Machine::sandboxed(), forged);
}

#[test]
fn another_thread_can_interrupt() {
    let (mut machine, (started, has_started)) = (Machine::new(), mpsc::channel());
    machine.define("started", 0, move |_| Ok(started.send(()).is_ok())).unwrap();
    let interrupter = machine.interrupter();
    interrupter.interrupt();
    first(&mut machine, "true");
    let running = std::thread::spawn(move || error(&mut machine, "started, repeat, fail").kind());
    has_started.recv().unwrap();
    interrupter.interrupt();
    assert_eq!(running.join().unwrap(), ErrorKind::Interrupted);
}

#[test]
fn machines_share_nothing_and_values_go_anywhere() {
    fn is_portable<T: Send + Sync + 'static>() {}
    is_portable::<(Term, Answer, Error, minipl::Message, minipl::Interrupter)>();
    let (mut one, mut other) = (Machine::new(), Machine::new());
    one.consult_text(":- op(700, xfx, likes).\na likes b.").unwrap();
    assert_eq!(error(&mut other, "a likes b").kind(), ErrorKind::Syntax);
    assert_eq!(formal(&error(&mut other, "likes(a, b)")), "existence_error(procedure, likes/2)");
}

#[test]
fn a_sandbox_has_libraries_and_no_outside() {
    let mut machine = Machine::sandboxed();
    machine.consult_file("prolog/sudoku.pl").unwrap();
    first(&mut machine, "use_module(library(assoc)), list_to_assoc([a-1], _), read(end_of_file)");
    first(&mut machine, "format(user_error, oops, [])");
    assert_eq!(machine.take_error_output(), "oops");
    let refused = [
        "getenv('PATH', _)",
        "see('Cargo.toml')",
        "read_file_to_string('Cargo.toml', _, [])",
        "['tests/learners/hanoi']",
        "absolute_file_name('.', _)",
        "tmp_file(a, _)",
        "make",
    ];
    for goal in refused {
        assert!(formal(&error(&mut machine, goal)).starts_with("permission_error"), "{goal}");
    }
    assert!(machine.consult_text(":- include('tests/learners/hanoi').").is_err());
    machine.set_input("given.".as_bytes());
    first(&mut machine, "read(given)");
}

#[test]
fn a_sandbox_searches_on_one_thread_unless_its_host_allows_more() {
    let mut machine = Machine::sandboxed();
    let query = "X in 1..3, labeling([threads(2), max(X)], [X])";
    assert_eq!(first(&mut machine, "current_prolog_flag(cpu_count, N)").to_string(), "N = 1");
    assert_eq!(
        first(&mut machine, &format!("set_prolog_flag(cpu_count, 8), {query}")).to_string(),
        "X = 3"
    );
    let warnings = machine.take_messages();
    assert!(warnings[0].to_string().contains("runs with threads(1), not 2"), "{warnings:?}");

    machine.set_thread_limit(2);
    assert_eq!(first(&mut machine, query).to_string(), "X = 3");
    assert!(machine.take_messages().is_empty());
}
