//! Global variables. Each is the argument of a term on the heap, so reading one copies nothing.
//!
//! A second argument is `[]`, or `[Done|Constraints]` for a value that has some. Reading the value
//! posts them and binds `Done`, and backtracking undoes both.

use crate::error::{Error, Result};
use crate::machine::{Machine, Packed};
use crate::term::{Atom, Cell};

builtins! {
    /// Gives the global variable `Name` a copy of `Value`, which survives backtracking.
    fn nb_setval(machine, name: Atom, value: Cell) {
        let index = place(machine, name);
        let Packed { term, mut constraints } = match value.is_pointer() {
            true => machine.pack(value)?,
            false => Packed { term: value, constraints: Cell::NIL },
        };
        if constraints != Cell::NIL {
            let done = machine.heap.new_var();
            constraints = machine.heap.cons(done, constraints);
        }
        if value.is_pointer() {
            machine.keep_heap();
        }
        machine.heap.set(index, term);
        machine.heap.set(index + 1, constraints);
        Ok(true)
    }

    /// Like `nb_setval/2`, without the copy.
    fn nb_linkval(machine, name: Atom, value: Cell) {
        let index = place(machine, name);
        machine.keep_heap();
        machine.heap.set(index, value);
        machine.heap.set(index + 1, Cell::NIL);
        Ok(true)
    }

    /// Gives the global variable `Name` the value `Value`, until backtracking.
    fn b_setval(machine, name: Atom, value: Cell) {
        let index = place(machine, name);
        machine.assign(index, value);
        if machine.heap.get(index + 1) != Cell::NIL {
            machine.assign(index + 1, Cell::NIL);
        }
        Ok(true)
    }

    /// `Value` is that of the global variable `Name`.
    fn nb_getval(machine, name: Atom, value: Cell) {
        get(machine, name, value)
    }

    /// The same as `nb_getval/2`.
    fn b_getval(machine, name: Atom, value: Cell) {
        get(machine, name, value)
    }

    /// `Name` is a global variable, and `Value` its value.
    fn nb_current(machine, name: Cell, value: Cell) -> Flow {
        if let Some(name) = name.as_atom() {
            return Ok(value_of(machine, name).is_some_and(|it| machine.unify(value, it)).into());
        }
        let names: Vec<_> = machine.globals.keys().copied().collect();
        let found: Vec<_> =
            names.into_iter().filter_map(|name| Some((name, value_of(machine, name)?))).collect();
        let pairs =
            found.into_iter().map(|(name, value)| machine.heap.cons(name.into(), value)).collect();
        let wanted = machine.heap.cons(name, value);
        Ok(machine.unify_each(wanted, pairs))
    }

    /// Like `b_getval/2`, and `Value` is `[]` if there is no such variable.
    fn "$global"(machine, name: Atom, value: Cell) {
        let found = value_of(machine, name).unwrap_or(Cell::NIL);
        Ok(machine.unify(value, found))
    }

    /// Removes the global variable `Name`.
    fn nb_delete(machine, name: Atom) {
        machine.globals.shift_remove(&name);
        Ok(true)
    }
}

/// The heap index of the variable's value. A new one has none, which backtracking may restore.
fn place(machine: &mut Machine, name: Atom) -> usize {
    if !machine.globals.contains_key(&name) {
        machine.program.atoms.pin(name);
        machine
            .globals
            .insert(name, machine.heap.compound(Atom::VAR, &[Atom::NO_VALUE.into(), Cell::NIL]));
        machine.keep_heap();
    }
    machine.heap.arg_range(machine.globals[&name]).start
}

#[inline]
pub fn value_of(machine: &mut Machine, name: Atom) -> Option<Cell> {
    let index = machine.heap.arg_range(*machine.globals.get(&name)?).start;
    let term = Some(machine.heap.get(index)).filter(|&value| value != Atom::NO_VALUE.into())?;
    if let Some((done, constraints)) = machine.heap.uncons(machine.heap.get(index + 1))
        && machine.heap.deref(done).is_var()
    {
        machine.unify_const(done, Atom::TRUE.into());
        machine.unpack(Packed { term, constraints });
    }
    Some(term)
}

fn get(machine: &mut Machine, name: Atom, value: Cell) -> Result<bool> {
    let found = value_of(machine, name).ok_or_else(|| Error::existence("variable", name))?;
    Ok(machine.unify(value, found))
}
