//! Branch and bound: the least cost that a labeling can reach.
//!
//! The search goes on from each solution under a tighter bound. Where solutions come thick and each
//! is barely better, as when maximising over a wide domain from below, it halves the gap instead.

use super::rival::Rival;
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

/// Who found the best solution so far.
#[derive(Clone, Copy, PartialEq)]
pub enum Finder {
    Plain,
    /// Plain search, and the learner has been told its values.
    PlainAndShared,
    Learner,
}

/// The search for the least cost, and what it has found out.
pub struct Optimum<'a> {
    vars: &'a [Option<Var>],
    /// Those that are not constants.
    pub(super) labeled: Vec<Var>,
    pub(super) strategy: Strategy,
    pub(super) objective: Objective,
    pub best: Option<Incumbent>,
    pub(super) finder: Finder,
    /// No solution costs less.
    pub floor: Int,
    /// Nor more.
    top: Int,
    pub(super) rival: Option<Box<Rival>>,
}

impl<'a> Optimum<'a> {
    pub fn new(
        store: &Store,
        vars: &'a [Option<Var>],
        strategy: Strategy,
        objective: Objective,
    ) -> Optimum<'a> {
        let (floor, top) = store.bounds(objective.cost);
        let (labeled, finder) = (vars.iter().flatten().copied().collect(), Finder::Plain);
        Optimum { vars, labeled, strategy, objective, best: None, finder, floor, top, rival: None }
    }

    /// Leaves the cheapest labeling in `best`, if there is any, and the store as it was. After an
    /// interruption, `best` is the cheapest that was found. `known` are the values of a solution.
    pub fn find(
        &mut self,
        store: &mut Store,
        known: Option<Vec<Int>>,
        observer: &mut impl Observer,
    ) -> Outcome {
        let outcome = self.search(store, known, observer);
        (store.tally.best, store.tally.bound, self.rival) = (None, None, None);
        outcome
    }

    fn search(
        &mut self,
        store: &mut Store,
        known: Option<Vec<Int>>,
        observer: &mut impl Observer,
    ) -> Outcome {
        self.raise_floor(store, Int::NegativeInfinity);
        let ceiling = Some((self.objective.cost, Int::Infinity));
        if let Some(values) = known
            && let Some(cost @ Some(_)) = store.replay(&self.labeled, &values, ceiling, observer)?
        {
            self.record(store, cost, values, Finder::Plain);
        }
        if self.strategy.is_free() {
            self.branch_and_bound(store, true, observer)?;
            if !self.is_settled() {
                self.learn_alone(store, observer)?;
            }
        }
        self.branch_and_bound(store, false, observer)
    }

    /// The most that a solution may cost to be of use.
    pub(super) fn ceiling(&self) -> Int {
        let best = self.best.as_ref().and_then(|best| best.cost.clone());
        best.map_or_else(|| self.top.clone(), |cost| cost - 1)
    }

    pub(super) fn is_settled(&self) -> bool {
        self.floor == Int::Infinity
            || self.floor > self.ceiling()
            || self.best.as_ref().is_some_and(|best| best.cost.is_none())
    }

    pub(super) fn record(
        &mut self,
        store: &mut Store,
        cost: Option<Int>,
        values: Vec<Int>,
        finder: Finder,
    ) {
        store.tally.best = cost.clone().map(|cost| self.objective.shown(cost));
        (self.best, self.finder) = (Some(Incumbent { cost, values }), finder);
    }

    pub(super) fn raise_floor(&mut self, store: &mut Store, floor: Int) {
        self.floor = floor.max(self.floor.clone());
        store.tally.bound =
            self.floor.is_finite().then(|| self.objective.shown(self.floor.clone()));
    }

    /// If it `is_glance`, it stops where it would otherwise call in the learner.
    fn branch_and_bound(
        &mut self,
        store: &mut Store,
        is_glance: bool,
        observer: &mut impl Observer,
    ) -> Outcome {
        let (pace, mut ceiling) = (observer.pace(), self.ceiling());
        let mut due = if is_glance {
            store.work().saturating_add(pace.glance)
        } else {
            pace.first_turn(store)
        };
        let mut heed =
            if self.strategy.is_free() { Heed::Differences } else { Heed::DifferencesIfAlone };
        while !self.is_settled() {
            let search = Search::new(self.vars, self.strategy);
            let mut search = Search { heed, due, is_hasty: is_glance || pace.is_fair, ..search };
            search.tentatively(store, |search, store| {
                self.improve(search, store, ceiling, is_glance, observer)
            })?;
            (heed, due, ceiling) = (search.heed, search.due, self.ceiling());
            if is_glance && store.work() >= due {
                break;
            }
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
        is_glance: bool,
        observer: &mut impl Observer,
    ) -> Outcome {
        let (cost, levels, mut improvements) = (self.objective.cost, store.levels.len() - 1, 0);
        let mut step = store.domains.clamp(cost, self.floor.clone(), ceiling.clone());
        while improvements < PATIENCE && !self.is_settled() && self.floor <= ceiling {
            ceiling = ceiling.min(self.ceiling());
            search.ceiling = Some((cost, ceiling.clone()));
            match search.explore(store, step, observer)? {
                Halt::Reached(_) => {
                    let (cost, values) = (store.value(cost), search.values(store));
                    self.record(store, cost, values, Finder::Plain);
                    improvements += 1;
                }
                Halt::Exhausted => {
                    self.raise_floor(store, ceiling + 1);
                    break;
                }
                Halt::Due | Halt::DueOnTheWayDown if is_glance => break,
                Halt::Due => search.due = self.race(store, levels, &search.open, observer)?,
                Halt::DueOnTheWayDown => {
                    search.due = self.race(store, levels, &search.open, observer)?;
                    step = store.domains.lower_max(cost, self.ceiling());
                    continue;
                }
            }
            step = Err(Stop::Conflict);
        }
        Ok(())
    }
}
