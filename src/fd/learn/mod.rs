//! The engine that learns from its failures. It works on a [`Snapshot`], in an order of its own,
//! and answers two questions: is there a solution under these assumptions, and is there a cheaper
//! one?

mod encode;
mod engine;
mod integers;
mod optimise;
mod propagators;

use foldhash::HashMap;

use self::encode::{Encoded, Inequality};
use self::engine::{Engine, LARGEST, Lit, Side, View};
use self::integers::Model;
use self::optimise::Optimiser;
use super::{Outcome, Snapshot, Var, require};

pub fn knob(name: &str, default: i64) -> i64 {
    thread_local!(static ALL: HashMap<String, i64> = std::env::vars().filter_map(|(k, v)| Some((k.strip_prefix("K_")?.to_string(), v.parse().ok()?))).collect());
    ALL.with(|all| all.get(name).copied().unwrap_or(default))
}

/// How many of the engine's ticks take as long as a unit of the store's work.
const TICKS_A_UNIT: u64 = 8;

/// Asked now and then whether to go on.
pub type GoOn<'a> = &'a mut dyn FnMut() -> bool;

#[derive(Clone, Copy)]
pub struct Settings {
    pub seed: u64,
    /// How many bytes it may use. What does not fit is [`super::Stop::TooLarge`].
    pub room: usize,
}

#[derive(Clone, Copy, Debug)]
pub enum Assumption {
    Equal(Var, i64),
    NotEqual(Var, i64),
    AtMost(Var, i64),
    AtLeast(Var, i64),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    Solution,
    Refuted,
    /// The work ran out. Asked again, it goes on where it was.
    Undecided,
}

pub struct Learner {
    model: Model,
    views: HashMap<Var, View>,
    is_exact: bool,
    equations: Vec<Inequality>,
    optimiser: Option<Optimiser>,
    seed: u64,
    /// The fewest ticks that a tactic of the optimiser gets at a time.
    shortest_turn: u64,
}

impl Learner {
    /// Only the `kept` variables can be assumed on or read.
    pub fn new(
        snapshot: &Snapshot,
        kept: &[Var],
        settings: Settings,
        go_on: GoOn,
    ) -> Outcome<Self> {
        let Encoded { mut model, views, is_exact, equations } =
            encode::encode(snapshot, kept, settings.room, go_on)?;
        require(model.engine.settle(go_on)?)?;
        model.engine.shuffle(settings.seed);
        let (seed, shortest_turn) = (settings.seed, optimise::SHORTEST_TURN);
        Ok(Learner { model, views, is_exact, equations, optimiser: None, seed, shortest_turn })
    }

    /// If constraints were left out, a refutation still holds but a solution may not.
    pub fn is_exact(&self) -> bool {
        self.is_exact
    }

    /// Assumptions on a variable that it does not hold are ignored.
    pub fn holds(&self, x: Var) -> bool {
        self.views.contains_key(&x)
    }

    /// Has `x` tried at `value` first.
    pub fn suggest(&mut self, x: Var, value: i64) {
        if let Some(&view) = self.views.get(&x) {
            self.model.aim(view, near(value), true);
        }
    }

    pub fn solve(&mut self, assumptions: &[Assumption], work: u64, go_on: GoOn) -> Outcome<Answer> {
        let lits: Vec<Lit> = assumptions.iter().flat_map(|&it| self.lits(it)).collect();
        let until = self.ticks_after(work);
        let answer = self.model.engine.search(&lits, until, go_on)?;
        if answer == Answer::Solution {
            self.model.engine.aim_at_solution();
        }
        self.trace("solve", answer);
        Ok(answer)
    }

    fn trace(&self, what: &str, answer: Answer) {
        let e = &self.model.engine;
        if knob("LOG", 0) > 1 || knob("LOG", 0) > 0 && answer != Answer::Undecided {
            eprintln!(
                "{what} {answer:?} vars {} confl {} dec {} Mticks {} mem {}",
                e.trail.variables(),
                e.conflicts,
                e.decisions,
                e.trail.ticks / 1000000,
                e.memory_bytes() >> 20
            );
        }
    }

    /// Makes it hold from now on.
    pub fn commit(&mut self, assumption: Assumption) {
        self.model.engine.backtrack(0);
        self.lits(assumption).into_iter().for_each(|lit| self.model.engine.add_clause([lit]));
    }

