//! `z = x op y` and `z = op(x)`, worked out once the arguments are fixed. That is all the bitwise
//! operations do, and where the propagators of the others start.

use super::prelude::*;
use crate::fd::{Binary, Unary};

#[derive(Clone, Copy)]
pub struct Application {
    pub operation: Binary,
    pub x: Var,
    pub y: Var,
    pub z: Var,
}

impl Application {
    /// Fixes the result if the arguments are fixed, and returns whether they are.
    #[inline]
    pub fn evaluate(&self, domains: &mut Domains) -> Outcome<bool> {
        let (Some(x), Some(y)) = (domains.value(self.x), domains.value(self.y)) else {
            return Ok(false);
        };
        domains.fix(self.z, self.operation.apply(x, y)?)?;
        Ok(true)
    }

    pub fn visit_for(&mut self, events: Events, visitor: Visitor) {
        for x in [&mut self.x, &mut self.y, &mut self.z] {
            visitor(x, events);
        }
    }
}

impl Propagator for Application {
    fn visit(&mut self, visitor: Visitor) {
        self.visit_for(Events::FIXED, visitor);
    }

    fn propagate<N: Number>(&mut self, domains: &mut Domains, _: &mut Memo) -> Outcome<Status> {
        if self.evaluate(domains)? {
            return Ok(Status::Entailed);
        }
        // Bits that neither argument has cannot appear, which keeps the result finite.
        let (least, greatest) = (
            domains.min::<Int>(self.x).min(domains.min(self.y)),
            domains.max::<Int>(self.x).max(domains.max(self.y)),
        );
        if matches!(self.operation, Binary::And | Binary::Or | Binary::Xor) && least >= Int::ZERO {
            domains.clamp(self.z, Int::ZERO, greatest * 2)?;
        }
        Ok(Status::Active)
    }

    fn export(&self) -> Primitive {
        let Application { operation, x, y, z } = *self;
        Primitive::Binary { operation, x, y, z }
    }
}

#[derive(Clone)]
pub struct UnaryFunction {
    pub operation: Unary,
    pub x: Var,
    pub z: Var,
}

impl Propagator for UnaryFunction {
    fn visit(&mut self, visitor: Visitor) {
        visitor(&mut self.x, Events::FIXED);
        visitor(&mut self.z, Events::FIXED);
    }

    fn propagate<N: Number>(&mut self, domains: &mut Domains, _: &mut Memo) -> Outcome<Status> {
        let Some(x) = domains.value(self.x) else { return Ok(Status::AtFixpoint) };
        domains.fix(self.z, self.operation.apply(x)?)?;
        Ok(Status::Entailed)
    }

    fn export(&self) -> Primitive {
        Primitive::Unary { operation: self.operation, x: self.x, z: self.z }
    }
}
