//! Programs of the kinds that learners write. Each `NAME.out` is what SWI-Prolog 9.0.4 prints for
//! `swipl -q -g main -t halt NAME.pl`.

mod support;

use std::path::Path;
use support::{ROOT, finish, minipl, run};

#[test]
fn every_program_prints_what_swi_prolog_prints() {
    let folder = Path::new(ROOT).join("tests/learners");
    let mut programs = 0;
    for entry in folder.read_dir().unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|extension| extension == "pl") {
            let ran = finish(minipl(&folder).arg("run").arg(&path).args(["-g", "main"]), "");
            let expected = std::fs::read_to_string(path.with_extension("out")).unwrap();
            assert_eq!(ran.stdout, expected, "{}\n{}", path.display(), ran.stderr);
            programs += 1;
        }
    }
    assert!(programs >= 30, "only {programs} programs were found");
}

#[test]
fn time_counts_the_inferences_of_the_goal_alone() {
    let ran = run("walk([]).\nwalk([_|T]) :- walk(T).\n", "length(L, 1000), time(walk(L))");
    assert!(ran.stderr.starts_with("% 1,001 inferences, "), "{}", ran.stderr);
}

#[test]
fn a_failing_unit_test_is_named_with_its_line() {
    let program = ":- begin_tests(sums).\ntest(wrong, X == 3) :- X is 1+1.\n:- end_tests(sums).\n";
    let ran = run(program, "run_tests");
    assert!(ran.stderr.contains("case.pl:2: test wrong: wrong answer"), "{}", ran.stderr);
    assert_eq!(ran.status, 1);
}
