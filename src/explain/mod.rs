//! Showing what a program does: the tracer, why a goal fails, and the shape of a search.
//!
//! While any of the three is at work, the program's clauses are interpreted, and each is told of
//! every step.

mod call;
mod interpreter;
mod site;
mod sketch;
pub mod tracer;
pub mod tree;
pub mod why;

use crate::machine::{Machine, Note, Watcher, WatcherState};
use crate::term::{Atom, Cell};

#[derive(Default)]
struct Observers {
    tracer: tracer::Tracer,
    /// The calls of `why/1` that are under way, innermost last.
    inquiries: Vec<why::Inquiry>,
    tree: Option<tree::Growing>,
    /// What has been read so far of a failed goal's constraints.
    readings: Vec<why::Reading>,
}

impl Observers {
    fn of(machine: &mut Machine) -> &mut Observers {
        machine.watcher_state()
    }
}

impl WatcherState for Observers {
    fn mark_atoms(&self, marks: &mut crate::term::AtomMarks) {
        self.inquiries.iter().for_each(|inquiry| inquiry.mark_atoms(marks));
    }

    fn memory_bytes(&self) -> usize {
        self.tree.as_ref().map_or(0, tree::Growing::memory_bytes)
            + self.inquiries.iter().map(why::Inquiry::memory_bytes).sum::<usize>()
    }
}

/// Changes the observers, and has the machine watched for as long as any needs it.
fn change<T>(machine: &mut Machine, change: impl FnOnce(&mut Observers) -> T) -> T {
    let observers = Observers::of(machine);
    let result = change(observers);
    let is_needed =
        observers.tracer.is_alert() || !observers.inquiries.is_empty() || observers.tree.is_some();
    let watcher = Watcher {
        call: interpreter::call,
        holds_bindings: why::holds_bindings,
        bound: why::variable_was_bound,
        backtrace: site::backtrace,
        label: tree::spectator,
    };
    machine.set_watcher(is_needed.then_some(watcher));
    result
}

/// Prepares for a query that has these named variables.
pub fn begin_query(machine: &mut Machine, variables: &[(String, Cell)]) {
    change(machine, |observers| observers.tracer.begin_query());
    let mut pair = |(name, variable): &(String, Cell)| {
        let name = machine.atom(name);
        machine.heap.compound(Atom::EQUAL, &[name, *variable])
    };
    let pairs: Vec<_> = variables.iter().map(&mut pair).collect();
    let pairs = machine.heap.list(pairs);
    machine.set_note(Note::VariableNames, pairs);
}

/// The names and the dereferenced values in a list that [`begin_query`] made.
fn named_values(machine: &Machine, pairs: Cell) -> Vec<(String, Cell)> {
    let named = |pair| {
        let [name, value] = machine.heap.args_of(pair, Atom::EQUAL)?;
        Some((machine.program.atoms.text(name.as_atom()?).to_owned(), machine.heap.deref(value)))
    };
    machine.heap.list_items(pairs).0.into_iter().filter_map(named).collect()
}

/// `1234567` as `1,234,567`.
pub fn with_commas(number: u64) -> String {
    match number / 1000 {
        0 => number.to_string(),
        thousands => format!("{},{:03}", with_commas(thousands), number % 1000),
    }
}

/// `1 failure`, or `2 failures`.
fn counted(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", with_commas(number), if number == 1 { "" } else { "s" })
}
