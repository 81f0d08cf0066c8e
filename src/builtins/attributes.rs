//! Attributes of variables. What happens when one is bound is in `library(attributes)`.

use crate::error::{Error, Result};
use crate::machine::Machine;
use crate::term::{Atom, Cell, Tag};

builtins! {
    /// `Term` is a variable with an attribute or a constraint.
    fn attvar(machine, term: Cell) {
        Ok(machine.is_constrained(term))
    }

    /// `Variable` has the attribute `Value` for `Module`.
    fn get_attr(machine, variable: Cell, module: Atom, value: Cell) {
        let mut chain = chain_of(machine, variable);
        while let Some([name, found, rest]) = machine.heap.args_of(chain, Atom::ATT) {
            if machine.heap.deref(name) == module.into() {
                return Ok(machine.unify(value, found));
            }
            chain = rest;
        }
        Ok(false)
    }

    /// Gives `Variable` the attribute `Value` for `Module`, until backtracking. Binding it then
    /// calls `Module:attr_unify_hook(Value, Other)`.
    fn put_attr(machine, variable: Cell, module: Atom, value: Cell) {
        let mut attributes = attributes_of(machine, chain_of(machine, variable));
        match attributes.iter_mut().find(|[name, _]| *name == module.into()) {
            Some(old) => old[1] = value,
            None => attributes.push([module.into(), value]),
        }
        set(machine, variable, attributes)
    }

    /// Removes the attribute for `Module` from `Variable`, if it has one.
    fn del_attr(machine, variable: Cell, module: Atom) {
        let mut attributes = attributes_of(machine, chain_of(machine, variable));
        attributes.retain(|[name, _]| *name != module.into());
        Ok(variable.tag() != Tag::Attributed || set(machine, variable, attributes)?)
    }

    /// `Attributes` is all that `Variable` has, as `att(Module, Value, Rest)`, ending in `[]`.
    fn get_attrs(machine, variable: Cell, attributes: Cell) {
        let chain = chain_of(machine, variable);
        Ok(chain != Cell::NIL && machine.unify(attributes, chain))
    }

    /// Replaces all the attributes of `Variable`.
    fn put_attrs(machine, variable: Cell, attributes: Cell) {
        set(machine, variable, attributes_of(machine, attributes))
    }

    /// Removes all the attributes of `Variable`.
    fn del_attrs(machine, variable: Cell) {
        Ok(variable.tag() != Tag::Attributed || set(machine, variable, Vec::new())?)
    }

    /// `Variables` are those with attributes or constraints that can be reached from `Term`.
    fn term_attvars(machine, term: Cell, variables: Cell) {
        let (vars, _) = machine.constraints_of(term)?;
        let list = machine.heap.list(vars);
        Ok(machine.unify(variables, list))
    }

    /// Like `term_attvars/2`, with the solver's constraints on them as goals.
    fn "$constraints"(machine, term: Cell, variables: Cell, goals: Cell) {
        let (vars, constraints) = machine.constraints_of(term)?;
        let (vars, constraints) = (machine.heap.list(vars), machine.heap.list(constraints));
        Ok(machine.unify(variables, vars) && machine.unify(goals, constraints))
    }

    /// The constrained variables that are younger than the structure `Mark`, oldest first, whether
    /// or not they can be reached.
    fn "$attvars_since"(machine, mark: Cell, variables: Cell) {
        if mark.tag() != Tag::Struct {
            return Err(Error::expected("compound", mark));
        }
        let (mut vars, mut index) = (Vec::new(), mark.index());
        while let Some(&cell) = machine.heap.cells().get(index) {
            if cell == Cell::pointer(Tag::Attributed, index) && machine.is_constrained(cell) {
                vars.push(cell);
            }
            index += 1 + cell.raw_words();
        }
        let list = machine.heap.list(vars);
        Ok(machine.unify(variables, list))
    }
}

fn chain_of(machine: &Machine, variable: Cell) -> Cell {
    if variable.tag() == Tag::Attributed { machine.attributes(variable) } else { Cell::NIL }
}

/// The `[module, value]` pairs of a chain. One longer than the heap would be a cycle.
fn attributes_of(machine: &Machine, mut chain: Cell) -> Vec<[Cell; 2]> {
    let next = || {
        let [name, value, rest] = machine.heap.args_of(chain, Atom::ATT)?;
        chain = rest;
        Some([machine.heap.deref(name), value])
    };
    std::iter::from_fn(next).take(machine.heap.top()).collect()
}

fn set(machine: &mut Machine, variable: Cell, attributes: Vec<[Cell; 2]>) -> Result<bool> {
    if !variable.is_var() {
        return Err(Error::uninstantiation(variable));
    }
    let link =
        |rest, [name, value]: [Cell; 2]| machine.heap.compound(Atom::ATT, &[name, value, rest]);
    let chain = attributes.into_iter().rev().fold(Cell::NIL, link);
    let attributed = machine.make_attributed(variable);
    machine.set_attributes(attributed, chain);
    Ok(true)
}
