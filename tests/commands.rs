//! The commands, their flags and their exit statuses.

mod support;

use serde_json::json;
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;
use support::{run, run_with};

fn query(arguments: &[&str]) -> (i32, String) {
    let ran = run_with(&[], &[&["query"], arguments].concat(), "");
    (ran.status, ran.stdout)
}

#[test]
fn the_status_tells_how_the_goal_went() {
    let statuses =
        ["true", "fail", "throw(x)", "halt", "halt(7)", "catch(halt(3), _, true)", "a b"]
            .map(|goal| run("", goal).status);
    assert_eq!(statuses, [0, 1, 2, 0, 7, 3, 2]);
}

#[test]
fn main_gets_the_arguments_unless_a_goal_replaces_it() {
    let program = ":- initialization(main, main).\nmain(Words) :- print(Words), nl.\n";
    let files =
        [("plain.pl", program), ("script", &*format!("#!/usr/bin/env -S minipl run\n{program}"))];
    assert_eq!(run_with(&files, &["run", "plain", "--", "a", "-b"], "").stdout, "[a,'-b']\n");
    assert_eq!(run_with(&files, &["run", "script", "--iso", "x"], "").stdout, "['--iso',x]\n");
    assert_eq!(run_with(&files, &["run", "plain.pl", "-g", "write(other)"], "").stdout, "other");
}

#[test]
fn query_prints_answers_up_to_the_limit() {
    assert_eq!(
        query(&["-q", "between(1, inf, X)", "--limit", "2"]),
        (0, "X = 1 ;\nX = 2.\n".into())
    );
    assert_eq!(query(&["-q", "fail"]), (1, "false.\n".into()));
    assert_eq!(
        query(&["--iso", "-q", "X = \"a\", Y is 4 / 2"]),
        (0, "X = [97],\nY = 2.0.\n".into())
    );
}

#[test]
fn json_loses_nothing() {
    let (_, line) = query(&[
        "--json",
        "-q",
        "write(noise), B is 2**70, X = f(a, \"\\\"\\e\", [1.5|T], [], T), N #> 1",
    ]);
    insta::assert_snapshot!(line);
}

#[test]
fn json_keeps_numbers_and_variables_apart() {
    let goal = "N = [9007199254740992, 9007199254740993, 1.0, -0.0, 1.0e300], A is inf, B is nan, \
        V = f(_1, _, _1), L = [[a|b], c|d]";
    let (_, line) = query(&["--json", "-q", goal]);
    let answer: serde_json::Value = serde_json::from_str(&line).unwrap();
    let cons = |head, tail| json!({"functor": ".", "args": [head, tail]});
    let atom = |name| json!({"atom": name});
    let expected = json!({
        "N": [1_u64 << 53, {"integer": "9007199254740993"}, {"float": 1.0}, {"float": -0.0}, {"float": 1e300}],
        "A": {"float": "inf"},
        "B": {"float": "nan"},
        "V": {"functor": "f", "args": [{"var": "_1"}, {"var": "_2"}, {"var": "_1"}]},
        "L": cons(cons(atom("a"), atom("b")), cons(atom("c"), atom("d"))),
    });
    assert_eq!(answer["bindings"], expected);
    assert_eq!(query(&["--json", "-q", "X = f(X)"]), (2, String::new()));
    assert_eq!(query(&["--json", "-q", "fail"]), (1, String::new()));
}

#[test]
fn json_gives_a_fraction_in_its_two_parts() {
    let (_, line) = query(&["--json", "-q", "X is -2 rdiv 6"]);
    let answer: serde_json::Value = serde_json::from_str(&line).unwrap();
    assert_eq!(answer["bindings"]["X"], json!({"numerator": "-1", "denominator": "3"}));
}

#[test]
fn json_has_standard_output_to_itself() {
    let goal = "write(user_output, b), tell(user), write(c), told, write(d)";
    let ran = run_with(&[("p.pl", ":- write(a).")], &["query", "p.pl", "--json", "-q", goal], "");
    assert_eq!((&*ran.stdout, &*ran.stderr), ("{\"bindings\":{},\"residual\":[]}\n", "abcd"));
}

#[test]
fn json_gives_an_answer_before_the_next_is_found() {
    let mut command = support::minipl(support::ROOT);
    command.args(["query", "--json", "-q", "X = 1 ; read(X)"]);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert_eq!(lines.next().unwrap(), r#"{"bindings":{"X":1},"residual":[]}"#);
    child.stdin.take().unwrap().write_all(b"2.\n").unwrap();
    assert_eq!(lines.next().unwrap(), r#"{"bindings":{"X":2},"residual":[]}"#);
    assert!(child.wait().unwrap().success());
}

#[test]
fn the_time_limit_cannot_be_caught_and_runs_cleanups() {
    let goal = "catch(call_cleanup((repeat, fail), write(cleaned)), _, write(caught))";
    let ran = run_with(&[], &["run", "--time-limit", "0.2", "-g", goal], "");
    assert_eq!((ran.status, &*ran.stdout), (2, "cleaned"));
}

#[test]
fn loading_again_replaces_and_names_are_relative_to_the_file() {
    let files = [("sub/main.pl", ":- include(facts).\np(2).\n"), ("sub/facts.pl", "p(1).\n")];
    let ran =
        run_with(&files, &["run", "sub/main", "sub/main.pl", "-g", "forall(p(X), write(X))"], "");
    assert_eq!((&*ran.stdout, &*ran.stderr), ("12", ""));
}

#[test]
fn the_piped_prompt_prints_every_answer() {
    let ran = run_with(&[], &[], "member(X,\n [1,2]).\nq(X) :- X = 3.\n?- q(X).\n");
    assert_eq!(ran.stdout, "X = 1 ;\nX = 2.\n\ntrue.\n\nX = 3.\n\n");
}

#[test]
fn the_standard_decides_how_signs_and_equal_priorities_are_read_and_written() {
    let program = ":- op(9, fy, fy), op(9, yf, yf), op(9, xfy, xfy), op(9, yfx, yfx).\n\
        show(Ts) :- \\+ (member(T, Ts), writeq(T), write(' | '), fail), nl.\n\
        parts(Ts) :- \\+ (member(T, Ts), write_canonical(T), write(' '), fail), nl.\n\
        go :- show([-(1), -(1^2), -(1*2), -(a^2), -(-(1)), -(-1), -(a)]),\n\
        parts([fy 1 yf, 1 xfy 2 yf, fy 1 yfx 2, 1 xfy 2 yfx 3]),\n\
        show([yf(fy(1)), fy(yf(1)), yf(xfy(1, 2)), yfx(fy(1), 2), yf(yfx(1, 2))]).\n";
    let ran = run_with(&[("case.pl", program)], &["run", "--iso", "case.pl", "-g", "go"], "");
    assert_eq!(
        ran.stdout,
        "- (1) | - (1^2) | - (1*2) | - (a^2) | - - (1) | - -1 | -a | \n\
        fy(yf(1)) xfy(1,yf(2)) fy(yfx(1,2)) xfy(1,yfx(2,3)) \n\
        (fy 1)yf | fy 1 yf | (1 xfy 2)yf | (fy 1)yfx 2 | 1 yfx 2 yf | \n"
    );
}
