//! Integers with holes, and literals for their values.
//!
//! A value's literal is a Boolean of its own, made when it is first asked for. Clauses then tie
//! those to the bounds, unless no constraint reads the bounds: such a variable is only its values.

use crate::sort::LeanSort;
use std::collections::BTreeMap;

use super::GoOn;
use super::engine::{Engine, Lit, Side, Standing, View};
use super::propagators::{Activity, Options};
use crate::fd::Outcome;

/// In a domain of up to this many values, a bound that cuts off one is that value's literal.
const FEW_VALUES: i64 = 16;

#[derive(Clone, Copy, Default, PartialEq)]
enum Link {
    #[default]
    Undecided,
    Bounds,
    ValuesOnly,
}

#[derive(Clone, Default)]
struct Integer {
    /// Closed and in rising order.
    holes: Vec<(i64, i64)>,
    equals: BTreeMap<i64, Lit>,
    link: Link,
}

/// The engine, with what it does not know of its variables.
pub struct Model {
    pub engine: Engine,
    integers: BTreeMap<usize, Integer>,
    is_finished: bool,
    /// For the relaxation: variables that equal weighted sums of truths, and the arcs of circuits.
    pub totals: Vec<Total>,
    pub circuits: Vec<Options>,
    /// For neighbourhoods: the tasks that share each resource.
    pub resources: Vec<Vec<Activity>>,
}

pub type Total = (View, Vec<(i64, Lit)>);

/// The value of the variable behind `x`, where `x` is `value`.
fn inner(x: View, value: i64) -> i64 {
    let value = value.saturating_sub(x.offset);
    if x.side.is_negative() { value.saturating_neg() } else { value }
}

fn outer(x: View, value: i64) -> i64 {
    x.offset + if x.side.is_negative() { -value } else { value }
}

impl Model {
    pub fn new(room: usize) -> Model {
        let (integers, totals, circuits, resources) = Default::default();
        Model {
            engine: Engine::new(room),
            integers,
            is_finished: false,
            totals,
            circuits,
            resources,
        }
    }

    pub fn copy(&self, go_on: GoOn) -> Outcome<Model> {
        Ok(Model {
            engine: self.engine.copy(go_on)?,
            integers: self.integers.clone(),
            is_finished: self.is_finished,
            totals: self.totals.clone(),
            circuits: self.circuits.clone(),
            resources: self.resources.clone(),
        })
    }

    /// A variable over intervals that rise, with gaps between them.
    pub fn add_integer(&mut self, intervals: &[(i64, i64)]) -> View {
        let side = self.engine.add_variable(intervals[0].0, intervals[intervals.len() - 1].1);
        let holes: Vec<_> = intervals.windows(2).map(|two| (two[0].1 + 1, two[1].0 - 1)).collect();
        if !holes.is_empty() {
            self.integers.insert(side.variable(), Integer { holes, ..Integer::default() });
        }
        side.into()
    }

    /// Those that hold whatever is chosen.
    pub fn bounds(&self, x: impl Into<View> + Copy) -> (i64, i64) {
        match &self.engine.trail {
            trail if trail.level() == 0 => (trail.min(x), trail.max(x)),
            trail => (trail.root_min(x), trail.root_max(x)),
        }
    }

    /// The domain of the variable behind `x`.
    fn intervals(&self, x: View) -> impl Iterator<Item = (i64, i64)> {
        let (min, max) = self.bounds(Side::of(x.side.variable()));
        let holes = self.integers.get(&x.side.variable()).map_or(&[][..], |it| &it.holes);
        let starts = [min].into_iter().chain(holes.iter().map(|hole| hole.1 + 1));
        let ends = holes.iter().map(|hole| hole.0 - 1).chain([max]);
        starts.zip(ends).map(move |(a, b)| (a.max(min), b.min(max))).filter(|(a, b)| a <= b)
    }

    pub fn size(&self, x: View) -> i64 {
        self.intervals(x).map(|(min, max)| max - min + 1).sum()
    }

