//! The query scripts. Those in `tests/scripts` hold what each predicate must answer; those in
//! `tests/programs` are transcripts of the bundled programs and the prompt.

mod support;

use std::path::Path;
use support::{GC_STRESS, NATIVE_STRESS, ROOT, finish, minipl};

/// These spend their time inside the solver, which neither stress touches. So they are spared the
/// runs with one stress alone.
const SOLVER_BOUND: [&str; 4] = ["many_variables", "rules_in_conflict", "search", "search_limits"];

fn pass_under(stresses: &[&str]) {
    let is_spared = |path: &Path| {
        stresses.len() == 1 && SOLVER_BOUND.iter().any(|name| path.file_stem().unwrap() == *name)
    };
    let scripts = Path::new(ROOT).join("tests/scripts").read_dir().unwrap();
    let scripts = scripts.map(|entry| Path::new("tests/scripts").join(entry.unwrap().file_name()));
    let mut command = minipl(ROOT);
    command.envs(stresses.iter().map(|name| (name, "1")));
    command.args(["test", "tests/programs"]).args(scripts.filter(|path| !is_spared(path)));
    let ran = finish(&mut command, "");
    assert_eq!(ran.status, 0, "{}", ran.stderr);
}

#[test]
fn every_script_passes() {
    pass_under(&[]);
}

#[test]
fn every_script_passes_while_the_collector_runs_at_every_chance() {
    pass_under(&[GC_STRESS]);
}

#[test]
fn every_script_passes_as_native_code() {
    pass_under(&[NATIVE_STRESS]);
}

#[test]
fn every_script_passes_as_native_code_while_the_collector_runs_at_every_chance() {
    pass_under(&[NATIVE_STRESS, GC_STRESS]);
}

/// The scripts run several times, and these are too slow for that.
#[test]
fn the_hard_examples_reach_their_optima() {
    for (program, query, answer) in [
        ("prolog/roster.pl", "roster(_Roster, Refused)", "Refused = 6.\n"),
        ("prolog/job_shop.pl", "fisher_thompson(_J), schedule(_J, ff, _, End)", "End = 930.\n"),
    ] {
        let ran = finish(minipl(ROOT).args(["query", program, "-q", query]), "");
        assert_eq!((&*ran.stdout, &*ran.stderr), (answer, ""));
    }
}
