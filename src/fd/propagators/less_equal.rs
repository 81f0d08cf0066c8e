//! `x + offset =< y`, bounds consistent.

use super::prelude::*;
use super::reified::Reifiable;
use super::{Comparison, Literal};
use crate::fd::agenda::{Agenda, Id};
use crate::fd::post::Sum;

#[derive(Clone)]
pub struct LessEqual {
    pub x: Var,
    pub offset: i64,
    pub y: Var,
}

impl LessEqual {
    #[inline(always)]
    fn prune<N: Number>(&self, domains: &mut Domains) -> Outcome<Status> {
        domains.raise_min(self.y, domains.min::<N>(self.x) + self.offset)?;
        domains.lower_max(self.x, domains.max::<N>(self.y) - self.offset)?;
        Ok(Status::AtFixpoint.unless_entailed(self.holds::<N>(domains)))
    }

    #[inline(always)]
    fn holds<N: Number>(&self, domains: &Domains) -> bool {
        domains.max::<N>(self.x) + self.offset <= domains.min(self.y)
    }

    #[inline(always)]
    fn negated(&self) -> LessEqual {
        LessEqual { x: self.y, offset: 1 - self.offset, y: self.x }
    }

    fn sum(&self) -> Sum {
        Sum::new([(1, self.x), (-1, self.y)], self.offset)
    }
}

impl Propagator for LessEqual {
    fn visit(&mut self, visitor: Visitor) {
        visitor(&mut self.x, Events::MIN);
        visitor(&mut self.y, Events::MAX);
    }

    fn propagate<N: Number>(&mut self, domains: &mut Domains, _: &mut Memo) -> Outcome<Status> {
        self.prune::<N>(domains)
    }

    fn export(&self) -> Primitive {
        Primitive::Holds(self.condition())
    }

    fn is_entailed(&self, domains: &Domains) -> bool {
        self.holds::<Int>(domains)
    }

    fn inline(&mut self, _: Id, agenda: &mut Agenda, domains: &Domains) -> bool {
        let edge = self.is_narrow(domains).then(|| Edge { bound: self.clone(), guard: None });
        edge.map(|edge| agenda.edges.add(edge)).is_some()
    }

    fn post_again(self, store: &mut Store) -> Outcome {
        store.post_linear(self.sum(), Comparison::AtMost)
    }
}

impl Reifiable for LessEqual {
    fn condition(&self) -> Condition {
        Condition::LessEqual { x: self.x, offset: self.offset, y: self.y }
    }

    fn events(&self) -> Events {
        Events::BOUNDS
    }

    #[inline(always)]
    fn decide<N: Number>(&self, domains: &Domains, _: &mut Memo) -> Option<bool> {
        if self.holds::<N>(domains) {
            Some(true)
        } else {
            self.negated().holds::<N>(domains).then_some(false)
        }
    }

    #[inline(always)]
    fn enforce<N: Number>(
        &mut self,
        truth: bool,
        domains: &mut Domains,
        _: &mut Memo,
    ) -> Outcome<Status> {
        if truth { self.prune::<N>(domains) } else { self.negated().prune::<N>(domains) }
    }

    fn guarded_edges(&self, truth: Literal) -> Option<[Edge; 2]> {
        let sides = [(self.clone(), truth), (self.negated(), !truth)];
        Some(sides.map(|(bound, guard)| Edge { bound, guard: Some(guard) }))
    }

    fn reify_again(self, truth: Literal, store: &mut Store) -> Outcome {
        store.reify_linear(self.sum(), Comparison::AtMost, truth)
    }
}
