//! Linear comparisons. Each inequality becomes the cheapest thing that says it: a bound, a clause,
//! an edge or a sum. Small equations are said value by value.

use crate::sort::LeanSort;
use dashu_int::ops::Gcd;

use super::super::engine::{Edge, Lit, Side, View};
use super::{Encoder, Held, Trouble};

/// No sum of terms and a limit is greater than this in magnitude.
const LARGEST_SUM: i128 = 1 << 61;
/// Two variables with up to this many values each are compared value by value.
const FEW_VALUES: i64 = 40;

pub type Terms<'a> = &'a [(i64, View)];

/// `sum =< limit`, over distinct open variables in order, with positive and coprime weights.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Inequality {
    pub terms: Vec<(i64, Side)>,
    pub limit: i64,
}

impl Inequality {
    pub fn negated(&self) -> Inequality {
        let terms = self.terms.iter().map(|&(weight, side)| (weight, -side)).collect();
        Inequality { terms, limit: -self.limit - 1 }
    }

    /// The other half of an equation.
    pub fn reversed(&self) -> Inequality {
        Inequality { limit: -self.limit, ..self.negated() }
    }

    /// It is `from + gap =< to`, if it is a difference.
    pub fn as_difference(&self) -> Option<(Side, i64, Side)> {
        let [(1, a), (1, b)] = self.terms[..] else { return None };
        Some(if a.is_negative() { (b, -self.limit, -a) } else { (a, -self.limit, -b) })
    }

    /// Whether the two cannot both hold, whatever the domains.
    pub fn excludes(&self, other: &Inequality) -> bool {
        let opposite = self.negated();
        opposite.terms == other.terms && other.limit <= opposite.limit
    }
}

