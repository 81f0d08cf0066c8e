//! What a Rust program sees. No type of the other folders shows through.

mod answer;
mod call;
mod convert;
mod error;
mod machine;
mod message;
mod query;
#[cfg(test)]
mod sandbox_tests;
mod shielded;
mod term;
mod transfer;

pub use answer::Answer;
pub use call::Call;
pub use convert::FromTerm;
pub use error::{Error, ErrorKind};
pub use machine::{Interrupter, Machine};
pub use message::Message;
pub use query::{Answers, Query};
pub use term::{Term, View};

/// The machine proper, which [`Machine`] wraps.
type Engine = crate::machine::Machine;
