//! The commands, their flags and their exit statuses.

mod support;

use support::{finish, minipl, run, run_with};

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
fn a_wrong_script_fails_with_a_diff_and_is_mended() {
    let folder = tempfile::tempdir().unwrap();
    let script = folder.path().join("sums.plq");
    let test = |flags: &[&str]| finish(minipl(&folder).arg("test").args(flags).arg("."), "");
    std::fs::write(
        &script,
        "% Sums.\n?- X is 1 + 1.\nX = 3.\n\n% Kept.\n?- true.\ntrue ;\nfalse.\n",
    )
    .unwrap();
    let failed = test(&[]);
    assert!(
        failed.status == 1 && failed.stderr.contains("-X = 3.\n+X = 2.\n"),
        "{}",
        failed.stderr
    );
    assert_eq!((test(&["--update"]).status, test(&[]).status), (0, 0));
    let mended = "% Sums.\n?- X is 1 + 1.\nX = 2.\n\n% Kept.\n?- true.\ntrue ;\nfalse.\n";
    assert_eq!(std::fs::read_to_string(&script).unwrap(), mended);

    std::fs::write(&script, "?- true.\n\n?- X = 1\nX = 1\n").unwrap();
    let malformed = test(&["--update"]);
    assert!(
        malformed.status == 2 && malformed.stderr.contains("sums.plq:3"),
        "{}",
        malformed.stderr
    );
    assert_eq!(std::fs::read_to_string(&script).unwrap(), "?- true.\n\n?- X = 1\nX = 1\n");
}
