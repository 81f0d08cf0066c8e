//! Other processes under the limits, checks of determinism, and what minipl says that it lacks.

#![cfg(unix)]

mod support;

use support::{finish, minipl, run};

#[test]
fn a_time_limit_ends_each_kind_of_wait_for_a_process() {
    let start = "process_create(path(sleep), [30], [process(P), stdin(pipe(I)), stdout(pipe(O))])";
    for wait in ["process_wait(P, _)", "get_char(O, _)", "forall(repeat, writeln(I, text))"] {
        let goal = format!(
            "{start}, catch(call_with_time_limit(0.2, ({wait})), E, true), process_kill(P), \
             process_wait(P, S), close(I, [force(true)]), close(O), print(E-S)"
        );
        assert_eq!(run("", &goal).stdout, "time_limit_exceeded-killed(15)", "{wait}");
    }
}

#[test]
fn a_process_that_nothing_else_knows_ends_with_the_wait_for_it() {
    // The process holds standard output open, so the run is over only once it is.
    let goal = "catch(call_with_time_limit(0.2, process_create(path(sleep), [3600], [])), E, true), print(E)";
    assert_eq!(run("", goal).stdout, "time_limit_exceeded");
}

#[test]
fn a_check_starts_no_process_and_changes_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let program = ":- process_create(path(touch), [made], []).\n:- open(pipe('touch made'), read, _).\n\
        :- link_file('case.pl', link, symbolic).\n:- make_directory_path('a/b').\n";
    std::fs::write(folder.path().join("case.pl"), program).unwrap();
    let ran = finish(minipl(folder.path()).args(["check", "case.pl"]), "");
    assert_eq!((ran.status, folder.path().read_dir().unwrap().count()), (0, 1), "{}", ran.stderr);
}

#[test]
fn a_failed_check_of_determinism_is_one_warning_by_default() {
    let ran = run(":- det(two/1).\ntwo(1).\ntwo(2).\n", "forall((two(X), two(_)), write(X))");
    assert_eq!((ran.status, &*ran.stdout), (0, "1122"));
    let words = "`two/1` is meant to succeed exactly once, and left a choice point";
    assert_eq!(ran.stderr.matches(words).count(), 1, "{}", ran.stderr);
}

#[test]
fn what_is_lacking_is_named_and_not_taken_for_a_slip() {
    for (program, goal, words) in [
        ("", "thread_create(true, _, [])", "minipl has no Prolog threads"),
        ("", "thread_get_message(_)", "no other thread"),
        (":- use_module(library(http/http_open)).", "true", "minipl has no HTTP"),
        (":- use_module(library(sgml)).", "true", "minipl has no XML"),
        (":- use_foreign_library(foreign(x)).", "true", "minipl has no foreign interface"),
    ] {
        let ran = run(program, goal);
        assert!(ran.stderr.contains(words) && !ran.stderr.contains("did you"), "{}", ran.stderr);
    }
}

#[test]
fn the_hook_hears_of_undefined_calls() {
    let ran = run("message_hook(undefined(P), warning, _) :- print(P).\np :- q.\n", "true");
    assert_eq!((&*ran.stdout, &*ran.stderr), ("q/0", ""));
}

#[test]
fn checks_nest_and_an_error_within_one_keeps_its_place() {
    let program = ":- det((a/0, b/0)).\na :- b, c, $(b), b.\nb.\nc :- $, member(_, [1, 2]), !.\n\
        d(X) :- $, a, atom_length(X, _).\n";
    let ran = run(program, "d(_)");
    assert!(ran.stderr.contains("case.pl:5:") && !ran.stderr.contains("warning"), "{}", ran.stderr);
}
