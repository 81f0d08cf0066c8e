//! `why/1`: runs a goal, keeps the failure that got furthest, and explains that one.

mod ahead;
mod conflict;
mod dead_end;
mod log;
mod names;
mod page;

pub(super) use ahead::level as reading_level;
pub(super) use log::share_cells;

use super::call::{Call, Field, Kind, Scope};
use super::{Observers, change};
use crate::builtins::io::{Content, Port};
use crate::error::Result;
use crate::machine::{Flow, Goal, Machine, Note, Outcome};
use crate::term::{AtomMarks, Cell, Heap};
use conflict::Conflict;
use dead_end::DeadEnd;

/// The system's predicates for which a failure within is an answer, and nothing to blame.
const FORGIVING: &[&str] = &[
    "\\+",
    "not",
    "findall",
    "findnsols",
    "aggregate_all",
    "ignore",
    "include",
    "exclude",
    "partition",
    "convlist",
];

/// How far a goal is into the query.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default)]
struct Rank {
    /// The place of each of its outermost callers in its clause, as digits. So a later goal of a
    /// clause is further than anything within an earlier one.
    path: usize,
    /// The sum of all those places, which decides where the digits run out.
    distance: usize,
}

impl Rank {
    const DIGIT_BITS: usize = 6;
    const DIGITS: usize = 9;

    /// There is none for a goal whose failure is not to be blamed.
    fn of(heap: &Heap, call: Call) -> Option<Rank> {
        let distance = call.number(heap, Field::Distance);
        (distance > 0).then(|| Rank { path: call.number(heap, Field::Path), distance })
    }

    /// That of the next goal of `scope`, or of what happens before it is `called`.
    fn within(machine: &Machine, scope: Scope, called: bool) -> Option<Rank> {
        let heap = &machine.heap;
        let (outer, depth) = match scope.call {
            Some(call) if is_system_goal_among(machine, call, FORGIVING) => return None,
            Some(call) => (Rank::of(heap, call)?, call.depth(heap)),
            None => (Rank::default(), 0),
        };
        let place = 1 + scope.steps + usize::from(called);
        let shift = Rank::DIGITS.checked_sub(depth + 1).map(|digits| digits * Rank::DIGIT_BITS);
        let digit = shift.map_or(0, |shift| place.min((1 << Rank::DIGIT_BITS) - 1) << shift);
        Some(Rank { path: outer.path + digit, distance: outer.distance + place })
    }
}

fn is_system_goal_among(machine: &Machine, call: Call, names: &[&str]) -> bool {
    is_system_goal(machine, call, |name| names.contains(&name))
}

fn is_system_goal(machine: &Machine, call: Call, is_named: impl Fn(&str) -> bool) -> bool {
    call.kind(&machine.heap) == Kind::System
        && machine.parts(call.term(&machine.heap)).is_some_and(|(name, _)| is_named(name))
}

struct Furthest {
    rank: Rank,
    dead_end: DeadEnd,
    /// There is one if it was constraints that failed.
    conflict: Option<Conflict>,
}

pub(super) struct Inquiry {
    furthest: Option<Furthest>,
    inferences_before: u64,
    /// How many more list items [`log::mark_givens`] may look at.
    allowance: usize,
    ahead: ahead::Ahead,
}

impl Inquiry {
    pub fn mark_atoms(&self, marks: &mut AtomMarks) {
        let conflicts = self.furthest.iter().flat_map(|furthest| &furthest.conflict);
        conflicts.for_each(|conflict| marks.mark(conflict.log.cells()));
    }
}

fn inquiry(machine: &mut Machine) -> Option<&mut Inquiry> {
    Observers::of(machine).inquiries.last_mut()
}

/// Gives what is to happen in the place of the call, unless that is to run.
pub(super) fn called(machine: &mut Machine, call: Call) -> Option<Flow> {
    let allowance = inquiry(machine)?.allowance;
    if let Some(Rank { path, distance }) = Rank::within(machine, call.caller(&machine.heap), true) {
        call.set(&mut machine.heap, Field::Path, Cell::size(path));
        call.set(&mut machine.heap, Field::Distance, Cell::size(distance));
    }
    let allowance = log::mark_givens(machine, call.term(&machine.heap), allowance);
    inquiry(machine).into_iter().for_each(|inquiry| inquiry.allowance = allowance);
    if log::is_constraint(machine, call) {
        log::add(machine, call.term(&machine.heap), Some(call));
    }
    ahead::divert(machine, call)
}

