//! Where the machine meets the finite-domain solver.
//!
//! An attributed variable names its solver variable in its slot, and `cells` leads back. The store
//! has a level for each marker on the trail. Whenever Prolog runs, a solver variable that is fixed
//! has had its Prolog variable bound, unless a watcher holds that back.

mod differences;
mod held;
mod host;
mod residue;

pub use host::Spectator;

use std::ops::Range;

use super::{Machine, trail};
use crate::error::{Cause, Error, Result};
use crate::fd::{Constraint, Int, Observer, Store, Var};
use crate::term::{Cell, Heap, Number, Tag, Term};

/// A smaller store is compacted at every collection, and a larger one when it has doubled.
const SMALL_STORE: usize = 1 << 16;

#[derive(Default)]
pub struct Solver {
    pub store: Box<Store>,
    /// Stands in for the store while that is at work.
    stand_in: Option<Box<Store>>,
    /// The attributed variable that each solver variable stands for. Those that only link
    /// constraints, and those whose variable is garbage, have `[]` or no entry.
    cells: Vec<Cell>,
    /// Where on the trail each of the store's levels began.
    levels: Vec<usize>,
    /// The size of the store after it was last compacted.
    compacted_bytes: usize,
    /// How many of the store's runs have been counted as inferences.
    counted_runs: u64,
    /// How often the solver has asked whether to go on: about ten times a millisecond.
    pub polls: u64,
    /// While this is set, constraints and bindings are only noted here, and no variable is renumbered.
    pub captured: Option<Vec<Constraint>>,
}

impl Solver {
    pub(super) fn pop_level(&mut self, heap: &mut Heap, heap_floor: usize) {
        self.levels.pop();
        self.store.pop_level();
        // A variable that outlives backtracking must not name one that the store has dropped.
        let dropped = self.cells.iter().skip(self.store.var_count());
        for cell in dropped.filter(|cell| **cell != Cell::NIL && cell.index() < heap_floor) {
            heap.set(cell.index() + Heap::ATTRIBUTED_CELLS - 1, Cell::NIL);
        }
        self.cells.truncate(self.store.var_count());
    }

    /// The collector has compacted the trail: each level has a new place there, or has joined
    /// the one before it.
    pub(super) fn move_levels(&mut self, places: &[Option<usize>]) {
        self.store.merge_levels(&places.iter().map(Option::is_some).collect::<Vec<_>>());
        self.levels = places.iter().flatten().copied().collect();
    }

    /// The terms that the solver keeps alive: the variables that have something to wake.
    pub(super) fn roots(&self, cells: &[Cell]) -> impl Iterator<Item = Cell> {
        let is_waiting = |cell: &Cell| {
            *cell != Cell::NIL
                && cells[cell.index()] == *cell
                && cells[cell.index() + 1] != Cell::NIL
        };
        self.cells.iter().copied().filter(is_waiting)
    }

    /// Marking is over. `moved` gives the new form of a pointer, or nothing if its cell is dead.
    /// `cells` has not moved yet, and the solver slots in it may be rewritten.
    pub(super) fn relocate(&mut self, cells: &mut [Cell], moved: impl Fn(Cell) -> Option<Cell>) {
        let slot_of = |cell: Cell| cell.index() + Heap::ATTRIBUTED_CELLS - 1;
        // A variable that is bound for good has lost its slot.
        for cell in self.cells.iter_mut().filter(|cell| **cell != Cell::NIL) {
            if moved(cell.with_index(slot_of(*cell))).is_none() {
                *cell = Cell::NIL;
            }
        }
        let is_due = !(SMALL_STORE..2 * self.compacted_bytes).contains(&self.store.memory_bytes());
        if is_due && self.captured.is_none() {
            self.compact();
            for (index, &cell) in self.cells.iter().enumerate().skip(self.store.settled_vars()) {
                if cell != Cell::NIL {
                    cells[slot_of(cell)] = Cell::size(index);
                }
            }
        }
        self.cells.iter_mut().for_each(|cell| *cell = moved(*cell).unwrap_or(Cell::NIL));
    }

    /// Drops the variables and constraints of the newest level that no Prolog variable leads to.
    fn compact(&mut self) {
        let (count, settled) = (self.store.var_count(), self.store.settled_vars());
        self.cells.resize(count, Cell::NIL);
        let roots = (0..count).filter(|&index| index < settled || self.cells[index] != Cell::NIL);
        let live = self.store.compact(roots.map(Var::from_index).collect());
        let mut flags = live.iter();
        self.cells.retain(|_| flags.next() == Some(&true));
        self.compacted_bytes = self.store.memory_bytes();
    }

    pub(super) fn memory_bytes(&self) -> usize {
        self.store.memory_bytes() + size_of_val(&*self.cells)
    }

    /// The unbound variable that `x` stands for.
    #[inline]
    fn unbound_cell(&self, heap: &Heap, x: Var) -> Option<Cell> {
        self.cells
            .get(x.index())
            .copied()
            .filter(|&cell| cell != Cell::NIL && heap.get(cell.index()) == cell)
    }
}

