//! Goals that cannot do what they seem to, whatever their variables hold.

mod arithmetic;
mod format;

use super::{Place, Report, calls, locate};
use crate::compile::ModuleId;
use crate::database::Origin;
use crate::machine::{Machine, Part, Usage};
use crate::syntax::ReadTerm;
use crate::term::Cell;

/// What is wrong with a goal, wherever it stands.
struct Fault {
    report: Report,
    /// The help that gives the goal another operator, and that operator.
    instead: Option<(String, &'static str)>,
}

impl From<Report> for Fault {
    fn from(report: Report) -> Fault {
        Fault { report, instead: None }
    }
}

/// The reports on a clause that was written at `origin`, and has this `body` now. A fault counts
/// only if both have it, as an expansion may have made it or mended it.
pub fn check(machine: &mut Machine, module: ModuleId, body: Cell, origin: Origin) -> Vec<Report> {
    // It is much quicker to look at every term than to find out which are goals.
    let is_faulty =
        |term| machine.parts(term).and_then(|goal| fault(machine, goal, false)).is_some();
    if !machine.heap.contains(body, is_faulty) {
        return Vec::new();
    }
    let loaded = faults(machine, module, body, Usage::GOAL);
    let read = loaded.first().and_then(|_| machine.reread(origin.source, origin.offset as usize));
    let Some(read) = read else { return Vec::new() };
    let Some((slot, in_grammar)) = locate::body_of(machine, read.term) else { return Vec::new() };
    let usage = if in_grammar { Usage::Grammar } else { Usage::GOAL };
    let mut written = faults(machine, module, machine.heap.get(slot), usage);
    written.retain(|(_, it)| loaded.iter().any(|(_, other)| other.report.title == it.report.title));
    let report =
        |(part, fault): (Part, Fault)| placed(&read, origin, part.slot.unwrap_or(slot), fault);
    written.into_iter().filter_map(report).collect()
}

fn faults(machine: &Machine, module: ModuleId, body: Cell, usage: Usage) -> Vec<(Part, Fault)> {
    let parts = calls::walk(machine, module, body, usage);
    let found = |(&part, is_caught): (&Part, bool)| {
        Some((part, fault(machine, calls::provided(machine, module, part.call)?, is_caught)?))
    };
    parts.iter().zip(calls::are_caught(machine, &parts)).filter_map(found).collect()
}

fn fault(machine: &Machine, (name, arguments): (&str, &[Cell]), is_caught: bool) -> Option<Fault> {
    let raises = || {
        let report = arithmetic::no_number(machine, name, arguments);
        report.or_else(|| format::mismatch(machine, name, arguments)).map(Fault::from)
    };
    arithmetic::uncomputed(machine, name, arguments)
        .or_else(|| if is_caught { None } else { raises() })
}

fn placed(read: &ReadTerm, origin: Origin, slot: usize, fault: Fault) -> Option<Report> {
    let span = read.subterm_spans.of_slot(slot)?;
    let report = fault.report.at(Place { source: origin.source, span });
    let Some((help, operator)) = fault.instead else { return Some(report) };
    Some(report.fix(help, read.subterm_spans.name_at(span).map(|name| name.replaced_by(operator))))
}
