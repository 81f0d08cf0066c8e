//! The goals that are to run as the process ends.

use crate::builtins::arguments::callable;
use crate::builtins::held;
use crate::compile::ModuleId;
use crate::database::End;
use crate::error::Result;
use crate::machine::{Extension, Goal, Machine};
use crate::term::{AtomMarks, Record};
use std::collections::VecDeque;

/// Each is qualified. The first is the next to run.
#[derive(Default)]
struct HaltGoals(VecDeque<Record>);

impl Extension for HaltGoals {
    fn mark_atoms(&self, marks: &mut AtomMarks) {
        self.0.iter().for_each(|goal| marks.mark(goal.cells()));
    }
}

builtins! {
    /// Has the `minipl` command run `Goal` as it ends. Those given by calls run newest first, and
    /// then those given by directives, in order.
    fn at_halt(machine, goal: Goal) {
        add(machine, goal, End::Front).map(|()| true)
    }
}

pub(super) fn add(machine: &mut Machine, goal: Goal, end: End) -> Result<()> {
    callable(machine, machine.heap.deref(goal.term))?;
    let qualified = machine.qualified(goal);
    let record = held::record(machine, qualified);
    match end {
        End::Front => machine.state::<HaltGoals>().0.push_front(record),
        End::Back => machine.state::<HaltGoals>().0.push_back(record),
    }
    Ok(())
}

pub fn next_halt_goal(machine: &mut Machine) -> Option<Goal> {
    let record = machine.state::<HaltGoals>().0.pop_front()?;
    held::release(machine, [&record]);
    Some(Goal { module: ModuleId::USER, term: machine.heap.restore(&record) })
}
