//! The solver under a watcher that must tell what the program stated from what follows.
//!
//! Once a variable is bound, a later constraint on it looks like one on an integer. So a binding can
//! be *held*: the store has the value, and the variable stays unbound until it is released.

use super::super::{Machine, Watcher};
use crate::error::Result;
use crate::fd::{Constraint, Int, Operand, Var};
use crate::term::Cell;

impl Machine {
    /// The value of a dereferenced variable whose binding is held.
    pub fn held_value(&self, variable: Cell) -> Option<Int> {
        self.solver.store.value(self.known_solver_var(variable)?)
    }

    /// Binds a dereferenced term, if it is a variable whose binding is held.
    pub fn release(&mut self, variable: Cell) {
        let Some(value) = self.held_value(variable) else { return };
        let value = self.solver_int_term(&value);
        match self.has_goal_waiting(variable) {
            true => self.bind(variable, value),
            false => self.bind_different(variable, value),
        }
    }

    pub fn release_all(&mut self) {
        for x in (0..self.solver.cells.len()).map(Var::from_index) {
            self.solver.unbound_cell(&self.heap, x).into_iter().for_each(|it| self.release(it));
        }
    }

    /// Binds a variable that has no attributes to another, past the watcher.
    pub fn alias(&mut self, variable: Cell, other: Cell) -> Result<bool> {
        let (dropped, kept) = (self.solver_var(variable)?, self.solver_var(other)?);
        self.bind_quietly(variable, other);
        self.post_constraint(Constraint::Alias { kept, dropped })
    }

    /// Whether a `dif/2` waits on these two variables of the solver's.
    pub fn must_differ(&self, variable: Cell, other: Cell) -> bool {
        let is_other = |it: &Operand| matches!(it, Operand::Var(x) if Some(*x) == self.known_solver_var(other));
        self.attributes(variable) != Cell::NIL
            && self.waiting_for(variable).differs_from.iter().any(is_other)
    }

    fn has_goal_waiting(&self, variable: Cell) -> bool {
        self.attributes(variable) != Cell::NIL && self.waiting_for(variable).has_goal
    }

    /// Of the newly fixed variables, binds only those that a goal waits for. Tells whether the
    /// `dif/2` goals on the others hold.
    #[cold]
    pub(super) fn hold_fixed(&mut self) -> bool {
        for place in 0..self.solver.store.newly_fixed().len() {
            let x = self.solver.store.newly_fixed()[place];
            let cell = self.solver.unbound_cell(&self.heap, x);
            let Some(cell) = cell.filter(|&it| self.attributes(it) != Cell::NIL) else { continue };
            let (waiting, store) = (self.waiting_for(cell), &self.solver.store);
            if waiting.has_goal {
                self.release(cell);
            } else if waiting.differs_from.iter().any(|it| it.value(store) == store.value(x)) {
                return false;
            }
        }
        true
    }

    /// Takes the program's binding back, if it can be held, and has the watcher state it instead.
    #[cold]
    pub(super) fn bound_under(
        &mut self,
        watcher: Watcher,
        variable: Cell,
        constraint: Constraint,
    ) -> Result<bool> {
        let (link, value) = (self.heap.get(variable.index()), self.heap.deref(variable));
        self.assign(variable.index(), variable);
        let has_goal = self.has_goal_waiting(variable);
        let is_release = has_goal && self.held_value(variable).is_some() && !value.is_var();

        if !has_goal && (watcher.holds_bindings)(self) {
            let goal = self.term("$bind", &[variable, value]);
            self.schedule(goal);
            return Ok(true);
        }
        self.assign(variable.index(), link);
        let is_allowed = self.post_constraint(constraint)?;
        if !is_release || !is_allowed {
            (watcher.bound)(self, variable, is_allowed);
        }
        Ok(is_allowed)
    }
}
