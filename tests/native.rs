//! Native code does what the emulator does.

mod support;

use std::fmt::Write;
use support::{Ran, finish, minipl};

/// How a program is run.
#[derive(Clone, Copy, Debug)]
enum Mode {
    Emulated,
    NativeWhenHot,
    NativeAtOnce,
}

fn run(program: &str, mode: Mode, options: &[&str]) -> Ran {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("case.pl"), program).unwrap();
    let mut command = minipl(&folder);
    command.args(["run", "case.pl", "-g", "main"]).args(options);
    match mode {
        Mode::Emulated => command.arg("--no-native"),
        Mode::NativeWhenHot => &mut command,
        Mode::NativeAtOnce => command.env(support::NATIVE_STRESS, "1"),
    };
    finish(&mut command, "")
}

/// What the emulator shows, which native code must show too.
fn agreed(program: &str, options: &[&str]) -> Ran {
    let expected = run(program, Mode::Emulated, options);
    for mode in [Mode::NativeWhenHot, Mode::NativeAtOnce] {
        let ran = run(program, mode, options);
        for (line, expected) in ran.shown().lines().zip(expected.shown().lines()) {
            assert_eq!(line, expected, "{mode:?}");
        }
        assert_eq!(ran.shown(), expected.shown(), "{mode:?}");
    }
    expected
}

#[test]
fn every_kind_of_term_unifies_with_every_other() {
    let program = r#"
        term(T) :- member(T, [_, a, 1, 2.5, 3.5, "s", 10000000000000000000000, [], [a], [b], [a|_],
            [[a]], f(), f(a), f(b), g(a), f(_), f(X, X), f(a, b), f(2.5), f(3.5), f(f(a)), f([a])]).
        term(T) :- freeze(T, write(woken)).
        term(f(T)) :- dif(T, a).
        term(T) :- member(N, [16, 17]), member(Last, [a, b]), functor(T, f, N), arg(N, T, Last).
        plain(X, Y) :- X = Y.
        known(X, Y) :- nonvar(X), nonvar(Y), X = Y.
        inner(X, Y) :- twice(X, f(Y, Y, _)).
        twice(X, f(X, X, X)).
        listed(X, Y) :- among(X, [Y, other]).
        among(X, [X|_]).
        among(X, [_|Xs]) :- among(X, Xs).
        main :- forall((member(P, [plain, known, inner, listed]), term(X), term(Y)),
            ( forall(call(P, X, Y), (copy_term(X-Y, C, _), numbervars(C, 0, _), print(P:C))), nl )).
    "#;
    let shown = agreed(program, &[]).stdout;
    assert!(shown.contains("\nlisted:f(a)-f(a)\n"), "{shown}");
    assert!(shown.contains("\nwokenplain:a-a\n"), "{shown}");
}

#[test]
fn arithmetic_at_its_edges() {
    let mut program = String::from(
        "value(X) :- member(X, [0, 1, -1, 2, -2, 7, -7, 63, 64, 1152921504606846975,
             -1152921504606846976, 1152921504606846976, 1073741824, 0.0, -0.0, 2.5, 1.0e308, 1r3, a]).
         try(Goal, R) :- catch((Goal -> writeq(R) ; write(no)), error(E, _), writeq(E)), nl.
         main :- forall((case(N, Arity), value(X), (Arity =:= 1 -> Y = 0 ; value(Y))),
                        (write(N:X:Y), write(' '), try(call(N, X, Y, R), R))).
         :- discontiguous case/2.
         :- style_check(-singleton).\n",
    );
    let mut bodies = Vec::new();
    for operator in ["+", "-", "*", "/", "//", "mod", "rem", "div", "/\\", "\\/", "xor"] {
        bodies.push((format!("R is X {operator} Y"), 2));
        for constant in ["1", "-1", "2", "8", "7", "-7", "0", "1000003", "2147483648", "0.5"] {
            bodies.push((format!("R is X {operator} {constant}"), 1));
        }
    }
    for shift in ["<< 1", "<< 59", "<< 61", "<< -1", ">> 1", ">> 63", ">> 64", ">> -2"] {
        bodies.push((format!("R is X {shift}"), 1));
    }
    for test in ["<", "=<", "=:=", "=\\=", ">", ">=", "==", "\\==", "@<"] {
        bodies.push((format!("( X {test} Y -> R = yes ; R = other )"), 2));
        bodies.push((format!("X {test} 2, R = yes"), 1));
    }
    for expression in ["min(X, Y)", "max(X, Y)", "X * 1.5 + Y / 2.0 - X"] {
        bodies.push((format!("R is {expression}"), 2));
    }
    for expression in ["-X", "abs(X)", "sign(X)", "\\X", "sqrt(X)", "float(X)"] {
        bodies.push((format!("R is {expression}"), 1));
    }
    for (number, (body, arity)) in bodies.iter().enumerate() {
        writeln!(program, "case(c{number}, {arity}). c{number}(X, Y, R) :- {body}.").unwrap();
    }
    let ran = agreed(&program, &[]);
    assert!(
        ran.stdout.contains("c0:1152921504606846975:1 1152921504606846976\n"),
        "{}",
        ran.stderr
    );
}

