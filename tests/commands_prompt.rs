//! The prompt's habits: editing, reloading, looking around and asking for help.
#![cfg(unix)]

mod support;

use std::os::unix::fs::PermissionsExt;
use support::{Ran, finish, minipl, run_with};

/// It shows its line and the file's name, and adds a clause.
const EDITOR: &str =
    "#!/bin/sh\necho \"$1 ${2##*/}\"\necho 'n(2).' >> \"$2\"\ntouch -t 200001010000 \"$2\"\n";

fn session(editor: &str, typed: &str) -> Ran {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("sub")).unwrap();
    for (name, text) in
        [("it's $x.pl", "a.\nn(1).\n"), ("nano", EDITOR), ("sub/\x1b.txt", ""), (".hidden", "")]
    {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    std::fs::set_permissions(folder.path().join("nano"), PermissionsExt::from_mode(0o755)).unwrap();
    let path = format!("{}:{}", folder.path().display(), std::env::var("PATH").unwrap());
    let mut ran =
        finish(minipl(&folder).arg("it's $x.pl").env("EDITOR", editor).env("PATH", path), typed);
    let here = folder.path().canonicalize().unwrap().display().to_string();
    ran.stdout = ran.stdout.replace("true.\n", "").replace("\n\n", "\n").replace(&here, "HERE");
    ran.stderr = ran.stderr.replace(&here, "HERE");
    ran
}

#[test]
fn edit_opens_the_clause_and_make_names_what_it_reloads() {
    let ran = session("nano", "make, edit(n/1), findall(X, n(X), All).\n");
    assert_eq!(ran.stdout, "+2 it's $x.pl\nAll = [1, 2].\n");
    assert_eq!(ran.stderr, "% no file has changed\n% reloaded it's $x.pl\n");
    assert_eq!(session("nano", "cd(sub), edit.\n").stderr, "% reloaded HERE/it's $x.pl\n");
    assert!(session("nano", "edit('new.pl').\n").stderr.ends_with("% loaded HERE/new.pl\n"));
}

#[test]
fn edit_says_why_it_did_nothing() {
    assert!(session("false", "edit(n).\n").stderr.contains("the editor ended with status 1"));
    assert!(
        session("nano", "edit(append/3).\n")
            .stderr
            .contains("no predicate that a file of yours defines")
    );
}

#[test]
fn folders_can_be_listed_and_entered() {
    let ran = session("", "ls, ls('*.pl'), cd(sub), pwd, ls, cd(..), pwd.\ncd(absent).\n");
    assert_eq!(
        ran.stdout,
        "it's $x.pl  nano        sub/\nit's $x.pl\nHERE/sub/\n\u{fffd}.txt\nHERE/\n\n"
    );
    assert!(ran.stderr.contains("there is no directory `absent`"));
}

fn printed(goal: &str) -> String {
    run_with(&[], &["run", "-g", goal], "").stdout
}

#[test]
fn listing_shows_a_library_predicate() {
    assert!(printed("listing(append/3)").starts_with("append([], A, A).\n"));
}

#[test]
fn help_has_every_option_of_labeling_and_every_directive_of_format() {
    let help = printed("help(labeling)");
    assert!(help.starts_with("labeling(Options, Vars)"), "{help}");
    let (_, parser) = include_str!("../src/builtins/clpfd/labeling/options.rs")
        .split_once("for option in")
        .unwrap();
    let arms = parser.lines().filter(|line| line.trim_start().starts_with("Some(("));
    let options: Vec<_> = arms.flat_map(|line| line.split('"').skip(1).step_by(2)).collect();
    let words: Vec<_> = help.split(|next: char| !next.is_alphabetic() && next != '_').collect();
    assert!(
        options.len() > 20 && options.iter().all(|option| words.contains(option)),
        "{options:?}"
    );

    let is_unknown = "catch((format(atom(_), [~, C], [1, []]), fail), error(E, _), E = existence_error(format_character, _))";
    let known = printed(&format!(
        "forall((between(33, 126, N), char_code(C, N), \\+ {is_unknown}), write(C))"
    ));
    let help = printed("help(format)");
    let mut letters = known.chars().filter(|it| !it.is_ascii_digit() && !"*`:".contains(*it));
    assert!(
        known.contains("RW") && letters.all(|letter| help.contains(&format!("~{letter}"))),
        "{known}"
    );
}
