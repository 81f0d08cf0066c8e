//! The goals that are to run as the process ends.

use crate::builtins::arguments::callable;
use crate::compile::ModuleId;
use crate::database::End;
use crate::error::Result;
use crate::machine::{Goal, Machine};

builtins! {
    /// Has the `minipl` command run `Goal` as it ends. Those given by calls run newest first, and
    /// then those given by directives, in order.
    #[meta = "0"]
    fn at_halt(machine, goal: Goal) {
        add(machine, goal, End::Front).map(|()| true)
    }
}

pub(super) fn add(machine: &mut Machine, goal: Goal, end: End) -> Result<()> {
    callable(machine, machine.heap.deref(goal.term))?;
    let qualified = machine.qualified(goal);
    let record = machine.hold(qualified);
    match end {
        End::Front => machine.program.loader.halt_goals.push_front(record),
        End::Back => machine.program.loader.halt_goals.push_back(record),
    }
    Ok(())
}

pub fn next_halt_goal(machine: &mut Machine) -> Option<Goal> {
    let record = machine.program.loader.halt_goals.pop_front()?;
    machine.program.release([&record]);
    Some(Goal { module: ModuleId::USER, term: machine.heap.restore(&record) })
}