    /// In rising order.
    pub fn values(&self, x: View) -> Vec<i64> {
        let values = self.intervals(x).flat_map(|(min, max)| min..=max);
        let mut values: Vec<i64> = values.map(|value| outer(x, value)).collect();
        values.lean_sort();
        values
    }

    pub fn contains(&self, x: View, value: i64) -> bool {
        let ((min, max), own) = (self.bounds(x), inner(x, value));
        let holes = self.integers.get(&x.side.variable()).map_or(&[][..], |it| &it.holes);
        let next_hole = holes.get(holes.partition_point(|hole| hole.1 < own));
        (min..=max).contains(&value) && next_hole.is_none_or(|hole| own < hole.0)
    }

    /// The literals that the variable behind `side` has for its values.
    pub fn value_lits(&self, side: Side) -> impl Iterator<Item = (i64, Lit)> {
        let equals = self.integers.get(&side.variable()).map(|integer| &integer.equals);
        equals.into_iter().flatten().map(move |(&value, &lit)| (outer(side.into(), value), lit))
    }

    pub fn equal(&mut self, x: View, value: i64) -> Lit {
        let (side, own) = (Side::of(x.side.variable()), inner(x, value));
        let integer = self.integers.get(&side.variable());
        if let Some(&lit) = integer.and_then(|integer| integer.equals.get(&own)) {
            return lit;
        }
        let ((min, max), is_new) =
            (self.bounds(side), integer.is_none_or(|it| it.equals.is_empty()));
        if !self.contains(x, value) || min == max {
            return Lit::constant(self.contains(x, value));
        }
        if is_new && (own == min || own == max) && self.size(x) <= 2 {
            return if own == min { side.at_most(min) } else { side.at_least(max) };
        }
        self.engine.backtrack(0);
        let lit = self.engine.add_boolean();
        let integer = self.integers.entry(side.variable()).or_default();
        integer.equals.insert(own, lit);
        if self.is_finished {
            integer.link = Link::Bounds;
            self.tie(side, own, lit);
        }
        lit
    }

    /// A literal for `x >= bound` that leaves the bounds unread if it can.
    pub fn at_least(&mut self, x: View, bound: i64) -> Lit {
        let (min, max) = self.bounds(x);
        match self.size(x) {
            3..=FEW_VALUES if bound == max => self.equal(x, max),
            3..=FEW_VALUES if bound == min + 1 => !self.equal(x, min),
            _ => x.at_least(bound),
        }
    }

    /// Whether each value of `x` has a literal.
    pub fn has_all_values(&self, x: View) -> bool {
        let lits = self.value_lits(x.side).filter(|it| self.contains(x, it.0 + x.offset));
        lits.count() as i64 == self.size(x)
    }

    /// For each variable, the integer of which it is a value, or else itself.
    pub fn owners(&self) -> Vec<usize> {
        let mut owners: Vec<usize> = (0..self.engine.trail.variables()).collect();
        for (&owner, integer) in &self.integers {
            integer.equals.values().for_each(|lit| owners[lit.side().variable()] = owner);
        }
        owners
    }

    /// Those that were given, and those that tie variables to their values.
    pub fn totals(&self) -> Vec<Total> {
        let mut totals = self.totals.clone();
        for (&variable, integer) in &self.integers {
            let x = View::from(Side::of(variable));
            if self.has_all_values(x) {
                let lits = self.value_lits(x.side);
                totals.push((View::constant(1), lits.map(|it| (1, it.1)).collect()));
                let (least, is_linked) = (self.bounds(x).0, integer.link == Link::Bounds);
                let rises = self.value_lits(x.side).map(|(value, lit)| (value - least, lit));
                totals.extend(is_linked.then(|| (x - least, rises.collect())));
            }
        }
        totals
    }

    fn is_values_only(&self, x: View) -> bool {
        self.integers.get(&x.side.variable()).is_some_and(|it| it.link == Link::ValuesOnly)
    }

