//! Where the machine meets the finite-domain solver.

use super::{Machine, trail};
use crate::error::Result;
use crate::term::Cell;

#[derive(Default)]
pub struct Solver {
    /// Where on the trail each of the store's levels began.
    levels: Vec<usize>,
}

impl Solver {
    pub(super) fn pop_level(&mut self) {
        self.levels.pop();
    }

    /// The collector has compacted the trail: each level has a new place there, or has joined
    /// the one before it.
    pub(super) fn move_levels(&mut self, places: &[Option<usize>]) {
        self.levels = places.iter().flatten().copied().collect();
    }

    /// The terms that the solver keeps alive, given which heap cells are known to be live. The
    /// collector asks again until nothing new turns up.
    pub(super) fn roots(&mut self, _cells: &[Cell], _is_live: impl Fn(usize) -> bool) -> Vec<Cell> {
        Vec::new()
    }

    /// Marking is over. `moved` gives the new form of a pointer, or nothing if its cell is dead.
    /// `cells` has not moved yet, and the solver slots in it may be rewritten.
    pub(super) fn relocate(&mut self, _cells: &mut [Cell], _moved: impl Fn(Cell) -> Option<Cell>) {}

    pub(super) fn memory_bytes(&self) -> usize {
        0
    }
}

impl Machine {
    /// The solver, ready for changes that backtracking will undo.
    pub fn solver_mut(&mut self) -> &mut Solver {
        if self.solver.levels.last().is_none_or(|&place| place < self.newest_choice().trail_top) {
            self.solver.levels.push(self.trail.len());
            self.trail.push(trail::SOLVER_LEVEL);
        }
        &mut self.solver
    }

    /// A variable that has a solver slot was bound. The registers must be left alone.
    pub(super) fn solver_variable_was_bound(&mut self, _attributed: Cell) -> Result<bool> {
        Ok(true)
    }

    /// The domains and constraints of `vars` and of all that they are linked to, as goals.
    pub(super) fn solver_goals(&mut self, _vars: &[Cell]) -> Result<Vec<Cell>> {
        Ok(Vec::new())
    }
}
