//! What the learner can tell of why there is no solution.

use foldhash::HashSet;

use super::engine::{Adviser, Lit};
use super::objective::Objective;
use super::relaxation::Relaxation;
use super::{Assumption, GoOn, Learner, TICKS_A_UNIT};
use crate::fd::{Outcome, Var, require};

/// How long the simplex goes on between two polls, in ticks.
const SLICE: u64 = 1 << 15;

impl Learner {
    /// Whether each of the `assumptions`, which one thread has just refuted, had a part in that.
    pub fn core(&mut self, assumptions: &[Assumption]) -> Vec<bool> {
        let worker = &mut self.crew.workers[0];
        let core: HashSet<Lit> = worker.model.engine.core.iter().copied().collect();
        let is_blamed = |&it| worker.lits(it, &self.views).iter().any(|lit| core.contains(lit));
        assumptions.iter().map(is_blamed).collect()
    }

    /// What the linear relaxation shows that `cost` is at least, with no search.
    pub fn fractional_floor(&mut self, cost: Var, work: u64, go_on: GoOn) -> Outcome<i64> {
        let (Some(&cost), model) = (self.views.get(&cost), &mut self.crew.workers[0].model) else {
            return Ok(i64::MIN);
        };
        model.link_bounds(cost);
        require(model.engine.settle(go_on)?)?;
        let objective = Objective::of(cost, &self.outline.equations, &model.engine.trail);
        let mut relaxation = Relaxation::new(model, Some(&objective));
        let engine = &mut model.engine;
        let end = engine.trail.ticks.saturating_add(work.saturating_mul(TICKS_A_UNIT));
        while let Some(relaxation) = relaxation.as_mut().filter(|_| engine.trail.ticks < end) {
            let until = engine.trail.ticks + SLICE;
            let advice = relaxation.advise(&mut engine.trail, &mut engine.brancher, until);
            require(advice.is_ok() && engine.settle(go_on)?)?;
            if !matches!(advice, Ok(super::engine::Advice::Wait)) {
                break;
            }
        }
        Ok(engine.trail.root_min(cost))
    }
}
