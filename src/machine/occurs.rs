//! The flag `occurs_check`. The emulator never checks: while the flag is on, clauses are rewritten
//! as they are compiled, so that whatever could make a cycle calls `unify_with_occurs_check/2`.

use super::{Machine, Part, Usage};
use crate::compile::ModuleId;
use crate::term::{Atom, Cell, Set, Term};

impl Machine {
    pub fn checks_occurs(&self) -> bool {
        self.program.flags.checks_occurs
    }

    /// A clause that is running goes on as it was compiled.
    pub fn set_occurs_check(&mut self, on: bool) {
        if std::mem::replace(&mut self.program.flags.checks_occurs, on) != on {
            self.program.db.recompile(|_| true);
        }
    }

    /// Unifies as the flag says.
    #[inline]
    pub fn unify_by_flag(&mut self, left: Cell, right: Cell) -> bool {
        match self.program.flags.checks_occurs {
            true => self.unify_with_occurs_check(left, right),
            false => self.unify(left, right),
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
                let mut checked = self.term("unify_with_occurs_check", &[left, right]);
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
