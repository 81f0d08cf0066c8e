//! `(a <=> b) <=> truth`, domain consistent. With a negated literal it is "exclusive or".

use super::Literal;
use super::prelude::*;

#[derive(Clone)]
pub struct Equivalence {
    pub a: Literal,
    pub b: Literal,
    pub truth: Literal,
}

impl Propagator for Equivalence {
    fn visit(&mut self, visitor: Visitor) {
        for literal in [&mut self.a, &mut self.b, &mut self.truth] {
            visitor(&mut literal.var, Events::FIXED);
        }
    }

    fn propagate<N: Number>(&mut self, domains: &mut Domains, _: &mut Memo) -> Outcome<Status> {
        match (self.a.value(domains), self.b.value(domains), self.truth.value(domains)) {
            (Some(a), Some(b), _) => self.truth.set(domains, a == b)?,
            (Some(a), _, Some(truth)) => self.b.set(domains, a == truth)?,
            (_, Some(b), Some(truth)) => self.a.set(domains, b == truth)?,
            _ if self.a.var == self.b.var => self.truth.set(domains, self.a == self.b)?,
            _ => return Ok(Status::AtFixpoint),
        }
        Ok(Status::Entailed)
    }

    fn export(&self) -> Primitive {
        Primitive::Reified(Condition::Equivalent(self.a, self.b), self.truth)
    }
}
