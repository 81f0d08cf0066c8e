//! Which part of a solution to set free, and what keeps the rest as it is.

use crate::sort::LeanSort;
use std::collections::{BTreeSet, VecDeque};

use fastrand::Rng;

use super::super::engine::{Edge, Lit, View};
use super::super::integers::Model;
use super::super::objective::Objective;
use super::layout::{CLOSE, Layout};

#[derive(Clone, Copy, Debug)]
pub enum Shape {
    Scattered,
    /// Neighbours in the list of decisions.
    Segment,
    /// Times that are near each other, or all that have one of a few values.
    Window,
    /// What constraints link to one decision.
    Spread,
    /// The same, from a term of the cost that could be less.
    Blame,
    /// All of some constraints of one kind, such as the days of a roster.
    Lines,
    /// The same, with constraints that lie side by side.
    Band,
}

impl Shape {
    pub const ALL: [Shape; 7] = {
        use Shape::*;
        [Window, Band, Blame, Lines, Spread, Scattered, Segment]
    };
}

/// The decisions that are set free in the engine's last solution.
pub struct Neighbourhood<'a> {
    model: &'a Model,
    layout: &'a Layout,
    random: &'a mut Rng,
    is_free: Vec<bool>,
    /// How many more may be.
    room: usize,
}

impl<'a> Neighbourhood<'a> {
    pub fn new(model: &'a Model, layout: &'a Layout, random: &'a mut Rng) -> Self {
        let is_free = vec![false; layout.decisions.len()];
        Neighbourhood { model, layout, random, is_free, room: 0 }
    }

    fn value(&self, x: View) -> i64 {
        self.model.value_in(&self.model.engine.solution, x)
    }

    fn free(&mut self, decisions: impl IntoIterator<Item = usize>) {
        for at in decisions {
            if self.room == 0 {
                return;
            }
            self.room -= usize::from(!std::mem::replace(&mut self.is_free[at], true));
        }
    }

    /// Sets free that `share` of the decisions.
    pub fn choose(&mut self, shape: Shape, share: f64, objective: &Objective) {
        let (decisions, count) = (&self.layout.decisions, self.is_free.len());
        if count == 0 {
            return;
        }
        self.room = (share * count as f64).ceil() as usize;
        let mut all: Vec<usize> = (0..count).collect();
        self.random.shuffle(&mut all);
        // Stretches at the two ends come up as often as any.
        let first = self.random.usize(..count).saturating_sub(self.room / 2).min(count - self.room);
        match shape {
            Shape::Scattered => {}
            Shape::Segment => self.free(first..count),
            Shape::Window if decisions.iter().any(|it| it.is_time) => {
                all.lean_sort_by_key(|&at| (!decisions[at].is_time, self.value(decisions[at].x)));
                all.rotate_left(first);
            }
            Shape::Window => {
                let salt = self.random.u64(..);
                all.lean_sort_by_key(|&at| {
                    Rng::with_seed(salt ^ self.value(decisions[at].x) as u64).u64(..)
                });
            }
            Shape::Spread => self.spread(decisions[all[0]].x.side.variable(), objective),
            Shape::Blame => {
                let sides = objective.terms.iter().map(|term| term.1);
                let high: Vec<_> =
                    sides.filter(|&x| self.value(x.into()) > self.model.bounds(x).0).collect();
                let start = self.random.choice(high).unwrap_or(objective.cost.side);
                self.spread(self.layout.owners[start.variable()], objective);
            }
            Shape::Lines | Shape::Band => self.lines(all[0], matches!(shape, Shape::Band)),
        }
        self.free(all);
    }

    /// Breadth first, with the close constraints and a few of the others.
    fn spread(&mut self, start: usize, objective: &Objective) {
        let Layout { groups, groups_of, anchors, .. } = self.layout;
        let (mut is_reached, mut is_used) = (vec![false; anchors.len()], vec![false; groups.len()]);
        let mut queue = VecDeque::from([start]);
        is_reached[objective.cost.side.variable()] = true;
        while let Some(at) = queue.pop_front().filter(|_| self.room > 0) {
            self.free(anchors[at]);
            let first = queue.len();
            for &group in &groups_of[at] {
                if self.random.bool() && !std::mem::replace(&mut is_used[group], true) {
                    let members = groups[group].iter().copied();
                    queue.extend(
                        members.filter(|&it| !std::mem::replace(&mut is_reached[it], true)),
                    );
                }
            }
            for place in first..queue.len() {
                queue.swap(place, self.random.usize(first..=place));
            }
        }
    }

    fn lines(&mut self, decision: usize, is_band: bool) {
        let Layout { groups, groups_of, anchors, decisions, .. } = self.layout;
        let own = groups_of[decisions[decision].x.side.variable()].iter().copied();
        let long: Vec<usize> = own.filter(|&at| groups[at].len() > CLOSE).collect();
        let Some(first) = self.random.choice(long) else { return };
        let is_alike = |&at: &usize| groups[at].len() == groups[first].len();
        let mut alike: Vec<usize> = (0..groups.len()).filter(is_alike).collect();
        if is_band {
            alike.lean_sort_by_key(|at| at.abs_diff(first));
        } else {
            self.random.shuffle(&mut alike);
        }
        for at in alike {
            let mut members: Vec<usize> = groups[at].iter().filter_map(|&it| anchors[it]).collect();
            if members.len() > self.room {
                self.random.shuffle(&mut members);
                return self.free(members);
            }
            self.free(members);
        }
    }

    /// What holds the other decisions at their values, or in their order.
    pub fn fetters(&self) -> (Vec<Lit>, Vec<Edge>) {
        let (Layout { decisions, orders, anchors, .. }, engine) = (self.layout, &self.model.engine);
        let mut lits = Vec::new();
        for (decision, _) in decisions.iter().zip(&self.is_free).filter(|it| !it.0.is_time && !it.1)
        {
            let value = self.value(decision.x);
            lits.extend(self.model.between(decision.x, value, value));
        }
        let kept = orders.iter().filter(|(_, ends)| !ends.iter().any(|&at| self.is_free[at]));
        lits.extend(kept.map(|it| it.0).filter(|&lit| engine.is_in_solution(lit)));
        let mut gaps = BTreeSet::new();
        for tasks in &self.model.resources {
            let is_kept = |x: View| {
                anchors[x.side.variable()]
                    .is_some_and(|at| decisions[at].is_time && !self.is_free[at])
            };
            let mut tasks: Vec<_> = tasks.iter().filter(|task| is_kept(task.start)).collect();
            tasks.lean_sort_by_key(|task| engine.value(task.start));
            for task in &tasks {
                // A task that starts after another of these has ended is held by that one.
                let (end, mut horizon) = (task.end, i64::MAX);
                let first = tasks.partition_point(|it| engine.value(it.start) < engine.value(end));
                for next in &tasks[first..] {
                    if engine.value(next.start) >= horizon {
                        break;
                    }
                    horizon = horizon.min(engine.value(next.end));
                    gaps.insert((end.side, end.offset - next.start.offset, next.start.side));
                }
            }
        }
        let edges =
            gaps.into_iter().map(|(from, gap, to)| Edge { from, gap, to, guard: Lit::TRUE });
        (lits, edges.collect())
    }
}
