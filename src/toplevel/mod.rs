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

use crate::host::{Host, System};
use crate::machine::{Hooks, Machine, Program};
use crate::report::Report;
use crate::{builtins, diagnostics, explain, load};
use std::sync::Arc;

/// A machine on the operating system, with every builtin and no program.
pub fn new_machine() -> Machine {
    let mut machine = machine_on(Arc::new(System::default()), Machine::write_report);
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    machine.set_collector_stress(is_set("MINIPL_GC_STRESS"));
    if is_set("MINIPL_NATIVE_STRESS") {
        machine.set_native_code(crate::machine::NativeCode::Always);
    }
    machine
}

pub fn machine_on(host: Arc<dyn Host>, show: fn(&mut Machine, &Report)) -> Machine {
    let hooks = Hooks {
        show,
        autoload: load::library::autoload,
        finish_library: load::library::finish,
        warn_unknown: diagnostics::warn_unknown,
    };
    let later = [
        diagnostics::help::BUILTINS,
        diagnostics::messages::BUILTINS,
        explain::tracer::BUILTINS,
        explain::why::BUILTINS,
        explain::why::hold::BUILTINS,
        question::BUILTINS,
    ];
    let tables = [builtins::TABLES, load::TABLES, &later];
    Machine::new(Program::new(hooks, tables.into_iter().flatten().copied().flatten()), host)
}
