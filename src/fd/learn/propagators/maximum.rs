//! Some item is at least as great as a value. Edges say that none is greater.

use super::prelude::*;

#[derive(Clone)]
pub struct Maximum {
    pub value: View,
    pub items: Vec<View>,
}

impl Propagator for Maximum {
    fn propagate(&mut self, trail: &mut Trail) -> Step {
        let Maximum { value, ref items } = *self;
        trail.ticks += 2 * items.len() as u64;
        let least = trail.min(value);
        let most = items.iter().fold(least - 1, |most, &item| most.max(trail.max(item)));
        trail.infer(value.at_most(most), items.iter().map(|item| item.at_most(most)))?;
        let mut reaching = items.iter().copied().filter(|&item| trail.max(item) >= least);
        let (Some(only), None) = (reaching.next(), reaching.next()) else { return Ok(()) };
        let others = items.iter().filter(|&&item| item != only).map(|item| item.at_most(least - 1));
        trail.infer(only.at_least(least), others.chain([value.at_least(least)]))
    }
}
