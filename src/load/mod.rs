//! Loading programs: files, directives, modules and the libraries.

mod consult;
mod files;
mod halting;
mod job;
pub mod library;
mod messages;
mod modules;
mod rehearsal;
mod sources;
mod store;
mod undefined;

pub use files::full_path;
pub use halting::next_halt_goal;
pub use job::load_text;
pub use rehearsal::rehearse;
pub use store::define_alone;
pub use undefined::warn_of_undefined;

pub const TABLES: &[&[crate::machine::Builtin]] =
    &[consult::BUILTINS, halting::BUILTINS, sources::BUILTINS];
