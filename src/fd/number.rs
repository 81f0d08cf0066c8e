//! The arithmetic that a propagator is written in, once, and compiled for twice: plain `i64` when
//! its variables are narrow enough that nothing can overflow, and [`Int`] otherwise.

use crate::sort::LeanSort;
use std::ops::{Add, Mul, Neg, Sub};

use super::domains::{Domains, Var};
use super::{Int, Outcome, int};

pub trait Number:
    'static
    + Clone
    + Ord
    + From<i64>
    + Into<Int>
    + Neg<Output = Self>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Add<i64, Output = Self>
    + Sub<i64, Output = Self>
    + Mul<i64, Output = Self>
{
    /// Whether this is `i64`, so that every bound in play is finite and small.
    const NARROW: bool;

    /// Sorts what holds such numbers. The rare wide ones get no code of their own for it.
    #[inline(always)]
    fn sort_by<T>(items: &mut [T], compare: impl FnMut(&T, &T) -> std::cmp::Ordering) {
        if Self::NARROW { items.sort_unstable_by(compare) } else { items.lean_sort_by(compare) }
    }
    /// Below every bound in play, even after others are added to it.
    const LOWEST: Self;

    fn is_finite(&self) -> bool;
    fn floor_div(&self, divisor: &Self) -> Self;
    fn ceil_div(&self, divisor: &Self) -> Self;

    fn min_of(domains: &Domains, x: Var) -> Self;
    fn max_of(domains: &Domains, x: Var) -> Self;
    fn is_in(&self, domains: &Domains, x: Var) -> bool;
    fn raise_min_of(self, domains: &mut Domains, x: Var) -> Outcome;
    fn lower_max_of(self, domains: &mut Domains, x: Var) -> Outcome;
    fn remove_from(self, domains: &mut Domains, x: Var) -> Outcome;
}

impl Number for i64 {
    const NARROW: bool = true;
    const LOWEST: i64 = -(1 << 61);

    #[inline(always)]
    fn is_finite(&self) -> bool {
        true
    }

    #[inline(always)]
    fn floor_div(&self, divisor: &i64) -> i64 {
        if *divisor == 1 { *self } else { int::floor_div(*self, *divisor) }
    }

    #[inline(always)]
    fn ceil_div(&self, divisor: &i64) -> i64 {
        -(-self).floor_div(divisor)
    }

    #[inline(always)]
    fn min_of(domains: &Domains, x: Var) -> i64 {
        domains.get(x).min
    }

    #[inline(always)]
    fn max_of(domains: &Domains, x: Var) -> i64 {
        domains.get(x).max
    }

    #[inline(always)]
    fn is_in(&self, domains: &Domains, x: Var) -> bool {
        domains.contains_small(x, *self)
    }

    #[inline(always)]
    fn raise_min_of(self, domains: &mut Domains, x: Var) -> Outcome {
        if self <= domains.get(x).min { Ok(()) } else { domains.cut_below(x, self) }
    }

    #[inline(always)]
    fn lower_max_of(self, domains: &mut Domains, x: Var) -> Outcome {
        if self >= domains.get(x).max { Ok(()) } else { domains.cut_above(x, self) }
    }

    #[inline(always)]
    fn remove_from(self, domains: &mut Domains, x: Var) -> Outcome {
        domains.remove_small(x, self)
    }
}

impl Number for Int {
    const NARROW: bool = false;
    const LOWEST: Int = Int::NegativeInfinity;

    fn is_finite(&self) -> bool {
        Int::is_finite(self)
    }

    fn floor_div(&self, divisor: &Int) -> Int {
        Int::floor_div(self, divisor)
    }

    fn ceil_div(&self, divisor: &Int) -> Int {
        Int::ceil_div(self, divisor)
    }

    #[inline]
    fn min_of(domains: &Domains, x: Var) -> Int {
        domains.exact_min(x)
    }

    #[inline]
    fn max_of(domains: &Domains, x: Var) -> Int {
        domains.exact_max(x)
    }

    fn is_in(&self, domains: &Domains, x: Var) -> bool {
        domains.contains_exact(x, self)
    }

    fn raise_min_of(self, domains: &mut Domains, x: Var) -> Outcome {
        domains.raise_min_exact(x, self)
    }

    fn lower_max_of(self, domains: &mut Domains, x: Var) -> Outcome {
        domains.lower_max_exact(x, self)
    }

    fn remove_from(self, domains: &mut Domains, x: Var) -> Outcome {
        domains.remove_exact(x, self)
    }
}

/// What propagators call, in either arithmetic.
impl Domains {
    #[inline(always)]
    pub fn min<N: Number>(&self, x: Var) -> N {
        N::min_of(self, x)
    }

    #[inline(always)]
    pub fn max<N: Number>(&self, x: Var) -> N {
        N::max_of(self, x)
    }

    #[inline(always)]
    pub fn bounds<N: Number>(&self, x: Var) -> (N, N) {
        (self.min(x), self.max(x))
    }

    #[inline(always)]
    pub fn value<N: Number>(&self, x: Var) -> Option<N> {
        self.is_fixed(x).then(|| self.min(x))
    }

    #[inline(always)]
    pub fn contains<N: Number>(&self, x: Var, value: &N) -> bool {
        value.is_in(self, x)
    }

    #[inline(always)]
    pub fn raise_min<N: Number>(&mut self, x: Var, min: N) -> Outcome {
        min.raise_min_of(self, x)
    }

    #[inline(always)]
    pub fn lower_max<N: Number>(&mut self, x: Var, max: N) -> Outcome {
        max.lower_max_of(self, x)
    }

    #[inline(always)]
    pub fn clamp<N: Number>(&mut self, x: Var, min: N, max: N) -> Outcome {
        self.raise_min(x, min)?;
        self.lower_max(x, max)
    }

    #[inline(always)]
    pub fn remove<N: Number>(&mut self, x: Var, value: N) -> Outcome {
        value.remove_from(self, x)
    }

    #[inline]
    pub fn fix<N: Number>(&mut self, x: Var, value: N) -> Outcome {
        self.fix_exact(x, value.into())
    }
}