impl Encoder<'_> {
    /// `terms =< limit`, and whether no rounding was needed, so that the two sides can be equal.
    fn normalise(&self, terms: Terms, limit: i64) -> Held<(Inequality, bool)> {
        let (mut limit, mut open) = (i128::from(limit), Vec::with_capacity(terms.len()));
        for &(weight, x) in terms {
            let (weight, (min, max)) = (i128::from(weight), self.model.bounds(x));
            limit -= weight * i128::from(if min == max { min } else { x.offset });
            if min < max {
                open.push((x.side.variable(), if x.side.is_negative() { -weight } else { weight }));
            }
        }
        open.lean_sort();
        let joined = open.chunk_by(|a, b| a.0 == b.0).filter_map(|same| {
            let (weight, side) = (same.iter().map(|it| it.1).sum::<i128>(), Side::of(same[0].0));
            (weight != 0).then(|| (weight.unsigned_abs(), if weight < 0 { -side } else { side }))
        });
        let joined: Vec<(u128, Side)> = joined.collect();
        let common = joined.iter().map(|term| term.0).reduce(Gcd::gcd).unwrap_or(1) as i128;
        let (mut magnitude, mut terms) = (0, Vec::with_capacity(joined.len()));
        for (weight, side) in joined {
            let (weight, (min, max)) = (weight as i128 / common, self.model.bounds(side));
            magnitude += weight * i128::from(min.abs().max(max.abs()) + 1);
            terms.push((weight as i64, side));
        }
        if magnitude >= LARGEST_SUM {
            return Err(Trouble::Unheld);
        }
        let rounded = limit.div_euclid(common).clamp(-LARGEST_SUM, LARGEST_SUM) as i64;
        Ok((Inequality { terms, limit: rounded }, limit % common == 0))
    }

    pub(super) fn inequality(&self, terms: Terms, limit: i64) -> Held<Inequality> {
        Ok(self.normalise(terms, limit)?.0)
    }

    /// `x =< y`.
    pub(super) fn no_greater(&self, x: View, y: View) -> Held<Inequality> {
        self.inequality(&[(1, x), (-1, y)], 0)
    }

    /// The least and the greatest value of the sum.
    fn range(&self, inequality: &Inequality) -> (i64, i64) {
        inequality.terms.iter().fold((0, 0), |(low, high), &(weight, side)| {
            let (min, max) = self.model.bounds(side);
            (low + weight * min, high + weight * max)
        })
    }

    /// Whether it holds, if the bounds leave no doubt.
    pub(super) fn decided(&self, inequality: &Inequality) -> Option<bool> {
        let (low, high) = self.range(inequality);
        (inequality.limit < low || high <= inequality.limit).then_some(high <= inequality.limit)
    }

    /// `guard => inequality`.
    pub(super) fn enforce(&mut self, guard: Lit, inequality: &Inequality) {
        let (Inequality { terms, limit }, (low, high)) = (inequality, self.range(inequality));
        let trail = &self.model.engine.trail;
        let guard = if trail.is_true(guard) { Lit::TRUE } else { guard };
        let is_boolean = |&(_, side): &(i64, Side)| trail.max(side) - trail.min(side) == 1;
        let are_booleans = terms.iter().all(is_boolean);
        let highest = terms.iter().map(|&(_, side)| side.at_least(trail.max(side)));
        if trail.is_false(guard) || high <= *limit {
        } else if low > *limit || terms.len() == 1 {
            let lit = self.truth(inequality);
            self.clause([!guard, lit]);
        } else if are_booleans && terms.iter().all(|&(weight, _)| high - weight <= *limit) {
            let lits: Vec<Lit> = highest.chain([guard]).map(|lit| !lit).collect();
            self.clause(lits);
        } else if are_booleans
            && guard == Lit::TRUE
            && terms.iter().all(|&(weight, _)| (weight..2 * weight).contains(&(limit - low)))
        {
            let lits: Vec<Lit> = highest.collect();
            self.engine().add_at_most_one(lits);
        } else if let Some((from, gap, to)) = inequality.as_difference() {
            self.engine().add_edge(Edge { from, gap, to, guard });
        } else {
            self.engine().add_sum(terms, *limit, guard);
        }
    }

    /// `guard => x =< y`.
    pub(super) fn enforce_order(&mut self, guard: Lit, x: View, y: View) -> Held {
        let inequality = self.no_greater(x, y)?;
        self.enforce(guard, &inequality);
        Ok(())
    }

    /// The literal for an inequality, if it has one already or needs none of its own.
    fn known_truth(&mut self, inequality: &Inequality) -> Option<Lit> {
        if let Some(truth) = self.decided(inequality) {
            return Some(Lit::constant(truth));
        }
        if let [(_, side)] = inequality.terms[..] {
            return Some(self.model.at_least((-side).into(), -inequality.limit));
        }
        let opposite = || self.truths.get(&inequality.negated()).map(|&lit| !lit);
        self.truths.get(inequality).copied().or_else(opposite)
    }

    /// A literal that is true exactly when the inequality holds.
    pub(super) fn truth(&mut self, inequality: &Inequality) -> Lit {
        self.known_truth(inequality)
            .unwrap_or_else(|| self.either(inequality, &inequality.negated()))
    }

    /// One of two that exclude each other holds. Returns a literal for the first.
    pub(super) fn either(&mut self, first: &Inequality, second: &Inequality) -> Lit {
        let (known, other) = (self.known_truth(first), self.known_truth(second));
        if let (Some(lit), Some(other)) = (known, other) {
            self.clause([lit, other]);
            return lit;
        }
        let lit = known.or(other.map(|lit| !lit)).unwrap_or_else(|| self.engine().add_boolean());
        for (guard, inequality, known) in [(lit, first, known), (!lit, second, other)] {
            if known.is_none() {
                self.enforce(guard, inequality);
                self.truths.insert(inequality.clone(), guard);
            }
        }
        lit
    }

    pub(super) fn are_few(&self, x: View, y: View) -> bool {
        self.model.size(x).max(self.model.size(y)) <= FEW_VALUES
    }

    /// `guard => x = y`, value by value.
    pub(super) fn equate_values(&mut self, guard: Lit, x: View, y: View) {
        for (x, y) in [(x, y), (y, x)] {
            for value in self.model.values(x) {
                let lits = [!guard, !self.model.equal(x, value), self.model.equal(y, value)];
                self.clause(lits);
            }
        }
    }

    /// `guard => terms = constant`.
    pub(super) fn equate(&mut self, guard: Lit, terms: Terms, constant: i64) -> Held {
        let (half, is_possible) = self.normalise(terms, constant)?;
        if !is_possible {
            self.clause([!guard]);
        } else if let [(_, side)] = half.terms[..] {
            let x = View::from(side);
            if self.model.size(x) <= FEW_VALUES && self.model.value_lits(side).next().is_some() {
                let lit = self.model.equal(x, half.limit);
                self.clause([!guard, lit]);
            } else {
                self.clause([!guard, x.at_least(half.limit)]);
                self.clause([!guard, x.at_most(half.limit)]);
            }
        } else {
            self.enforce(guard, &half);
            self.enforce(guard, &half.reversed());
            if guard == Lit::TRUE && !half.terms.is_empty() {
                self.note_parity(&half);
                self.equations.push(half);
            }
        }
        Ok(())
    }

    /// A literal that is true exactly when `terms = constant`.
    pub(super) fn equality(&mut self, terms: Terms, constant: i64) -> Held<Lit> {
        let (half, is_possible) = self.normalise(terms, constant)?;
        let (low, high) = self.range(&half);
        if !is_possible || !(low..=high).contains(&half.limit) {
            return Ok(Lit::FALSE);
        }
        if let [(_, side)] = half.terms[..] {
            return Ok(self.model.equal(side.into(), half.limit));
        }
        if let Some((from, gap, to)) = half.as_difference()
            && let (x, y) = (View::from(from) + gap, View::from(to))
            && self.are_few(x, y)
        {
            let lit = self.engine().add_boolean();
            self.equate_values(lit, x, y);
            for value in self.model.values(x) {
                let lits = [lit, !self.model.equal(x, value), !self.model.equal(y, value)];
                self.clause(lits);
            }
            return Ok(lit);
        }
        let lits = vec![!self.truth(&half), !self.truth(&half.reversed())];
        Ok(!self.any(lits))
    }

    /// `terms \= constant`.
    pub(super) fn differ(&mut self, terms: Terms, constant: i64) -> Held {
        let (half, is_possible) = self.normalise(terms, constant)?;
        if !is_possible {
        } else if let Some((from, gap, to)) = half.as_difference() {
            self.disequalities.push((View::from(from) + gap, to.into()));
        } else if let [(_, side)] = half.terms[..] {
            let lit = self.model.equal(side.into(), half.limit);
            self.clause([!lit]);
        } else {
            self.either(&half.reversed().negated(), &half.negated());
        }
        Ok(())
    }
}
