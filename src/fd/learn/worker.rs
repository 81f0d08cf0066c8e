//! One engine, and the questions that it can be asked.

use super::encode::Inequality;
use super::engine::{Engine, LARGEST, Lit, Side, View};
use super::integers::Model;
use super::optimise::{self, Optimiser};
use super::{Answer, Assumption, GoOn, Views, knob};
use crate::fd::Outcome;

pub struct Worker {
    pub model: Model,
    optimiser: Option<Optimiser>,
    seed: u64,
    /// Its place in the crew.
    rank: usize,
    /// The fewest ticks that a tactic of the optimiser gets at a time.
    pub shortest_turn: u64,
}

impl Worker {
    pub fn new(mut model: Model, seed: u64, rank: usize) -> Worker {
        model.engine.shuffle(seed);
        Worker { model, optimiser: None, seed, rank, shortest_turn: optimise::SHORTEST_TURN }
    }

    /// One that has the same model, and will search it otherwise.
    pub fn copy(&self, rank: usize) -> Worker {
        let mut model = self.model.clone();
        model.engine.guide.iter_mut().for_each(|guide| guide.is_strict = false);
        Worker::new(model, self.seed.wrapping_add((rank as u64) << 32), rank)
    }

    pub fn ticks(&self) -> u64 {
        self.model.engine.trail.ticks
    }

    /// That of the last solution, if it is optimising.
    pub fn cost(&self) -> Option<i64> {
        self.optimiser.as_ref().map(|it| self.model.engine.value(it.cost))
    }

    /// Takes a solution for its own.
    pub fn adopt(&mut self, solution: Vec<i64>) {
        self.model.engine.solution = solution;
        self.model.engine.aim_at_solution();
    }

    pub fn solve(
        &mut self,
        assumptions: &[Assumption],
        views: &Views,
        until: u64,
        go_on: GoOn,
    ) -> Outcome<Answer> {
        let lits: Vec<Lit> = assumptions.iter().flat_map(|&it| self.lits(it, views)).collect();
        let answer = self.model.engine.search(&lits, until, go_on)?;
        if answer == Answer::Solution {
            self.model.engine.aim_at_solution();
        }
        self.trace("solve", answer);
        Ok(answer)
    }

    pub fn improve(
        &mut self,
        (cost, ceiling): (View, i64),
        equations: &[Inequality],
        until: u64,
        go_on: GoOn,
    ) -> Outcome<Answer> {
        let optimiser = self.optimiser.get_or_insert_with(|| {
            Optimiser::new(&mut self.model, cost, equations, self.seed, self.shortest_turn)
        });
        let answer = optimiser.improve(&mut self.model, near(ceiling), until, go_on)?;
        self.trace("improve", answer);
        Ok(answer)
    }

    fn trace(&self, what: &str, answer: Answer) {
        let e = &self.model.engine;
        if knob("LOG", 0) > 1 || knob("LOG", 0) > 0 && answer != Answer::Undecided {
            eprintln!(
                "{what} {} {answer:?} vars {} confl {} dec {} Mticks {} mem {}",
                self.rank,
                e.trail.variables(),
                e.conflicts,
                e.decisions,
                e.trail.ticks / 1000000,
                e.memory_bytes() >> 20
            );
        }
    }

    /// Literals that together say the same, less those that are facts.
    pub fn lits(&mut self, assumption: Assumption, views: &Views) -> Vec<Lit> {
        use Assumption::*;
        let (Equal(x, value) | NotEqual(x, value) | AtMost(x, value) | AtLeast(x, value)) =
            assumption;
        let (Some(&x), value) = (views.get(&x), near(value)) else { return Vec::new() };
        let mut lits = match assumption {
            Equal(..) => self.model.between(x, value, value),
            AtMost(..) => self.model.between(x, near(i64::MIN), value),
            AtLeast(..) => self.model.between(x, value, near(i64::MAX)),
            NotEqual(..) => vec![!self.model.equal(x, value)],
        };
        lits.retain(|&lit| !self.model.engine.trail.is_fact(lit));
        lits
    }
}

/// A value that compares with those of all variables as `value` does, and does not overflow.
pub fn near(value: i64) -> i64 {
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

    pub(super) fn aim_at_solution(&mut self) {
        let is_pinned = knob("PIN", 1) == 1;
        for (variable, &value) in self.solution.iter().enumerate() {
            self.brancher.aim(Side::of(variable).into(), value, is_pinned);
        }
    }
}
