//! The walk over a body, for the libraries that rewrite goals.

use super::arguments::{Argument, Natural};
use crate::compile::{self, MAX_ARITY, ModuleId};
use crate::machine::{Call, Goal, Machine, Usage};
use crate::term::{Atom, Cell, Functor};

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

    /// `Hooks` are the predicates called `Name` that expand the text of `Module`, in order, each as
    /// `hook(Owner, Arity)`: its own, those that every module has, and those of the libraries.
    fn "$expansion_hooks"(machine, module: Atom, name: Atom, hooks: Cell) {
        let libraries = ["arithmetic", "chr"].map(|library| machine.program.atoms.intern(library));
        let db = &machine.program.db;
        let own = db.visible_from(db.find_module(module).unwrap_or(ModuleId::USER));
        let libraries = libraries.map(|name| db.find_module(name).filter(|&it| db[it].is_library));
        let owners = own.into_iter().chain([Some(ModuleId::SYSTEM)]).chain(libraries).flatten();
        let defined = owners.flat_map(|owner| [4, 2].map(|arity| (owner, arity)));
        let defined: indexmap::IndexSet<_> = defined
            .filter(|&(owner, arity)| db.with_clauses(owner, Functor::new(name, arity)).is_some())
            .map(|(owner, arity)| [db[owner].name.into(), Cell::size(arity)])
            .collect();
        let found: Vec<_> = defined.iter().map(|hook| machine.term("hook", hook)).collect();
        let found = machine.heap.list(found);
        Ok(machine.unify(hooks, found))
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
