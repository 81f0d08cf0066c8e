//! `dif/2` between integers, which a search decides by itself, with no wake-up.
//!
//! The attribute that `prolog/library/dif.pl` keeps is a list of `waiting(Done, dif(Left, Right))`.

use crate::fd::{Operand, Waiting};
use crate::machine::Machine;
use crate::term::{Atom, Cell};

impl Machine {
    /// What the attributes of an unbound variable mean to a search.
    #[inline(never)]
    pub(super) fn waiting_for(&self, variable: Cell) -> Waiting {
        let Some(suspensions) = self.sole_differences(variable) else {
            return Waiting { has_goal: true, ..Waiting::default() };
        };
        let mut waiting = Waiting::default();
        self.heap.walk_list(suspensions, |suspension| {
            if !self.is_done(suspension) {
                let other = self.other_side(suspension, variable);
                let operand = other.and_then(|other| self.solver_operand(other));
                waiting.has_goal |= operand.is_none();
                waiting.differs_from.extend(operand);
            }
        });
        waiting
    }

    /// Binds a variable for which only differences wait, and those are known to hold.
    pub(super) fn bind_different(&mut self, variable: Cell, value: Cell) {
        let suspensions = self.sole_differences(variable).unwrap_or(Cell::NIL);
        for suspension in self.heap.list_items(suspensions).0 {
            // As a wake-up would, this leaves the unbound side first, for answers to show.
            if !self.is_done(suspension)
                && let Some(other) = self.other_side(suspension, variable).filter(|it| it.is_var())
            {
                let goal = self.heap.compound(Atom::DIF, &[other, value]);
                self.assign(self.heap.arg_range(suspension).start + 1, goal);
            }
        }
        self.bind_quietly(variable, value);
    }

    /// The list of suspensions, if `dif` is the variable's only attribute.
    fn sole_differences(&self, variable: Cell) -> Option<Cell> {
        let chain = self.heap.args_of(self.attributes(variable), Atom::ATT)?;
        let [module, suspensions, rest] = chain.map(|part| self.heap.deref(part));
        (module == Atom::DIF.into() && rest == Cell::NIL).then_some(suspensions)
    }

    fn is_done(&self, suspension: Cell) -> bool {
        let parts = self.heap.args_of(suspension, Atom::WAITING);
        parts.is_some_and(|[done, _]| !self.heap.deref(done).is_var())
    }

    /// What a suspension keeps `variable` from, if that is one whole side of it.
    fn other_side(&self, suspension: Cell, variable: Cell) -> Option<Cell> {
        let [_, goal] = self.heap.args_of(suspension, Atom::WAITING)?;
        let [left, right] = self.heap.args_of(goal, Atom::DIF)?.map(|side| self.heap.deref(side));
        (left == variable).then_some(right).or((right == variable).then_some(left))
    }

    fn solver_operand(&self, term: Cell) -> Option<Operand> {
        let variable = self.known_solver_var(term).map(Operand::Var);
        variable.or_else(|| self.heap.as_solver_int(term).map(Operand::Int))
    }
}
