//! Global variables. Each is the argument of a term on the heap, so reading one copies nothing.

use crate::error::{Error, Result};
use crate::machine::Machine;
use crate::term::{Atom, Cell};

builtins! {
    /// Gives the global variable `Name` a copy of `Value`, which survives backtracking.
    fn nb_setval(machine, name: Atom, value: Cell) {
        let index = place(machine, name);
        machine.assign_forever(index, value);
        Ok(true)
    }

    /// Like `nb_setval/2`, without the copy.
    fn nb_linkval(machine, name: Atom, value: Cell) {
        let index = place(machine, name);
        machine.keep_heap();
        machine.heap.set(index, value);
        Ok(true)
    }

    /// Gives the global variable `Name` the value `Value`, until backtracking.
    fn b_setval(machine, name: Atom, value: Cell) {
        let index = place(machine, name);
        machine.assign(index, value);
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
        let with_value = |&name: &Atom| Some((name, value_of(machine, name)?));
        let found: Vec<_> = machine.globals.keys().filter_map(with_value).collect();
        let pairs =
            found.into_iter().map(|(name, value)| machine.heap.cons(name.into(), value)).collect();
        let wanted = machine.heap.cons(name, value);
        Ok(machine.unify_each(wanted, pairs))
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
        machine.globals.insert(name, machine.heap.compound(Atom::VAR, &[Atom::NO_VALUE.into()]));
        machine.keep_heap();
    }
    machine.heap.arg_range(machine.globals[&name]).start
}

#[inline]
pub fn value_of(machine: &Machine, name: Atom) -> Option<Cell> {
    let value = machine.heap.args(*machine.globals.get(&name)?)[0];
    (value != Atom::NO_VALUE.into()).then_some(value)
}

fn get(machine: &mut Machine, name: Atom, value: Cell) -> Result<bool> {
    let found = value_of(machine, name).ok_or_else(|| Error::existence("variable", name))?;
    Ok(machine.unify(value, found))
}
