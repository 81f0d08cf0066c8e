//! Which rules of a model are to blame that it has no solution, and which to give up.
//!
//! A question names the rules that are *kept*, which hold whatever happens, and those that are
//! *doubted*. Each of the latter gets a switch, and the learner answers under assumptions on those.

mod bench;
mod choice;
mod conflict;
mod direct;
mod linear;
mod model;
mod reach;
mod relaxation;
mod switches;
mod totals;

pub use conflict::Conflict;
pub use model::{Model, RuleId};
pub use totals::Totals;

use super::learn::{GoOn, Learner, Plan, Settings};
use super::{Constraint, Outcome, Snapshot, Store, Var};
use crate::sort::LeanSort;

/// About a second, in units of [`Store::work`].
pub const SECOND: u64 = 40_000_000;

/// The work of a first try at any question.
const GLANCE: u64 = SECOND / 50;

/// Rules, in rising order.
pub type Rules = Vec<RuleId>;

/// What earlier answers to one question have shown.
#[derive(Default)]
pub struct Findings {
    /// Sets that cannot hold.
    pub conflicts: Vec<Rules>,
    /// Sets without which the rest can.
    pub relaxations: Vec<Rules>,
    pub totals: Option<Totals>,
}

impl From<Conflict> for Findings {
    fn from(Conflict { rules, totals, .. }: Conflict) -> Findings {
        Findings { conflicts: vec![rules], relaxations: Vec::new(), totals }
    }
}

enum Verdict {
    Solvable,
    /// With those of the doubted rules that had a part in it.
    Refuted(Rules),
    /// The work ran out.
    Undecided,
    /// Its numbers are too large for the learner, and propagation does not settle it.
    Unknowable,
}

pub struct Inquest<'a> {
    model: &'a Model,
    go_on: GoOn<'a>,
    /// How many bytes it may use.
    room: usize,
    /// The work after which an answer that is not the best will do, if any will.
    patience: Option<u64>,
    spent: u64,
    /// The smallest set that is known to conflict, for when the inquest is stopped.
    pub suspects: Rules,
}

impl<'a> Inquest<'a> {
    pub fn new(model: &'a Model, room: usize, patience: Option<u64>, go_on: GoOn<'a>) -> Self {
        Inquest { model, go_on, room, patience, spent: 0, suspects: Vec::new() }
    }

    fn work_left(&self) -> u64 {
        self.patience.map_or(u64::MAX, |patience| patience.saturating_sub(self.spent))
    }

    fn post(&mut self, store: &mut Store, constraint: Constraint) -> Outcome {
        self.tick()?;
        store.post(constraint, &mut |_| (self.go_on)())?;
        store.forget_fixed();
        Ok(())
    }

    /// Counts a small step, and polls after many.
    fn tick(&mut self) -> Outcome {
        self.spent += 1;
        if self.spent.is_multiple_of(256) && !(self.go_on)() {
            return Err(super::Stop::Interrupted);
        }
        Ok(())
    }

    /// A store in which `rules` hold.
    fn store_with(&mut self, rules: &[RuleId]) -> Outcome<Store> {
        let (model, mut store) = (self.model, self.model.empty_store());
        for part in model.parts_of(rules) {
            self.post(&mut store, part.constraint.clone())?;
        }
        Ok(store)
    }

    fn snapshot(&mut self, store: &Store, roots: &[Var]) -> Outcome<Snapshot> {
        let mut snapshot = Snapshot::default();
        store.extend_snapshot(&mut snapshot, roots, &mut |_| (self.go_on)())?;
        Ok(snapshot)
    }

    fn learner(&mut self, snapshot: &Snapshot, kept: &[Var], plan: Plan) -> Outcome<Learner> {
        // Up to three are there at once, each with its store.
        let settings = Settings { seed: 0, room: self.room / 4, threads: 1, plan };
        let learner = Learner::new(snapshot, kept, settings, self.go_on)?;
        self.spent += learner.work();
        Ok(learner)
    }

    /// Counts the work of a question to the learner.
    fn ask<T>(&mut self, learner: &mut Learner, ask: impl FnOnce(&mut Learner, GoOn) -> T) -> T {
        let before = learner.work();
        let answer = ask(learner, self.go_on);
        self.spent += learner.work() - before;
        answer
    }
}

/// Nothing in the place of a conflict.
fn unless_refuted<T>(outcome: Outcome<T>) -> Outcome<Option<T>> {
    if matches!(outcome, Err(super::Stop::Conflict)) { Ok(None) } else { outcome.map(Some) }
}

fn without(rules: &[RuleId], dropped: &[RuleId]) -> Rules {
    rules.iter().copied().filter(|rule| dropped.binary_search(rule).is_err()).collect()
}

fn joined(a: &[RuleId], b: &[RuleId]) -> Rules {
    let mut rules = [a, b].concat();
    rules.lean_sort();
    rules
}
