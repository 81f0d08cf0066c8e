//! `arg/3`, `functor/3` and `compare/3` as instructions, with the builtin for the other cases.

use super::{Lowered, Lowering};
use crate::compile::clause::{Goal, Pattern};
use crate::compile::{Callee, Inspection, Linker, ModuleId, TypeTest};
use crate::term::{Cell, Functor};

impl<L: Linker> Lowering<'_, L> {
    /// Puts the common use of the goal `general` in front of it, if it has one. `new_side` is the
    /// first of its arguments that is certainly unbound.
    pub(super) fn inspecting(
        &mut self,
        general: Goal,
        args: [Cell; 3],
        new_side: Option<usize>,
    ) -> Lowered<Goal> {
        let (Goal::Builtin(.., site) | Goal::Call(.., site)) = general else { return Ok(general) };

        let is_builtin = matches!(general, Goal::Builtin(..));
        // Each has what it finds, from which two arguments, and for which.
        let steps: &[_] = match self.linker.atoms().text(site.goal.name()) {
            "arg" => &[(Inspection::Argument, [0, 1], 2)],
            "functor" if is_builtin => {
                &[(Inspection::Name, [0, 0], 1), (Inspection::Arity, [0, 0], 2)]
            }
            "compare" if is_builtin => &[(Inspection::Order, [1, 2], 0)],
            _ => return Ok(general),
        };
        let (what, inputs, _) = steps[0];
        let is_ready = |this: &mut Self, input: usize| {
            let term = this.linker.heap().deref(args[input]);
            (term.is_var() || !term.is_pointer()) && new_side != Some(input)
        };
        if !inputs.into_iter().all(|input| is_ready(self, input)) {
            return Ok(general);
        }
        let general = self.without_enumeration(general);
        if what == Inspection::Argument && self.linker.checks_occurs() {
            return Ok(general);
        }
        let (mut condition, mut then) = (Vec::new(), Vec::new());
        // Any other order must be checked to be one.
        if what == Inspection::Order && new_side != Some(0) {
            condition.push(Goal::Test(TypeTest::Var, self.pattern(args[0])?));
        }
        for &(what, [left, right], output) in steps {
            let (left, right) = (self.pattern(args[left])?, self.pattern(args[right])?);
            let value = self.new_var();
            condition.push(Goal::Inspect(what, value, left, right));
            then.push(Goal::Unify(Pattern::Var(value), self.pattern(args[output])?));
        }
        Ok(Goal::if_then_else(condition, then, vec![general]))
    }

    /// `arg/3` needs to be a call only to enumerate positions.
    fn without_enumeration(&mut self, general: Goal) -> Goal {
        let known = Functor::new(self.linker.atoms().intern_pinned("$arg"), 3);
        match (general, self.linker.callee(ModuleId::SYSTEM, known)) {
            (Goal::Call(_, args, site), Callee::Builtin(builtin)) if args[0].as_var().is_none() => {
                Goal::Builtin(builtin, ModuleId::SYSTEM, args, site)
            }
            (general, _) => general,
        }
    }
}
