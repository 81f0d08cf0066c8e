//! The prompt, through a pseudo-terminal.
#![cfg(unix)]

mod support;

use rexpect::session::{Options, PtySession, spawn_with_options};
use std::path::Path;

fn open(state: &Path, arguments: &[&str]) -> PtySession {
    let mut command = support::minipl(support::ROOT);
    command.args(arguments).env("TERM", "xterm").env("XDG_STATE_HOME", state);
    let options = Options::new().timeout_ms(Some(30_000)).strip_ansi_escape_codes(true);
    let mut session = spawn_with_options(command, options).unwrap();
    session.exp_string("?- ").unwrap();
    session
}

/// Types `keys`, and waits for each of `replies` in turn.
fn exchange(session: &mut PtySession, keys: &str, replies: &[&str]) {
    session.send(keys).unwrap();
    session.flush().unwrap();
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
    exchange(session, "Y + 1.\r", &["unbound variable", "?- "]);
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
