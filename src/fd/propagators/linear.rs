//! A weighted sum compared with a constant, bounds consistent. An equation that is down to two
//! variables with coefficients of 1 or -1 also carries holes across, whenever a bound changes.
//!
//! Fixed terms move to the front, and `Memo::progress` counts them. Each keeps the sum of those up
//! to itself, which stays right for as long as it stays in the front, so nothing else is trailed.

use super::Literal;
use super::long_sum::{LONG, LongSum};
use super::offset::equate;
use super::prelude::*;
use super::reified::Reifiable;
use crate::fd::post::Sum;
use crate::sort::LeanSort;

/// No partial sum of a narrow constraint exceeds this.
const NARROW_SUM: u128 = 1 << 60;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    NotEqual,
    AtMost,
}

#[derive(Clone, Copy)]
struct Term {
    coefficient: i64,
    x: Var,
    /// Its place as posted, for printing.
    position: u32,
    fixed_sum: i64,
}

impl Term {
    #[inline(always)]
    fn bounds<N: Number>(&self, domains: &Domains) -> (N, N) {
        let (min, max): (N, N) = domains.bounds(self.x);
        let (at_min, at_max) = (min * self.coefficient, max * self.coefficient);
        if self.coefficient > 0 { (at_min, at_max) } else { (at_max, at_min) }
    }

    /// The value of the variable that gives the term the value `product`.
    fn solve<N: Number>(&self, product: N) -> Option<N> {
        let value = product.floor_div(&self.coefficient.into());
        (value.clone() * self.coefficient == product).then_some(value)
    }

    fn is_unit(&self) -> bool {
        self.coefficient.abs() == 1
    }
}

#[derive(Clone)]
pub struct Linear {
    terms: Box<[Term]>,
    comparison: Comparison,
    constant: i64,
    long: Option<Box<LongSum>>,
}

/// The terms that are still open, and the constant less the others.
enum Rest<N> {
    None(N),
    One(Term, N),
    Two(Term, Term, N),
    Many,
}

impl Linear {
    /// The terms have distinct variables, and no coefficient is 0.
    pub fn new(terms: &[(i64, Var)], comparison: Comparison, constant: i64) -> Linear {
        let term = |(&(coefficient, x), position)| Term { coefficient, x, position, fixed_sum: 0 };
        Linear {
            terms: terms.iter().zip(0..).map(term).collect(),
            comparison,
            constant,
            long: None,
        }
    }

    #[cold]
    #[inline(never)]
    fn propagate_long(&mut self, domains: &mut Domains, memo: &mut Memo) -> Outcome<Status> {
        let is_long = self.terms.len() - memo.progress as usize >= LONG;
        if is_long && self.comparison != Comparison::NotEqual {
            let terms = self.terms.iter().map(|term| (term.coefficient, term.x));
            let long = self.long.get_or_insert_with(|| Box::new(LongSum::new(terms)));
            // One or two open terms have rules of their own.
            if long.update(domains).is_some_and(|open| open > 2) {
                memo.listens = Events::BOUNDS;
                return long.prune(domains, self.constant, self.comparison == Comparison::Equal);
            }
        }
        self.enforce::<i64>(true, domains, memo)
    }

    fn rest<N: Number>(&self, domains: &Domains) -> Rest<N> {
        let mut open = self.terms.iter().filter(|term| !domains.is_fixed(term.x)).copied();
        let (first, second, None) = (open.next(), open.next(), open.next()) else {
            return Rest::Many;
        };
        let values = self
            .terms
            .iter()
            .filter_map(|term| Some(domains.value::<N>(term.x)? * term.coefficient));
        let rest = values.fold(N::from(self.constant), |rest, value| rest - value);
        match (first, second) {
            (Some(first), Some(second)) => Rest::Two(first, second, rest),
            (Some(first), None) => Rest::One(first, rest),
            _ => Rest::None(rest),
        }
    }

    fn bounds<N: Number>(&self, domains: &Domains) -> (N, N) {
        let bounds = self.terms.iter().map(|term| term.bounds::<N>(domains));
        bounds.fold((0.into(), 0.into()), |(low, high), (min, max)| (low + min, high + max))
    }

    /// Moves newly fixed terms to the front. Returns the sum of the front, the bounds of the rest,
    /// and the width of the widest term.
    #[inline(always)]
    fn survey(&mut self, domains: &Domains, memo: &mut Memo) -> (i64, i64, i64, i64) {
        let mut front = memo.progress as usize;
        let mut fixed = front.checked_sub(1).map_or(0, |last| self.terms[last].fixed_sum);
        let (mut low, mut high, mut widest) = (0, 0, 0);
        for at in memo.progress as usize..self.terms.len() {
            let (min, max): (i64, i64) = self.terms[at].bounds(domains);
            if min == max {
                fixed += min;
                if at != front {
                    self.terms.swap(at, front);
                }
                self.terms[front].fixed_sum = fixed;
                front += 1;
            } else {
                (low, high, widest) = (low + min, high + max, widest.max(max - min));
            }
        }
        memo.progress = front as u32;
        (fixed, low, high, widest)
    }

