//! The walk over a body, for the libraries that rewrite goals.

use super::arguments::{Argument, Natural};
use crate::compile::{self, MAX_ARITY};
use crate::machine::{Call, Goal, Machine, Usage};
use crate::term::{Atom, Cell};

builtins! {
    /// `Goal` is called with `Usage`, which is a count of added arguments or `//`. `Parts` has a
    /// `part(Module, Inner, Usage, Hole)` for each argument that is called in its turn, and
    /// `Template` is `Goal` with the holes in their places. It fails if there are none.
    fn "$goal_parts"(machine, module: Atom, goal: Cell, usage: Cell, template: Cell, parts: Cell) {
        let usage = match usage.as_atom() {
            Some(Atom::DOUBLE_SLASH) => Usage::Grammar,
            _ => Usage::Closure(Natural::fetch(machine, usage)?.0.min(MAX_ARITY)),
        };
        let inner = machine.inner_calls(Call { module, term: goal, usage });
        let Some(functor) = machine.heap.functor(goal).filter(|_| !inner.is_empty()) else {
            return Ok(false);
        };
        let (mut args, first) = (machine.heap.args(goal).to_vec(), machine.heap.arg_range(goal).start);
        let mut found = Vec::new();
        for (slot, call) in inner.into_iter().filter_map(|part| Some((part.slot?, part.call))) {
            args[slot - first] = machine.heap.new_var();
            found.push(part_term(machine, call, args[slot - first]));
        }
        let (rebuilt, found) = (machine.heap.compound(functor.name(), &args), machine.heap.list(found));
        Ok(machine.unify(template, rebuilt) && machine.unify(parts, found))
    }

    /// A cut within `Goal` cuts the clause around it.
    fn "$is_control"(machine, goal: Goal) {
        Ok(machine.heap.functor(goal.term).is_some_and(compile::is_control))
    }
}

fn part_term(machine: &mut Machine, call: Call, hole: Cell) -> Cell {
    let usage = match call.usage {
        Usage::Closure(added) => Cell::size(added),
        Usage::Grammar => Atom::DOUBLE_SLASH.into(),
    };
    machine.term("part", &[call.module.into(), call.term, usage, hole])
}
