//! One engine, and the questions that it can be asked.

use super::encode::Inequality;
use super::engine::{Authority, Engine, LARGEST, Lit, Side, Style, View};
use super::integers::Model;
use super::objective::Objective;
use super::optimise::Optimiser;
use super::relaxation::Relaxation;
use super::tactics::{Prospects, Tactic, Tactics};
use super::{Answer, Assumption, GoOn, Views};
use crate::fd::Outcome;

/// What an optimiser is made from.
pub struct Outline {
    pub equations: Vec<Inequality>,
    /// The variables that make up a solution.
    pub decisions: Vec<View>,
}

enum Relaxing {
    NotYet,
    With(Box<Relaxation>),
    TooLarge,
}

pub struct Worker {
    pub model: Model,
    pub tactics: Tactics,
    tactic: Tactic,
    optimiser: Option<Optimiser>,
    relaxing: Relaxing,
    seed: u64,
}

impl Worker {
    pub fn new(mut model: Model, seed: u64, rank: usize) -> Worker {
        model.engine.shuffle(seed);
        let tactics = Tactics::new(rank, &model.engine);
        Worker {
            model,
            tactics,
            tactic: Tactic::Relax,
            optimiser: None,
            relaxing: Relaxing::NotYet,
            seed,
        }
    }

    /// One that has the same model, and will search it otherwise.
    pub fn copy(&self, rank: usize, go_on: GoOn) -> Outcome<Worker> {
        let mut model = self.model.copy(go_on)?;
        if model.engine.is_strict() {
            model.engine.guide.authority = Authority::Hint;
        }
        Ok(Worker::new(model, self.seed.wrapping_add((rank as u64) << 32), rank))
    }

    pub fn ticks(&self) -> u64 {
        self.model.engine.trail.ticks
    }

    /// That of the last solution, if it is optimising.
    pub fn cost(&self) -> Option<i64> {
        let engine = Some(&self.model.engine).filter(|it| !it.solution.is_empty())?;
        self.optimiser.as_ref().map(|it| engine.value(it.objective.cost))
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
        loop {
            let (tactic, end) = self.next_tactic();
            let answer = match tactic {
                Tactic::Relax => self.relax(&lits, until.min(end), go_on)?,
                _ => self.model.engine.search(&lits, until.min(end), go_on)?,
            };
            if answer == Answer::Solution {
                self.model.engine.aim_at_solution();
            }
            if answer != Answer::Undecided || self.ticks() >= until {
                return Ok(answer);
            }
        }
    }

    pub fn improve(
        &mut self,
        (cost, ceiling): (View, i64),
        outline: &Outline,
        until: u64,
        go_on: GoOn,
    ) -> Outcome<Answer> {
        let cheap = cost.at_most(near(ceiling));
        if self.optimiser.is_none() {
            self.model.engine.settle(go_on)?;
            let objective = Objective::of(cost, &outline.equations, &self.model.engine.trail);
            let mut decisions = outline.decisions.clone();
            decisions.retain(|x| x.side.variable() != cost.side.variable());
            self.optimiser =
                Some(Optimiser::new(&mut self.model, objective, &decisions, self.seed, go_on)?);
        }
        if !self.model.engine.trail.is_fact(cheap) {
            self.model.engine.backtrack(0);
            self.model.engine.add_clause([cheap]);
            self.model.engine.settle(go_on)?;
        }
        while !self.model.engine.is_refuted {
            if self.ticks() >= until {
                return Ok(Answer::Undecided);
            }
            let ((tactic, end), floor) =
                (self.next_tactic(), self.model.engine.trail.root_min(cost));
            let answer = self.optimise(tactic, (until.min(end), end), go_on)?;
            if answer == Answer::Solution || self.model.engine.trail.root_min(cost) > floor {
                self.tactics.note_gain();
            }
            if answer == Answer::Solution {
                self.model.engine.aim_at_solution();
                return Ok(answer);
            }
        }
        Ok(Answer::Refuted)
    }

    fn next_tactic(&mut self) -> (Tactic, u64) {
        let engine = &mut self.model.engine;
        let mender = self.optimiser.as_ref().and_then(|it| it.mender.as_ref());
        let prospects = Prospects {
            relaxation: match &self.relaxing {
                Relaxing::NotYet => Some(1.0),
                Relaxing::With(it) => Some(it.say),
                Relaxing::TooLarge => None,
            },
            can_climb: self.optimiser.is_some(),
            can_mend: mender.is_some() && !engine.solution.is_empty(),
        };
        let (tactic, end) = self.tactics.current(engine, prospects);
        if tactic != std::mem::replace(&mut self.tactic, tactic) && tactic != Tactic::Mend {
            engine.backtrack(0);
        }
        engine.set_style(match tactic {
            Tactic::Search(style) => style,
            Tactic::Relax => Style::Steady,
            Tactic::Climb => Style::Restless,
            Tactic::Mend => engine.style(),
        });
        (tactic, end)
    }

    /// Works until the first of the two ticks, in a turn that ends at the second.
    fn optimise(
        &mut self,
        tactic: Tactic,
        (until, end): (u64, u64),
        go_on: GoOn,
    ) -> Outcome<Answer> {
        let engine = &mut self.model.engine;
        match (tactic, &mut self.optimiser) {
            (Tactic::Search(_), Some(optimiser)) => optimiser.descend(engine, until, go_on),
            (Tactic::Climb, Some(optimiser)) => optimiser.climb(engine, (until, end), go_on),
            (Tactic::Mend, Some(optimiser)) => optimiser.mend(engine, until, go_on),
            _ => self.relax(&[], until, go_on),
        }
    }

    fn relax(&mut self, assumed: &[Lit], until: u64, go_on: GoOn) -> Outcome<Answer> {
        if matches!(self.relaxing, Relaxing::NotYet) && self.model.engine.settle(go_on)? {
            let objective = self.optimiser.as_ref().map(|it| &it.objective);
            let relaxation = Relaxation::new(&mut self.model, objective);
            self.relaxing =
                relaxation.map_or(Relaxing::TooLarge, |it| Relaxing::With(Box::new(it)));
        }
        match &mut self.relaxing {
            Relaxing::With(it) => {
                self.model.engine.search_with(Some(&mut **it), assumed, until, go_on)
            }
            _ => self.model.engine.search(assumed, until, go_on),
        }
    }

    /// Makes a clause hold from now on.
    pub fn add_clause(&mut self, lits: Vec<Lit>) {
        self.model.engine.add_clause(lits);
        // Its copy of the model is out of date.
        self.optimiser.iter_mut().for_each(|optimiser| optimiser.mender = None);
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
        for (variable, &value) in self.solution.iter().enumerate() {
            self.brancher.aim(Side::of(variable).into(), value, true);
        }
    }
}