#[test]
fn a_hot_loop_meets_other_kinds_of_number() {
    let program = "
        sum(0, _, Sum, Sum) :- !.
        sum(N, Step, Sum0, Sum) :- Sum1 is Sum0 + Step * 2, M is N - 1, sum(M, Step, Sum1, Sum).
        main :- sum(3000000, 0.25, 0.0, A), sum(5, 3, 0, B), sum(5, 1r3, 0, C), print([A, B, C]),
                catch(sum(5, 1.0e308, 0.0, _), error(E, _), print(E)).";
    let expected = "[1500000.0,30,10r3]evaluation_error(float_overflow)";
    assert_eq!(agreed(program, &[]).stdout, expected);
}

#[test]
fn an_error_in_hot_code_has_its_place() {
    let program =
        "down(N) :-\n    _ is 1 // N,\n    M is N - 1,\n    down(M).\nmain :- down(3000000).\n";
    let ran = agreed(program, &[]);
    assert!(ran.stderr.contains("case.pl:2:"), "{}", ran.stderr);
}

#[test]
fn limits_stop_native_code() {
    for (program, option, words) in [
        ("main :- main.", "--time-limit=1", "time"),
        ("main :- repeat, fail.", "--time-limit=1", "time"),
        ("main :- grow([]). grow(L) :- grow([x|L]).", "--memory-limit=64M", "memory"),
        ("main :- main, true(1). true(_).", "--memory-limit=64M", "memory"),
        ("main :- main. main.", "--memory-limit=64M", "memory"),
    ] {
        let ran = run(program, Mode::NativeAtOnce, &[option]);
        assert!(ran.status != 0 && ran.stderr.contains(words), "{program}: {}", ran.stderr);
    }
}

#[test]
fn inferences_are_counted_alike() {
    let program = "
        down(0) :- !.
        down(N) :- M is N - 1, down(M).
        main :- call_with_inference_limit(down(3000000), 3000100, A),
                call_with_inference_limit(down(3000000), 2999900, B), print(A-B).";
    assert_eq!(agreed(program, &[]).stdout, "!-inference_limit_exceeded");
}

#[test]
fn hot_code_sees_a_new_definition() {
    let program = r#"
        sum(0, Sum, Sum) :- !.
        sum(N, Sum0, Sum) :- step(Sum0, Sum1), M is N - 1, sum(M, Sum1, Sum).
        define(Text) :- open('steps.pl', write, Out), write(Out, Text), close(Out), consult(steps).
        main :- define("step(A, B) :- B is A + 1."), sum(2000000, 0, One),
                define("step(A, B) :- B is A + 2."), garbage_collect, sum(2000000, 0, Two),
                print(One-Two)."#;
    assert_eq!(agreed(program, &[]).stdout, "2000000-4000000");
}

#[test]
fn a_binding_in_hot_code_wakes_its_goal() {
    let program = "
        fill([], _).
        fill([X|Xs], X) :- fill(Xs, X).
        again(0, _) :- !.
        again(N, Length) :- length(L, Length), fill(L, a), M is N - 1, again(M, Length).
        main :- again(3000, 1000), freeze(X, write(woken)), fill([_, X, _], a),
                dif(Y, a), \\+ fill([_, Y], a).";
    let ran = agreed(program, &[]);
    assert_eq!((&*ran.stdout, ran.status), ("woken", 0));
}

#[test]
fn the_option_sets_the_flag() {
    let program = "main :- current_prolog_flag(native_code, Value), write(Value).";
    assert_eq!(run(program, Mode::Emulated, &[]).stdout, "false");
    assert_eq!(run(program, Mode::NativeWhenHot, &[]).stdout, cfg!(native).to_string());
}
