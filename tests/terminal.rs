//! The prompt, through a pseudo-terminal.
#![cfg(unix)]

mod support;

use rexpect::session::{Options, PtySession, spawn_with_options};
use std::path::Path;

/// `state` is both the working folder and the one for the history.
fn open(state: &Path, arguments: &[&str]) -> PtySession {
    spawn(state, arguments, Options::new().strip_ansi_escape_codes(true))
}

fn spawn(state: &Path, arguments: &[&str], options: Options) -> PtySession {
    let mut command = support::minipl(state);
    command.args(arguments).env("TERM", "xterm").env("XDG_STATE_HOME", state);
    let mut session = spawn_with_options(command, options.timeout_ms(Some(30_000))).unwrap();
    session.exp_string("?- ").unwrap();
    session
}

fn type_in(session: &mut PtySession, keys: &str) {
    session.send(keys).unwrap();
    session.flush().unwrap();
}

/// Types `keys`, and waits for each of `replies` in turn.
fn exchange(session: &mut PtySession, keys: &str, replies: &[&str]) {
    type_in(session, keys);
    for reply in replies {
        session.exp_string(reply).unwrap();
    }
}

#[test]
fn a_session_with_answers_mistakes_a_paste_and_an_interrupt() {
    let state = tempfile::tempdir().unwrap();
    let session = &mut open(state.path(), &["consult", "prolog/magic_square.pl"]);
    exchange(session, "solve([8,u,u,u,5,u,u,u,u], R).\r", &["R = [8, 1, 6, 3, 5, 7, 4, 9, 2] "]);
    exchange(session, ";", &["R = [8, 3, 4, 1, 5, 9, 6, 7, 2] "]);
    exchange(session, ";", &["false.", "?- "]);
    exchange(session, "between(1, 3, X).\r", &["X = 1 "]);
    exchange(session, "a", &["X = 2 ;", "X = 3.", "?- "]);
    exchange(
        session,
        "generate_g\t([1,2,3,4,5,6,7,8,u], [_,_,_,_,_,_,_,_,L]), !.\r",
        &["L = 9.", "?- "],
    );
    exchange(session, "X is\r", &["|    "]);
    exchange(session, "Y + 1.\r", &["`Y` has no value", "?- "]);
    exchange(session, "likes(ann, tea).\r", &["assertz(likes(ann, tea))", "?- "]);
    exchange(
        session,
        "\x1b[200~n(1).\nn(2).\nbig(X) :- n(X), X > 1.\n\x1b[201~\r",
        &["true.", "?- "],
    );
    exchange(session, "format('~w~n', [2+2]), repeat, fail.\r", &["2+2\r\n"]);
    exchange(session, "\x03", &["interrupted", "?- "]);
    exchange(session, "?- big(X).\r", &["X = 2.", "?- "]);
    exchange(session, "\x04", &[]);
    session.exp_eof().unwrap();

    let session = &mut open(state.path(), &[]);
    exchange(session, "\x1b[A", &["big(X)."]);
}

fn folder_with(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    folder
}

#[test]
fn tab_completes_predicates_files_and_libraries() {
    let files =
        [("family.pl", "grandparent(ann, cy)."), ("family.txt", ""), ("Ann's list.pl", "n(7).")];
    let folder = folder_with(&files);
    let session = &mut open(folder.path(), &[]);
    exchange(session, "consult(fam\t).\r", &["true.", "?- "]);
    exchange(session, "grandp\t(ann, X).\r", &["X = cy.", "?- "]);
    exchange(session, "[An\t], n(X).\r", &["X = 7.", "?- "]);
    exchange(session, "X = 'family.t\t.\r", &["X = 'family.txt'.", "?- "]);
    exchange(session, "consult('prol\tze\t).\r", &["true.", "?- "]);
    exchange(session, "X = library(ords\t).\r", &["X = library(ordsets).", "?- "]);
    exchange(session, "atom_c\t\t", &["atom_chars", "atom_codes", "atom_concat"]);
}

#[test]
fn a_line_is_coloured_and_its_brackets_are_matched() {
    let folder = folder_with(&[]);
    let session = &mut spawn(folder.path(), &[], Options::new());
    exchange(
        session,
        "f(X, 'a)', 1 /* ( */",
        &["f(\x1b[36mX\x1b[0m, \x1b[32m'a)'\x1b[0m, \x1b[35m1\x1b[0m \x1b[2m/* ( */"],
    );
    exchange(session, ")", &["f\x1b[7m(\x1b[0m"]);
    exchange(session, ", [a)", &["a\x1b[1;31m)"]);
}

#[test]
fn help_and_apropos_read_the_doc_comments() {
    let program = "%!  likes(?Who, ?What) is nondet.\n%   Who is fond of What.\nlikes(ann, tea).\n";
    let folder = folder_with(&[("likes.pl", program)]);
    let session = &mut open(folder.path(), &["likes.pl"]);
    exchange(session, "help.\r", &["consult(file).", "?- "]);
    exchange(session, "help(append/3).\r", &["append(?Front, ?Back, ?List)", "followed by", "?- "]);
    exchange(session, "help(is).\r", &["Number is Expression", "?- "]);
    exchange(session, "help(likes).\r", &["Who is fond of What.", "?- "]);
    exchange(session, "help(pairs).\r", &["Key-Value", "pairs_keys/2", "?- "]);
    exchange(session, "help(lenght).\r", &["Did you mean length?", "?- "]);
    exchange(session, "apropos(permut).\r", &["permutation/2", "random_permutation/2", "?- "]);
}

