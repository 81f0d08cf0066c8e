//! Predicates that the program which embeds the machine has defined in Rust.

use crate::error::{Error, Result};
use crate::machine::{Extension, Machine};
use crate::term::{Cell, Functor, OrderedMap};

/// Gets the goal, and does what a deterministic builtin does.
pub type Closure = Box<dyn FnMut(&mut Machine, Cell) -> Result<bool> + Send>;

/// A closure is out of its place while it runs.
#[derive(Default)]
struct Closures(OrderedMap<Functor, Option<Closure>>);

impl Extension for Closures {}

builtins! {
    /// Runs the closure that has `Goal`'s name and arity.
    fn "$host"(machine, goal: Cell) {
        let functor = super::arguments::callable(machine, goal)?;
        let found = machine.state::<Closures>().0.get_mut(&functor).and_then(Option::take);
        let mut closure = found.ok_or_else(|| Error::existence("procedure", functor))?;
        let outcome = closure(machine, goal);
        machine.state::<Closures>().0.insert(functor, Some(closure));
        outcome
    }
}

/// Makes `closure` what `'$host'/1` runs for goals of `functor`.
pub fn register(machine: &mut Machine, functor: Functor, closure: Closure) {
    machine.atoms.pin(functor.name());
    machine.state::<Closures>().0.insert(functor, Some(closure));
}
