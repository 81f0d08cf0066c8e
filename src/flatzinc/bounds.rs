//! Bounds for the variables that are declared without, as the learner needs them. They are inferred
//! from the constraints where those give them, and otherwise assumed.

use std::collections::VecDeque;

use foldhash::HashMap;

use super::Fault;
use super::model::Model;
use crate::fd::learn::Learner;
use crate::fd::{Binary, Comparison, Condition, Global, Int, IntSet, Primitive, Var};

/// The magnitude that is assumed, unless a known bound comes near it.
const ASSUMED: i64 = i32::MAX as i64;
/// How often a variable is narrowed at most, as a cycle of constraints could go on for ever.
const MOST_NARROWINGS: usize = 8;

/// A bound that no constraint gives.
pub struct Assumed {
    pub x: Var,
    pub bound: i64,
    pub is_upper: bool,
}

type Bounds = (Int, Int);

fn is_wide(domain: &IntSet) -> bool {
    *domain.min() < Int::from(-Learner::LARGEST) || *domain.max() > Int::from(Learner::LARGEST)
}

impl Model<'_> {
    /// Leaves every domain within what the learner holds.
    pub fn bound_all(&mut self) -> Result<Vec<Assumed>, Fault> {
        self.infer_bounds();
        let mut assumed = Vec::new();
        for x in (0..self.variable_spans.len()).map(Var::from_index) {
            if self.is_refuted || !is_wide(self.domain(x)) {
                continue;
            }
            let (min, max) = self.bounds(x);
            let is_modest =
                |end: &Int| !end.is_finite() || end.clone().abs() < (ASSUMED / 2).into();
            let reach = if is_modest(&min) && is_modest(&max) { ASSUMED } else { Learner::LARGEST };
            assumed.extend((min < (-reach).into()).then_some(Assumed {
                x,
                bound: -reach,
                is_upper: false,
            }));
            assumed.extend((max > reach.into()).then_some(Assumed {
                x,
                bound: reach,
                is_upper: true,
            }));
            self.restrict(x, &super::model::range(-reach, reach));
            if self.is_refuted {
                let message =
                    format!("this needs an integer beyond {} in magnitude", Learner::LARGEST);
                return Err(Fault::at(&self.variable_spans[x.index()], message));
            }
        }
        Ok(assumed)
    }

    fn infer_bounds(&mut self) {
        let wide = self.snapshot.domains.iter().filter(|(_, domain)| is_wide(domain));
        let mut users: HashMap<Var, (Vec<usize>, usize)> =
            wide.map(|(&x, _)| (x, (Vec::new(), 0))).collect();
        let (mut pending, mut is_pending) =
            (VecDeque::new(), vec![false; self.constraint_spans.len()]);
        let mut wake = |pending: &mut VecDeque<usize>, at: usize, is_woken: bool| {
            if !std::mem::replace(&mut is_pending[at], is_woken) && is_woken {
                pending.push_back(at);
            }
        };
        for (at, constraint) in self.snapshot.constraints.iter().enumerate() {
            for x in if users.is_empty() { Vec::new() } else { constraint.vars() } {
                if let Some((constraints, _)) = users.get_mut(&x) {
                    constraints.push(at);
                    wake(&mut pending, at, true);
                }
            }
        }
        while let Some(at) = pending.pop_front().filter(|_| !self.is_refuted) {
            wake(&mut pending, at, false);
            for (x, (min, max)) in self.consequences(&self.snapshot.constraints[at]) {
                let ((low, high), min, max) = (self.bounds(x), loosened(min), -loosened(-max));
                // An end that was unbounded is always worth having, and comes only once.
                let is_first =
                    min.is_finite() && !low.is_finite() || max.is_finite() && !high.is_finite();
                if let Some((constraints, narrowings)) = users.get_mut(&x)
                    && (is_first || (min > low || max < high) && *narrowings < MOST_NARROWINGS)
                {
                    *narrowings += 1;
                    self.restrict(x, &IntSet::range(min, max));
                    constraints.iter().for_each(|&at| wake(&mut pending, at, true));
                }
            }
        }
    }

    fn bounds(&self, x: Var) -> Bounds {
        (self.domain(x).min().clone(), self.domain(x).max().clone())
    }

    fn magnitude(&self, x: Var) -> Int {
        let (min, max) = self.bounds(x);
        max.max(-min)
    }

    /// Bounds that hold wherever the constraint does.
    fn consequences(&self, constraint: &Primitive) -> Vec<(Var, Bounds)> {
        let around_zero = |most: Int| (-most.clone(), most);
        let within = |x: Var| {
            let (min, max) = self.bounds(x);
            (min.min(Int::ZERO), max.max(Int::ZERO))
        };
        let hull = |x: Var, items: &mut dyn Iterator<Item = Bounds>| {
            Vec::from_iter(items.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).map(|all| (x, all)))
        };
        match *constraint {
            Primitive::Holds(Condition::Linear { ref terms, comparison, constant }) => {
                self.solved(terms, comparison, constant)
            }
            Primitive::Global(Global::Supported { ref terms, constant }) => {
                self.solved(terms, Comparison::Equal, constant)
            }
            Primitive::Holds(Condition::Offset { x, mirrored, offset, y }) => self.solved(
                &[(if mirrored { 1 } else { -1 }, x), (1, y)],
                Comparison::Equal,
                offset,
            ),
            Primitive::Unary { x, z, .. } => {
                vec![(z, (Int::ZERO, self.magnitude(x))), (x, around_zero(self.magnitude(z)))]
            }
            Primitive::Binary { operation: Binary::Multiply, x, y, z } => {
                let (low, high) = self.bounds(x);
                let mut found =
                    hull(z, &mut [low, high].iter().map(|it| scaled(self.bounds(y), it)));
                found.extend((x == y).then_some((z, (Int::ZERO, Int::Infinity))));
                if x == y || !self.domain(z).contains(&Int::ZERO) {
                    found.extend([x, y].map(|factor| (factor, around_zero(self.magnitude(z)))));
                }
                found
            }
            Primitive::Binary { operation: Binary::Rem, x, y, z } => {
                vec![(z, within(x)), (z, around_zero(self.magnitude(y) - 1))]
            }
            Primitive::Binary { operation: Binary::Quotient, x, y, z } => {
                let is_positive = self.domain(y).min().signum() > 0;
                vec![(z, if is_positive { within(x) } else { around_zero(self.magnitude(x)) })]
            }
            Primitive::Global(Global::Power { x, y, z }) => {
                let (base, exponent) = (self.magnitude(x).to_i64(), self.domain(y).max().to_i64());
                let most = base
                    .zip(exponent)
                    .and_then(|(x, y)| x.max(1).checked_pow(y.max(0).try_into().ok()?));
                Vec::from_iter(most.map(|most| (z, around_zero(most.into()))))
            }
            Primitive::Element { ref items, value, .. } => {
                hull(value, &mut items.iter().map(|&x| self.bounds(x)))
            }
            Primitive::Global(Global::Extremum { value, ref items, is_least }) => {
                let (min, max) = self.bounds(value);
                let side =
                    if is_least { (min, Int::Infinity) } else { (Int::NegativeInfinity, max) };
                let best = |a: Int, b: Int| if is_least { a.min(b) } else { a.max(b) };
                let all = items.iter().map(|&x| self.bounds(x));
                let own = all.reduce(|a, b| (best(a.0, b.0), best(a.1, b.1))).map(|it| (value, it));
                items.iter().map(|&x| (x, side.clone())).chain(own).collect()
            }
            Primitive::Table(ref vars, ref rows) => {
                let column = |(at, &x): (usize, &Var)| {
                    let cells = rows.iter().filter_map(|mut row| row.nth(at));
                    hull(x, &mut cells.map(|cell| (cell.clone(), cell.clone())))
                };
                vars.iter().enumerate().flat_map(column).collect()
            }
            _ => Vec::new(),
        }
    }

    /// What a linear comparison leaves to each of its variables.
    fn solved(
        &self,
        terms: &[(i64, Var)],
        comparison: Comparison,
        constant: i64,
    ) -> Vec<(Var, Bounds)> {
        let signs: &[i64] = match comparison {
            Comparison::Equal => &[1, -1],
            Comparison::AtMost => &[1],
            Comparison::NotEqual => &[],
        };
        let mut found = Vec::new();
        for sign in signs {
            let least =
                |&(weight, x): &(i64, Var)| scaled(self.bounds(x), &(sign * weight).into()).0;
            let open = terms.iter().filter(|term| !least(term).is_finite()).count();
            let finite = terms.iter().map(least).filter(Int::is_finite);
            let slack = finite.fold(Int::from(sign * constant), |slack, least| slack - least);
            for term @ &(weight, x) in terms {
                let most = match least(term) {
                    own if open == 0 => slack.clone() + own,
                    own if open == 1 && !own.is_finite() => slack.clone(),
                    _ => continue,
                };
                let most = most.floor_div(&weight.abs().into());
                let is_upper = sign * weight > 0;
                found.push((
                    x,
                    if is_upper { (Int::NegativeInfinity, most) } else { (-most, Int::Infinity) },
                ));
            }
        }
        found
    }
}

fn scaled((min, max): Bounds, factor: &Int) -> Bounds {
    let product =
        |end: Int| if end.signum() * factor.signum() == 0 { Int::ZERO } else { end * factor };
    let (a, b) = (product(min), product(max));
    if a <= b { (a, b) } else { (b, a) }
}

/// A lower bound that is no stronger, and small enough to reckon with.
fn loosened(min: Int) -> Int {
    if min.to_i64().is_some() {
        min
    } else if min.signum() > 0 {
        i64::MAX.into()
    } else {
        Int::NegativeInfinity
    }
}
