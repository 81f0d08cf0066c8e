//! Asking questions: a whole machine, queries as text, their answers, and query scripts.

mod answer;
mod entry;
#[cfg(test)]
mod misuse;
mod question;
pub mod script;

pub use answer::{Answer, Layout};
pub use entry::{Entry, Gathering, Typed, is_new_fact};
pub use question::{Parsed, Question, consult, consult_text};

use crate::machine::{Hooks, Machine, Program};
use crate::{builtins, diagnostics, explain, load};

/// A machine with every builtin, and no program.
pub fn new_machine() -> Machine {
    let hooks =
        Hooks { autoload: load::library::autoload, warn_unknown: diagnostics::warn_unknown };
    let later = [
        diagnostics::help::BUILTINS,
        diagnostics::messages::BUILTINS,
        explain::tracer::BUILTINS,
        explain::why::BUILTINS,
        explain::why::hold::BUILTINS,
        question::BUILTINS,
    ];
    let tables = [builtins::TABLES, load::TABLES, &later];
    let mut machine =
        Machine::new(Program::new(hooks, tables.into_iter().flatten().copied().flatten()));
    machine.set_collector_stress(
        std::env::var_os("MINIPL_GC_STRESS").is_some_and(|value| !value.is_empty()),
    );
    if std::env::var_os("MINIPL_NATIVE_STRESS").is_some_and(|value| !value.is_empty()) {
        machine.set_native_code(crate::machine::NativeCode::Always);
    }
    machine
}
