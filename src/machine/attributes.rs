//! Attributed variables, and copies that keep their constraints.

use super::Machine;
use crate::error::Result;
use crate::term::{Atom, Cell, Set, Tag};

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

    /// A term whose plain copy [`Machine::reinstate`] turns into a copy of `term` with all its
    /// constraints.
    pub fn with_constraints(&mut self, term: Cell) -> Result<Cell> {
        let (vars, goals) = self.constraints_of(term)?;
        let pairs: Vec<_> =
            vars.iter().map(|&var| self.heap.cons(var, self.attributes(var))).collect();
        let parts = [term, self.heap.list(pairs), self.heap.list(goals)];
        Ok(self.heap.compound(Atom::ATT, &parts))
    }

    pub fn reinstate(&mut self, copy: Cell) -> Cell {
        let [term, pairs, goals] =
            self.heap.args_of(copy, Atom::ATT).expect("made by with_constraints");
        for pair in self.heap.list_items(pairs).0 {
            if let Some((var, chain)) =
                self.heap.uncons(pair).filter(|(_, chain)| *chain != Cell::NIL)
            {
                let attributed = self.make_attributed(self.heap.deref(var));
                self.set_attributes(attributed, chain);
            }
        }
        for goal in self.heap.list_items(goals).0 {
            self.schedule(goal);
        }
        term
    }

    /// A copy of `term` with fresh variables under the same constraints.
    pub fn copy_term(&mut self, term: Cell) -> Result<Cell> {
        let copy = self.copy_plain(term);
        if !self.recorder.dropped_attributes() {
            return Ok(copy);
        }
        let whole = self.with_constraints(term)?;
        let copy = self.copy_plain(whole);
        Ok(self.reinstate(copy))
    }
}
