//! The flag `occurs_check`. The emulator never checks: while the flag is on, clauses are rewritten
//! as they are compiled, so that whatever could make a cycle calls a builtin. Every builtin checks.

use super::{Machine, Part, Usage};
use crate::compile::ModuleId;
use crate::term::{Atom, Cell, Set, Term};

/// What a unification does that would make a cyclic term.
#[derive(Clone, Copy, PartialEq, Default)]
pub enum OccursCheck {
    #[default]
    Off,
    Fail,
    Error,
}

impl Machine {
    #[inline(always)]
    pub fn occurs_check(&self) -> OccursCheck {
        self.program.flags.occurs_check
    }

    /// A clause that is running goes on as it was compiled.
    pub fn set_occurs_check(&mut self, check: OccursCheck) {
        let was_off =
            std::mem::replace(&mut self.program.flags.occurs_check, check) == OccursCheck::Off;
        if was_off != (check == OccursCheck::Off) {
            self.program.db.recompile(|_| true);
        }
    }

    /// Unifies as the flag says. A copy in each builtin would add much to the binary.
    #[inline(never)]
    pub fn unify(&mut self, left: Cell, right: Cell) -> bool {
        match self.occurs_check() {
            OccursCheck::Off => self.unify_freely(left, right),
            _ => self.unify_checked(left, right),
        }
    }

    /// An error is raised before the next step, as a unification cannot raise one itself.
    #[cold]
    fn unify_checked(&mut self, left: Cell, right: Cell) -> bool {
        match self.unify_carefully(left, right, true) {
            Err(cycle) if self.occurs_check() == OccursCheck::Error => {
                let parts = [self.term("occurs_check", &cycle), self.heap.new_var()];
                let ball = self.heap.compound(Atom::ERROR, &parts);
                let ball = self.copy_plain(ball);
                let goal = self.term("throw", &[ball]);
                self.schedule(goal);
                self.unify_freely(left, right)
            }
            unified => unified == Ok(true),
        }
    }

    /// A clause that means `clause` with the check. It may be changed in place.
    pub(super) fn with_occurs_checks(&mut self, module: ModuleId, clause: Cell) -> Cell {
        let [mut head, mut body] = self.heap.head_and_body(clause);
        // A head in which no variable is repeated cannot make a cycle.
        let mut seen = Set::default();
        if self.heap.contains(head, |part| part.is_pointer() && !seen.insert(part)) {
            let outline = self.outline(head);
            let unify = self.heap.compound(Atom::EQUAL, &[outline, head]);
            (head, body) = (outline, self.heap.compound(Atom::COMMA, &[unify, body]));
        }
        let clause = self.heap.compound(Atom::NECK, &[head, body]);
        for Part { call, slot, is_inline } in self.walk_body(module, body, Usage::GOAL) {
            if let (
                true,
                Term::Compound(name @ (Atom::EQUAL | Atom::NOT_UNIFIABLE), &[left, right]),
            ) = (is_inline, self.heap.view(call.term))
            {
                let mut checked = self.term("$unify", &[left, right]);
                if name == Atom::NOT_UNIFIABLE {
                    checked = self.heap.compound(Atom::NOT_PROVABLE, &[checked]);
                }
                self.heap.set(slot.unwrap_or(clause.index() + 2), checked);
            }
        }
        clause
    }

    /// A head with only the roots of the arguments, which are what indexing needs.
    fn outline(&mut self, head: Cell) -> Cell {
        let mut args = self.heap.args(head).to_vec();
        for arg in &mut args {
            *arg = match self.heap.functor(*arg).filter(|functor| functor.arity() > 0) {
                Some(functor) => self.heap.most_general(functor),
                None if self.heap.deref(*arg).is_var() => self.heap.new_var(),
                None => *arg,
            };
        }
        self.heap.compound(self.heap.functor(head).expect("a head is callable").name(), &args)
    }
}
