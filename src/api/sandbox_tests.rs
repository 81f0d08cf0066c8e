//! Goes through the table of builtins to show that none reaches a file from a sandbox. All that
//! the libraries do passes through these.

use super::{Machine, Term, View};
use std::path::Path;

const SECRET: &str = "swordfish";

/// Each builtin with a path in each place, and with words around it that make it open the path.
fn calls(folder: &Path) -> Vec<Term> {
    let paths = ["secret.pl", "empty", "new"].map(|name| folder.join(name).display().to_string());
    let fillers = [Term::var("_"), "read".into(), "write".into(), paths[2].clone().into()];
    let pairs = paths.iter().flat_map(|path| fillers.iter().map(move |filler| (path, filler)));
    let mut calls = Vec::new();
    for (builtin, _) in crate::toplevel::new_machine().builtins() {
        for place in 0..builtin.arity {
            for (path, filler) in pairs.clone() {
                let argument = |position| match position {
                    _ if position == place => path.into(),
                    0 | 1 => filler.clone(),
                    2 => Term::var("_"),
                    _ => Term::atom("[]"),
                };
                calls.push(Term::compound(builtin.name, (0..builtin.arity).map(argument)));
            }
        }
    }
    calls
}

/// Whether the call succeeds, or the name of its error. It must not come by the secret.
fn outcome(machine: &mut Machine, call: &Term) -> String {
    let outcome = machine.query("call(Goal)").bind("Goal", call).once();
    let seen = format!("{outcome:?}{}{}", machine.take_output(), machine.take_error_output());
    assert!(!seen.contains(SECRET), "{call} gave {seen}");
    match outcome {
        Ok(answer) => answer.is_some().to_string(),
        Err(error) => match error.term().map(Term::view) {
            Some(View::Compound("error", [formal, _])) => {
                formal.to_string().split('(').next().unwrap().into()
            }
            _ => format!("{:?}", error.kind()),
        },
    }
}

fn outcomes(calls: &[Term]) -> Vec<String> {
    let mut outcomes = Vec::new();
    let is_same_builtin = |one: &Term, next: &Term| match (one.view(), next.view()) {
        (View::Compound(one, _), View::Compound(next, _)) => one == next,
        _ => false,
    };
    for calls in calls.chunk_by(is_same_builtin) {
        let mut machine = Machine::sandboxed();
        machine.set_inference_limit(100_000);
        outcomes.extend(calls.iter().map(|call| outcome(&mut machine, call)));
    }
    outcomes
}

#[test]
fn no_builtin_changes_a_file_or_tells_whether_there_is_one() {
    let folder = tempfile::tempdir().unwrap();
    let (calls, path) = (calls(folder.path()), |name| folder.path().join(name));
    let entries = || folder.path().read_dir().unwrap().count();
    let without_files = outcomes(&calls);
    assert_eq!(entries(), 0);

    let program = format!(":- write({SECRET}).\n");
    std::fs::write(path("secret.pl"), &program).unwrap();
    std::fs::create_dir(path("empty")).unwrap();
    for ((call, before), after) in calls.iter().zip(&without_files).zip(outcomes(&calls)) {
        assert_eq!(*before, after, "{call}");
    }
    assert_eq!(std::fs::read_to_string(path("secret.pl")).unwrap(), program);
    assert!(entries() == 2 && path("empty").is_dir());
    let refused = without_files.iter().filter(|outcome| *outcome == "permission_error");
    assert!(refused.count() > 100, "the calls get as far as the checks");
}

#[test]
fn the_process_is_out_of_reach() {
    for goal in [
        "shell(true)",
        "shell(true, _)",
        "setenv(a, b)",
        "working_directory(D, D)",
        "process_create(path(true), [], [])",
        "process_create('/bin/sh', [], [])",
        "open(pipe(true), read, _)",
        "process_id(_)",
        "expand_file_name('*', _)",
        "directory_member('.', _, [])",
    ] {
        let error = Machine::sandboxed().query(goal).once().unwrap_err();
        assert!(error.term().unwrap().to_string().contains("permission_error"), "{goal}");
    }
}
