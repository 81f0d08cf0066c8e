//! All that can go wrong, as a value.

use super::term::Value;
use super::transfer::FromHeap;
use super::{Engine, Message, Term, View};
use crate::diagnostics::{self, Problem, harmless};
use crate::error::Abort;
use crate::machine::{Raised, Thrown};
use std::fmt;
use std::sync::Arc;

/// Why something could not be done. The machine is fit for the next query all the same.
///
/// `Display` names the cause and the place, as the `minipl` command would. So does `Debug`, for the
/// sake of `unwrap` and of `?` in `main`.
#[derive(Clone)]
pub struct Error(Arc<Details>);

struct Details {
    kind: ErrorKind,
    text: String,
    term: Option<Term>,
    messages: Vec<Message>,
}

/// What kind of thing went wrong.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The program raised an exception, which [`Error::term`] gives, and nothing caught it.
    Exception,
    /// The query could not be read.
    Syntax,
    /// Clauses or directives had errors. The rest of the program was loaded.
    Load,
    /// A term is not of the type that was asked for, or is cyclic.
    Conversion,
    /// There is no such variable or argument, or the machine cannot be used.
    Usage,
    /// The memory limit was reached, and the program did not catch that.
    MemoryLimit,
    /// The time limit was reached.
    TimeLimit,
    /// The limit on inferences was reached.
    InferenceLimit,
    /// An [`Interrupter`](super::Interrupter) stopped it, or the program called `abort/0`.
    Interrupted,
    /// The program called `halt/1` with this status.
    Halt(i32),
    /// Output could not be written.
    Output,
    /// A closure that was given to [`Machine::define`](super::Machine::define) panicked.
    Panic,
}

/// How much of a term a message shows.
const SHOWN_BYTES: usize = 160;

impl Error {
    /// For a closure to raise `ball`, as `throw/1` does.
    pub fn throw(ball: impl Into<Term>) -> Error {
        let ball = ball.into();
        let text = format!("nothing caught the exception `{}`", ball.text(1200, SHOWN_BYTES));
        Error::with_term(ErrorKind::Exception, &text, Some(ball))
    }

    /// Says that `culprit` is not of the type `expected`. From a closure it raises a `type_error`,
    /// or an `instantiation_error` if `culprit` is unbound.
    pub fn type_error(expected: &str, culprit: &Term) -> Error {
        Error::mismatch(expected, &format!("a term of the type `{expected}`"), culprit)
    }

    /// What kind of thing went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// What a query threw, unless that is cyclic, or the Prolog error for a failed conversion.
    pub fn term(&self) -> Option<&Term> {
        self.0.term.as_ref()
    }

    /// The cause and the place of each error that the machine reported: one for a query, and as
    /// many as there were for a load.
    pub fn messages(&self) -> &[Message] {
        &self.0.messages
    }

    pub(super) fn new(kind: ErrorKind, text: &str) -> Error {
        Error::with_term(kind, text, None)
    }

    fn with_term(kind: ErrorKind, text: &str, term: Option<Term>) -> Error {
        Error(Details { kind, text: harmless(text), term, messages: Vec::new() }.into())
    }

    /// `error(Formal, _)`.
    fn standard(kind: ErrorKind, text: &str, formal: Term) -> Error {
        Error::with_term(kind, text, Some(Term::compound("error", [formal, Term::var("_")])))
    }

    pub(super) fn mismatch(type_name: &str, in_words: &str, culprit: &Term) -> Error {
        let (found, formal) = match culprit.0 {
            Value::Var(_) => ("an unbound variable".into(), "instantiation_error".into()),
            _ => (
                format!("`{}`", culprit.text(1200, SHOWN_BYTES)),
                Term::compound("type_error", [type_name.into(), culprit.clone()]),
            ),
        };
        Error::standard(
            ErrorKind::Conversion,
            &format!("expected {in_words}, found {found}"),
            formal,
        )
    }

    pub(super) fn cyclic() -> Error {
        let formal = Term::compound("representation_error", ["acyclic_term".into()]);
        Error::standard(ErrorKind::Conversion, "a cyclic term cannot become a Rust value", formal)
    }

    pub(super) fn too_large() -> Error {
        Error::standard(
            ErrorKind::MemoryLimit,
            "the term is too large for the memory limit",
            no_memory(),
        )
    }

    /// The same error, said of `subject`.
    pub(super) fn about(&self, subject: &str) -> Error {
        Error::with_term(self.kind(), &format!("{subject}: {self}"), self.0.term.clone())
    }

    pub(super) fn reported(kind: ErrorKind, term: Option<Term>, messages: Vec<Message>) -> Error {
        let texts: Vec<_> = messages.iter().map(Message::to_string).collect();
        // Whoever prints an error says that it is one.
        let text = texts.join("\n").trim_start_matches("error: ").to_owned();
        Error(Details { kind, text, term, messages }.into())
    }

    pub(super) fn raised(engine: &mut Engine, raised: Raised) -> Error {
        let term = raised.ball().and_then(|ball| {
            let ball = ball.restore(&mut engine.heap).term;
            FromHeap::new(engine).copy(engine, ball).ok()
        });
        let kind = match raised.thrown {
            Thrown::Ball(_) => match term.as_ref().map(Term::view) {
                Some(View::Compound("error", [formal, _])) if *formal == no_memory() => {
                    ErrorKind::MemoryLimit
                }
                _ => ErrorKind::Exception,
            },
            Thrown::Abort(Abort::Halt(status)) => ErrorKind::Halt(status),
            Thrown::Abort(Abort::TimeLimit) => ErrorKind::TimeLimit,
            Thrown::Abort(Abort::InferenceLimit) => ErrorKind::InferenceLimit,
            Thrown::Abort(Abort::Interrupt | Abort::Requested) => ErrorKind::Interrupted,
            Thrown::Abort(Abort::ClosedPipe) => ErrorKind::Output,
        };
        let mut report = diagnostics::describe(engine, Problem::Uncaught { raised, place: None });
        report.helps.retain(|help| !help.needs_command);
        Error::reported(kind, term, vec![Message::new(engine, &report)])
    }
}

fn no_memory() -> Term {
    Term::compound("resource_error", ["memory".into()])
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0.text)
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl std::error::Error for Error {}
