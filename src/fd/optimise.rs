//! Branch and bound: the least cost that a labeling can reach.
//!
//! The search goes on from each solution under a tighter bound. Where solutions come thick and each
//! is barely better, as when maximising over a wide domain from below, it halves the gap instead.

use super::search::{Search, Strategy};
use super::{Int, Outcome, Poll, Stop, Store, Var};

/// How many improvements one search may make before the gap is halved.
const PATIENCE: usize = 32;

#[derive(Clone, Copy)]
pub struct Objective {
    pub cost: Var,
    /// Whether the cost is minus what the program wants to be great.
    pub is_negated: bool,
}

/// The best solution so far.
#[derive(Clone, Debug)]
pub struct Incumbent {
    /// `None` if the solution leaves the cost open, which ends the search.
    pub cost: Option<Int>,
    /// The values of the labeled variables that were not constants.
    pub values: Vec<Int>,
}

impl Store {
    /// Leaves the cheapest labeling in `best`, if there is any, and the store as it was. After an
    /// interruption, `best` is the cheapest that was found.
    pub fn minimise(
        &mut self,
        vars: &[Option<Var>],
        strategy: Strategy,
        objective: Objective,
        best: &mut Option<Incumbent>,
        poll: Poll,
    ) -> Outcome {
        self.propagate(poll)?;
        let mut floor = self.domains.exact_min(objective.cost);
        let mut ceiling = Int::Infinity;
        loop {
            self.push_level();
            let mut search = Search::new(vars, strategy);
            let exhausted =
                self.improve(&mut search, vars, objective, (&floor, &mut ceiling), best, poll);
            search.close(self);
            self.pop_level();
            let exhausted = exhausted?;
            let Some(Incumbent { cost: Some(least), .. }) = best else { return Ok(()) };
            if exhausted {
                floor = ceiling + 1;
            }
            if floor >= *least {
                return Ok(());
            }
            ceiling = least.clone() - 1;
            if floor.is_finite() {
                ceiling = (ceiling + &floor).floor_div(&2.into());
            }
        }
    }

    /// Lowers `ceiling` below each solution found. Returns whether none is left under it.
    fn improve(
        &mut self,
        search: &mut Search,
        vars: &[Option<Var>],
        Objective { cost, is_negated }: Objective,
        (floor, ceiling): (&Int, &mut Int),
        best: &mut Option<Incumbent>,
        poll: Poll,
    ) -> Outcome<bool> {
        let mut improvements = 0;
        let mut branch = self.domains.raise_min(cost, floor.clone());
        loop {
            let bounded = branch.and_then(|()| self.domains.lower_max(cost, ceiling.clone()));
            match bounded.and_then(|()| self.propagate(poll)) {
                Ok(()) => {
                    if let Some(next) = search.descend(self) {
                        branch = next;
                        continue;
                    }
                    let values = vars.iter().flatten().map(|&x| self.domains.min(x)).collect();
                    let found = best.insert(Incumbent { cost: self.value(cost), values });
                    let Some(reached) = &found.cost else { return Ok(false) };
                    self.tally.best =
                        Some(if is_negated { -reached.clone() } else { reached.clone() });
                    *ceiling = reached.clone() - 1;
                    improvements += 1;
                    if improvements == PATIENCE {
                        return Ok(false);
                    }
                }
                Err(Stop::Conflict) => {}
                Err(stop) => return Err(stop),
            }
            let Some(next) = search.backtrack(self) else { return Ok(true) };
            branch = next;
        }
    }
}
