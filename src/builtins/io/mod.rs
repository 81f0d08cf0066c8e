//! Builtins for streams, files, and reading and writing terms.

pub mod capture;
pub mod characters;
pub mod conversion;
pub mod files;
pub mod operators;
pub mod options;
pub mod permission;
mod port;
mod positions;
pub mod process;
pub mod properties;
pub mod read;
mod request;
pub mod streams;
pub mod waiting;
pub mod write;

pub use port::{Content, Port};
