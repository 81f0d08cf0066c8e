//! Reading on past a conflict, to log the constraints that would have come next.
//!
//! A model is posted piece by piece, and may fail in a roundabout way before it gets to the piece
//! that is plainly broken: a sudoku with two fives in a box fails on its rows and columns. So the
//! constraint is first taken to have succeeded. From there constraints are logged and not posted,
//! until a goal might have an effect. Then all that is undone, and the failure is real.

use super::{inquiry, is_system_goal_among, log};
use crate::error::Result;
use crate::explain::Observers;
use crate::explain::call::{Call, Kind};
use crate::machine::{Flow, Machine, Note, Outcome};
use crate::term::Cell;

/// The system's predicates that call a goal, and do nothing afterwards that would last.
const LOOPS: &[&str] = &["maplist", "foldl", ">>"];
/// Those that only build and test terms.
const HARMLESS: &[&str] = &[
    "=",
    "==",
    "\\==",
    "var",
    "nonvar",
    "integer",
    "is",
    "<",
    ">",
    "=<",
    ">=",
    "=:=",
    "=\\=",
    "arg",
    "append",
    "flatten",
    "length",
    "nth0",
    "nth1",
    "numlist",
    "reverse",
    "same_length",
    "transpose",
];

pub struct Ahead {
    /// While it reads, the level of the choice point at which the real failure waits.
    level: Option<usize>,
    calls_left: usize,
}

impl Default for Ahead {
    fn default() -> Ahead {
        Ahead { level: None, calls_left: 20_000 }
    }
}

pub fn level(machine: &mut Machine) -> Option<usize> {
    inquiry(machine)?.ahead.level
}

/// Starts to read on from a constraint that has failed, if that is safe and may help.
pub(super) fn begin(machine: &mut Machine, failed: Call) -> bool {
    let is_plain = |call: Call| {
        matches!(call.kind(&machine.heap), Kind::Own(_))
            || is_system_goal_among(machine, call, LOOPS)
    };
    let may_help = machine.note(Note::Givens) != Cell::NIL
        && failed.ancestry(&machine.heap).skip(1).all(is_plain);
    let (level, observers) = (machine.choice_level(), Observers::of(machine));
    let is_alone = !observers.tracer.is_alert() && observers.tree.is_none();
    let Some(inquiry) =
        inquiry(machine).filter(|it| may_help && is_alone && it.ahead.calls_left > 0)
    else {
        return false;
    };
    inquiry.ahead.level = Some(level);
    machine.push_backstop(fail_after_all, Cell::NIL);
    true
}

/// What happens in the place of `call`, unless it is to run.
pub(super) fn divert(machine: &mut Machine, call: Call) -> Option<Flow> {
    let ahead = inquiry(machine).map(|it| &mut it.ahead).filter(|ahead| ahead.level.is_some())?;
    ahead.calls_left = ahead.calls_left.saturating_sub(1);
    match call.kind(&machine.heap) {
        _ if inquiry(machine)?.ahead.calls_left == 0 => {}
        _ if log::is_constraint(machine, call) => return Some(Flow::Succeed),
        Kind::Own(_) => return None,
        _ if [LOOPS, HARMLESS].iter().any(|names| is_system_goal_among(machine, call, names)) => {
            return None;
        }
        _ => {}
    }
    Some(stop(machine))
}

/// Keeps the longer log and goes back to the real failure, if it is reading.
pub(super) fn stop(machine: &mut Machine) -> Flow {
    let Some(level) = level(machine) else { return Flow::Succeed };
    let longer = log::snapshot(machine);
    let furthest = inquiry(machine).and_then(|inquiry| inquiry.furthest.as_mut());
    if let Some(conflict) = furthest.and_then(|furthest| furthest.conflict.as_mut()) {
        conflict.log = longer;
    }
    machine.cut_softly_to(level + 1);
    Flow::Fail
}

fn fail_after_all(machine: &mut Machine, _: Cell, outcome: Outcome) -> Result<Flow> {
    inquiry(machine).into_iter().for_each(|inquiry| inquiry.ahead.level = None);
    Ok(match outcome {
        Outcome::Raised(abort) if abort.ball().is_none() => Flow::Rethrow(abort),
        _ => Flow::Fail,
    })
}
