//! The query scripts. Those in `tests/scripts` hold what each predicate must answer; those in
//! `tests/programs` are transcripts of the bundled programs and the prompt.

mod support;

use support::{GC_STRESS, NATIVE_STRESS, ROOT, finish, minipl};

fn pass_under(stresses: &[&str]) {
    let mut command = minipl(ROOT);
    command.envs(stresses.iter().map(|name| (name, "1")));
    let ran = finish(command.args(["test", "tests/scripts", "tests/programs"]), "");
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
