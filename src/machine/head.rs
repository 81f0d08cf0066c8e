//! Unifying a call with the head of a stored clause, and copying only what it binds variables to.

use super::Machine;
use crate::database::{Shape, StoredClause};
use crate::term::{Atom, Cell, Functor, Tag};

/// The values of a small record's variables, by their places in it.
struct Bindings {
    values: [Cell; Shape::MOST_CELLS],
    is_set: u64,
}

impl Bindings {
    /// The value of the variable `var`, or else nothing, and it has `first` from now on.
    #[inline(always)]
    fn get_or_set(&mut self, var: Cell, first: Cell) -> Option<Cell> {
        let place = var.index() % Shape::MOST_CELLS;
        if self.is_set >> place & 1 == 1 {
            return Some(self.values[place]);
        }
        (self.values[place], self.is_set) = (first, self.is_set | 1 << place);
        None
    }
}

/// The functor, if it has one, and the arguments of a compound term in a record.
#[inline(always)]
fn parts(cells: &[Cell], term: Cell) -> (Option<Cell>, &[Cell]) {
    let index = term.index();
    match term.tag() {
        Tag::List => (None, &cells[index..index + 2]),
        _ => (Some(cells[index]), &cells[index + 1..][..Functor::from_cell(cells[index]).arity()]),
    }
}

impl Machine {
    /// Unifies the clause's head with the registers, and gives its body.
    #[inline(always)]
    pub(super) fn unify_head(&mut self, clause: &StoredClause, arity: usize) -> Option<Cell> {
        let (args, fact) = (&clause.arguments()[..arity], Cell::atom(Atom::TRUE));
        match clause.shape {
            Shape::Flat => (0..arity)
                .all(|index| self.unify_const(self.registers[index], args[index]))
                .then_some(fact),
            Shape::SmallTree => {
                let cells = clause.term.cells();
                let bindings = &mut Bindings { values: [Cell::from_bits(0); _], is_set: 0 };
                let mut args = args.iter().enumerate();
                args.all(|(index, &arg)| {
                    self.unify_part(self.registers[index], arg, cells, bindings)
                })
                .then(|| {
                    if clause.is_fact { fact } else { self.copy_part(cells[3], cells, bindings) }
                })
            }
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

    #[inline(always)]
    fn unify_part(
        &mut self,
        term: Cell,
        part: Cell,
        cells: &[Cell],
        bindings: &mut Bindings,
    ) -> bool {
        if part.is_var() {
            bindings.get_or_set(part, term).is_none_or(|value| self.unify(term, value))
        } else if part.is_compound() {
            self.unify_compound(self.heap.deref(term), part, cells, bindings)
        } else {
            self.unify_const(term, part)
        }
    }

    fn unify_compound(
        &mut self,
        term: Cell,
        part: Cell,
        cells: &[Cell],
        bindings: &mut Bindings,
    ) -> bool {
        if term.is_var() {
            let copy = self.copy_compound(part, cells, bindings);
            return self.unify(term, copy);
        }
        let (functor, args) = parts(cells, part);
        let first = term.index() + usize::from(functor.is_some());
        term.tag() == part.tag()
            && functor.is_none_or(|functor| functor == self.heap.get(term.index()))
            && (first..)
                .zip(args)
                .all(|(index, &arg)| self.unify_part(self.heap.get(index), arg, cells, bindings))
    }

    fn copy_part(&mut self, part: Cell, cells: &[Cell], bindings: &mut Bindings) -> Cell {
        if part.is_var() {
            let fresh = self.heap.new_var();
            return bindings.get_or_set(part, fresh).unwrap_or(fresh);
        }
        if part.is_compound() { self.copy_compound(part, cells, bindings) } else { part }
    }

    fn copy_compound(&mut self, part: Cell, cells: &[Cell], bindings: &mut Bindings) -> Cell {
        let (functor, args) = parts(cells, part);
        let header = usize::from(functor.is_some());
        let start = self.heap.allocate(header + args.len());
        functor.into_iter().for_each(|functor| self.heap.set(start, functor));
        for (index, &arg) in (start + header..).zip(args) {
            let own = Cell::pointer(Tag::Ref, index);
            let value = match arg {
                _ if arg.is_var() => bindings.get_or_set(arg, own).unwrap_or(own),
                _ if arg.is_compound() => self.copy_compound(arg, cells, bindings),
                _ => arg,
            };
            self.heap.set(index, value);
        }
        part.with_index(start)
    }
}
