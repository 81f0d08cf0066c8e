//! Turns a predicate into a wrapper that calls its own clauses through a table.

use crate::builtins::arguments::callable;
use crate::builtins::declarations::{check_not_reserved, declare, qualified_indicator};
use crate::compile::ModuleId;
use crate::database::{End, Procedure};
use crate::error::{Error, Result};
use crate::machine::{Goal, Machine};
use crate::term::{Atom, Cell, Functor};

pub fn table(machine: &mut Machine, item: Goal) -> Result<()> {
    let (module, functor, modes) = match machine.parts(item.term) {
        Some(("/" | "//", [_, _])) => qualified_indicator(machine, item)
            .map(|(module, functor)| (module, functor, Vec::new()))?,
        _ => (item.module, callable(machine, item.term)?, machine.heap.args(item.term).to_vec()),
    };
    check_not_reserved(machine, module, functor)?;
    let inner_name = machine.program.atoms.intern(&format!(
        "{}{}",
        machine.program.atoms.text(functor.name()),
        Procedure::TABLED_SUFFIX
    ));
    let wrapper = wrapper(machine, module, functor, inner_name, &modes)?;
    let (pred, inner) = (
        machine.predicate(module, functor),
        machine.predicate(module, Functor::new(inner_name, functor.arity())),
    );
    declare(machine, inner, |_| ());
    if machine.program.db[pred].procedure().is_some_and(|procedure| procedure.tabled.is_none()) {
        for clause in machine.program.db[pred].clauses.iter().cloned().collect::<Vec<_>>() {
            machine.program.db.add_clause(inner, clause.term.clone(), clause.origin, End::Back);
        }
    }
    machine.erase_all(pred, |_| true);
    declare(machine, pred, |procedure| procedure.tabled = Some(inner));
    let wrapper = machine.record(wrapper);
    machine.program.db.add_clause(pred, wrapper, None, End::Back);
    Ok(())
}

/// The wrapper's one clause. An argument with a mode is left out of the table's goal.
fn wrapper(
    machine: &mut Machine,
    module: ModuleId,
    functor: Functor,
    inner: Atom,
    modes: &[Cell],
) -> Result<Cell> {
    let head = machine.heap.most_general(functor);
    let (mut key, mut inner_args) = (Vec::new(), machine.heap.args(head).to_vec());
    let (mut kept_modes, mut found, mut results) = (Vec::new(), Vec::new(), Vec::new());
    for (position, arg) in inner_args.iter_mut().enumerate() {
        match modes.get(position).and_then(|&mode| Some((mode, machine.parts(mode)?))) {
            None | Some((_, ("index" | "+", []))) => key.push(*arg),
            Some((
                mode,
                ("min" | "max" | "first" | "last" | "sum" | "-", []) | ("lattice" | "po", [_]),
            )) => {
                kept_modes.push(mode);
                results.push(std::mem::replace(arg, machine.heap.new_var()));
                found.push(*arg);
            }
            Some((mode, _)) => return Err(Error::domain("tabled_mode", mode)),
        }
    }
    let [variant, worker] = [(functor.name(), key), (inner, inner_args)].map(|(name, args)| {
        let term = machine.heap.callable(name, &args);
        machine.qualified(Goal { module, term })
    });
    let body = if kept_modes.is_empty() {
        let id = machine.heap.new_var();
        let call = machine.term("table", &[variant, Cell::NIL, id, worker]);
        machine.term("$tabled", &[call])
    } else {
        let [modes, found, results] =
            [kept_modes, found, results].map(|items| machine.heap.list(items));
        let variant = machine.heap.cons(Cell::size(functor.arity()), variant);
        machine.term("$tabled_with_modes", &[variant, worker, modes, found, results])
    };
    Ok(machine.heap.compound(Atom::NECK, &[head, body]))
}
