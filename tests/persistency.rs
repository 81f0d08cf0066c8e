//! A journal of `library(persistency)` that was cut off as it was written.

mod support;

use support::{finish, minipl};

const PROGRAM: &str = ":- use_module(library(persistency)).
:- persistent note(text:any).
reopen(File) :-
    db_attach(File, []), assert_note(last), db_detach,
    db_attach(File, []), aggregate_all(count, note(_), Count), db_detach,
    format('~d ', [Count]).
";

#[test]
fn a_cut_at_any_byte_loses_only_the_last_entry() {
    let journal = "created(1.5).\nassert(note('é. a\\nb')).\nassert(note(\"x. % ∀\")).\nassert(note([1.25,0'a])).\n";
    let (folder, mut expected) = (tempfile::tempdir().unwrap(), String::new());
    for length in 0..=journal.len() {
        std::fs::write(folder.path().join(length.to_string()), &journal.as_bytes()[..length])
            .unwrap();
        let whole = journal.match_indices(")).\n").filter(|(at, _)| at + 3 <= length).count();
        expected += &format!("{} ", whole + 1);
    }
    std::fs::write(folder.path().join("case.pl"), PROGRAM).unwrap();
    let goal = format!("forall(between(0, {}, N), (atom_number(F, N), reopen(F)))", journal.len());
    let ran = finish(minipl(folder.path()).args(["run", "case.pl", "-g", &goal]), "");
    assert_eq!(ran.stdout, expected, "{}", ran.stderr);
}
