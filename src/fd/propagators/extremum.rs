//! `z = max(x, y)` or `z = min(x, y)`. The arguments bound `z` and stay on their side of it; once
//! one is fixed short of the other, or of a fixed `z`, the other equals `z`.

use super::Application;
use super::offset::equate;
use super::prelude::*;
use crate::fd::Binary;

#[derive(Clone)]
pub struct Extremum(pub Application);

impl Propagator for Extremum {
    fn visit(&mut self, visitor: Visitor) {
        self.0.visit_for(Events::DOMAIN, visitor);
    }

    fn propagate<N: Number>(&mut self, domains: &mut Domains, memo: &mut Memo) -> Outcome<Status> {
        let Application { operation, x, y, z } = self.0;
        if self.0.evaluate(domains)? {
            return Ok(Status::Entailed);
        }
        let ((x_min, x_max), (y_min, y_max)) = (domains.bounds::<N>(x), domains.bounds::<N>(y));
        if operation == Binary::Max {
            domains.clamp(z, x_min.max(y_min), x_max.max(y_max))?;
            domains.lower_max(x, domains.max::<N>(z))?;
            domains.lower_max(y, domains.max::<N>(z))?;
        } else {
            domains.clamp(z, x_min.min(y_min), x_max.min(y_max))?;
            domains.raise_min(x, domains.min::<N>(z))?;
            domains.raise_min(y, domains.min::<N>(z))?;
        }
        memo.listens = Events::BOUNDS;
        for (fixed, other) in [(x, y), (y, x)] {
            let Some(value) = domains.value::<N>(fixed) else { continue };
            let is_short_of = |x| {
                if operation == Binary::Max {
                    value < domains.min(x)
                } else {
                    value > domains.max(x)
                }
            };
            if is_short_of(other) || domains.is_fixed(z) && is_short_of(z) {
                memo.listens = Events::DOMAIN;
                return equate(domains, other, false, N::from(0), z);
            }
        }
        let reached =
            |argument| domains.is_fixed(z) && domains.value::<N>(argument) == domains.value(z);
        Ok(Status::Active.unless_entailed(reached(x) || reached(y)))
    }

    fn export(&self) -> Primitive {
        self.0.export()
    }
}
