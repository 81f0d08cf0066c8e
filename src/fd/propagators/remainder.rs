//! `x mod y = z` or `x rem y = z`. `z` keeps to the range that the signs allow. With `y` fixed, the
//! bounds of `x` move to values whose remainder is within the bounds of `z`.

use super::Application;
use super::abs::magnitudes;
use super::offset::equate;
use super::prelude::*;
use crate::fd::Binary;

#[derive(Clone)]
pub struct Remainder(pub Application);

/// The least number from `start` on that is congruent to one in `min..=max`.
fn next_congruent<N: Number>(start: N, min: N, max: N, modulus: &N) -> N {
    if !start.is_finite() {
        return start;
    }
    let past_min = start.clone() - min.clone();
    let past_min = past_min.clone() - past_min.floor_div(modulus) * modulus.clone();
    if past_min <= max - min { start } else { start + modulus.clone() - past_min }
}

impl Propagator for Remainder {
    fn visit(&mut self, visitor: Visitor) {
        self.0.visit_for(Events::DOMAIN, visitor);
    }

    fn propagate<N: Number>(&mut self, domains: &mut Domains, memo: &mut Memo) -> Outcome<Status> {
        let Application { operation, x, y, z } = self.0;
        if self.0.evaluate(domains)? {
            return Ok(Status::Entailed);
        }
        let zero = || N::from(0);
        let ((x_min, x_max), (y_min, y_max)) = (domains.bounds::<N>(x), domains.bounds::<N>(y));
        let modulus = magnitudes(y_min.clone(), y_max.clone()).1;
        if operation == Binary::Mod {
            domains.clamp(z, (y_min.clone() + 1).min(zero()), (y_max.clone() - 1).max(zero()))?;
        } else {
            domains.clamp(z, -modulus.clone() + 1, modulus.clone() - 1)?;
            domains.clamp(z, x_min.clone().min(zero()), x_max.clone().max(zero()))?;
        }
        memo.listens = Events::BOUNDS;
        if y_min != y_max {
            return Ok(Status::Active);
        }
        if x_min >= zero() && x_max < y_min {
            memo.listens = Events::DOMAIN;
            return equate(domains, x, false, zero(), z);
        }
        let (min, max): (N, N) = domains.bounds(z);
        if operation == Binary::Rem && min > zero() {
            domains.raise_min(x, min.clone())?;
        } else if operation == Binary::Rem && max < zero() {
            domains.lower_max(x, max.clone())?;
        }
        domains.raise_min(x, next_congruent(domains.min(x), min.clone(), max.clone(), &modulus))?;
        domains.lower_max(x, -next_congruent(-domains.max::<N>(x), -max, -min, &modulus))?;
        Ok(Status::Active)
    }

    fn export(&self) -> Primitive {
        self.0.export()
    }
}
