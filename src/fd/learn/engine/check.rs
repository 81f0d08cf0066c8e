//! The checking mode of the tests: each explanation is made of what was true in time, and holds in
//! every known solution. With one constraint and all its solutions, that makes it a proof.

use super::trail::ROOT;
use super::{Engine, Lit, value_in};

impl Engine {
    pub(super) fn check_explanation(&self, lit: Lit, place: usize, causes: &[Lit]) {
        for &cause in causes {
            let is_in_time = self.trail.is_true(cause) && self.trail.place_of(cause) < place;
            assert!(is_in_time, "{cause:?} was not yet true, among {causes:?} for {lit:?}");
        }
        for solution in &self.known {
            let is_newer = |lit: &Lit| lit.side().variable() >= solution.len();
            let holds = |lit: &Lit| value_in(solution, lit.side().into()) >= lit.bound();
            let is_checkable = !causes.iter().chain([&lit]).any(is_newer);
            assert!(
                !is_checkable || holds(&lit) || !causes.iter().all(holds),
                "{causes:?} does not imply {lit:?} in {solution:?}"
            );
        }
    }

    /// Checks the explanations that no conflict asks for too.
    pub(super) fn check_newest_level(&self) {
        if !self.known.is_empty() {
            let first = self.trail.level().checked_sub(1).map_or(ROOT, |it| self.trail.end_of(it));
            for (place, event) in self.trail.events.iter().enumerate().skip(first) {
                self.explain(event.lit, event.reason, place, &mut Vec::new());
            }
        }
    }
}
