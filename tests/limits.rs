//! Deep and cyclic terms, runaways and failing streams end in an answer or an error.

mod support;

use std::io::Read;
use std::process::Stdio;
use support::{Ran, minipl, run_with};

const PROGRAM: &str = "
nested(0, _, Term, Term) :- !.
nested(N, Shape, Inner, Term) :- copy_term(Shape, Inner-Outer), M is N-1, nested(M, Shape, Outer, Term).
grow(Step, Old) :- call(Step, Old, New), grow(Step, New).
doubled(Old, New) :- atom_concat(Old, Old, New).
above(Old, New) :- New #> Old.
:- table deeper/1.
deeper(Term) :- deeper(f(Term)).
nest :- engine_create(_, nest, Engine), engine_next(Engine, _).
ticks(0) :- !.
ticks(N) :- shift(tick), M is N-1, ticks(M).
handle(Goal) :- reset(Goal, _, Rest), ( Rest == 0 -> true ; handle(Rest) ).
codes(N) --> [Code], { Code =\\= 0'! }, !, { M is N+1 }, codes(M).
codes(N) --> lazy_list_location(file(_, Line, Column, N)), [_], { write(Line:Column) }.
";

fn run(options: &[&str], goal: &str) -> Ran {
    run_with(&[("case.pl", PROGRAM)], &[&["run", "case.pl", "-g", goal], options].concat(), "")
}

/// The formal part of the error that `goal` raises, written by the machine that raised it.
fn error_of(options: &[&str], goal: &str) -> String {
    run(options, &format!("catch(({goal}), error(Formal, _), true), writeq(Formal)")).stdout
}

#[test]
fn deep_goals_run_and_can_be_asserted() {
    for shape in ["X-(X, true)", "X-(X ; fail)", "X-(fail -> true ; X)", "X-(X -> true)"] {
        let goal = format!("nested(30000, {shape}, write(x), Goal), Goal, assertz((p :- Goal)), p");
        assert_eq!(run(&[], &goal).stdout, "xx", "{shape}");
    }
}

#[test]
fn an_endless_chain_of_modules_is_an_error() {
    for goal in ["call(X)", "assertz(X)", "dynamic(X)"] {
        let formal = error_of(&[], &format!("X = m:X, {goal}"));
        assert_eq!(formal, "representation_error(acyclic_term)", "{goal}");
    }
}

#[test]
fn a_shared_declaration_is_walked_once() {
    let goal =
        "nested(60, X-(X, X), p/1, All), dynamic((All, q/0)), \\+ p(_), \\+ q, write(declared)";
    assert_eq!(run(&[], goal).stdout, "declared");
}

#[cfg(unix)]
#[test]
fn an_endless_line_meets_the_memory_limit() {
    for reader in ["read_line_to_string(In, _)", "read_string(In, _, _)"] {
        let goal = format!("open('/dev/zero', read, In), {reader}");
        assert_eq!(
            error_of(&["--memory-limit", "2M"], &goal),
            "resource_error(memory)",
            "{reader}"
        );
    }
}

#[test]
fn a_vast_all_distinct_is_posted_and_still_holds() {
    let goal = "length(Xs, 2100), Xs ins 1..2099, all_distinct(Xs), Xs = [1, X|_], fd_inf(X, Low), write(Low)";
    assert_eq!(run(&[], goal).stdout, "2");
}

#[test]
fn every_kind_of_runaway_meets_the_memory_limit() {
    for goal in [
        "repeat, assertz(p(1)), fail",
        "findall(x, repeat, _)",
        "grow(doubled, a)",
        "grow(above, _)",
        "deeper(a)",
        "repeat, open_string(\"\", _), fail",
        "between(1, inf, N), atom_concat(key, N, Key), nb_setval(Key, N), fail",
        "with_output_to(string(_), (repeat, tab(100), fail))",
        "nested(60, X-(X+X), 1, Shared), term_to_atom(Shared, _)",
        "_ is 2 ** (2 ** 40)",
    ] {
        assert_eq!(error_of(&["--memory-limit", "2M"], goal), "resource_error(memory)", "{goal}");
    }
}

#[test]
fn the_time_limit_reaches_every_kind_of_work() {
    for goal in [
        "repeat, fail",
        "sleep(1000)",
        "X in 1..1000000000000, X #> Y, Y #> X",
        "_ is 7 ** (10 ** 8)",
    ] {
        let ran = run(&["--time-limit", "0.2"], &format!("catch(({goal}), _, true)"));
        assert!(ran.status == 2 && ran.stderr.contains("time limit"), "{goal}: {}", ran.shown());
    }
}

#[test]
fn one_huge_step_of_arithmetic_can_be_given_up() {
    for step in ["9 ** (9 ** 9)", "powm(3, 2 ** 1000000, 2 ** 1000000 + 1)"] {
        let goal = format!("call_with_time_limit(0.1, _ is {step})");
        let ran = run(&[], &format!("catch({goal}, Ball, true), X is 6 * 7, write(Ball-X)"));
        assert_eq!(ran.stdout, "time_limit_exceeded-42", "{}", ran.stderr);
    }
    let exact = "X is 3 ** 2000000, Y is X * X, Y // X =:= X, Z is X mod 10, write(Z)";
    assert_eq!(run(&[], exact).stdout, "1");
}

#[cfg(unix)]
#[test]
fn a_wait_for_input_can_be_cut_short() {
    let goal = "catch(call_with_time_limit(0.1, read(_)), Ball, true), write(Ball)";
    let mut command = minipl(support::ROOT);
    command.args(["run", "-g", goal]).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let _silent = child.stdin.take();
    assert_eq!(child.wait_with_output().unwrap().stdout, b"time_limit_exceeded");
}

#[test]
fn a_closed_pipe_ends_the_process_quietly() {
    let mut command = minipl(support::ROOT);
    command.args(["run", "-g", "repeat, writeln(x), fail"]);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error_even_if_the_file_is_never_closed() {
    let write = "open('/dev/full', write, Stream), write(Stream, x)";
    assert!(error_of(&[], &format!("{write}, close(Stream)")).starts_with("io_error("));
    let ran = run(&[], write);
    assert!(ran.status == 2 && ran.stderr.contains("No space left"), "{}", ran.shown());
}

#[test]
fn a_search_that_learns_keeps_to_a_small_memory_limit() {
    for options in ["[min(Room)]", "[free]", "[free, threads(4), min(Room)]"] {
        let goal = format!("trap(Room, Vars), labeling({options}, Vars), write(Room)");
        let files = [("trap.pl", include_str!("fixtures/trap.pl"))];
        let ran = run_with(&files, &["run", "trap.pl", "--memory-limit", "2M", "-g", &goal], "");
        assert_eq!(ran.stdout, "1", "{options}: {}", ran.stderr);
    }
}

#[test]
fn a_shared_string_is_copied_once() {
    let goal = "format(string(S), '~*c', [100000, 0'x]), length(L, 20000), maplist(=(S), L), \
        findall(L, true, [M]), nb_setval(k, M), catch(throw(M), _, true), recorda(k, M), write(fits)";
    assert_eq!(run(&["--memory-limit", "16M"], goal).stdout, "fits");
    let each = "format(string(S), '~*c', [100000, 0'x]), findall(S, between(1, 20000, _), _)";
    assert_eq!(error_of(&["--memory-limit", "16M"], each), "resource_error(memory)");
}

#[test]
fn a_huge_global_constraint_keeps_to_the_limits() {
    let different = "length(V, 15000), V ins 1..1000000, all_different(V), label(V)";
    assert_eq!(error_of(&["--memory-limit", "16M"], different), "resource_error(memory)");
    let circuit = "length(L, 20000), L ins 1..20000, circuit(L), write(posted)";
    assert_eq!(run(&["--memory-limit", "64M"], circuit).stdout, "posted");
    // With no way to stop within a run, this would take hours.
    let tasks = "length(S, 100000), S ins 0..1000000, length(D, 100000), maplist(=(2), D), \
        catch(call_with_time_limit(0.5, serialized(S, D)), E, write(E))";
    assert_eq!(run(&[], tasks).stdout, "time_limit_exceeded");
}

#[test]
fn engines_count_towards_the_memory_limit_until_nothing_names_them() {
    assert_eq!(error_of(&["--memory-limit", "16M"], "nest"), "resource_error(memory)");
    let dropped = "forall(between(1, 20000, _), (engine_create(X, between(1, inf, X), E), \
        engine_next(E, _))), write(fits)";
    assert_eq!(run(&["--memory-limit", "16M"], dropped).stdout, "fits");
}

#[test]
fn a_handler_of_shifts_runs_in_constant_memory() {
    let goal = "handle(catch(ticks(100000), _, true)), write(done)";
    assert_eq!(run(&["--memory-limit", "2M"], goal).stdout, "done");
}

#[test]
fn a_file_is_parsed_in_less_memory_than_its_codes_would_take() {
    let text = "abcdefghi\n".repeat(300_000) + "ab!";
    let goal = "phrase_from_file(codes(0), 'long.txt')";
    let arguments = ["run", "case.pl", "--memory-limit", "32M", "-g", goal];
    let ran = run_with(&[("case.pl", PROGRAM), ("long.txt", &text)], &arguments, "");
    assert_eq!(ran.stdout, "300001:2", "{}", ran.stderr);
}
