//! Disjunction and if-then-else. A condition needs a choice point only after its leading tests.

use super::Emitter;
use crate::compile::Instr;
use crate::compile::clause::{Goal, Pattern, Var};
use crate::compile::code::{Label, Line};
use fixedbitset::FixedBitSet;

/// What is known where the paths part.
pub(super) struct PathState {
    seen: FixedBitSet,
    at_neck: bool,
}

impl Emitter {
    pub(super) fn try_else(&mut self, second: Label) {
        let first = self.code.listing.new_label();
        self.push(Instr::Try { first, second, saved: 0 });
        self.code.listing.place(first);
        self.at_neck = false;
    }

    pub(super) fn state(&self) -> PathState {
        PathState { seen: self.seen.clone(), at_neck: self.at_neck }
    }

    /// Emits a condition that goes to `second` if it fails, and gives the state there.
    pub(super) fn condition(
        &mut self,
        mut goals: Vec<Goal>,
        second: Label,
        soft: bool,
    ) -> PathState {
        let mut before = self.state();
        let guarded = goals.split_off(self.leading_tests(&goals));
        for test in goals {
            self.goal(test, false, second);
        }
        if guarded.is_empty() {
            return before;
        }
        if let Goal::Unify(left, right) = &guarded[0] {
            self.filter_unification(left, right, second);
        }
        let level = self.temporary();
        self.push(Instr::Mark { dst: level });
        self.try_else(second);
        before.at_neck = false;
        self.body(guarded, false);
        self.push(if soft { Instr::SoftCut { level } } else { Instr::CutTo { level } });
        before
    }

    /// Skips the choice point of a condition that starts with a hopeless unification.
    fn filter_unification(&mut self, left: &Pattern, right: &Pattern, otherwise: Label) {
        let is_at_hand = |pattern: &Pattern| match pattern {
            Pattern::Var(_) => self.as_new(pattern).is_none(),
            other => matches!(other, Pattern::Const(_)),
        };
        if is_at_hand(left) && is_at_hand(right) {
            let (left, right) = (self.put(left.clone()), self.put(right.clone()));
            self.push(Instr::MayUnify { left, right, otherwise });
        }
    }

    /// How many of `goals`, from the first, bind nothing and can fail by a mere jump.
    fn leading_tests(&self, goals: &[Goal]) -> usize {
        let is_test = |(position, goal): &(usize, &Goal)| match goal {
            Goal::Is(result, value, _) => self.as_new(result).is_some_and(|var| {
                !value.mentions(var) && !goals[..*position].iter().any(|goal| goal.mentions(var))
            }),
            Goal::Inspect(..) => true,
            _ => goal.is_test(),
        };
        goals.iter().enumerate().take_while(is_test).count()
    }

    /// Emits two branches, the second at the label `second` and in the state `before`.
    pub(super) fn branches(
        &mut self,
        before: PathState,
        first: Vec<Goal>,
        second: Label,
        other: Vec<Goal>,
        tail: bool,
        otherwise: Label,
    ) {
        // Inside a test, a branch that fails must jump as well.
        let outer_fail = std::mem::replace(&mut self.fail, otherwise);
        self.body(first, tail);
        let (after_first, first_end) = (self.state(), self.code.listing.lines.len());
        self.code.listing.place(second);
        (self.seen, self.at_neck) = (before.seen, before.at_neck);
        self.body(other, tail);
        self.fail = outer_fail;
        if tail {
            return;
        }
        // Both paths must give every variable a value. Those that nobody reads are dropped later.
        let make = |var: usize| {
            let dst = self.home(var as Var);
            Line::Instr(Instr::PutVar { dst, copy: dst }, None)
        };
        let mut close_first: Vec<_> = self.seen.difference(&after_first.seen).map(make).collect();
        let close_other: Vec<_> = after_first.seen.difference(&self.seen).map(make).collect();
        let listing = &mut self.code.listing;
        let end = listing.new_label();
        close_first.push(Line::Instr(Instr::Jump { target: end }, None));
        listing.lines.extend(close_other);
        listing.lines.splice(first_end..first_end, close_first);
        listing.place(end);
        self.seen.union_with(&after_first.seen);
        self.at_neck &= after_first.at_neck;
    }
}
