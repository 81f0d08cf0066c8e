//! No constraint, but an alarm for propagators that are written outside the solver: `flag` becomes
//! 1 as soon as `x` loses a value.

use super::prelude::*;
use crate::fd::IntSet;

#[derive(Clone)]
pub struct Watch {
    pub x: Var,
    pub seen: IntSet,
    pub flag: Var,
}

impl Propagator for Watch {
    const COST: Cost = Cost::Costly;
    const IS_SILENT: bool = true;

    fn visit(&mut self, visitor: Visitor) {
        visitor(&mut self.x, Events::DOMAIN);
        visitor(&mut self.flag, Events::NONE);
    }

    fn propagate<N: Number>(&mut self, domains: &mut Domains, _: &mut Memo) -> Outcome<Status> {
        if *domains.set(self.x) == self.seen {
            return Ok(Status::AtFixpoint);
        }
        domains.fix_small(self.flag, 1).map(|()| Status::Entailed)
    }

    fn export(&self) -> Primitive {
        Primitive::Holds(Condition::In(self.x, self.seen.clone()))
    }
}
