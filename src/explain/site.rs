//! Where in the program an interpreted call was written.

use super::call::{Call, Kind, Scope};
use crate::compile::{self, Site};
use crate::machine::{Frame, Machine};
use crate::term::Cell;

const BACKTRACE_LENGTH: usize = 64;
/// A variable in a body may have been bound to a goal without end.
const MAX_GOALS: usize = 1 << 14;

pub fn backtrace(machine: &mut Machine) -> Vec<Frame> {
    let calls = Scope::present(machine).call.into_iter().flat_map(|it| it.ancestry(&machine.heap));
    let mut frames: Vec<_> =
        calls.take(BACKTRACE_LENGTH).filter_map(|call| frame_of(machine, call)).collect();
    frames.dedup();
    frames
}

/// The goal that `call` is, or else the one that made the system call it.
pub fn frame_of(machine: &Machine, call: Call) -> Option<Frame> {
    let heap = &machine.heap;
    let mut goals = Vec::new();
    let scope = call.ancestry(heap).find_map(|call| {
        goals.push(call.term(heap));
        Some(call.caller(heap)).filter(|scope| scope.clause.is_some())
    })?;
    let (Kind::Own(pred), clause) = (scope.call?.kind(heap), scope.clause?) else { return None };
    let written = goals_of(machine, clause.head_and_body(heap)[1]);
    let position = goals.into_iter().find_map(|goal| {
        // A goal that the system has passed on is a copy.
        let is_alike = |&other: &Cell| heap.identical(goal, other);
        written
            .iter()
            .position(|&other| other == goal)
            .or_else(|| written.iter().position(is_alike))
    })?;
    let goal = heap.functor(written[position])?;
    let earlier = written[..position].iter().filter(|&&other| heap.functor(other) == Some(goal));
    let site = Site { clause: 0, goal, occurrence: earlier.count() as u16, operands: [None; 2] };
    Some(Frame { pred, origin: clause.origin(heap), site })
}

/// In the order in which the compiler counts them.
fn goals_of(machine: &Machine, body: Cell) -> Vec<Cell> {
    let (mut goals, mut unread) = (Vec::new(), vec![body]);
    while let Some(goal) = unread.pop().filter(|_| goals.len() < MAX_GOALS) {
        let goal = machine.heap.deref(goal);
        let inner = machine.heap.functor(goal).map_or(0..0, compile::goal_arguments);
        unread.extend(machine.heap.args(goal)[inner].iter().rev());
        goals.push(goal);
    }
    goals
}
