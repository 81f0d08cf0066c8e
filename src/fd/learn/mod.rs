//! The engine that learns from its failures. It works on a [`Snapshot`], in an order of its own,
//! and answers two questions: is there a solution under these assumptions, and is there a cheaper
//! one?

mod crew;
mod encode;
mod engine;
mod integers;
mod objective;
mod optimise;
mod plan;
mod proofs;
mod propagators;
mod relaxation;
mod rota;
mod tactics;
mod worker;

use foldhash::HashMap;

pub use self::plan::{Cut, Pick, Plan, Stage};

use self::crew::Crew;
use self::encode::Encoded;
use self::engine::View;
use self::worker::{Outline, Worker, near};
use super::{Outcome, Snapshot, Stop, Var, require};

/// How many of the engine's ticks take as long as a unit of the store's work.
const TICKS_A_UNIT: u64 = 8;

/// Asked now and then whether to go on.
pub type GoOn<'a> = &'a mut dyn FnMut() -> bool;

/// For the pauses between long steps that count no ticks.
fn ask(go_on: GoOn) -> Outcome {
    if go_on() { Ok(()) } else { Err(Stop::Interrupted) }
}

#[derive(Clone)]
pub struct Settings {
    pub seed: u64,
    /// How many bytes it may use. What does not fit is [`super::Stop::TooLarge`].
    pub room: usize,
    /// With more than one, runs are not repeatable.
    pub threads: usize,
    pub plan: Plan,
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

type Views = HashMap<Var, View>;

pub struct Learner {
    crew: Crew,
    views: Views,
    is_exact: bool,
    outline: Outline,
}

impl Learner {
    /// No variable that it holds has a value of greater magnitude.
    pub const LARGEST: i64 = engine::LARGEST;

    /// Only the `kept` variables can be assumed on or read.
    pub fn new(
        snapshot: &Snapshot,
        kept: &[Var],
        settings: Settings,
        go_on: GoOn,
    ) -> Outcome<Self> {
        let Encoded { mut model, views, is_exact, equations } =
            encode::encode(snapshot, kept, settings.room, go_on)?;
        ask(go_on)?;
        require(model.engine.settle(go_on)?)?;
        settings.plan.install(&mut model, kept, &views, settings.seed);
        ask(go_on)?;
        // What a worker learns from a solution that turns out to be none could not be taken back.
        let threads = if is_exact { settings.threads } else { 1 };
        let crew = Crew::new(Worker::new(model, settings.seed, 0), threads, go_on)?;
        let planned: Vec<Var> =
            settings.plan.stages().iter().flat_map(|it| it.vars.clone()).collect();
        let decisions = if planned.is_empty() { kept } else { &planned };
        let decisions = decisions.iter().filter_map(|x| views.get(x).copied()).collect();
        Ok(Learner { crew, views, is_exact, outline: Outline { equations, decisions } })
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
            self.crew.workers.iter_mut().for_each(|it| it.model.aim(view, near(value), true));
        }
    }

    pub fn solve(&mut self, assumptions: &[Assumption], work: u64, go_on: GoOn) -> Outcome<Answer> {
        let solve =
            |it: &mut Worker, until, go_on: GoOn| it.solve(assumptions, &self.views, until, go_on);
        self.crew.take_turn(work.saturating_mul(TICKS_A_UNIT), solve, go_on)
    }

    /// Makes it hold from now on.
    pub fn commit(&mut self, assumption: Assumption) {
        for worker in &mut self.crew.workers {
            worker.model.engine.backtrack(0);
            for lit in worker.lits(assumption, &self.views) {
                worker.add_clause(vec![lit]);
            }
        }
    }

    /// Looks for a solution that costs at most `ceiling`. The cost is a variable that it holds, the
    /// same each time, and the ceiling never rises.
    pub fn improve(&mut self, cost: Var, ceiling: i64, work: u64, go_on: GoOn) -> Outcome<Answer> {
        let improve = |it: &mut Worker, until, go_on: GoOn| {
            it.improve((self.views[&cost], ceiling), &self.outline, until, go_on)
        };
        self.crew.take_turn(work.saturating_mul(TICKS_A_UNIT), improve, go_on)
    }

    /// No solution under the last ceiling costs less.
    pub fn floor(&self, cost: Var) -> i64 {
        let trails = self.crew.workers.iter().map(|it| &it.model.engine.trail);
        let floors = trails.filter_map(|trail| Some(trail.root_min(*self.views.get(&cost)?)));
        floors.max().unwrap_or(i64::MIN)
    }

    /// The value of `x` in the last solution.
    pub fn value(&self, x: Var) -> Option<i64> {
        let model = &self.lead().model;
        let solution = Some(&model.engine.solution).filter(|values| !values.is_empty())?;
        Some(model.value_in(solution, *self.views.get(&x)?))
    }

    /// Rules out that `vars` all have their values in the last solution.
    pub fn exclude(&mut self, vars: &[Var]) {
        let values = vars.iter().filter_map(|&x| Some(Assumption::Equal(x, self.value(x)?)));
        let values: Vec<Assumption> = values.collect();
        for worker in &mut self.crew.workers {
            worker.model.engine.backtrack(0);
            let lits = values.iter().flat_map(|&value| worker.lits(value, &self.views));
            let clause: Vec<_> = lits.map(|lit| !lit).collect();
            worker.add_clause(clause);
        }
    }

    /// The effort of the calling thread so far, in the store's units.
    pub fn work(&self) -> u64 {
        self.lead().ticks() / TICKS_A_UNIT
    }

    pub fn decisions(&self) -> u64 {
        self.lead().model.engine.decisions
    }

    pub fn conflicts(&self) -> u64 {
        self.lead().model.engine.conflicts
    }

    fn lead(&self) -> &Worker {
        &self.crew.workers[0]
    }

    /// Has each explanation checked against these solutions, which must all be there.
    #[cfg(test)]
    pub(super) fn check_against(&mut self, solutions: Vec<Vec<i64>>) {
        self.crew.workers[0].model.engine.known = solutions;
    }

    /// Makes turns so short that small models meet every tactic.
    #[cfg(test)]
    pub(super) fn hurry(&mut self) {
        self.crew.workers.iter_mut().for_each(|worker| worker.tactics.shortest_turn = 50);
    }

    /// The last solution, with the values of the engine's own variables.
    #[cfg(test)]
    pub(super) fn whole_solution(&self) -> Vec<i64> {
        self.lead().model.engine.solution.clone()
    }
}
