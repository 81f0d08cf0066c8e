//! Large-neighbourhood search: most of the best solution stays, and the rest is searched for a
//! little while. Each shape of neighbourhood grows when it is searched to the end in that time, and
//! shrinks when it is not.
//!
//! It has an engine of its own, which allows the best cost itself. So where a neighbourhood has
//! nothing cheaper, it can move on to another solution that is as good.

use fastrand::Rng;

use super::super::engine::{Engine, Lit, View};
use super::super::integers::Model;
use super::super::objective::Objective;
use super::super::rota::Rota;
use super::super::{Answer, GoOn};
use super::layout::{Decision, Layout};
use super::neighbourhood::{Neighbourhood, Shape};
use crate::fd::Outcome;

/// How many conflicts a neighbourhood gets at first. That grows while none has a gain.
const PATIENCE: u64 = 100;
/// How many choices a step sideways begins by changing.
const CHANGES: usize = 3;

/// The search of one neighbourhood.
#[derive(Clone, Copy)]
struct Round {
    start: u64,
    /// The count of conflicts at which it is given up.
    end: u64,
    /// Whether it has found nothing cheaper, and is after a solution as cheap.
    is_sideways: bool,
}

pub struct Mender {
    model: Model,
    decisions: Vec<View>,
    layout: Option<Layout>,
    shapes: Rota<Shape, { Shape::ALL.len() }>,
    /// For each shape, the share of the decisions that it sets free, and its count of rounds.
    sizes: [(f64, f64); Shape::ALL.len()],
    round: Option<Round>,
    /// How much cheaper than just cheaper it tries for.
    leap: i64,
    /// How many rounds it is since the last gain.
    idle_rounds: u64,
    random: Rng,
}

impl Mender {
    /// It takes a part of the model's room, if that is enough.
    pub fn new(
        model: &mut Model,
        decisions: &[View],
        seed: u64,
        go_on: GoOn,
    ) -> Outcome<Option<Mender>> {
        let room = 3 * model.engine.memory_bytes() + (model.engine.room >> 4);
        if model.engine.is_strict() || room > model.engine.room / 2 {
            return Ok(None);
        }
        model.engine.room -= room;
        let mut model = model.copy(go_on)?;
        model.engine.room = room;
        Ok(Some(Mender {
            model,
            decisions: decisions.to_vec(),
            layout: None,
            shapes: Rota::new(Shape::ALL),
            sizes: [(0.2, 0.0); _],
            round: None,
            leap: 0,
            idle_rounds: 0,
            random: Rng::with_seed(seed),
        }))
    }

    /// Works on the solution that `host` has, on its time. A cheaper one goes back to it.
    pub fn mend(
        &mut self,
        host: &mut Engine,
        objective: &Objective,
        until: u64,
        go_on: GoOn,
    ) -> Outcome<Answer> {
        let (engine, cost) = (&mut self.model.engine, objective.cost);
        let before = engine.trail.ticks;
        if engine.solution.is_empty() || host.value(cost) < engine.value(cost) {
            engine.solution =
                host.solution.iter().copied().take(engine.trail.variables()).collect();
            (self.round, self.idle_rounds) = (None, 0);
        }
        let until = before + until.saturating_sub(host.trail.ticks);
        let answer = self.work(objective, host.trail.root_max(cost), until, go_on);
        host.trail.ticks += self.model.engine.trail.ticks - before;
        if answer == Ok(Answer::Solution) {
            host.solution.clone_from(&self.model.engine.solution);
        }
        answer
    }

