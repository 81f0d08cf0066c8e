//! Linear inequalities, `guard => sum =< limit`, bounds consistent. Each keeps its slack up to
//! date, so that a long one is read only when it may prune.

use crate::sort::LeanSort;
use std::collections::VecDeque;

use super::trail::{Reason, Step, Trail};
use super::{Lit, Side};

#[derive(Clone, Copy)]
pub struct Term {
    /// Positive.
    pub weight: i64,
    pub side: Side,
    /// How far apart its least and greatest values once were. It is never more.
    span: i64,
}

#[derive(Clone)]
pub struct Row {
    /// The widest first.
    pub terms: Vec<Term>,
    pub limit: i64,
    pub guard: Lit,
}

/// What changes with every event, kept apart so that it lies close together.
#[derive(Clone, Copy)]
struct Gauge {
    /// The limit less the least value of the sum.
    slack: i64,
    /// With this much slack or more it prunes nothing. It is `i64::MIN` while the row is queued.
    enough: i64,
}

#[derive(Clone, Default)]
pub struct Sums {
    pub rows: Vec<Row>,
    gauges: Vec<Gauge>,
    /// For each side, the rows that it takes slack from, by weight. A guard has weight 0.
    uses: Vec<Vec<(u32, i64)>>,
    queue: VecDeque<u32>,
    term_count: usize,
    pub(super) next_event: usize,
}

impl Sums {
    pub fn add_variable(&mut self) {
        self.uses.extend([Vec::new(), Vec::new()]);
    }

    /// The terms have distinct variables and positive weights, and no sum of them overflows.
    pub fn add(&mut self, terms: &[(i64, Side)], limit: i64, guard: Lit, trail: &mut Trail) -> u32 {
        self.catch_up(trail);
        let (id, mut slack) = (self.rows.len() as u32, limit);
        let term = |&(weight, side): &(i64, Side)| {
            slack -= weight * trail.min(side);
            self.uses[side.index()].push((id, weight));
            Term { weight, side, span: weight * (trail.max(side) - trail.min(side)) }
        };
        let mut terms: Vec<Term> = terms.iter().map(term).collect();
        terms.lean_sort_by_key(|term| -term.span);
        if guard != Lit::TRUE {
            self.uses[guard.side().index()].push((id, 0));
        }
        self.term_count += terms.len() + 4;
        self.rows.push(Row { terms, limit, guard });
        self.gauges.push(Gauge { slack, enough: i64::MIN });
        self.queue.push_back(id);
        id
    }

    /// At the settled root, drops a row that has no guard and that the others imply.
    pub fn remove(&mut self, id: u32) {
        let row = &mut self.rows[id as usize];
        self.term_count -= row.terms.len();
        for term in std::mem::take(&mut row.terms) {
            self.uses[term.side.index()].retain(|&(user, _)| user != id);
        }
        (row.limit, self.gauges[id as usize].slack) = (0, 0);
    }

    #[inline]
    fn catch_up(&mut self, trail: &mut Trail) {
        for event in &trail.events[self.next_event..] {
            let (uses, rise) =
                (&self.uses[event.lit.side().index()], event.lit.bound() - event.previous.bound());
            trail.ticks += 1 + 2 * uses.len() as u64;
            for &(id, weight) in uses {
                let gauge = &mut self.gauges[id as usize];
                gauge.slack -= weight * rise;
                if gauge.slack < gauge.enough {
                    gauge.enough = i64::MIN;
                    self.queue.push_back(id);
                }
            }
        }
        self.next_event = trail.events.len();
    }

    /// Gives back the slack that the events from `place` on have taken.
    pub fn undo(&mut self, place: usize, trail: &Trail) {
        while self.next_row().is_some() {}
        for event in &trail.events[place.min(self.next_event)..self.next_event] {
            let rise = event.lit.bound() - event.previous.bound();
            for &(id, weight) in &self.uses[event.lit.side().index()] {
                self.gauges[id as usize].slack += weight * rise;
            }
        }
        self.next_event = self.next_event.min(place);
    }

    #[inline]
    fn next_row(&mut self) -> Option<u32> {
        let id = self.queue.pop_front()?;
        let widest = self.rows[id as usize].terms.first();
        self.gauges[id as usize].enough = widest.map_or(0, |term| term.span);
        Some(id)
    }

    /// Runs rows until one has changed a bound.
    pub fn propagate(&mut self, trail: &mut Trail) -> Step {
        self.catch_up(trail);
        while self.next_event == trail.events.len()
            && let Some(id) = self.next_row()
        {
            let (row, slack) = (&self.rows[id as usize], self.gauges[id as usize].slack);
            trail.ticks += 4;
            if slack < 0 {
                trail.set(!row.guard, Reason::Sum { row: id, term: None })?;
            } else if trail.is_true(row.guard) {
                for (term, at) in row.terms.iter().take_while(|term| term.span > slack).zip(0..) {
                    trail.ticks += 1;
                    let least = trail.min(term.side);
                    if (trail.max(term.side) - least) * term.weight > slack {
                        let lit = term.side.at_most(least + slack / term.weight);
                        trail.set(lit, Reason::Sum { row: id, term: Some(at) })?;
                    }
                }
            }
        }
        Ok(())
    }

    /// Why `lit` held of a term, or with none why the sum was too great, at the event at `place`.
    /// What the sum had to spare is spent on weakening the causes.
    pub fn explain(
        &self,
        (id, bounded): (u32, Option<u32>),
        lit: Lit,
        place: usize,
        trail: &Trail,
        causes: &mut Vec<Lit>,
    ) {
        let (row, first) = (&self.rows[id as usize], causes.len());
        let mut excess = -row.limit - 1;
        for (term, at) in row.terms.iter().zip(0..) {
            let least = if Some(at) == bounded {
                causes.push(row.guard);
                1 - lit.bound()
            } else {
                let least = trail.min_before(term.side, place);
                causes.push(term.side.at_least(least));
                least
            };
            excess += term.weight * least;
        }
        debug_assert!(excess >= 0, "the sum implies what it is asked to explain");
        for is_partial in [false, true] {
            for (at, term) in row.terms.iter().enumerate().rev() {
                if excess == 0 {
                    return;
                }
                if Some(at as u32) != bounded && excess >= term.weight {
                    let cause = &mut causes[first + at];
                    let rise = cause.bound() - trail.root_min(term.side);
                    if is_partial || rise * term.weight <= excess {
                        let eased = rise.min(excess / term.weight);
                        *cause = term.side.at_least(cause.bound() - eased);
                        excess -= eased * term.weight;
                    }
                }
            }
        }
    }

    pub fn memory_bytes(&self) -> usize {
        self.term_count * (size_of::<Term>() + 2 * size_of::<(u32, i64)>())
    }
}
