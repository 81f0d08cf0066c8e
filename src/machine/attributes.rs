//! Attributed variables, and the constraints that a term reaches.

use super::Machine;
use crate::error::Result;
use crate::term::{Cell, Set, Tag};

const ATTRIBUTES: usize = 1;
const SOLVER_SLOT: usize = 2;

impl Machine {
    /// The attributed variable that an unbound variable is, or is bound to from now on.
    pub fn make_attributed(&mut self, var: Cell) -> Cell {
        if var.tag() == Tag::Attributed {
            return var;
        }
        let attributed = self.heap.new_attributed_var();
        self.bind(var, attributed);
        attributed
    }

    /// An attributed variable's `att(Module, Value, Rest)` chain, which ends in `[]`.
    #[inline]
    pub fn attributes(&self, attributed: Cell) -> Cell {
        self.heap.deref(self.heap.at(attributed, Tag::Attributed, ATTRIBUTES))
    }

    pub fn set_attributes(&mut self, attributed: Cell, chain: Cell) {
        self.assign(attributed.index() + ATTRIBUTES, chain);
    }

    /// What the solver knows an attributed variable by: a small integer, or `[]` if it does not.
    #[inline]
    pub fn solver_slot(&self, attributed: Cell) -> Cell {
        self.heap.at(attributed, Tag::Attributed, SOLVER_SLOT)
    }

    pub fn set_solver_slot(&mut self, attributed: Cell, value: Cell) {
        self.assign(attributed.index() + SOLVER_SLOT, value);
    }

    /// Whether a dereferenced term is a variable with an attribute or a domain.
    pub fn is_constrained(&self, term: Cell) -> bool {
        term.tag() == Tag::Attributed
            && (self.attributes(term) != Cell::NIL || self.solver_slot(term) != Cell::NIL)
    }

    /// The constrained variables that can be reached from `term`, also through attributes and
    /// constraints, and the solver's constraints on them as goals.
    pub fn constraints_of(&mut self, term: Cell) -> Result<(Vec<Cell>, Vec<Cell>)> {
        let (mut vars, mut seen, mut unexplored) = (Vec::new(), Set::default(), vec![term]);
        let (mut goals, mut asked) = (Vec::new(), 0);
        loop {
            while let Some(term) = unexplored.pop() {
                self.heap.contains(term, |part| {
                    if self.is_constrained(part) && seen.insert(part) {
                        vars.push(part);
                        unexplored.push(self.attributes(part));
                    }
                    false
                });
            }
            let is_the_solvers = |var: &Cell| self.solver_slot(*var) != Cell::NIL;
            let solver_vars: Vec<_> = vars.iter().copied().filter(is_the_solvers).collect();
            if solver_vars.len() == asked {
                return Ok((vars, goals));
            }
            asked = solver_vars.len();
            goals = self.solver_goals(&solver_vars)?;
            unexplored.extend(&goals);
        }
    }
}