    fn work(
        &mut self,
        objective: &Objective,
        ceiling: i64,
        until: u64,
        go_on: GoOn,
    ) -> Outcome<Answer> {
        while self.model.engine.trail.ticks < until {
            let Some(round) = self.round else {
                self.begin_round(objective, go_on)?;
                continue;
            };
            let (engine, cost) = (&mut self.model.engine, objective.cost);
            let cheaper = [cost.at_most(engine.value(cost).min(ceiling + 1) - 1 - self.leap)];
            let assumed = if round.is_sideways { &[][..] } else { &cheaper };
            match engine.search(assumed, engine.trail.ticks + (1 << 13), go_on)? {
                Answer::Undecided if engine.conflicts < round.end => {}
                Answer::Solution if engine.value(cost) <= ceiling => {
                    self.leap = 2 * self.leap + 1;
                    self.end_round(round, true);
                    return Ok(Answer::Solution);
                }
                answer if answer == Answer::Solution || round.is_sideways => {
                    self.end_round(round, false)
                }
                _ if self.leap > 0 => {
                    self.leap /= 4;
                    self.round = Some(Round { end: engine.conflicts + PATIENCE / 2, ..round });
                }
                answer => {
                    self.resize(answer == Answer::Refuted);
                    self.turn_sideways(round);
                }
            }
        }
        Ok(Answer::Undecided)
    }

    fn begin_round(&mut self, objective: &Objective, go_on: GoOn) -> Outcome {
        let engine = &mut self.model.engine;
        engine.return_to_root();
        engine.add_clause([objective.cost.at_most(engine.value(objective.cost))]);
        engine.settle(go_on)?;
        engine.aim_at_solution();
        let start = engine.trail.ticks;
        let layout = match &mut self.layout {
            Some(layout) => layout,
            empty => {
                let layout = Layout::of(&self.model, &self.decisions, go_on)?;
                self.model.engine.trail.ticks += 50 * layout.entries() as u64;
                empty.insert(layout)
            }
        };
        self.shapes.advance([1.0; _]);
        let shape = self.shapes.current();
        let mut neighbourhood = Neighbourhood::new(&self.model, layout, &mut self.random);
        neighbourhood.choose(shape, self.sizes[shape as usize].0, objective);
        let (lits, edges) = neighbourhood.fetters();
        let (engine, count) = (&mut self.model.engine, layout.decisions.len());
        engine.trail.ticks += (60 * count + 4 * layout.orders.len() + layout.entries() / 4) as u64;
        engine.enter_scope(&lits, &edges);
        let end = engine.conflicts + PATIENCE + self.idle_rounds / 10;
        self.round = Some(Round { start, end, is_sideways: false });
        Ok(())
    }

    fn resize(&mut self, was_easy: bool) {
        let (size, rounds) = &mut self.sizes[self.shapes.current() as usize];
        *rounds += 1.0;
        let factor = 1.03 + 0.5 / *rounds;
        *size = if was_easy { (*size * factor).min(0.95) } else { (*size / factor).max(1e-4) };
    }

    /// Has a few choices that the neighbourhood leaves open made otherwise than in the solution.
    fn turn_sideways(&mut self, round: Round) {
        self.model.engine.backtrack_to_base();
        let (model, trail) = (&self.model, &self.model.engine.trail);
        let moves = |it: &Decision| {
            let values = model.value_lits(it.x.side).map(|it| it.1);
            values.chain([it.x.at_most(trail.min(it.x))])
        };
        let choices = self.layout.iter().flat_map(|Layout { decisions, orders, .. }| {
            decisions.iter().flat_map(moves).chain(orders.iter().map(|it| it.0))
        });
        let is_open = |&lit: &Lit| !trail.is_true(lit) && !trail.is_false(lit);
        let changes = choices.filter(is_open).filter(|&lit| !model.engine.is_in_solution(lit));
        let changes = self.random.choose_multiple(changes, CHANGES);
        let engine = &mut self.model.engine;
        engine.trail.ticks += 2 * engine.trail.variables() as u64;
        for lit in changes {
            engine.brancher.aim(lit.side().into(), lit.bound(), true);
            engine.brancher.favour(lit.side(), 100.0);
        }
        let end = engine.conflicts + PATIENCE / 3;
        self.round = Some(Round { end, is_sideways: true, ..round });
    }

    fn end_round(&mut self, round: Round, has_gained: bool) {
        let ticks = self.model.engine.trail.ticks - round.start;
        self.shapes.charge(ticks, if has_gained { 1.5 } else { 0.98 });
        self.idle_rounds = if has_gained { 0 } else { self.idle_rounds + 1 };
        self.round = None;
    }
}
