//! FlatZinc, the language that MiniZinc compiles models to. A file becomes a snapshot for the
//! learner, and each solution is checked against the file's constraints before it is shown.

mod annotations;
mod arguments;
mod bounds;
mod builtins;
mod check;
mod flags;
mod globals;
mod lexer;
mod library;
mod model;
mod output;
mod reader;
mod solve;
#[cfg(test)]
mod tests;

use std::ops::Range;

pub use library::LIBRARY;
pub use solve::{Effort, Event, Options, Verdict, solve};

/// What is wrong with a file, and which of its bytes show it.
#[derive(Debug)]
pub struct Fault {
    pub message: String,
    pub span: Option<Range<usize>>,
}

impl Fault {
    fn at(span: &Range<usize>, message: impl Into<String>) -> Fault {
        Fault { message: message.into(), span: Some(span.clone()) }
    }

    pub fn general(message: impl Into<String>) -> Fault {
        Fault { message: message.into(), span: None }
    }

    pub fn out_of_memory() -> Fault {
        Fault::general("the model needs more memory than `--memory-limit` allows")
    }
}