impl Heap {
    /// The value of a dereferenced integer.
    #[inline]
    pub fn as_solver_int(&self, term: Cell) -> Option<Int> {
        if term.tag() != Tag::Boxed {
            return term.as_int().map(Int::Small);
        }
        let Term::Number(number) = self.view(term) else { return None };
        number.to_integer().map(Int::from)
    }
}

impl Machine {
    /// The solver, ready for changes that backtracking will undo.
    #[inline]
    pub fn solver_mut(&mut self) -> &mut Solver {
        if self.solver.levels.last().is_none_or(|&place| place < self.newest_choice().trail_top) {
            self.solver.store.push_level();
            self.mark_solver_level();
            self.program.db.show_constraint_operators();
        }
        &mut self.solver
    }

    fn mark_solver_level(&mut self) {
        self.solver.levels.push(self.trail.len());
        self.trail.push(trail::SOLVER_LEVEL);
    }

    /// The solver variable that a dereferenced term has, if it is a variable with one.
    #[inline]
    pub fn known_solver_var(&self, term: Cell) -> Option<Var> {
        let slot = (term.tag() == Tag::Attributed).then(|| self.solver_slot(term))?;
        slot.as_int().map(|index| Var::from_index(index as usize))
    }

    /// The solver variable for a variable or an integer. A constraint must be posted next.
    #[inline]
    pub fn solver_var(&mut self, term: Cell) -> Result<Var> {
        let term = self.heap.deref(term);
        if let Some(x) = self.known_solver_var(term) {
            return Ok(x);
        }
        if !term.is_var() {
            let value =
                self.heap.as_solver_int(term).ok_or_else(|| Error::type_("integer", term))?;
            return Ok(self.solver_mut().store.constant(value));
        }
        let x = self.solver_mut().store.new_var();
        let attributed = self.make_attributed(term);
        self.set_solver_slot(attributed, Cell::size(x.index()));
        self.solver.cells.resize(x.index(), Cell::NIL);
        self.solver.cells.push(attributed);
        Ok(x)
    }

    /// An integer, or `inf` or `sup`.
    #[inline]
    pub fn solver_int_term(&mut self, value: &Int) -> Cell {
        match value {
            Int::Small(value) => self.heap.integer(*value),
            Int::Big(value) => self.heap.number(&Number::Big((**value).clone())),
            Int::NegativeInfinity => self.atom("inf"),
            Int::Infinity => self.atom("sup"),
        }
    }

    /// The one way in for all constraints: posts, propagates, and binds what became fixed.
    pub fn post_constraint(&mut self, constraint: Constraint) -> Result<bool> {
        if let Some(captured) = &mut self.solver.captured {
            captured.push(constraint);
            return Ok(true);
        }
        let posted =
            self.run_solver(|store, host| store.post(constraint, &mut |it| host.go_on(it)));
        let mut consistent = posted?.is_some();
        if consistent && self.watcher().is_some_and(|watcher| (watcher.holds_bindings)(self)) {
            consistent = self.hold_fixed();
        } else if consistent {
            self.bind_fixed(0..self.solver.store.newly_fixed().len(), Machine::bind);
        }
        self.solver.store.forget_fixed();
        Ok(consistent)
    }

    /// Binds the variables at these places among the newly fixed: by `bind`, if they have
    /// attributes.
    #[inline]
    fn bind_fixed(&mut self, places: Range<usize>, bind: fn(&mut Machine, Cell, Cell)) {
        for place in places {
            let x = self.solver.store.newly_fixed()[place];
            let (Some(cell), Some(value)) =
                (self.solver.unbound_cell(&self.heap, x), self.solver.store.value(x))
            else {
                continue;
            };
            let value = self.solver_int_term(&value);
            if self.attributes(cell) == Cell::NIL {
                self.bind_quietly(cell, value)
            } else {
                bind(self, cell, value)
            }
        }
    }

    /// A variable that has a solver slot was bound. The registers must be left alone.
    pub(super) fn solver_variable_was_bound(&mut self, attributed: Cell) -> Result<bool> {
        let Some(x) = self.known_solver_var(attributed) else { return Ok(true) };
        let value = self.heap.deref(attributed);
        let constraint = match self.heap.as_solver_int(value) {
            Some(value) => Constraint::Fix(x, value),
            // A held variable stands for an integer, which simply does not match.
            None if !value.is_var() && self.solver.store.value(x).is_some() => return Ok(false),
            None => {
                let kept =
                    self.solver_var(value).map_err(|error| error.caused_by(Cause::Constrained))?;
                Constraint::Alias { kept, dropped: x }
            }
        };
        if self.solver.captured.is_some() {
            self.assign(attributed.index(), attributed);
        } else if let Some(watcher) = self.watcher() {
            return self.bound_under(watcher, attributed, constraint);
        }
        self.post_constraint(constraint)
    }
}
