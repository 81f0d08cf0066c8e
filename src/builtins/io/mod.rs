//! Builtins for streams, files, and reading and writing terms.

mod absolute;
pub mod capture;
pub mod characters;
pub mod children;
pub mod conversion;
pub mod files;
pub mod metadata;
pub mod operators;
pub mod options;
pub mod permission;
mod port;
mod positions;
pub mod process;
pub mod properties;
pub mod read;
pub mod request;
pub mod search;
pub mod streams;
pub mod waiting;
pub mod write;

pub use port::{Content, Port};