    /// Keeps the sum at most the constant (`AT_MOST`), above it (`AT_LEAST`), or equal to it
    /// (both).
    #[inline(always)]
    fn prune_narrow<const AT_MOST: bool, const AT_LEAST: bool>(
        &mut self,
        domains: &mut Domains,
        memo: &mut Memo,
    ) -> Outcome<Status> {
        domains.spend(self.terms.len() - memo.progress as usize);
        let (fixed, low, high, widest) = self.survey(domains, memo);
        let target = self.constant + i64::from(!AT_MOST) - fixed;
        let may_rise = if AT_MOST { target - low } else { i64::MAX };
        let may_fall = if AT_LEAST { high - target } else { i64::MAX };
        require(may_rise >= 0 && may_fall >= 0)?;
        if may_rise.min(may_fall) >= high - low {
            return Ok(Status::Entailed);
        }
        let open = &self.terms[memo.progress as usize..];
        if AT_MOST && AT_LEAST {
            match open {
                [only] => {
                    domains.fix_small(only.x, only.solve(target).ok_or(Stop::Conflict)?)?;
                    return Ok(Status::Entailed);
                }
                [a, b] if a.is_unit() && b.is_unit() => {
                    return equate_pair(domains, memo, a, b, target);
                }
                _ => memo.listens = Events::BOUNDS,
            }
        }
        let slack = may_rise.min(may_fall);
        if widest <= slack {
            return Ok(Status::AtFixpoint);
        }
        // A bound that is rounded, or lands in a hole, takes slack from the other terms.
        let (mut exact, mut still_open) = (true, open.len());
        for term in open {
            let (min, max): (i64, i64) = domains.bounds(term.x);
            let weight = term.coefficient.abs();
            if (max - min) * weight > slack {
                let (up, down) =
                    if term.coefficient > 0 { (may_rise, may_fall) } else { (may_fall, may_rise) };
                let steps = |room: i64| match weight {
                    1 => room.min(max - min),
                    _ if room >= (max - min) * weight => max - min,
                    _ => room / weight,
                };
                let wanted = (max - steps(down), min + steps(up));
                domains.clamp(term.x, wanted.0, wanted.1)?;
                exact &= weight == 1 && domains.bounds(term.x) == wanted;
                still_open -= usize::from(domains.is_fixed(term.x));
            }
        }
        let settled = !(AT_MOST && AT_LEAST) || exact && still_open > 2;
        Ok(if settled { Status::AtFixpoint } else { Status::Active })
    }