/// Tells whether to go on as if the call had succeeded, for the time being.
pub(super) fn failed(machine: &mut Machine, call: Call) -> bool {
    let rank = Rank::of(&machine.heap, call);
    blame(machine, call, rank, log::is_the_solvers(machine, call))
        && log::is_constraint(machine, call)
        && ahead::begin(machine, call)
}

pub(super) fn variable_was_bound(machine: &mut Machine, variable: Cell, is_allowed: bool) {
    let scope = Scope::present(machine);
    let Some(call) = scope.call.filter(|&call| !log::is_the_solvers(machine, call)) else { return };
    if inquiry(machine).is_some() {
        log::add_binding(machine, variable, call);
        if !is_allowed {
            blame(machine, call, Rank::within(machine, scope, false), true);
        }
    }
}

/// Keeps the failure of `call` if it is the furthest yet, and tells whether it is.
fn blame(machine: &mut Machine, call: Call, rank: Option<Rank>, is_conflict: bool) -> bool {
    let is_real = ahead::level(machine).is_none();
    let (Some(rank), Some(so_far), true) = (rank, inquiry(machine), is_real) else { return false };
    if let Some(furthest) = so_far.furthest.as_mut().filter(|furthest| furthest.rank >= rank) {
        furthest.dead_end.times += u64::from(furthest.rank == rank);
        return false;
    }
    let dead_end = DeadEnd::at(machine, call, is_conflict);
    let conflict = is_conflict.then(|| {
        let posted = machine.heap.skip_list(machine.note(Note::Constraints)).0;
        Conflict { log: log::snapshot(machine), posted }
    });
    if let Some(inquiry) = inquiry(machine) {
        inquiry.furthest = Some(Furthest { rank, dead_end, conflict });
    }
    true
}

/// The notes that an inquiry starts afresh.
const OWN_NOTES: [Note; 3] = [Note::Scope, Note::Constraints, Note::Givens];

builtins! {
    /// Calls `Goal` once, and writes why it fails: the constraints that conflict, or else the goal
    /// that got furthest and what stopped it. It succeeds either way.
    fn why(machine, goal: Goal) -> Flow {
        let outer = machine.heap.list(OWN_NOTES.map(|note| machine.note(note)));
        OWN_NOTES.into_iter().for_each(|note| machine.set_note(note, Cell::NIL));
        for earlier in machine.constraints_of(goal.term)?.1 {
            log::add(machine, earlier, None);
        }
        let inquiry = Inquiry {
            furthest: None,
            inferences_before: machine.inferences(),
            allowance: log::FIRST_ALLOWANCE,
            ahead: Default::default(),
        };
        change(machine, |observers| observers.inquiries.push(inquiry));
        let flow = machine.call_once(goal, conclude, outer);
        machine.then(|machine, _| Ok(ahead::stop(machine)), Cell::NIL);
        Ok(flow)
    }
}

fn conclude(machine: &mut Machine, outer: Cell, outcome: Outcome) -> Result<Flow> {
    let inquiry = change(machine, |observers| observers.inquiries.pop()).expect("begun by why/1");
    for (note, value) in OWN_NOTES.into_iter().zip(machine.heap.list_items(outer).0) {
        machine.set_note(note, value);
    }
    let Furthest { dead_end, conflict, .. } = match (outcome, inquiry.furthest) {
        (Outcome::Raised(raised), _) => return Ok(Flow::Rethrow(raised)),
        (Outcome::Succeeded, _) => return write(machine, "The goal succeeds.\n"),
        (Outcome::Failed, None) => return write(machine, "The goal fails, in a library.\n"),
        (Outcome::Failed, Some(furthest)) => furthest,
    };
    let text = dead_end.text(machine);
    let Some(conflict) = conflict else { return write(machine, &text) };
    let effort = machine.inferences() - inquiry.inferences_before;
    Ok(conflict::explain(machine, &conflict, effort, dead_end.times, &text))
}

fn write(machine: &mut Machine, text: &str) -> Result<Flow> {
    let port = Port::output(machine, None, Content::Text)?;
    port.writing(machine, |output| output.fresh_line())?;
    port.write(machine, &crate::diagnostics::harmless(text)).map(Flow::from)
}