#[test]
fn make_loads_again_only_what_has_changed() {
    let folder = folder_with(&[("kept.pl", ":- flag(loads, N, N + 1)."), ("edited.pl", "n(1).")]);
    let session = &mut open(folder.path(), &["kept.pl", "edited.pl"]);
    let edited = folder.path().join("edited.pl");
    std::fs::write(&edited, "n(2).\nfresh_fact(3).").unwrap();
    // Some file systems keep whole seconds only.
    let file = std::fs::File::options().write(true).open(edited).unwrap();
    file.set_modified(std::time::UNIX_EPOCH).unwrap();
    exchange(session, "make.\r", &["true.", "?- "]);
    exchange(session, "findall(N, n(N), L), flag(loads, K, K).\r", &["L = [2],", "K = 1.", "?- "]);
    exchange(session, "fresh_f\t(X).\r", &["X = 3.", "?- "]);
}

/// Presses `keys`, and gives all that is shown up to `reply`.
fn press(session: &mut PtySession, keys: &str, reply: &str) -> String {
    type_in(session, keys);
    session.exp_string(reply).unwrap()
}

#[test]
fn the_tracer_obeys_its_keys() {
    let folder = tempfile::tempdir().unwrap();
    let session =
        &mut open(folder.path(), &[&format!("{}/tests/fixtures/family.pl", support::ROOT)]);
    press(session, "trace.\r", "[trace] ?- ");
    press(session, "grandparent(tom, W).\r", "Call: (1) grandparent(tom, W) ? ");
    assert!(!press(session, "s", "Exit: (1) grandparent(tom, ann) ? ").contains("(2)"));
    assert!(!press(session, "r", "Call: (1) grandparent(tom, W) ? ").contains("Fail"));
    assert!(press(session, "c", " ? ").contains("Call: (2) parent(tom, _"));
    assert!(press(session, "g", " ? ").contains("    (1) grandparent(tom, W)"));
    assert!(press(session, "h", " ? ").contains("creep: go to the next port"));
    assert!(press(session, "f", " ? ").contains("Fail: (2) parent(tom, _"));
    assert!(!press(session, "l", "false.").contains("Fail"));
    press(session, "", "[trace] ?- ");
    press(session, "notrace, spy(len).\r", "[debug] ?- ");
    assert!(
        !press(session, "sorted([1]), len([a], N).\r", " * Call: (1) len([a], N) ? ")
            .contains("Exit")
    );
    assert!(!press(session, "l", " * Call: (2) len([], _").contains("Exit"));
    press(session, "", " ? ");
    press(session, "a", "aborted");
    assert!(!press(session, "", "?- ").contains("[debug]"));
}

#[test]
fn an_interrupted_optimisation_shows_progress_and_gives_its_best() {
    let folder = tempfile::tempdir().unwrap();
    let session =
        &mut open(folder.path(), &[&format!("{}/tests/fixtures/ruler.pl", support::ROOT)]);
    let line = press(session, "ruler(Marks).\r", " search nodes, best so far ");
    assert!(line.contains(" s, ") && line.contains(" inferences, "), "{line}");
    press(session, "", ", bound ");
    press(session, "\x03", "the search was interrupted: this solution is not proved optimal");
    press(session, "", "Marks = [0, 1, 3, ");
}

#[test]
fn a_goal_reads_what_is_typed_ahead_and_leaves_no_newline_behind() {
    let state = tempfile::tempdir().unwrap();
    let session = &mut open(state.path(), &[]);
    exchange(session, "read(X).\rfoo.\rY is 6 * 7.\r", &["X = foo.", "Y = 42.", "?- "]);
    exchange(session, "read(X).\r", &["|: "]);
    exchange(session, "bar.\r", &["X = bar.", "?- "]);
    exchange(session, "get_char(C).\rz\r", &["C = z.", "?- "]);
}

#[test]
fn a_byte_that_is_not_utf8_does_not_end_the_session() {
    let state = tempfile::tempdir().unwrap();
    let session = &mut open(state.path(), &[]);
    let mut keyboard = session.process().get_file_handle().unwrap();
    std::io::Write::write_all(&mut keyboard, b"X = '\xe9'").unwrap();
    exchange(session, "", &["not UTF-8", "?- "]);
    exchange(session, "Y is 6 * 7.\r", &["Y = 42."]);
}

#[test]
fn a_full_history_survives_a_failed_rewrite() {
    let state = tempfile::tempdir().unwrap();
    let file = state.path().join("minipl/history");
    let full: String = (0..5000).map(|number| format!("X = {number}.\n")).collect();
    std::fs::create_dir(state.path().join("minipl")).unwrap();
    std::fs::write(&file, format!("#V2\n{full}")).unwrap();
    let history_after = |limit: &str| {
        let mut shell = std::process::Command::new("sh");
        let command = format!("trap '' XFSZ; ulimit -f {limit}; exec \"$0\"");
        shell.args(["-c", &command, env!("CARGO_BIN_EXE_minipl")]);
        shell.env("TERM", "xterm").env("XDG_STATE_HOME", state.path());
        let options = Options::new().strip_ansi_escape_codes(true).timeout_ms(Some(30_000));
        let session = &mut spawn_with_options(shell, options).unwrap();
        exchange(session, "", &["?- "]);
        exchange(session, "Y is 6 * 7.\r", &["Y = 42."]);
        std::fs::read_to_string(&file).unwrap()
    };
    assert!(history_after("8").ends_with(&full));
    assert!(history_after("unlimited").ends_with("X = 4999.\nY is 6 * 7.\n"));
}
