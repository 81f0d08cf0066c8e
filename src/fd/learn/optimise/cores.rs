//! Raising the floor of a cost that is a sum. Assume that each term is at its least. If some cannot
//! all be, their total is at least one more, and a variable for that total takes their place.

use foldhash::HashSet;

use super::super::engine::{Engine, LARGEST, Lit, Side};
use super::super::objective::Objective;
use super::super::{Answer, GoOn};
use crate::fd::Outcome;

/// Cores of up to this size are made smaller, with this many ticks to try each member.
const SMALL_CORE: usize = 60;
const TICKS_A_TRIAL: u64 = 1 << 16;

pub struct Cores {
    /// The cost as it has been rewritten.
    objective: Objective,
    /// The row that says so.
    link: Option<u32>,
    /// The terms from here on are totals that wait until the others give no more cores.
    first_waiting: usize,
    /// Lighter terms are not assumed on yet. It is 0 once there is nothing more to learn.
    least_weight: i64,
}

impl Cores {
    pub fn new(objective: Objective) -> Cores {
        let least_weight = objective.terms.iter().map(|term| term.0).max().unwrap_or(0);
        Cores { first_waiting: objective.terms.len(), objective, link: None, least_weight }
    }

    pub fn is_spent(&self) -> bool {
        self.least_weight == 0
    }

    /// Finds one core, which is `Refuted`, or a solution.
    pub fn climb(&mut self, engine: &mut Engine, until: u64, go_on: GoOn) -> Outcome<Answer> {
        let (trail, terms) = (&engine.trail, &self.objective.terms);
        let is_open = |term: &&(i64, Side)| trail.root_min(term.1) < trail.root_max(term.1);
        let ready = terms[..self.first_waiting].iter().filter(is_open);
        let heavy = ready.clone().filter(|term| term.0 >= self.least_weight);
        let assumptions: Vec<Lit> = heavy.map(|it| it.1.at_most(trail.root_min(it.1))).collect();
        let lighter = ready.map(|term| term.0).filter(|&weight| weight < self.least_weight).max();
        engine.trail.ticks += 8 * terms.len() as u64;
        let answer = engine.search(&assumptions, until, go_on)?;
        match answer {
            Answer::Solution if self.first_waiting < terms.len() => {
                self.first_waiting = terms.len()
            }
            Answer::Solution => {
                self.least_weight = lighter.map_or(0, |it| it.min(self.least_weight * 2 / 3))
            }
            Answer::Refuted if !engine.is_refuted => {
                let mut core = std::mem::take(&mut engine.core);
                shrink(&mut core, engine, go_on)?;
                if engine.settle(go_on)? {
                    engine.add_clause(core.iter().map(|&lit| !lit));
                    self.rewrite(&core, engine);
                    engine.settle(go_on)?;
                }
            }
            _ => {}
        }
        Ok(answer)
    }

    fn rewrite(&mut self, core: &[Lit], engine: &mut Engine) {
        let sides: HashSet<Side> = core.iter().map(|lit| -lit.side()).collect();
        let least = 1 - core.iter().map(|lit| lit.bound()).sum::<i64>();
        let most: i64 = sides.iter().map(|&side| engine.trail.max(side)).sum();
        let terms = &mut self.objective.terms;
        if least < -LARGEST || most > LARGEST {
            self.least_weight = 0;
        } else if core.len() > 1 && least <= most {
            let is_member = |term: &&mut (i64, Side)| sides.contains(&term.1);
            let weight = terms.iter_mut().filter(is_member).map(|term| term.0).min().unwrap_or(0);
            terms.iter_mut().filter(is_member).for_each(|term| term.0 -= weight);
            self.first_waiting -= terms.iter().filter(|term| term.0 == 0).count();
            terms.retain(|term| term.0 > 0);
            let total = engine.add_variable(least, most);
            terms.push((weight, total));
            let half: Vec<_> = core.iter().map(|lit| (1, lit.side())).chain([(1, total)]).collect();
            engine.add_sum(&half, 0, Lit::TRUE);
            engine.add_sum(&half.iter().map(|it| (1, -it.1)).collect::<Vec<_>>(), 0, Lit::TRUE);
            self.link.inspect(|&row| engine.sums.remove(row));
            let row = [&terms[..], &[(1, -self.objective.cost.side)]].concat();
            let limit = self.objective.cost.offset - self.objective.offset;
            self.link = Some(engine.add_sum(&row, limit, Lit::TRUE));
        }
    }
}

/// Leaves out the members that a short search shows to be needless.
fn shrink(core: &mut Vec<Lit>, engine: &mut Engine, go_on: GoOn) -> Outcome {
    let mut needed = 0;
    while needed < core.len() && (2..=SMALL_CORE).contains(&core.len()) {
        let others = [&core[..needed], &core[needed + 1..]].concat();
        let until = engine.trail.ticks + TICKS_A_TRIAL;
        match engine.search(&others, until, go_on)? {
            Answer::Refuted if !engine.is_refuted => {
                needed = core[..needed].iter().filter(|lit| engine.core.contains(lit)).count();
                core.retain(|lit| engine.core.contains(lit));
            }
            _ => needed += 1,
        }
    }
    Ok(())
}
