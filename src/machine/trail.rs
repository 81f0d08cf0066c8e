//! Binding and assignment, and the trail that undoes them.
//!
//! | entry | undone by |
//! |---|---|
//! | a variable | making it point at itself again |
//! | a `Struct` pointer | giving that cell the last of the old values |
//! | [`SOLVER_LEVEL`] | the solver, which pops a level |

use super::Machine;
use crate::error::Result;
use crate::term::{Cell, Tag};

pub const SOLVER_LEVEL: Cell = Cell::int(0);

impl Machine {
    /// Binds an unbound variable, to anything but a variable with no attributes if it has some.
    #[inline(always)]
    pub fn bind(&mut self, var: Cell, value: Cell) {
        self.bind_quietly(var, value);
        if var.bits() & Tag::Attributed as u64 != 0 {
            self.schedule(var);
        }
    }

    /// Binds a variable and wakes nothing.
    #[inline(always)]
    pub(super) fn bind_quietly(&mut self, var: Cell, value: Cell) {
        self.heap.set(var.index(), value);
        if var.index() < self.heap_boundary {
            self.trail.push(var);
        }
    }

    /// Overwrites a cell of the heap until backtracking.
    pub fn assign(&mut self, index: usize, value: Cell) {
        if index < self.heap_boundary {
            self.trail.push(Cell::pointer(Tag::Struct, index));
            self.old_values.push(self.heap.get(index));
        }
        self.heap.set(index, value);
    }

    /// Overwrites a cell of the heap, for good, with a copy of `value`. The copy's attributes stay
    /// too, but the solver's constraints only until backtracking.
    pub fn assign_forever(&mut self, index: usize, value: Cell) -> Result<()> {
        let mut value = self.heap.deref(value);
        if value.is_pointer() {
            value = self.copy_term(value)?;
            self.keep_heap();
        }
        self.heap.set(index, value);
        Ok(())
    }

    /// Lets all that is on the heap now survive backtracking.
    pub fn keep_heap(&mut self) {
        self.heap_floor = self.heap.top();
        self.heap_boundary = self.heap_floor;
    }

    /// Frees the heap from `top` on, where nothing older points, if backtracking allows it.
    pub fn release_heap(&mut self, top: usize) {
        if self.heap_boundary <= top && top <= self.heap.top() {
            self.heap.truncate(top);
        }
    }

    #[inline(always)]
    pub(super) fn undo_to(&mut self, top: usize) {
        while self.trail.len() > top {
            let Some(entry) = self.trail.pop() else { break };
            if entry.is_var() {
                self.heap.set(entry.index(), entry);
            } else {
                self.undo_other(entry);
            }
        }
    }

    #[inline(never)]
    fn undo_other(&mut self, entry: Cell) {
        if entry == SOLVER_LEVEL {
            self.solver.pop_level(&mut self.heap, self.heap_floor);
        } else if let Some(old) = self.old_values.pop() {
            self.heap.set(entry.index(), old);
        }
    }

    /// Runs `attempt`, then undoes its bindings and forgets the wake-ups that they caused. It is
    /// shown how long the trail was, for [`Machine::bound_since`].
    pub fn speculate<T>(&mut self, attempt: impl FnOnce(&mut Machine, usize) -> T) -> T {
        let (trail_top, pending) = (self.trail.len(), self.pending.len());
        let is_nested = std::mem::replace(&mut self.heap_boundary, usize::MAX) == usize::MAX;
        let result = attempt(self, trail_top);
        self.undo_to(trail_top);
        self.pending.truncate(pending);
        if !is_nested {
            self.take_boundaries();
        }
        result
    }

    /// Unifies, or leaves all as it was. Gives no answer, and binds nothing, if the answer depends
    /// on what an attributed variable's hooks would say.
    pub fn unify_or_undo(&mut self, left: Cell, right: Cell) -> Option<bool> {
        let (trail_top, pending, boundary) =
            (self.trail.len(), self.pending.len(), self.heap_boundary);
        self.heap_boundary = usize::MAX;
        let unified = self.unify(left, right);
        self.heap_boundary = boundary;
        if unified && self.pending.len() == pending {
            return Some(true);
        }
        self.undo_to(trail_top);
        self.pending.truncate(pending);
        if unified { None } else { Some(false) }
    }

    /// The plain variables, older than the choice point at `level`, that were bound since.
    pub fn bound_above(&self, level: usize) -> Vec<Cell> {
        let entries = self.trail[self.choices[level].trail_top..].iter().copied();
        let is_older = |it: &Cell| it.index() < self.choices[level].heap_top;
        entries.filter(|entry| entry.tag() == Tag::Ref).filter(is_older).collect()
    }

    /// The variables that a speculation has bound.
    pub fn bound_since(&self, trail_top: usize) -> &[Cell] {
        &self.trail[trail_top..]
    }
}
