//! Loading programs: files, directives, modules and the libraries.

mod consult;
mod files;
mod job;
pub mod library;
mod modules;
mod rehearsal;
mod store;
mod undefined;

pub use consult::BUILTINS;
pub use job::{Loader, load_text};
pub use rehearsal::rehearse;
pub use store::define_alone;
pub use undefined::warn_of_undefined;
