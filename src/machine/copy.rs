//! The one copier, for solutions, exceptions, global variables, records and tables.
//!
//! The solver's store does not outlive backtracking, so a copy holds its constraints as goals, and
//! posts them when it is unpacked. A term with none, which is nearly every one, is copied as it is.

use super::Machine;
use crate::error::Result;
use crate::term::{Atom, Cell, Heap, Layout, Record};

/// After copying more cells than this, the machine checks its limits at once.
const LARGE_COPY: usize = 1 << 10;

/// A term with its constraints, off the heap.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct Stored {
    pub record: Record,
    is_constrained: bool,
}

/// A copy on the heap whose variables are still plain.
#[derive(Clone, Copy)]
pub struct Packed {
    pub term: Cell,
    /// `[]`, or `att(Pairs, Goals)`: each `[Variable|Attributes]`, and the solver's constraints.
    pub constraints: Cell,
}

impl Packed {
    pub(super) fn of(heap: &Heap, copy: Cell, is_constrained: bool) -> Packed {
        let (term, constraints) =
            is_constrained.then(|| heap.uncons(copy)).flatten().unwrap_or((copy, Cell::NIL));
        Packed { term, constraints }
    }
}

impl Stored {
    pub fn restore(&self, heap: &mut Heap) -> Packed {
        let copy = heap.restore(&self.record);
        Packed::of(heap, copy, self.is_constrained)
    }

    pub fn memory_bytes(&self) -> usize {
        self.record.memory_bytes()
    }
}

impl Machine {
    /// Has the recorder copy `term` without its constraints.
    #[inline]
    pub fn copy_bare(&mut self, term: Cell, layout: Layout) {
        self.recorder.copy(&mut self.heap, term, layout);
        if self.recorder.image().len() > LARGE_COPY {
            self.request_safe_point();
        }
    }

    /// Has the recorder copy `term`, or else `[Term|Constraints]`, and tells whether it was that.
    #[inline]
    pub(super) fn copy_whole(&mut self, term: Cell, layout: Layout) -> Result<bool> {
        self.copy_bare(term, layout);
        let is_constrained = self.recorder.dropped_attributes();
        if is_constrained {
            let (vars, goals) = self.constraints_of(term)?;
            let pairs: Vec<_> =
                vars.iter().map(|&var| self.heap.cons(var, self.attributes(var))).collect();
            let parts = [self.heap.list(pairs), self.heap.list(goals)];
            let constraints = self.heap.compound(Atom::ATT, &parts);
            let whole = self.heap.cons(term, constraints);
            self.copy_bare(whole, layout);
        }
        self.ensure_cells(self.recorder.image().len())?;
        Ok(is_constrained)
    }

    /// A record of `term` without its constraints, as for a clause.
    pub fn record(&mut self, term: Cell) -> Record {
        self.record_as(term, Layout::Any)
    }

    pub fn record_as(&mut self, term: Cell, layout: Layout) -> Record {
        self.copy_bare(term, layout);
        self.recorder.take_record()
    }

    pub fn store(&mut self, term: Cell, layout: Layout) -> Result<Stored> {
        let is_constrained = self.copy_whole(term, layout)?;
        Ok(Stored { record: self.recorder.take_record(), is_constrained })
    }

    /// Like [`Machine::store`], without the constraints, and so with no way to fail.
    pub(super) fn store_bare(&mut self, term: Cell) -> Stored {
        Stored { record: self.record(term), is_constrained: false }
    }

    pub fn pack(&mut self, term: Cell) -> Result<Packed> {
        let is_constrained = self.copy_whole(term, Layout::Any)?;
        let copy = self.heap.restore_image(self.recorder.image());
        Ok(Packed::of(&self.heap, copy, is_constrained))
    }

    /// Gives the variables their attributes, and has their constraints posted before the next step.
    #[inline]
    pub fn unpack(&mut self, Packed { term, constraints }: Packed) -> Cell {
        if constraints != Cell::NIL {
            self.reinstate(constraints);
        }
        term
    }

    fn reinstate(&mut self, constraints: Cell) {
        let Some([pairs, goals]) = self.heap.args_of(constraints, Atom::ATT) else { return };
        for pair in self.heap.list_items(pairs).0 {
            if let Some((var, chain)) = self.heap.uncons(pair)
                && self.heap.deref(var).is_var()
                && self.heap.args_of::<3>(chain, Atom::ATT).is_some()
            {
                let attributed = self.make_attributed(self.heap.deref(var));
                self.set_attributes(attributed, chain);
            }
        }
        for goal in self.heap.list_items(goals).0.into_iter().filter(|goal| !goal.is_var()) {
            self.schedule(goal);
        }
    }

    /// A copy of `term` with fresh variables under the same constraints.
    pub fn copy_term(&mut self, term: Cell) -> Result<Cell> {
        self.pack(term).map(|packed| self.unpack(packed))
    }

    /// A copy of `term` with fresh variables that have no attributes.
    pub fn copy_plain(&mut self, term: Cell) -> Cell {
        self.copy_bare(term, Layout::Any);
        self.heap.restore_image(self.recorder.image())
    }
}
