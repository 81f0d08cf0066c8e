//! `x // y = z` or `x div y = z`. With `y` fixed it is domain consistent; before that, `z` keeps to
//! the bounds of the quotient, and `y` follows once the other two are fixed.

use super::Application;
use super::prelude::*;
use super::times::{hull, signed_parts};
use crate::fd::{Binary, IntSet};

#[derive(Clone)]
pub struct Divide(pub Application);

impl Divide {
    fn quotient<N: Number>(&self, x: &N, y: &N) -> N {
        let zero = N::from(0);
        let rounds_up = self.0.operation == Binary::Quotient && (*x < zero) != (*y < zero);
        if rounds_up { x.ceil_div(y) } else { x.floor_div(y) }
    }

    /// The dividends whose quotient by `y` lies in `min..=max`.
    fn dividends<N: Number>(&self, min: N, max: N, y: &N) -> (N, N) {
        let zero = N::from(0);
        if *y < zero {
            let (low, high) = self.dividends(min, max, &-y.clone());
            return (-high, -low);
        }
        let truncates = self.0.operation == Binary::Quotient;
        let low =
            if truncates && min <= zero { (min - 1) * y.clone() + 1 } else { min * y.clone() };
        let high =
            if truncates && max < zero { max * y.clone() } else { (max + 1) * y.clone() - 1 };
        (low, high)
    }

    /// The positive divisors that take `x` to `z`.
    fn positive_divisors(&self, x: Int, z: Int) -> (Int, Int) {
        let negative = x < Int::ZERO;
        // Rounding a negative quotient down is rounding its complement towards zero.
        let (x, z) = match self.0.operation {
            Binary::Div if negative => (-x - 1, -z - 1),
            _ if negative => (-x, -z),
            _ => (x, z),
        };
        match z.signum() {
            -1 => (Int::ONE, Int::ZERO),
            0 => (x + 1, Int::Infinity),
            _ => (x.floor_div(&(z.clone() + 1)) + 1, x.floor_div(&z)),
        }
    }
}

impl Propagator for Divide {
    fn visit(&mut self, visitor: Visitor) {
        self.0.visit_for(Events::DOMAIN, visitor);
    }

    fn propagate<N: Number>(&mut self, domains: &mut Domains, _: &mut Memo) -> Outcome<Status> {
        let Application { x, y, z, .. } = self.0;
        if self.0.evaluate(domains)? {
            return Ok(Status::Entailed);
        }
        let dividend = domains.bounds::<N>(x);
        let parts = signed_parts(domains.bounds(y))
            .map(|part| hull(&dividend, &part, |x, y| self.quotient(x, y)));
        let (min, max) = parts.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).ok_or(Stop::Conflict)?;
        domains.clamp(z, min, max)?;
        if let Some(divisor) = domains.value::<N>(y) {
            let (min, max) = self.dividends(domains.min(z), domains.max(z), &divisor);
            domains.clamp(x, min, max)?;
            if domains.is_fixed(z) && x != z {
                return Ok(Status::Entailed);
            }
            if domains.has_holes(x) || domains.has_holes(z) {
                let divisor: Int = divisor.into();
                let single = (divisor.clone(), divisor.clone());
                domains.restrict(
                    z,
                    &domains
                        .set(x)
                        .map(|min, max| hull(&(min, max), &single, |x, y| self.quotient(x, y))),
                )?;
                domains.restrict(
                    x,
                    &domains.set(z).map(|min, max| self.dividends(min, max, &divisor)),
                )?;
            }
        } else if let (Some(x), Some(z)) = (domains.value::<Int>(x), domains.value::<Int>(z)) {
            let (low, high) = self.positive_divisors(-x.clone(), z.clone());
            domains.restrict(
                y,
                &IntSet::from_intervals(vec![(-high, -low), self.positive_divisors(x, z)]),
            )?;
            return Ok(Status::Entailed);
        }
        Ok(Status::Active)
    }

    fn export(&self) -> Primitive {
        self.0.export()
    }
}
