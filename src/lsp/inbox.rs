//! The messages that have come and wait their turn, and whether one makes the present work stale.

use crate::machine::Machine;
use lsp_server::{ErrorCode, Message, RequestId};
use serde_json::Value;
use std::collections::VecDeque;
use std::io::{self, BufRead, Read};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Condvar, Mutex, MutexGuard};
use std::time::{Duration, Instant};

/// Work that takes less is finished in any case, so that fast typing still gets answers.
const GRACE: Duration = Duration::from_millis(50);

pub enum Letter {
    Message(Message),
    Garbled {
        id: Value,
        code: ErrorCode,
        cause: String,
    },
    /// The client has gone.
    End,
}

#[derive(Default)]
struct State {
    letters: VecDeque<Letter>,
    /// When the present work began, and its request unless it is the reports.
    work: Option<(Instant, Option<RequestId>)>,
}

#[derive(Default)]
pub struct Inbox {
    state: Mutex<State>,
    arrival: Condvar,
}

impl Letter {
    fn method(&self) -> &str {
        match self {
            Letter::Message(Message::Notification(notification)) => &notification.method,
            Letter::Message(Message::Request(request)) => &request.method,
            _ => "",
        }
    }

    fn is_edit(&self) -> bool {
        matches!(self.method(), "textDocument/didChange" | "textDocument/didClose")
    }

    fn cancels(&self, id: &RequestId) -> bool {
        let Letter::Message(Message::Notification(it)) = self else { return false };
        it.method == "$/cancelRequest"
            && super::parse(&it.params["id"]).is_ok_and(|it: RequestId| it == *id)
    }
}

impl Inbox {
    pub fn of_standard_input() -> Arc<Inbox> {
        let inbox = Arc::new(Inbox::default());
        let filled = inbox.clone();
        std::thread::spawn(move || {
            let (mut input, mut is_over) = (io::stdin().lock(), false);
            while !is_over {
                let letter = read_body(&mut input).map_or(Letter::End, |body| open(&body));
                is_over = matches!(letter, Letter::End);
                filled.state().letters.push_back(letter);
                filled.arrival.notify_one();
            }
        });
        inbox
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().expect("nothing panics while it holds the lock")
    }

    pub fn next(&self) -> Letter {
        let waited = self.arrival.wait_while(self.state(), |state| state.letters.is_empty());
        waited.ok().and_then(|mut state| state.letters.pop_front()).unwrap_or(Letter::End)
    }

    /// Whether a change to a text is waiting.
    pub fn has_edit(&self) -> bool {
        self.state().letters.iter().any(Letter::is_edit)
    }

    pub fn is_cancelled(&self, id: &RequestId) -> bool {
        self.state().letters.iter().any(|letter| letter.cancels(id))
    }

    /// Work begins on a `request`, or else on the reports.
    pub fn begin(&self, request: Option<RequestId>) {
        self.state().work = Some((Instant::now(), request));
    }

    fn is_stale(&self) -> bool {
        let State { letters, work: Some((start, request)) } = &*self.state() else { return false };
        let outdates = |letter: &Letter| match request {
            Some(id) => letter.cancels(id),
            None => {
                matches!(letter, Letter::End)
                    || ["shutdown", "exit", "$/cancelRequest"].contains(&letter.method())
            }
        };
        start.elapsed() > GRACE && letters.iter().any(|it| it.is_edit() || outdates(it))
    }

    /// Has `machine` interrupted once its work is stale.
    pub fn watching(self: &Arc<Inbox>, mut machine: Machine) -> Machine {
        let (inbox, interrupt) = (self.clone(), machine.limits.interrupt.clone());
        machine.limits.onlooker =
            Some(Box::new(move |_| _ = interrupt.fetch_or(inbox.is_stale(), Relaxed)));
        machine
    }
}

/// The crate's own reader ends at the first fault. This one finds the next message after any.
fn read_body(input: &mut impl BufRead) -> Option<Vec<u8>> {
    let (mut length, mut bytes) = (None, Vec::new());
    loop {
        bytes.clear();
        input.read_until(b'\n', &mut bytes).ok().filter(|&count| count > 0)?;
        let line = String::from_utf8_lossy(&bytes).to_ascii_lowercase();
        match (line.rsplit_once("content-length:"), length) {
            (Some((_, digits)), _) => length = digits.trim().parse().ok(),
            (None, Some(length)) if line.trim().is_empty() => {
                bytes.clear();
                input.take(length).read_to_end(&mut bytes).ok()?;
                return Some(bytes);
            }
            _ => {}
        }
    }
}

fn open(body: &[u8]) -> Letter {
    // An editor sends the bytes of a binary file as they are.
    let (id, code, error) = match serde_json::from_str::<Value>(&String::from_utf8_lossy(body)) {
        Ok(value) => match super::parse(&value) {
            Ok(message) => return Letter::Message(message),
            Err(_) => (value["id"].clone(), ErrorCode::InvalidRequest, "this is no request".into()),
        },
        Err(error) => (Value::Null, ErrorCode::ParseError, error.to_string()),
    };
    Letter::Garbled { id, code, cause: error }
}
