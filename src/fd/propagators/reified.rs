//! `condition <=> truth`. Once the truth is known, as strong as the condition or its negation.

use super::Literal;
use super::prelude::*;
use crate::fd::agenda::{Agenda, Id};

/// A constraint that can be tested, and whose negation can be enforced too.
pub trait Reifiable: Propagator {
    fn condition(&self) -> Condition;

    /// The events that may decide it, or matter to either side.
    fn events(&self) -> Events;

    /// Whether it holds, if the domains leave no doubt.
    fn decide<N: Number>(&self, domains: &Domains, memo: &mut Memo) -> Option<bool>;

    fn enforce<N: Number>(
        &mut self,
        truth: bool,
        domains: &mut Domains,
        memo: &mut Memo,
    ) -> Outcome<Status>;

    /// The edges that stand for the condition and its negation, if there are such.
    fn guarded_edges(&self, _truth: Literal) -> Option<[Edge; 2]> {
        None
    }

    /// Posts it afresh after two of its variables may have become one.
    fn reify_again(self, truth: Literal, store: &mut Store) -> Outcome {
        store.install(Reified { condition: self, truth });
        Ok(())
    }
}

#[derive(Clone)]
pub struct Reified<C> {
    pub condition: C,
    pub truth: Literal,
}

impl<C: Reifiable> Propagator for Reified<C> {
    fn visit(&mut self, visitor: Visitor) {
        let events = self.condition.events();
        self.condition.visit(&mut |x, _| visitor(x, events));
        visitor(&mut self.truth.var, Events::FIXED);
    }

    fn is_narrow(&mut self, domains: &Domains) -> bool {
        self.condition.is_narrow(domains)
    }

    fn propagate<N: Number>(&mut self, domains: &mut Domains, memo: &mut Memo) -> Outcome<Status> {
        if let Some(truth) = self.truth.value(domains) {
            return self.condition.enforce::<N>(truth, domains, memo);
        }
        let Some(truth) = self.condition.decide::<N>(domains, memo) else {
            return Ok(Status::AtFixpoint);
        };
        self.truth.set(domains, truth)?;
        Ok(Status::Entailed)
    }

    fn export(&self) -> Primitive {
        Primitive::Reified(self.condition.condition(), self.truth)
    }

    fn is_entailed(&self, domains: &Domains) -> bool {
        let truth = self.truth.value(domains);
        truth.is_some()
            && truth
                == self
                    .condition
                    .decide::<Int>(domains, &mut Memo { progress: 0, listens: Events::NONE })
    }

    fn inline(&mut self, _: Id, agenda: &mut Agenda, domains: &Domains) -> bool {
        let edges = self.condition.guarded_edges(self.truth).filter(|_| self.is_narrow(domains));
        edges.map(|edges| edges.map(|edge| agenda.edges.add(edge))).is_some()
    }

    fn post_again(self, store: &mut Store) -> Outcome {
        self.condition.reify_again(self.truth, store)
    }
}
