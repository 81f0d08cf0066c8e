//! The variables of a term: finding them, numbering them, and copying with fresh ones.

use super::arguments::OutList;
use crate::error::Error;
use crate::machine::Packed;
use crate::term::{Atom, Cell, OrderedMap};

builtins! {
    /// `Term` has no unbound variable.
    fn ground(machine, term: Cell) {
        Ok(machine.heap.is_ground(term))
    }

    /// `Variable` is the first unbound variable of `Term`.
    fn nonground(machine, term: Cell, variable: Cell) {
        let mut first = term;
        let found = machine.heap.contains(term, |part| {
            first = part;
            part.is_var()
        });
        Ok(found && machine.unify(variable, first))
    }

    /// `Variables` are the distinct variables of `Term`, from left to right.
    fn term_variables(machine, term: Cell, variables: OutList) {
        let list = machine.heap.list(machine.heap.variables(term));
        Ok(machine.unify(variables.0, list))
    }

    /// Like `term_variables/2`, with a list that ends in `Tail`.
    fn term_variables(machine, term: Cell, variables: Cell, tail: Cell) {
        let list = machine.heap.list_with_tail(machine.heap.variables(term), tail);
        Ok(machine.unify(variables, list))
    }

    /// `Singletons` are the variables that occur once in `Term`.
    fn term_singletons(machine, term: Cell, singletons: Cell) {
        let mut counts = OrderedMap::<Cell, usize>::default();
        let cycles = machine.heap.cycle_entries(term);
        for root in std::iter::once(term).chain(cycles) {
            machine.heap.count_variables(root, &mut counts);
        }
        let list = machine
            .heap
            .list(counts.into_iter().filter(|(_, count)| *count == 1).map(|(var, _)| var));
        Ok(machine.unify(singletons, list))
    }

    /// Binds the variables of `Term` to `'$VAR'(Start)` and so on. `End` is the next number.
    fn numbervars(machine, term: Cell, start: i64, end: Cell) {
        let vars = machine.heap.variables(term);
        if vars.iter().any(|&var| machine.is_constrained(var)) {
            return Err(Error::type_("free_of_attvar", term));
        }
        for (&var, number) in vars.iter().zip(start..) {
            let number = machine.heap.integer(number);
            let name = machine.heap.compound(Atom::NUMBERED_VAR, &[number]);
            machine.bind(var, name);
        }
        let next = machine.heap.integer(start + vars.len() as i64);
        Ok(machine.unify(end, next))
    }

    /// `Copy` is `Term` with fresh variables, which have the same constraints.
    fn copy_term(machine, term: Cell, copy: Cell) {
        let made = machine.copy_term(term)?;
        Ok(machine.unify(copy, made))
    }

    /// Like `copy_term/2`, and no part of `Copy` is shared with `Term`.
    fn duplicate_term(machine, term: Cell, copy: Cell) {
        let made = machine.copy_term(term)?;
        Ok(machine.unify(copy, made))
    }

    /// `Packed` is a copy of `Term` with plain variables, from which `'$unpack'/2` makes one with
    /// its constraints.
    fn "$pack"(machine, term: Cell, packed: Cell) {
        let Packed { term, constraints } = machine.pack(term)?;
        let both = machine.heap.cons(term, constraints);
        Ok(machine.unify(packed, both))
    }

    fn "$unpack"(machine, packed: Cell, term: Cell) {
        let Some((copy, constraints)) = machine.heap.uncons(packed) else { return Ok(false) };
        let copy = machine.unpack(Packed { term: copy, constraints });
        Ok(machine.unify(term, copy))
    }

    /// `Copy` is `Term` with fresh variables that have no constraints.
    fn copy_term_nat(machine, term: Cell, copy: Cell) {
        let made = machine.copy_plain(term);
        Ok(machine.unify(copy, made))
    }
}
