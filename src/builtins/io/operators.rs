//! Declaring operators, and asking about them.

use super::options::bound_items;
use crate::error::{Error, Result};
use crate::machine::Machine;
use crate::syntax::{Fixity, Specifier};
use crate::term::{Atom, Cell};

builtins! {
    /// Declares `Names`, one or a list, as operators of `Type`, such as `xfx`. Priority 0 removes
    /// them.
    fn op(machine, priority: Cell, type_: Cell, names: Cell) {
        let (priority, specifier, names) = declaration(machine, priority, type_, names)?;
        for name in names {
            machine.program.operators.define(&mut machine.program.atoms, priority, specifier, name);
        }
        Ok(true)
    }

    /// `Name` is an operator of `Type` and `Priority`.
    fn current_op(machine, priority: Cell, type_: Cell, name: Cell) -> Flow {
        let name = unqualified(machine, name)?;
        if !priority.is_var() && priority_of(priority).is_err() {
            return Err(Error::domain("operator_priority", priority));
        }
        if !type_.is_var() && specifier_of(machine, type_).is_err() {
            return Err(Error::domain("operator_specifier", type_));
        }
        if !name.is_var() && name.as_atom().is_none() {
            return Err(Error::type_("atom", name));
        }
        let is_wanted = |found: Atom| name.is_var() || name == found.into();
        let operators: Vec<_> =
            machine.program.operators.iter().filter(|found| is_wanted(found.0)).collect();
        let mut found = Vec::new();
        for (name, operator) in operators {
            let type_ = machine.atom(operator.specifier.name());
            found.push(machine.heap.list([
                Cell::int(operator.priority.into()),
                type_,
                name.into(),
            ]));
        }
        let wanted = machine.heap.list([priority, type_, name]);
        Ok(machine.unify_each(wanted, found))
    }
}

/// The arguments of `op/3`, checked.
pub fn declaration(
    machine: &mut Machine,
    priority: Cell,
    type_: Cell,
    names: Cell,
) -> Result<(u16, Specifier, Vec<Atom>)> {
    let names = unqualified(machine, names)?;
    if [priority, type_, names].into_iter().any(Cell::is_var) {
        return Err(Error::instantiation());
    }
    let is_single = names != Cell::NIL && names.as_atom().is_some();
    let names = if is_single { vec![names] } else { bound_items(machine, names)? };
    let (priority, specifier) = (priority_of(priority)?, specifier_of(machine, type_)?);
    let checked = |name: Cell| {
        let atom = name.as_atom().ok_or_else(|| Error::type_("atom", name))?;
        let has = |fixity| machine.program.operators.get(atom, fixity).is_some();
        let is_refused = match (atom, specifier.fixity()) {
            (Atom::COMMA, _) => return Err(Error::permission("modify", "operator", name)),
            (Atom::BAR, fixity) => fixity != Fixity::Infix || (1..=1000).contains(&priority),
            (Atom::NIL | Atom::CURLY, _) => true,
            (_, Fixity::Infix) => machine.program.flags.iso && priority > 0 && has(Fixity::Postfix),
            (_, Fixity::Postfix) => machine.program.flags.iso && priority > 0 && has(Fixity::Infix),
            (_, Fixity::Prefix) => false,
        };
        if is_refused { Err(Error::permission("create", "operator", name)) } else { Ok(atom) }
    };
    Ok((priority, specifier, names.into_iter().map(checked).collect::<Result<_>>()?))
}

fn unqualified(machine: &mut Machine, term: Cell) -> Result<Cell> {
    Ok(machine.strip_module(machine.context, term)?.term)
}

fn priority_of(term: Cell) -> Result<u16> {
    match term.as_int().ok_or_else(|| Error::type_("integer", term))? {
        priority @ 0..=1200 => Ok(priority as u16),
        _ => Err(Error::domain("operator_priority", term)),
    }
}

fn specifier_of(machine: &Machine, term: Cell) -> Result<Specifier> {
    let name =
        machine.program.atoms.text(term.as_atom().ok_or_else(|| Error::type_("atom", term))?);
    Specifier::from_name(name).ok_or_else(|| Error::domain("operator_specifier", term))
}