    /// Literals that together say that `x` lies in `min..=max`, once the model is finished.
    pub fn between(&self, x: View, min: i64, max: i64) -> Vec<Lit> {
        if !self.is_values_only(x) {
            return vec![x.at_least(min), x.at_most(max)];
        }
        let is_inside = |value: i64| (min..=max).contains(&(value + x.offset));
        let inside: Vec<_> = self.value_lits(x.side).filter(|it| is_inside(it.0)).collect();
        if let [(_, only)] = inside[..] {
            return vec![only];
        }
        self.value_lits(x.side).filter(|it| !is_inside(it.0)).map(|it| !it.1).collect()
    }

    /// The value of `x` in `solution`.
    pub fn value_in(&self, solution: &[i64], x: View) -> i64 {
        let mut values = self.value_lits(x.side).filter(|_| self.is_values_only(x));
        let taken = values.find(|(_, lit)| solution[lit.side().variable()] == 1);
        taken.map_or_else(|| super::engine::value_in(solution, x), |(value, _)| value + x.offset)
    }

    /// Has `x` tried at `value` first.
    pub fn aim(&mut self, x: View, value: i64, is_pinned: bool) {
        self.engine.brancher.aim(x, value, is_pinned);
        let equals = self.integers.get(&x.side.variable()).map(|integer| &integer.equals);
        for (&own, lit) in equals.into_iter().flatten() {
            let is_taken = own == inner(x, value);
            self.engine.brancher.aim(lit.side().into(), is_taken.into(), is_pinned);
        }
    }

    fn tie(&mut self, x: Side, value: i64, lit: Lit) {
        self.engine.add_clause([!lit, x.at_least(value)]);
        self.engine.add_clause([!lit, x.at_most(value)]);
        self.engine.add_clause([lit, x.at_most(value - 1), x.at_least(value + 1)]);
    }

    /// Makes the bounds of `x` mean what they say, if they do not yet.
    pub fn link_bounds(&mut self, x: View) {
        let side = Side::of(x.side.variable());
        let Some(integer) = self.integers.get_mut(&side.variable()) else { return };
        if std::mem::replace(&mut integer.link, Link::Bounds) == Link::Bounds {
            return;
        }
        for &(first, last) in &integer.holes {
            self.engine.add_clause([side.at_most(first - 1), side.at_least(last + 1)]);
        }
        for (value, lit) in self.value_lits(side).collect::<Vec<_>>() {
            self.tie(side, value, lit);
        }
        self.engine.brancher.set_standing(side, Standing::Leading);
    }

    /// The variables that [`Model::link`] must be given, once all constraints are there.
    pub fn unlinked(&self) -> Vec<Side> {
        self.integers.keys().map(|&variable| Side::of(variable)).collect()
    }

    pub fn link(&mut self, side: Side) {
        let (x, count) = (side.into(), self.value_lits(side).count() as i64);
        let is_whole = count > 0 && self.size(x) <= FEW_VALUES.max(2 * count);
        if is_whole && !self.engine.is_read(side) {
            for value in self.values(x) {
                if !self.integers[&side.variable()].equals.contains_key(&value) {
                    let lit = self.engine.add_boolean();
                    self.integers.entry(side.variable()).or_default().equals.insert(value, lit);
                }
            }
            let lits: Vec<(i64, Lit)> = self.value_lits(side).collect();
            for &(value, lit) in &lits {
                if !self.contains(x, value) {
                    self.engine.add_clause([!lit]);
                }
            }
            self.engine.add_clause(lits.iter().map(|it| it.1));
            self.engine.add_at_most_one(lits.iter().map(|it| it.1));
            self.engine.brancher.add_family(lits.iter().map(|it| it.1.side()).collect());
            self.engine.brancher.set_standing(side, Standing::Unused);
            self.integers.entry(side.variable()).or_default().link = Link::ValuesOnly;
        } else {
            self.link_bounds(x);
        }
    }

    pub fn finish(&mut self) {
        self.is_finished = true;
    }
}
