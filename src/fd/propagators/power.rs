//! `x ^ y = z`, on bounds: by roots once the exponent is fixed, by logarithms once the base is.

use super::Application;
use super::abs::magnitudes;
use super::prelude::*;
use crate::fd::IntSet;
use crate::fd::operation::power;

/// A bound with more bits than this prunes nothing worth its cost.
const MAX_BOUND_BITS: usize = 1 << 16;

#[derive(Clone)]
pub struct Power(pub Application);

/// An upper bound on `base ^ exponent`, for arguments that are not negative.
fn at_most(base: &Int, exponent: &Int) -> Int {
    match base.to_i64() {
        Some(0 | 1) if !exponent.is_finite() => Int::ONE,
        _ if base.is_finite() && exponent.is_finite() => {
            power(base, exponent, MAX_BOUND_BITS).unwrap_or(Int::Infinity)
        }
        _ => Int::Infinity,
    }
}

/// A lower bound on `base ^ exponent`, for finite arguments that are not negative.
fn at_least(base: &Int, exponent: &Int) -> Int {
    power(base, exponent, MAX_BOUND_BITS).unwrap_or_else(|_| base.clone())
}

/// The greatest integer whose `degree`th power is at most `value`; if that is negative, the degree
/// is odd.
fn floor_root(value: Int, degree: usize) -> Int {
    if value < Int::ZERO {
        -((-value - 1).floor_root(degree) + 1)
    } else {
        value.floor_root(degree)
    }
}

fn ceil_root(value: Int, degree: usize) -> Int {
    -floor_root(-value, degree)
}

/// The greatest exponent that keeps a power of `base`, which is above 1, at most the finite
/// `limit`.
fn floor_log(limit: &Int, base: &Int) -> i64 {
    let (mut fits, mut exceeds) = (-1, (limit.bit_len() / (base.bit_len() - 1)) as i64 + 1);
    while exceeds - fits > 1 {
        let middle = (fits + exceeds) / 2;
        let within = power(base, &middle.into(), usize::MAX).is_ok_and(|value| value <= *limit);
        *(if within { &mut fits } else { &mut exceeds }) = middle;
    }
    fits
}

impl Power {
    fn prune_by_roots(&self, domains: &mut Domains, exponent: &Int) -> Outcome<Status> {
        let Application { x, z, .. } = self.0;
        let degree = exponent.to_size().unwrap_or(usize::MAX);
        let (min, max): (Int, Int) = domains.bounds(x);
        if exponent.is_odd() {
            let upper = |base: Int| {
                if base < Int::ZERO {
                    -at_least(&-base, exponent)
                } else {
                    at_most(&base, exponent)
                }
            };
            domains.clamp(z, -upper(-min), upper(max))?;
            domains.clamp(
                x,
                ceil_root(domains.min(z), degree),
                floor_root(domains.max(z), degree),
            )?;
            return Ok(Status::Active);
        }
        let (least, greatest) = magnitudes(min.clone(), max.clone());
        domains.clamp(z, at_least(&least, exponent), at_most(&greatest, exponent))?;
        let (near, far) = (ceil_root(domains.min(z), degree), floor_root(domains.max(z), degree));
        require(near <= far)?;
        domains.clamp(x, -far.clone(), far)?;
        let exact = domains.is_fixed(z) && x != z;
        let gap =
            if exact || min >= Int::ZERO || max <= Int::ZERO { near } else { near.min(Int::ONE) };
        domains.remove_range(x, -gap.clone() + 1, gap - 1)?;
        Ok(Status::Active.unless_entailed(exact))
    }
}

impl Propagator for Power {
    fn visit(&mut self, visitor: Visitor) {
        self.0.visit_for(Events::BOUNDS, visitor);
    }

    fn propagate<N: Number>(&mut self, domains: &mut Domains, _: &mut Memo) -> Outcome<Status> {
        let Application { x, y, z, .. } = self.0;
        let (x_min, x_max): (Int, Int) = domains.bounds(x);
        if x_min == x_max && x_min > Int::ONE {
            domains.raise_min(y, Int::ZERO)?;
            let limit: Int = domains.max(z);
            if limit.is_finite() {
                domains.lower_max(y, floor_log(&limit, &x_min))?;
            }
            if let Some(value) = domains.value::<Int>(z) {
                domains.fix(y, floor_log(&value, &x_min))?;
            }
        }
        if self.0.evaluate(domains)? {
            return Ok(Status::Entailed);
        }
        let (y_min, y_max): (Int, Int) = domains.bounds(y);
        if y_min == y_max && y_min == Int::ZERO || x_min == x_max && x_min == Int::ONE {
            return domains.fix(z, Int::ONE).map(|()| Status::Entailed);
        }
        if y_max < Int::ZERO {
            domains.restrict(x, &IntSet::from_values([Int::from(-1), Int::ONE]))?;
        } else if y_min == y_max {
            return self.prune_by_roots(domains, &y_min);
        }
        let limit =
            at_most(&magnitudes(x_min.clone(), x_max).1, &y_max.max(Int::ZERO)).max(Int::ONE);
        let least = match x_min.signum() {
            1 => at_least(&x_min, &y_min.max(Int::ZERO)),
            0 => Int::ZERO,
            _ => -limit.clone(),
        };
        domains.clamp(z, least, limit)?;
        Ok(Status::Active)
    }

    fn export(&self) -> Primitive {
        self.0.export()
    }
}
