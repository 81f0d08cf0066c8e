//! Predicates that the program which embeds the machine has defined in Rust.

use crate::error::Error;
use crate::machine::{Closure, Machine};
use crate::term::{Cell, Functor};

builtins! {
    /// Runs the closure that has `Goal`'s name and arity.
    fn "$host"(machine, goal: Cell) {
        let functor = super::arguments::callable(machine, goal)?;
        let found = machine.program.closures.get_mut(&functor).and_then(Option::take);
        let mut closure = found.ok_or_else(|| Error::existence("procedure", functor))?;
        let outcome = closure(machine, goal);
        machine.program.closures.insert(functor, Some(closure));
        outcome
    }
}

/// Makes `closure` what `'$host'/1` runs for goals of `functor`.
pub fn register(machine: &mut Machine, functor: Functor, closure: Closure) {
    machine.program.atoms.pin(functor.name());
    machine.program.closures.insert(functor, Some(closure));
}
