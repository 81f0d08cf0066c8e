//! `x \= y + offset`: once one is fixed, the other loses a value. The agenda does that inline.

use super::Comparison;
use super::prelude::*;
use crate::fd::agenda::{Agenda, Id};
use crate::fd::post::Sum;

#[derive(Clone)]
pub struct NotEqual {
    pub x: Var,
    pub y: Var,
    pub offset: i64,
}

impl Propagator for NotEqual {
    fn visit(&mut self, visitor: Visitor) {
        visitor(&mut self.x, Events::NONE);
        visitor(&mut self.y, Events::NONE);
    }

    fn inline(&mut self, id: Id, agenda: &mut Agenda, _: &Domains) -> bool {
        agenda.exclude(self.x, id, self.y, -self.offset);
        agenda.exclude(self.y, id, self.x, self.offset);
        true
    }

    /// Neither variable is fixed when this is posted, so nothing is left to do here.
    fn propagate<N: Number>(&mut self, _: &mut Domains, _: &mut Memo) -> Outcome<Status> {
        Ok(Status::AtFixpoint)
    }

    fn export(&self) -> Primitive {
        Primitive::Holds(Condition::NotEqual { x: self.x, y: self.y, offset: self.offset })
    }

    fn is_entailed(&self, domains: &Domains) -> bool {
        domains.is_fixed(self.x)
            || domains.is_fixed(self.y)
            || domains.max::<Int>(self.x) < domains.min::<Int>(self.y) + self.offset
            || domains.min::<Int>(self.x) > domains.max::<Int>(self.y) + self.offset
    }

    fn post_again(self, store: &mut Store) -> Outcome {
        store.post_linear(Sum::new([(1, self.x), (-1, self.y)], -self.offset), Comparison::NotEqual)
    }
}
