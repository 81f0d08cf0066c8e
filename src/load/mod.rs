//! Loading programs: files, directives, modules and the libraries.

mod consult;
mod files;
mod job;
pub mod library;
mod modules;
mod store;

pub use consult::BUILTINS;
pub use job::{Loader, load_text};
