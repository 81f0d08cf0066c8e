//! Tracing for a host that shows each step in the program's text, and has no terminal.

use super::{Observers, Order, Port, change};
use crate::database::Database;
use crate::diagnostics::{Place, locate};
use crate::explain::call::{Call, Kind, Scope};
use crate::explain::site;
use crate::machine::Machine;
use crate::syntax::Span;

/// Is asked in the terminal's place, at each port where the tracer waits.
pub type Guide = Box<dyn FnMut(&Database, &Step) -> Order + Send>;

pub struct Step {
    pub port: Port,
    pub depth: usize,
    pub goal: String,
    pub place: Option<Place>,
}

pub fn set_guide(machine: &mut Machine, guide: Guide) {
    Observers::of(machine).tracer.guide = Some(guide);
}

/// Has the next query traced from its start.
pub fn start(machine: &mut Machine) {
    change(machine, |observers| observers.tracer.switch(true));
}

/// Gives nothing if there is no guide.
pub(super) fn ask(machine: &mut Machine, port: Port, call: Call, goal: &str) -> Option<Order> {
    let mut guide = Observers::of(machine).tracer.guide.take()?;
    let top = machine.heap.top();
    let (depth, place) = (call.depth(&machine.heap), place_of(machine, port, call));
    machine.release_heap(top);
    machine.streams.user_output().flush_unasked();
    let order = guide(&machine.program.db, &Step { port, depth, goal: goal.into(), place });
    set_guide(machine, guide);
    Some(order)
}

/// The head of the clause that has succeeded; or else the goal as it is written; or else, for a
/// goal of the query, the head of its first clause.
fn place_of(machine: &mut Machine, port: Port, call: Call) -> Option<Place> {
    let scope = Scope::present(machine);
    let is_within = port == Port::Exit && scope.call.is_some_and(|it| it.0 == call.0);
    let origin = match (scope.clause.filter(|_| is_within), site::frame_of(machine, call)) {
        (Some(clause), _) => clause.origin(&machine.heap)?,
        (None, Some(frame)) => return locate::goal(machine, frame, None).map(|it| it.place),
        (None, None) => {
            let Kind::Own(pred) = call.kind(&machine.heap) else { return None };
            machine.program.db[pred].clauses.iter().next()?.origin?
        }
    };
    let (source, start) = (origin.source, origin.offset as usize);
    let is_kept = start < machine.program.db.source(source).text.len();
    is_kept.then(|| locate::head(machine, Place { source, span: Span::new(start, start) }))
}
