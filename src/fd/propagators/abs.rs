//! `z = abs(x)`, domain consistent.

use super::prelude::*;
use crate::fd::Unary;

#[derive(Clone)]
pub struct Abs {
    pub x: Var,
    pub z: Var,
}

/// The bounds of the magnitudes in a range.
pub fn magnitudes<N: Number>(min: N, max: N) -> (N, N) {
    (min.clone().max(-max.clone()).max(0.into()), max.max(-min))
}

impl Propagator for Abs {
    fn visit(&mut self, visitor: Visitor) {
        visitor(&mut self.x, Events::DOMAIN);
        visitor(&mut self.z, Events::DOMAIN);
    }

    fn propagate<N: Number>(&mut self, domains: &mut Domains, _: &mut Memo) -> Outcome<Status> {
        let Abs { x, z } = *self;
        let (min, max) = magnitudes::<N>(domains.min(x), domains.max(x));
        domains.clamp(z, min, max)?;
        let (min, max): (N, N) = domains.bounds(z);
        domains.clamp(x, -max.clone(), max.clone())?;
        if max < 64.into() {
            domains.remove_pattern(
                z,
                0,
                !(domains.window(x, 0) | domains.window(x, -63).reverse_bits()),
            )?;
            let missing = !domains.window(z, 0);
            domains.remove_pattern(x, 0, missing)?;
            domains.remove_pattern(x, -63, missing.reverse_bits())?;
        } else if domains.has_holes(x) || domains.has_holes(z) {
            domains.restrict(z, &domains.set(x).map(magnitudes))?;
            let allowed = domains.set(z);
            domains.restrict(x, &allowed.union(&allowed.negated()))?;
        } else {
            domains.remove_range(x, (-min.clone() + 1).into(), (min - 1).into())?;
            return Ok(Status::Active.unless_entailed(domains.is_fixed(z)));
        }
        Ok(Status::AtFixpoint.unless_entailed(domains.is_fixed(z)))
    }

    fn export(&self) -> Primitive {
        Primitive::Unary { operation: Unary::Abs, x: self.x, z: self.z }
    }
}