    /// Looks for a solution that costs at most `ceiling`. The cost is a variable that it holds, the
    /// same each time, and the ceiling never rises.
    pub fn improve(&mut self, cost: Var, ceiling: i64, work: u64, go_on: GoOn) -> Outcome<Answer> {
        let until = self.ticks_after(work);
        let optimiser = self.optimiser.get_or_insert_with(|| {
            Optimiser::new(
                &mut self.model,
                self.views[&cost],
                &self.equations,
                self.seed,
                self.shortest_turn,
            )
        });
        let answer = optimiser.improve(&mut self.model, near(ceiling), until, go_on)?;
        self.trace("improve", answer);
        Ok(answer)
    }

    /// No solution under the last ceiling costs less.
    pub fn floor(&self, cost: Var) -> i64 {
        self.views.get(&cost).map_or(i64::MIN, |&view| self.model.engine.trail.root_min(view))
    }

    /// The value of `x` in the last solution.
    pub fn value(&self, x: Var) -> Option<i64> {
        let solution = Some(&self.model.engine.solution).filter(|values| !values.is_empty())?;
        Some(self.model.value_in(solution, *self.views.get(&x)?))
    }

    /// Rules out that `vars` all have their values in the last solution.
    pub fn exclude(&mut self, vars: &[Var]) {
        self.model.engine.backtrack(0);
        let values: Vec<_> = vars.iter().filter_map(|&x| Some((x, self.value(x)?))).collect();
        let lits = values.into_iter().flat_map(|(x, value)| self.lits(Assumption::Equal(x, value)));
        let clause: Vec<Lit> = lits.map(|lit| !lit).collect();
        self.model.engine.add_clause(clause);
    }

    /// The effort so far, in the store's units.
    pub fn work(&self) -> u64 {
        self.model.engine.trail.ticks / TICKS_A_UNIT
    }

    pub fn decisions(&self) -> u64 {
        self.model.engine.decisions
    }

    fn ticks_after(&self, work: u64) -> u64 {
        self.model.engine.trail.ticks.saturating_add(work.saturating_mul(TICKS_A_UNIT))
    }

    fn lits(&mut self, assumption: Assumption) -> Vec<Lit> {
        use Assumption::*;
        let (Equal(x, value) | NotEqual(x, value) | AtMost(x, value) | AtLeast(x, value)) =
            assumption;
        let (Some(&x), value) = (self.views.get(&x), near(value)) else { return Vec::new() };
        let mut lits = match assumption {
            Equal(..) => self.model.between(x, value, value),
            AtMost(..) => self.model.between(x, near(i64::MIN), value),
            AtLeast(..) => self.model.between(x, value, near(i64::MAX)),
            NotEqual(..) => vec![!self.model.equal(x, value)],
        };
        lits.retain(|&lit| !self.model.engine.trail.is_fact(lit));
        lits
    }

    /// Has each explanation checked against these solutions, which must all be there.
    #[cfg(test)]
    pub(super) fn check_against(&mut self, solutions: Vec<Vec<i64>>) {
        self.model.engine.known = solutions;
    }

    /// Makes the optimiser's turns so short that small models meet all its tactics.
    #[cfg(test)]
    pub(super) fn hurry(&mut self) {
        self.shortest_turn = 50;
    }

    /// The last solution, with the values of the engine's own variables.
    #[cfg(test)]
    pub(super) fn whole_solution(&self) -> Vec<i64> {
        self.model.engine.solution.clone()
    }
}

/// A value that compares with those of all variables as `value` does, and does not overflow.
fn near(value: i64) -> i64 {
    value.clamp(-2 * LARGEST, 2 * LARGEST)
}

impl Engine {
    /// Breaks the ties between variables that no conflict has met yet.
    fn shuffle(&mut self, seed: u64) {
        let (mut random, count) = (fastrand::Rng::with_seed(seed), self.trail.variables());
        for variable in 0..count {
            let rank = if seed == 0 { 1.0 - variable as f64 / count as f64 } else { random.f64() };
            self.brancher.favour(Side::of(variable), rank * 1e-6);
        }
    }

    fn aim_at_solution(&mut self) {
        let is_pinned = knob("PIN", 1) == 1;
        for (variable, &value) in self.solution.iter().enumerate() {
            self.brancher.aim(Side::of(variable).into(), value, is_pinned);
        }
    }
}
