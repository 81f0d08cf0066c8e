//! minipl agrees with a reference interpreter on random programs: the same output, the same answers
//! in the same order, and the same exceptions.
//!
//! `MINIPL_TEST_ROUNDS=N` tries N times as many, and `MINIPL_TEST_BINARY` names another build.

mod generate;
mod reference;
#[path = "../support/mod.rs"]
mod support;
mod term;

use generate::Generator;
use std::process::Command;
use support::{GC_STRESS, NATIVE_STRESS};
use term::Clause;

const PROGRAMS_PER_ROUND: u64 = 60;
const QUERIES_PER_PROGRAM: usize = 25;
/// The reference recurses for each step that it takes.
const STACK_BYTES: usize = 64 << 20;

const DRIVER: &str = r"
:- style_check(-singleton).
main :- forall(query(Goal, Shown), (catch(answers(Goal, Shown), Ball, raised(Ball)), nl)).
answers(Goal, Shown) :- forall(Goal, show(Shown)), write(end).
raised(Ball) :- ( Ball = error(_, _) -> write(error) ; show(Ball) ).
show(Term) :- numbervars(Term, 0, _), write(Term), write(;).
";

#[test]
fn random_programs_give_the_reference_answers() {
    let rounds = std::env::var("MINIPL_TEST_ROUNDS").map_or(1, |text| text.parse().unwrap());
    let checker = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
        let programs = rounds * PROGRAMS_PER_ROUND;
        let decided: usize = (0..programs).map(check).sum();
        println!("{decided} queries agree");
        assert!(decided > programs as usize * QUERIES_PER_PROGRAM / 2, "too few were decided");
    });
    checker.unwrap().join().unwrap();
}

/// Checks one program, static, dynamic and under the tracer's interpreter, and tells how many
/// queries the reference decided.
fn check(seed: u64) -> usize {
    let mut generator = Generator::new(seed);
    let program = generator.program();
    let mut text: String =
        program.iter().map(|Clause { head, body }| format!("{head} :- {body}.\n")).collect();
    let mut expected = Vec::new();
    for (goal, shown) in (0..QUERIES_PER_PROGRAM).map(|_| generator.query()) {
        if let Some(transcript) = reference::transcript(&program, &goal, &shown) {
            text += &format!("query({goal}, {shown}).\n");
            expected.push((goal, transcript));
        }
    }
    let dynamic = format!(":- dynamic query/2, {}.", generator.predicates().join(", "));
    let spied = ":- dynamic query/2, unused/0. :- spy(unused/0).";
    for declaration in [":- dynamic query/2.", &dynamic, spied] {
        for stress in [&[][..], &[GC_STRESS], &[NATIVE_STRESS], &[NATIVE_STRESS, GC_STRESS]] {
            let ran = run(&format!("{DRIVER}{declaration}\n{text}"), stress);
            let case =
                format!("seed {seed}, stress {stress:?}\n{declaration}\n{text}{}", ran.stderr);
            let mut lines = ran.stdout.lines();
            for (goal, transcript) in &expected {
                assert_eq!(lines.next(), Some(transcript.as_str()), "{goal} with {case}");
            }
            assert_eq!((ran.status, lines.next()), (0, None), "{case}");
        }
    }
    expected.len()
}

fn run(program: &str, stress: &[&str]) -> support::Ran {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("case.pl"), program).unwrap();
    let mut command = std::env::var_os("MINIPL_TEST_BINARY")
        .map_or_else(|| support::minipl(&folder), Command::new);
    command.current_dir(&folder).envs(stress.iter().map(|name| (name, "1")));
    support::finish(command.args(["run", "case.pl", "-g", "main", "--time-limit", "60"]), "")
}
