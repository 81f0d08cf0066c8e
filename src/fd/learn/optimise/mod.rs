//! The cost, closed in on from above and from below.

mod cores;
mod layout;
mod mender;
mod neighbourhood;

use self::cores::Cores;
use self::mender::Mender;
use super::engine::{Engine, Standing, View};
use super::integers::Model;
use super::objective::Objective;
use super::{Answer, GoOn};
use crate::fd::{Outcome, Stop};

/// A solution that took no more conflicts than this came easily.
const FEW_CONFLICTS: u64 = 20;

pub struct Optimiser {
    pub objective: Objective,
    /// How far below the ceiling to aim, while solutions come easily, and since which conflict.
    leap: (i64, u64),
    /// How far above the floor to aim.
    stride: i64,
    cores: Option<Cores>,
    pub mender: Option<Mender>,
}

impl Optimiser {
    /// `decisions` are the variables that make up a solution.
    pub fn new(
        model: &mut Model,
        objective: Objective,
        decisions: &[View],
        seed: u64,
        go_on: GoOn,
    ) -> Outcome<Self> {
        let cost = objective.cost;
        model.link_bounds(cost);
        for &(_, side) in &objective.terms {
            let (least, _) = model.bounds(side);
            if model.engine.brancher.standing(side) != Standing::Leading {
                model.engine.brancher.set_standing(side, Standing::Following(side));
            }
            model.aim(side.into(), least, false);
        }
        model.engine.brancher.set_standing(cost.side, Standing::Following(cost.side));
        let cores = (objective.terms.len() > 1).then(|| Cores::new(objective.clone()));
        let mender = Mender::new(model, decisions, seed, go_on)?;
        Ok(Optimiser { objective, leap: (0, 0), stride: 0, cores, mender })
    }

    /// The least and the greatest cost that are still of interest.
    fn range(&self, engine: &Engine) -> (i64, i64) {
        (engine.trail.root_min(self.objective.cost), engine.trail.root_max(self.objective.cost))
    }

    /// Asks for a solution that costs at most `target`. If there is none, the floor rises above.
    fn probe(&self, engine: &mut Engine, target: i64, until: u64, go_on: GoOn) -> Outcome<Answer> {
        let cheap = self.objective.cost.at_most(target);
        let answer = engine.search(&[cheap], until, go_on)?;
        if answer == Answer::Refuted {
            engine.backtrack(0);
            engine.add_clause([!cheap]);
            engine.settle(go_on)?;
        }
        Ok(answer)
    }

    /// Looks for any solution under the ceiling, or well under it while they come easily.
    pub fn descend(&mut self, engine: &mut Engine, until: u64, go_on: GoOn) -> Outcome<Answer> {
        let (floor, ceiling) = self.range(engine);
        let (leap, since) = (self.leap.0.min((ceiling - floor) / 2), self.leap.1);
        let until = if leap > 0 { until.min(engine.trail.ticks + (1 << 14)) } else { until };
        let answer = self.probe(engine, ceiling - leap, until, go_on)?;
        let is_easy = engine.conflicts - since <= FEW_CONFLICTS;
        match answer {
            Answer::Solution if is_easy && !engine.is_strict() => {
                self.leap = (2 * leap + 1, engine.conflicts)
            }
            Answer::Undecided if is_easy || leap == 0 => {}
            _ => self.leap = (leap / 4, engine.conflicts),
        }
        Ok(answer)
    }

    /// Searches around the best solution, for as long as there is room to.
    pub fn mend(&mut self, engine: &mut Engine, until: u64, go_on: GoOn) -> Outcome<Answer> {
        let Some(mender) = &mut self.mender else { return self.descend(engine, until, go_on) };
        match mender.mend(engine, &self.objective, until, go_on) {
            Err(Stop::TooLarge) => self.mender = None,
            answer => return answer,
        }
        Ok(Answer::Undecided)
    }

    /// Raises the floor, by assuming that the cost lies on it. If it has not by `end`, it will try
    /// for less the next time.
    pub fn climb(
        &mut self,
        engine: &mut Engine,
        (until, end): (u64, u64),
        go_on: GoOn,
    ) -> Outcome<Answer> {
        if let Some(cores) = self.cores.as_mut().filter(|cores| !cores.is_spent()) {
            return cores.climb(engine, until, go_on);
        }
        let (floor, ceiling) = self.range(engine);
        let stride = self.stride.min((ceiling - floor) / 2);
        let answer = self.probe(engine, floor + stride, until, go_on)?;
        self.stride = match answer {
            Answer::Refuted => 2 * stride + 1,
            _ if engine.trail.ticks >= end => stride / 2,
            _ => stride,
        };
        Ok(answer)
    }
}
