//! A small, fast Prolog with finite-domain constraints built in.

mod arithmetic;
#[macro_use]
mod builtins;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod compile;
mod database;
mod diagnostics;
mod embedded;
mod error;
mod explain;
mod fd;
#[cfg(fuzzing)]
#[doc(hidden)]
pub mod fuzzing;
mod load;
mod machine;
mod stream;
mod syntax;
mod term;
mod toplevel;
