//! Large-neighbourhood search: most of the best solution stays, and the rest is searched for a
//! little while. Each shape of neighbourhood grows when it is searched to the end in that time, and
//! shrinks when it is not.
//!
//! It has an engine of its own, which allows the best cost itself. So where a neighbourhood has
//! nothing cheaper, it can move on to another solution that is as good.

use fastrand::Rng;

use super::super::engine::{Engine, Side, Style, View};
use super::super::integers::Model;
use super::super::objective::Objective;
use super::super::rota::Rota;
use super::super::{Answer, GoOn, knob};
use super::layout::Layout;
use super::neighbourhood::{Neighbourhood, Shape};
use crate::fd::Outcome;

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
    /// How many rounds it is since the last gain.
    idle_rounds: u64,
    random: Rng,
}

impl Mender {
    /// It takes a part of the model's room, if that is enough.
    pub fn new(model: &mut Model, decisions: &[View], seed: u64) -> Option<Mender> {
        let room = 3 * model.engine.memory_bytes() + (model.engine.room >> 4);
        if model.engine.is_strict() || room > model.engine.room / 2 {
            return None;
        }
        model.engine.room -= room;
        let mut model = model.clone();
        (model.engine.room, model.engine.outbox) = (room, None);
        model.engine.set_style(if knob("MSTYLE", 0) == 0 {
            Style::Restless
        } else {
            Style::Steady
        });
        Some(Mender {
            model,
            decisions: decisions.to_vec(),
            layout: None,
            shapes: Rota::new(Shape::ALL),
            sizes: [(0.2, 0.0); _],
            round: None,
            idle_rounds: 0,
            random: Rng::with_seed(seed),
        })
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
            let engine = &mut self.model.engine;
            let cheaper = [objective.cost.at_most(engine.value(objective.cost) - 1)];
            let assumed = if round.is_sideways { &[][..] } else { &cheaper };
            match engine.search(assumed, engine.trail.ticks + (1 << 13), go_on)? {
                Answer::Undecided if engine.conflicts < round.end => {}
                Answer::Solution if engine.value(objective.cost) <= ceiling => {
                    self.end_round(round, true);
                    return Ok(Answer::Solution);
                }
                answer if !round.is_sideways && answer != Answer::Solution => {
                    self.resize(answer == Answer::Refuted);
                    self.turn_sideways(round);
                }
                _ => self.end_round(round, false),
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
        let layout = self.layout.get_or_insert_with(|| {
            let layout = Layout::of(&self.model, &self.decisions);
            self.model.engine.trail.ticks += 50 * layout.entries() as u64;
            layout
        });
        self.shapes.advance(|shape| {
            if knob("SHAPE", -1) < 0 || knob("SHAPE", -1) == shape as i64 { 1.0 } else { 0.0 }
        });
        let (shape, count) = (self.shapes.current(), layout.decisions.len());
        let size = (self.sizes[shape as usize].0 * count as f64).ceil() as usize;
        let mut neighbourhood = Neighbourhood::new(&self.model, layout, &mut self.random, size);
        if count > 0 {
            neighbourhood.choose(shape, objective);
        }
        let (lits, edges) = neighbourhood.fetters();
        let engine = &mut self.model.engine;
        engine.trail.ticks += (60 * count + 4 * layout.orders.len() + layout.entries() / 4) as u64;
        engine.enter_scope(&lits, &edges);
        let patience = knob("PAT", 100) as u64 + self.idle_rounds * knob("PATG", 10) as u64 / 100;
        self.round = Some(Round { start, end: engine.conflicts + patience, is_sideways: false });
        Ok(())
    }

    fn resize(&mut self, was_easy: bool) {
        let (size, rounds) = &mut self.sizes[self.shapes.current() as usize];
        *rounds += 1.0;
        let factor = 1.03 + 0.5 / *rounds;
        *size = if was_easy { (*size * factor).min(0.95) } else { (*size / factor).max(1e-4) };
    }

    fn turn_sideways(&mut self, round: Round) {
        if knob("SIDE", 1) == 0 {
            return self.end_round(round, false);
        }
        let engine = &mut self.model.engine;
        engine.backtrack_to_base();
        let decisions = self.layout.iter().flat_map(|layout| &layout.decisions);
        let orders = self.layout.iter().flat_map(|layout| &layout.orders).map(|it| it.0);
        let values = decisions.flat_map(|it| {
            self.model
                .value_lits(it.x.side)
                .map(|it| it.1)
                .chain([it.x.side.at_most(self.model.engine.trail.min(it.x.side))])
        });
        let trail = &self.model.engine.trail;
        let is_change = |lit: &_| {
            !trail.is_true(*lit)
                && !trail.is_false(*lit)
                && self.model.engine.value(Side::from(super::super::engine::Lit::side(*lit)))
                    < lit.bound()
        };
        let changes: Vec<_> = values.chain(orders).filter(is_change).collect();
        let engine = &mut self.model.engine;
        engine.trail.ticks += engine.trail.variables() as u64 * 2;
        for lit in self.random.choose_multiple(changes, knob("CHANGES", 3) as usize) {
            engine.brancher.aim(lit.side().into(), lit.bound(), true);
            engine.brancher.favour(lit.side(), 100.0);
        }
        self.round = Some(Round {
            end: engine.conflicts + knob("SPAT", 30) as u64,
            is_sideways: true,
            ..round
        });
    }

    fn end_round(&mut self, round: Round, has_gained: bool) {
        let ticks = self.model.engine.trail.ticks - round.start;
        if has_gained && knob("LOG", 0) > 0 {
            eprint!(
                "{:?} {:.3} idle {} ",
                self.shapes.current(),
                self.sizes[self.shapes.current() as usize].0,
                self.idle_rounds
            );
        }
        self.shapes.charge(ticks, if has_gained { 1.5 } else { 0.98 });
        self.idle_rounds = if has_gained { 0 } else { self.idle_rounds + 1 };
        self.round = None;
    }
}
