//! A small, fast Prolog with finite-domain constraints built in.
//!
#![doc = include_str!("../docs/embedding.md")]
#![warn(missing_docs)]
#![deny(unsafe_code)]
#![warn(clippy::undocumented_unsafe_blocks)]
// What only the command or the playground uses is found to be dead or not in the build that has all of it.
#![cfg_attr(not(all(feature = "lsp", feature = "web")), allow(dead_code, unused_imports))]

mod analysis;
mod api;
mod arithmetic;
#[macro_use]
mod builtins;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[allow(unsafe_code)]
mod compile;
#[allow(unsafe_code)]
mod database;
mod diagnostics;
mod embedded;
mod error;
mod explain;
mod fd;
#[cfg(feature = "cli")]
mod flatzinc;
#[cfg(fuzzing)]
#[doc(hidden)]
pub mod fuzzing;
mod host;
mod load;
#[cfg(feature = "lsp")]
mod lsp;
#[allow(unsafe_code)]
mod machine;
mod report;
mod sort;
mod stream;
mod syntax;
mod term;
mod toplevel;
#[cfg(feature = "web")]
mod web;

pub use api::{
    Answer, Answers, Call, Error, ErrorKind, FromTerm, Interrupter, Machine, Message, Query, Term,
    View,
};
