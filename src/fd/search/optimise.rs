//! Branch and bound: the least cost that a labeling can reach.
//!
//! The search goes on from each solution under a tighter bound. Where solutions come thick and each
//! is barely better, as when maximising over a wide domain from below, it halves the gap instead.

use super::{Halt, Heed, Observer, Search, Strategy};
use crate::fd::{Int, Outcome, Stop, Store, Var};

/// How many improvements one search may make before the gap is halved.
const PATIENCE: usize = 32;

#[derive(Clone, Copy)]
pub struct Objective {
    pub cost: Var,
    /// Whether the cost is minus what the program wants to be great.
    pub is_negated: bool,
}

impl Objective {
    /// A cost as the program sees it.
    pub fn shown(self, cost: Int) -> Int {
        if self.is_negated { -cost } else { cost }
    }
}

#[derive(Clone, Debug)]
pub struct Incumbent {
    /// `None` if the solution leaves the cost open, which ends the search.
    pub cost: Option<Int>,
    /// The values of the labeled variables that were not constants.
    pub values: Vec<Int>,
}

/// The search for the least cost, and what it has found out.
pub struct Optimum<'a> {
    vars: &'a [Option<Var>],
    strategy: Strategy,
    objective: Objective,
    /// The best solution so far.
    pub best: Option<Incumbent>,
    /// No solution costs less.
    pub floor: Int,
}

impl<'a> Optimum<'a> {
    pub fn new(vars: &'a [Option<Var>], strategy: Strategy, objective: Objective) -> Optimum<'a> {
        Optimum { vars, strategy, objective, best: None, floor: Int::NegativeInfinity }
    }

    /// Leaves the cheapest labeling in `best`, if there is any, and the store as it was. After an
    /// interruption, `best` is the cheapest that was found.
    pub fn find(&mut self, store: &mut Store, observer: &mut impl Observer) -> Outcome {
        self.floor = store.domains.exact_min(self.objective.cost);
        let outcome = self.branch_and_bound(store, observer);
        store.tally.best = None;
        outcome
    }

    /// The most that a solution may cost to be of use.
    fn ceiling(&self) -> Int {
        self.best.as_ref().and_then(|best| best.cost.clone()).map_or(Int::Infinity, |it| it - 1)
    }

    fn is_settled(&self) -> bool {
        self.floor == Int::Infinity
            || self.floor > self.ceiling()
            || self.best.as_ref().is_some_and(|best| best.cost.is_none())
    }

    fn branch_and_bound(&mut self, store: &mut Store, observer: &mut impl Observer) -> Outcome {
        let mut ceiling = self.ceiling();
        while !self.is_settled() {
            let search = Search::new(self.vars, self.strategy);
            let mut search = Search { heed: Heed::DifferencesIfAlone, ..search };
            store.push_level();
            let outcome = self.improve(&mut search, store, ceiling, observer);
            search.close(store, 0);
            store.pop_level();
            outcome?;
            ceiling = self.ceiling();
            if self.floor.is_finite() {
                ceiling = (ceiling + &self.floor).floor_div(&2.into());
            }
        }
        Ok(())
    }

    /// Lowers `ceiling` below each solution found, until none is left or patience runs out.
    fn improve(
        &mut self,
        search: &mut Search,
        store: &mut Store,
        mut ceiling: Int,
        observer: &mut impl Observer,
    ) -> Outcome {
        let (cost, mut improvements) = (self.objective.cost, 0);
        let mut step = store.domains.clamp(cost, self.floor.clone(), ceiling.clone());
        while improvements < PATIENCE && !self.is_settled() {
            ceiling = ceiling.min(self.ceiling());
            search.ceiling = Some((cost, ceiling.clone()));
            match search.explore(store, step, observer)? {
                Halt::Reached(_) => {
                    let best = Incumbent { cost: store.value(cost), values: search.values(store) };
                    store.tally.best = best.cost.clone().map(|cost| self.objective.shown(cost));
                    self.best = Some(best);
                    improvements += 1;
                }
                Halt::Exhausted => {
                    self.floor = ceiling + 1;
                    break;
                }
            }
            step = Err(Stop::Conflict);
        }
        Ok(())
    }
}
