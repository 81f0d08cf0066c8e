//! Declaring operators, and asking about them.

use super::options::bound_items;
use crate::compile::ModuleId;
use crate::error::{Error, Result};
use crate::machine::{Goal, Machine};
use crate::syntax::{Declaration, Fixity, Specifier};
use crate::term::{Atom, Cell};

builtins! {
    /// Declares `Names`, one or a list, as operators of `Type`, such as `xfx`. Priority 0 removes
    /// them. They belong to the module that qualifies them, or is being loaded, or else to `user`.
    fn op(machine, priority: Cell, type_: Cell, names: Cell) {
        declare(machine, machine.source_module(), [priority, type_, names]).map(|_| true)
    }

    /// `Name` is an operator of `Type` and `Priority`.
    fn current_op(machine, priority: Cell, type_: Cell, name: Cell) -> Flow {
        let Goal { module, term: name } = machine.strip_module(machine.source_module(), name)?;
        if !priority.is_var() && priority_of(priority).is_err() {
            return Err(Error::domain("operator_priority", priority));
        }
        if !type_.is_var() && specifier_of(machine, type_).is_err() {
            return Err(Error::domain("operator_specifier", type_));
        }
        if !name.is_var() && name.as_atom().is_none() {
            return Err(Error::type_("atom", name));
        }
        let operators = machine.program.db.operators(module).list(name.as_atom());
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

/// Does what `op/3` does in `module`, and tells what it has declared.
pub fn declare(
    machine: &mut Machine,
    module: ModuleId,
    arguments: [Cell; 3],
) -> Result<Vec<Declaration>> {
    let [priority, type_, names] = arguments.map(|term| machine.heap.deref(term));
    let Goal { module, term: names } = machine.strip_module(module, names)?;
    if [priority, type_, names].into_iter().any(Cell::is_var) {
        return Err(Error::instantiation());
    }
    let is_single = names != Cell::NIL && names.as_atom().is_some();
    let names = if is_single { vec![names] } else { bound_items(machine, names)? };
    let (priority, specifier) = (priority_of(priority)?, specifier_of(machine, type_)?);
    let checked = |name: Cell| {
        let atom = name.as_atom().ok_or_else(|| Error::type_("atom", name))?;
        let has = |fixity| machine.program.db.operators(module).get(atom, fixity).is_some();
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
    let declared = |name| checked(name).map(|name| Declaration { priority, specifier, name });
    let declarations = names.into_iter().map(declared).collect::<Result<Vec<_>>>()?;
    for &declaration in &declarations {
        machine.program.atoms.pin(declaration.name);
        machine.program.db.declare_operator(module, declaration);
    }
    Ok(declarations)
}

pub fn priority_of(term: Cell) -> Result<u16> {
    match term.as_int().ok_or_else(|| Error::type_("integer", term))? {
        priority @ 0..=1200 => Ok(priority as u16),
        _ => Err(Error::domain("operator_priority", term)),
    }
}

pub fn specifier_of(machine: &Machine, term: Cell) -> Result<Specifier> {
    let name =
        machine.program.atoms.text(term.as_atom().ok_or_else(|| Error::type_("atom", term))?);
    Specifier::from_name(name).ok_or_else(|| Error::domain("operator_specifier", term))
}
