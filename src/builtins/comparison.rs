//! Comparing, matching and hashing terms.

use super::arguments::{Compound, Out};
use crate::error::Error;
use crate::machine::{Flow, Machine};
use crate::term::{Atom, Cell};
use std::cmp::Ordering;
use std::hash::{BuildHasher, Hash, Hasher};

builtins! {
    /// `Order` is `<`, `=` or `>`, by the standard order of terms.
    fn compare(machine, order: Out<Atom>, left: Cell, right: Cell) {
        if order
            .value
            .is_some_and(|given| ![Atom::LESS, Atom::EQUAL, Atom::GREATER].contains(&given))
        {
            return Err(Error::domain("order", order.term));
        }
        let found = match machine.order().compare(left, right) {
            Ordering::Less => Atom::LESS,
            Ordering::Equal => Atom::EQUAL,
            Ordering::Greater => Atom::GREATER,
        };
        Ok(machine.unify_const(order.term, found.into()))
    }

    /// The terms are the same but for the names of their variables.
    fn "=@="(machine, left: Cell, right: Cell) {
        Ok(machine.heap.are_variants(left, right))
    }

    /// The terms differ in more than the names of their variables.
    fn "\\=@="(machine, left: Cell, right: Cell) {
        Ok(!machine.heap.are_variants(left, right))
    }

    /// The terms are identical or cannot unify, so no binding can change how they compare.
    fn "?="(machine, left: Cell, right: Cell) {
        Ok(bindings_to_unify(machine, left, right).is_none_or(|bindings| bindings.is_empty()))
    }

    /// `Unifier` is the list of `Variable = Value` that would unify the terms.
    fn unifiable(machine, left: Cell, right: Cell, unifier: Cell) {
        let Some(bindings) = bindings_to_unify(machine, left, right) else { return Ok(false) };
        let equations: Vec<_> =
            bindings.iter().rev().map(|pair| machine.heap.compound(Atom::EQUAL, pair)).collect();
        let list = machine.heap.list(equations);
        Ok(machine.unify(unifier, list))
    }

    /// Unifies the terms, unless that would make a cyclic term.
    fn unify_with_occurs_check(machine, left: Cell, right: Cell) {
        Ok(machine.unify_with_occurs_check(left, right))
    }

    /// `=/2`, while the flag `occurs_check` is on.
    fn "$unify"(machine, left: Cell, right: Cell) {
        Ok(machine.unify(left, right))
    }

    /// `Specific` is an instance of `General`. Nothing is bound.
    fn subsumes_term(machine, general: Cell, specific: Cell) -> Flow {
        let subsumes = machine.subsumes(general, specific);
        if !subsumes || !machine.heap.contains(general, |part| machine.is_constrained(part)) {
            return Ok(subsumes.into());
        }
        // Only their constraints can tell whether the variables take these values.
        let unification = machine.heap.compound(Atom::EQUAL, &[general, specific]);
        let refuted = machine.heap.compound(Atom::NOT_PROVABLE, &[unification]);
        Ok(Flow::Call(machine.library_goal("\\+", &[refuted])))
    }

    /// `subsumes_term/2` for the head of a `=>` rule, which has no constraints.
    fn "$subsumes"(machine, general: Cell, specific: Cell) {
        Ok(machine.subsumes(general, specific))
    }

    /// The terms are one and the same in memory.
    fn same_term(machine, left: Cell, right: Cell) {
        Ok(left == right || !left.is_compound() && machine.heap.same_root(left, right))
    }

    /// `Hash` is an integer that is the same for equal terms. It stays unbound unless `Term` is
    /// ground.
    fn term_hash(machine, term: Cell, hash: Cell) {
        let (value, seems_ground) = variant_hash(machine, term);
        Ok(!seems_ground.unwrap_or_else(|| machine.heap.is_ground(term)) || machine.unify(hash, value))
    }

    /// `Position` is that of the argument of `Slots` where `Key` belongs, or 0 if `Key` is not
    /// ground.
    fn "$hash_slot"(machine, key: Cell, slots: Compound, position: Cell) {
        let size = machine.heap.arg_range(slots.0).len() as u32;
        let slot = machine.heap.ground_hash(key).and_then(|hash| hash.checked_rem(size));
        Ok(machine.unify_const(position, Cell::int(slot.map_or(0, |slot| i64::from(slot) + 1))))
    }

    /// `Hash` is an integer that is the same for terms that are variants.
    fn variant_hash(machine, term: Cell, hash: Cell) {
        Ok(machine.unify(hash, variant_hash(machine, term).0))
    }
}

/// The variables that unifying would bind, with their values, if it would succeed.
fn bindings_to_unify(machine: &mut Machine, left: Cell, right: Cell) -> Option<Vec<[Cell; 2]>> {
    machine.speculate(|machine, start| {
        let with_value = |machine: &Machine, var: Cell| [var, machine.heap.get(var.index())];
        machine.unify(left, right).then(|| {
            machine.bound_since(start).iter().map(|&var| with_value(machine, var)).collect()
        })
    })
}

/// The same in every run, as it goes by the text of atoms. It looks at the first parts only, so
/// that how a term is shared makes no difference. With it comes whether the term is ground, if those
/// parts tell.
fn variant_hash(machine: &Machine, term: Cell) -> (Cell, Option<bool>) {
    const PARTS: usize = 1000;
    let (mut hasher, mut parts) = (foldhash::quality::FixedState::with_seed(0).build_hasher(), 0);
    let (Machine { heap, program, .. }, mut is_ground) = (machine, true);
    let is_long = heap.contains(term, |part| {
        if part.is_int() {
            part.hash(&mut hasher)
        } else if part.is_var() {
            is_ground = false;
            0.hash(&mut hasher)
        } else if let Some(functor) = heap.functor(part) {
            program.atoms.text(functor.name()).hash(&mut hasher);
            part.is_compound().then(|| functor.arity().hash(&mut hasher));
        } else {
            heap.box_cells(part).hash(&mut hasher)
        }
        parts += 1;
        parts == PARTS
    });
    (Cell::int((hasher.finish() >> 40) as i64), (!is_long).then_some(is_ground))
}