    /// Keeps `sign` times the sum at most `limit`, with bounds that may be big or infinite.
    fn prune_wide(&self, domains: &mut Domains, sign: i64, limit: Int) -> Outcome {
        let terms =
            self.terms.iter().map(|term| Term { coefficient: term.coefficient * sign, ..*term });
        let lows: Vec<(Term, Int)> = terms.map(|term| (term, term.bounds(domains).0)).collect();
        let unbounded = lows.iter().filter(|(_, low)| !low.is_finite()).count();
        let slack = lows
            .iter()
            .filter(|(_, low)| low.is_finite())
            .fold(limit, |slack, (_, low)| slack - low);
        for (term, low) in &lows {
            let room = match (unbounded, low.is_finite()) {
                (0, _) => slack.clone() + low,
                (1, false) => slack.clone(),
                _ => continue,
            };
            if term.coefficient > 0 {
                domains.lower_max(term.x, room.floor_div(&term.coefficient.into()))?;
            } else {
                domains.raise_min(term.x, room.ceil_div(&term.coefficient.into()))?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn equal<N: Number>(&mut self, domains: &mut Domains, memo: &mut Memo) -> Outcome<Status> {
        if N::NARROW {
            return self.prune_narrow::<true, true>(domains, memo);
        }
        match self.rest::<N>(domains) {
            Rest::None(rest) => return require(rest == 0.into()).map(|()| Status::Entailed),
            Rest::Two(a, b, rest) if a.is_unit() && b.is_unit() => {
                return equate_pair(domains, memo, &a, &b, rest);
            }
            _ => memo.listens = Events::BOUNDS,
        }
        self.prune_wide(domains, 1, self.constant.into())?;
        self.prune_wide(domains, -1, (-self.constant).into())?;
        Ok(Status::Active)
    }

    fn not_equal<N: Number>(&self, domains: &mut Domains, memo: &mut Memo) -> Outcome<Status> {
        memo.listens = Events::FIXED;
        match self.rest::<N>(domains) {
            Rest::None(rest) => require(rest != 0.into())?,
            Rest::One(term, rest) => {
                term.solve(rest).map_or(Ok(()), |value| domains.remove(term.x, value))?
            }
            _ => return Ok(Status::AtFixpoint),
        }
        Ok(Status::Entailed)
    }

    fn posted_terms(&self) -> Vec<(i64, Var)> {
        let mut terms = self.terms.to_vec();
        terms.lean_sort_by_key(|term| term.position);
        terms.iter().map(|term| (term.coefficient, term.x)).collect()
    }

    fn sum(&self) -> Sum {
        Sum::new(self.posted_terms(), -self.constant)
    }
}

#[inline]
fn equate_pair<N: Number>(
    domains: &mut Domains,
    memo: &mut Memo,
    a: &Term,
    b: &Term,
    sum: N,
) -> Outcome<Status> {
    // Only a reified equation hears of holes. If it says `x = y`, it stands for a unification.
    let is_identity = a.coefficient != b.coefficient && sum == 0.into();
    memo.listens = if is_identity { Events::DOMAIN } else { Events::BOUNDS };
    equate(domains, a.x, a.coefficient == b.coefficient, sum * b.coefficient, b.x)
}

impl Propagator for Linear {
    fn visit(&mut self, visitor: Visitor) {
        // The variables may be renamed.
        self.long = None;
        for term in &mut self.terms {
            let events = match self.comparison {
                Comparison::Equal => Events::BOUNDS,
                Comparison::NotEqual => Events::FIXED,
                Comparison::AtMost if term.coefficient > 0 => Events::MIN,
                Comparison::AtMost => Events::MAX,
            };
            visitor(&mut term.x, events);
        }
    }

    fn is_narrow(&mut self, domains: &Domains) -> bool {
        let magnitude = |term: &Term| {
            let domain = domains.get(term.x);
            let bound = domain.min.unsigned_abs().max(domain.max.unsigned_abs());
            u128::from(bound) * u128::from(term.coefficient.unsigned_abs())
        };
        self.terms
            .iter()
            .try_fold(0, |sum, term| Some(sum + magnitude(term)).filter(|&sum| sum < NARROW_SUM))
            .is_some()
    }

    fn propagate<N: Number>(&mut self, domains: &mut Domains, memo: &mut Memo) -> Outcome<Status> {
        if N::NARROW && self.terms.len() >= LONG {
            return self.propagate_long(domains, memo);
        }
        self.enforce::<N>(true, domains, memo)
    }

    fn export(&self) -> Primitive {
        Primitive::Holds(self.condition())
    }

    fn is_entailed(&self, domains: &Domains) -> bool {
        self.decide::<Int>(domains, &mut Memo { progress: 0, listens: Events::NONE }) == Some(true)
    }

    fn post_again(self, store: &mut Store) -> Outcome {
        store.post_linear(self.sum(), self.comparison)
    }
}

impl Reifiable for Linear {
    fn condition(&self) -> Condition {
        Condition::Linear {
            terms: self.posted_terms(),
            comparison: self.comparison,
            constant: self.constant,
        }
    }

    fn events(&self) -> Events {
        if self.comparison == Comparison::AtMost { Events::BOUNDS } else { Events::DOMAIN }
    }

    #[inline]
    fn decide<N: Number>(&self, domains: &Domains, memo: &mut Memo) -> Option<bool> {
        let (low, high) = self.bounds::<N>(domains);
        let constant = N::from(self.constant);
        if self.comparison == Comparison::AtMost {
            return if high <= constant { Some(true) } else { (low > constant).then_some(false) };
        }
        let equal = if constant < low || constant > high {
            false
        } else if low == high {
            true
        } else if let Rest::One(term, rest) = self.rest::<N>(domains) {
            memo.listens = Events::DOMAIN;
            term.solve(rest)
                .is_none_or(|value| !domains.contains(term.x, &value))
                .then_some(false)?
        } else {
            memo.listens = Events::BOUNDS;
            return None;
        };
        Some(equal == (self.comparison == Comparison::Equal))
    }

    #[inline(always)]
    fn enforce<N: Number>(
        &mut self,
        truth: bool,
        domains: &mut Domains,
        memo: &mut Memo,
    ) -> Outcome<Status> {
        match (self.comparison, truth) {
            (Comparison::Equal, true) | (Comparison::NotEqual, false) => {
                self.equal::<N>(domains, memo)
            }
            (Comparison::Equal, false) | (Comparison::NotEqual, true) => {
                self.not_equal::<N>(domains, memo)
            }
            (Comparison::AtMost, true) if N::NARROW => {
                self.prune_narrow::<true, false>(domains, memo)
            }
            (Comparison::AtMost, false) if N::NARROW => {
                self.prune_narrow::<false, true>(domains, memo)
            }
            (Comparison::AtMost, _) => {
                let (sign, limit) =
                    if truth { (1, self.constant) } else { (-1, -self.constant - 1) };
                self.prune_wide(domains, sign, limit.into())?;
                Ok(Status::AtFixpoint
                    .unless_entailed(self.decide::<N>(domains, memo) == Some(truth)))
            }
        }
    }

    fn reify_again(self, truth: Literal, store: &mut Store) -> Outcome {
        store.reify_linear(self.sum(), self.comparison, truth)
    }
}
