//! Builtins for streams, files, and reading and writing terms.

pub mod capture;
pub mod characters;
pub mod conversion;
pub mod files;
pub mod operators;
mod options;
pub mod permission;
mod port;
pub mod process;
pub mod properties;
pub mod read;
pub mod streams;
pub mod waiting;
pub mod write;

pub use port::{Content, Port};
