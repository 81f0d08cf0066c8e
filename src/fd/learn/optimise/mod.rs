//! Finding a cheaper solution. Several tactics take turns on the one engine, and each gets the more
//! time the more it has lately achieved.

mod cores;
mod objective;

use self::cores::Cores;
use self::objective::Objective;
use super::encode::Inequality;
use super::engine::{Engine, Standing, View};
use super::integers::Model;
use super::{Answer, GoOn, knob};
use crate::fd::Outcome;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Tactic {
    /// Any solution under the ceiling. Only this one is sure to end.
    Descend,
    /// Raises the floor, by assuming that the cost lies on it.
    Climb,
}

const TACTICS: [Tactic; 2] = [Tactic::Descend, Tactic::Climb];

/// The shortest turn, in ticks.
pub const SHORTEST_TURN: u64 = 1 << 20;
/// A solution that took no more conflicts than this came easily.
const FEW_CONFLICTS: u64 = 20;

pub struct Optimiser {
    pub cost: View,
    ceiling: i64,
    /// How far below the ceiling to aim, while solutions come easily, and since which conflict.
    leap: (i64, u64),
    /// How far above the floor to aim.
    stride: i64,
    cores: Option<Cores>,
    /// The tactic at work, and the tick at which its turn ends.
    turn: (Tactic, u64),
    shortest_turn: u64,
    /// The time of each tactic so far, less what it has earned.
    debts: [u64; TACTICS.len()],
}

impl Optimiser {
    pub fn new(
        model: &mut Model,
        cost: View,
        equations: &[Inequality],
        _seed: u64,
        shortest_turn: u64,
    ) -> Optimiser {
        model.engine.backtrack(0);
        model.link_bounds(cost);
        let objective = Objective::of(cost, equations, &model.engine.trail);
        for &(_, side) in &objective.terms {
            let (least, _) = model.bounds(side);
            if model.engine.brancher.standing(side) != Standing::Leading {
                model.engine.brancher.set_standing(side, Standing::Following(side));
            }
            model.aim(side.into(), least, false);
        }
        if knob("COSTF", 1) == 1 {
            model.engine.brancher.set_standing(cost.side, Standing::Following(cost.side));
        }
        Optimiser {
            cost,
            ceiling: i64::MAX,
            leap: (0, 0),
            stride: 0,
            cores: (objective.terms.len() > 1 && knob("CORES", 1) == 1)
                .then(|| Cores::new(objective, cost)),
            turn: (Tactic::Descend, 0),
            shortest_turn,
            debts: [0; TACTICS.len()],
        }
    }

    pub fn improve(
        &mut self,
        model: &mut Model,
        ceiling: i64,
        until: u64,
        go_on: GoOn,
    ) -> Outcome<Answer> {
        let engine = &mut model.engine;
        if ceiling < self.ceiling {
            self.ceiling = ceiling;
            engine.backtrack(0);
            engine.add_clause([self.cost.at_most(ceiling)]);
            engine.settle(go_on)?;
        }
        loop {
            let (start, floor) = (engine.trail.ticks, engine.trail.root_min(self.cost));
            if engine.is_refuted {
                return Ok(Answer::Refuted);
            } else if start >= until {
                return Ok(Answer::Undecided);
            } else if start >= self.turn.1 {
                let tactic = TACTICS.into_iter().min_by_key(|&it| self.debts[it as usize]);
                let tactic = tactic.filter(|_| !engine.is_strict()).unwrap_or(Tactic::Descend);
                self.turn = (tactic, start + self.shortest_turn.max(start / 16));
            }
            let (tactic, end) = (self.turn.0, self.turn.1.min(until));
            let answer = match tactic {
                Tactic::Descend => self.descend(engine, end, go_on)?,
                Tactic::Climb => self.climb(engine, end, go_on)?,
            };
            let price = if tactic == Tactic::Descend { 4 } else { knob("CLIMB", 12) as u64 };
            self.debts[tactic as usize] += price * (engine.trail.ticks - start);
            if knob("LOG", 0) > 0
                && (answer == Answer::Solution || engine.trail.root_min(self.cost) > floor)
            {
                eprint!(
                    "{tactic:?} {}..{} ",
                    engine.trail.root_min(self.cost),
                    if answer == Answer::Solution { engine.value(self.cost) } else { ceiling + 1 }
                );
                if answer != Answer::Solution {
                    eprintln!("confl {} Mticks {}", engine.conflicts, engine.trail.ticks / 1000000);
                }
            }
            if answer == Answer::Solution {
                engine.aim_at_solution();
                return Ok(answer);
            }
        }
    }

    /// Asks for a solution that costs at most `target`. If there is none, the floor rises above.
    fn probe(&self, engine: &mut Engine, target: i64, until: u64, go_on: GoOn) -> Outcome<Answer> {
        let cheap = self.cost.at_most(target);
        let answer = engine.search(&[cheap], until, go_on)?;
        if answer == Answer::Refuted {
            engine.backtrack(0);
            engine.add_clause([!cheap]);
            engine.settle(go_on)?;
        }
        Ok(answer)
    }

    fn descend(&mut self, engine: &mut Engine, until: u64, go_on: GoOn) -> Outcome<Answer> {
        let (floor, ceiling) = (engine.trail.root_min(self.cost), engine.trail.root_max(self.cost));
        let (leap, since) = (self.leap.0.min((ceiling - floor) / 2), self.leap.1);
        let until = if leap > 0 { until.min(engine.trail.ticks + (1 << 14)) } else { until };
        let answer = self.probe(engine, ceiling - leap, until, go_on)?;
        let is_easy = engine.conflicts - since <= knob("EASY", FEW_CONFLICTS as i64) as u64;
        match answer {
            Answer::Solution if is_easy && !engine.is_strict() => {
                self.leap = (2 * leap + 1, engine.conflicts)
            }
            Answer::Undecided if is_easy || leap == 0 => {}
            _ => self.leap = (leap / 4, engine.conflicts),
        }
        Ok(answer)
    }

    fn climb(&mut self, engine: &mut Engine, until: u64, go_on: GoOn) -> Outcome<Answer> {
        if let Some(cores) = self.cores.as_mut().filter(|cores| !cores.is_spent()) {
            return cores.climb(engine, until, go_on);
        }
        let (floor, ceiling) = (engine.trail.root_min(self.cost), engine.trail.root_max(self.cost));
        let stride = self.stride.min((ceiling - floor) / 2);
        let answer = self.probe(engine, floor + stride, until, go_on)?;
        self.stride = match answer {
            Answer::Refuted => 2 * stride + 1,
            _ if engine.trail.ticks >= self.turn.1 => stride / 2,
            _ => stride,
        };
        Ok(answer)
    }
}
