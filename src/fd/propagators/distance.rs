//! `abs(x - y) >= least`: once one is fixed, the other loses the values near it.

use super::prelude::*;

/// `least` is positive.
#[derive(Clone)]
pub struct Distance {
    pub x: Var,
    pub y: Var,
    pub least: Int,
}

impl Propagator for Distance {
    fn visit(&mut self, visitor: Visitor) {
        visitor(&mut self.x, Events::FIXED);
        visitor(&mut self.y, Events::FIXED);
    }

    fn propagate<N: Number>(&mut self, domains: &mut Domains, _: &mut Memo) -> Outcome<Status> {
        require(self.x != self.y)?;
        for (fixed, other) in [(self.x, self.y), (self.y, self.x)] {
            if let Some(value) = domains.value::<Int>(fixed) {
                domains.remove_range(
                    other,
                    value.clone() - &self.least + 1,
                    value + &self.least - 1,
                )?;
                return Ok(Status::Entailed);
            }
        }
        Ok(Status::AtFixpoint)
    }

    fn export(&self) -> Primitive {
        Primitive::Distance { x: self.x, y: self.y, least: self.least.clone() }
    }
}
