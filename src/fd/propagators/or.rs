//! `a \/ b <=> truth`, domain consistent. With negated literals it is also "and" and "implies".

use super::Literal;
use super::prelude::*;

#[derive(Clone)]
pub struct Or {
    pub a: Literal,
    pub b: Literal,
    pub truth: Literal,
}

impl Propagator for Or {
    fn visit(&mut self, visitor: Visitor) {
        for literal in [&mut self.a, &mut self.b, &mut self.truth] {
            visitor(&mut literal.var, Events::FIXED);
        }
    }

    fn propagate<N: Number>(&mut self, domains: &mut Domains, _: &mut Memo) -> Outcome<Status> {
        match (self.a.value(domains), self.b.value(domains), self.truth.value(domains)) {
            (Some(true), _, _) | (_, Some(true), _) => self.truth.set(domains, true)?,
            (Some(false), Some(false), _) => self.truth.set(domains, false)?,
            (_, _, Some(false)) => {
                self.a.set(domains, false).and_then(|()| self.b.set(domains, false))?
            }
            (Some(false), _, Some(true)) => self.b.set(domains, true)?,
            (_, Some(false), Some(true)) => self.a.set(domains, true)?,
            _ => return Ok(Status::AtFixpoint),
        }
        Ok(Status::Entailed)
    }

    fn export(&self) -> Primitive {
        Primitive::Reified(Condition::Or(vec![self.a, self.b]), self.truth)
    }
}
