//! A value is at least the least of the options left to it: half of an element or a maximum.

use super::prelude::*;

/// One of the literals is true, and `value` is at least the item that goes with it.
#[derive(Clone)]
pub struct Hull {
    pub value: View,
    pub options: Vec<(Lit, View)>,
}

impl Propagator for Hull {
    fn propagate(&mut self, trail: &mut Trail) -> Step {
        let (known, mut least) = (trail.min(self.value), trail.max(self.value) + 1);
        for &(lit, item) in &self.options {
            trail.ticks += 1;
            if !trail.is_false(lit) {
                least = least.min(trail.min(item));
                if least <= known {
                    return Ok(());
                }
            }
        }
        let cause = |&(lit, item): &(Lit, View)| {
            let is_high = item.at_least(least);
            if trail.is_fact(is_high) || !trail.is_false(lit) { is_high } else { !lit }
        };
        let causes: Vec<Lit> = self.options.iter().map(cause).collect();
        trail.infer(self.value.at_least(least), causes)
    }
}
