//! Unifying a call with the head of a stored clause, and copying only what it binds variables to.

use super::{Machine, OccursCheck};
use crate::database::{Shape, StoredClause};
use crate::term::{Atom, Cell, Functor, Tag};
use std::mem::MaybeUninit;

/// A small record, and the values of its variables by their places in it.
struct Matching<'a> {
    cells: &'a [Cell],
    values: [MaybeUninit<Cell>; Shape::MOST_CELLS],
    is_set: u64,
}

impl<'a> Matching<'a> {
    /// The value of the variable `var`, or else nothing, and it has `first` from now on.
    #[inline(always)]
    fn get_or_set(&mut self, var: Cell, first: Cell) -> Option<Cell> {
        let place = var.index() % Shape::MOST_CELLS;
        if self.is_set >> place & 1 == 1 {
            // SAFETY: the bit was set along with the value.
            return Some(unsafe { self.values[place].assume_init() });
        }
        (self.values[place], self.is_set) = (MaybeUninit::new(first), self.is_set | 1 << place);
        None
    }

    /// The cells of a compound term: its functor, if it has one, and its arguments.
    #[inline(always)]
    fn cells_of(&self, term: Cell) -> &'a [Cell] {
        let cells = &self.cells[term.index()..];
        &cells[..if term.tag() == Tag::List { 2 } else { 1 + Functor::from_cell(cells[0]).arity() }]
    }
}

impl Machine {
    /// Unifies the clause's head with the registers, and gives its body.
    #[inline(always)]
    pub(super) fn unify_head(&mut self, clause: &StoredClause, arity: usize) -> Option<Cell> {
        let (args, fact) = (&clause.arguments()[..arity], Cell::atom(Atom::TRUE));
        match clause.shape {
            Shape::Flat => {
                for (index, &arg) in args.iter().enumerate() {
                    self.unify_const(self.registers[index], arg).then_some(())?;
                }
                Some(fact)
            }
            Shape::SmallTree => self.unify_small_tree(clause, args),
            Shape::Other => {
                let term = self.heap.restore(&clause.term);
                self.notice_growth_or_interrupt();
                let [head, body] =
                    if clause.is_fact { [term, fact] } else { self.heap.head_and_body(term) };
                let mut args = self.heap.arg_range(head).enumerate();
                args.all(|(register, index)| {
                    self.unify(self.registers[register], self.heap.get(index))
                })
                .then_some(body)
            }
        }
    }

    #[inline(never)]
    fn unify_small_tree(&mut self, clause: &StoredClause, args: &[Cell]) -> Option<Cell> {
        let (cells, values) = (clause.term.cells(), [const { MaybeUninit::uninit() }; _]);
        let matching = &mut Matching { cells, values, is_set: 0 };
        for (index, &arg) in args.iter().enumerate() {
            let term = self.registers[index];
            match arg.is_compound() {
                true => self.unify_compound(term, arg, matching),
                false => self.unify_leaf(term, arg, matching),
            }
            .then_some(())?;
        }
        Some(match if clause.is_fact { Atom::TRUE.into() } else { cells[3] } {
            body if body.is_compound() => self.copy_compound(body, matching),
            body if body.is_var() => {
                let fresh = self.heap.new_var();
                matching.get_or_set(body, fresh).unwrap_or(fresh)
            }
            body => body,
        })
    }

    #[inline(always)]
    fn unify_leaf(&mut self, term: Cell, leaf: Cell, matching: &mut Matching) -> bool {
        if !leaf.is_var() {
            return self.unify_const(term, leaf);
        }
        matching.get_or_set(leaf, term).is_none_or(|value| self.unify(term, value))
    }

    #[inline(always)]
    fn unify_compound(&mut self, term: Cell, part: Cell, matching: &mut Matching) -> bool {
        let term = self.heap.deref(term);
        if term.is_var() {
            let copy = self.copy_compound(part, matching);
            if self.occurs_check() != OccursCheck::Off {
                return self.unify(term, copy);
            }
            self.bind(term, copy);
            return true;
        }
        if term.tag() != part.tag() {
            return false;
        }
        // Functors are matched as constants are.
        for (index, &own) in (term.index()..).zip(matching.cells_of(part)) {
            let unified = match own.is_compound() {
                true => self.unify_inner(self.heap.get(index), own, matching),
                false => self.unify_leaf(self.heap.get(index), own, matching),
            };
            if !unified {
                return false;
            }
        }
        true
    }

    #[inline(always)]
    fn copy_compound(&mut self, part: Cell, matching: &mut Matching) -> Cell {
        let cells = matching.cells_of(part);
        let start = self.heap.allocate(cells.len());
        for (index, &cell) in (start..).zip(cells) {
            let own = Cell::pointer(Tag::Ref, index);
            let value = match cell {
                _ if cell.is_var() => matching.get_or_set(cell, own).unwrap_or(own),
                _ if cell.is_compound() => self.copy_inner(cell, matching),
                _ => cell,
            };
            self.heap.set(index, value);
        }
        part.with_index(start)
    }

    // Most heads are shallow, and need none of these calls.

    #[inline(never)]
    fn unify_inner(&mut self, term: Cell, part: Cell, matching: &mut Matching) -> bool {
        self.unify_compound(term, part, matching)
    }

    #[inline(never)]
    fn copy_inner(&mut self, part: Cell, matching: &mut Matching) -> Cell {
        self.copy_compound(part, matching)
    }
}
