//! `x = value` and `x in set`, as conditions to reify. Domain consistent.

use super::prelude::*;
use super::reified::Reifiable;
use crate::fd::IntSet;

#[derive(Clone)]
pub struct Equals {
    pub x: Var,
    pub value: i64,
}

impl Propagator for Equals {
    fn visit(&mut self, visitor: Visitor) {
        visitor(&mut self.x, Events::DOMAIN);
    }

    /// It does no arithmetic.
    fn is_narrow(&mut self, _: &Domains) -> bool {
        true
    }

    fn propagate<N: Number>(&mut self, domains: &mut Domains, memo: &mut Memo) -> Outcome<Status> {
        self.enforce::<N>(true, domains, memo)
    }

    fn export(&self) -> Primitive {
        Primitive::Holds(self.condition())
    }
}

impl Reifiable for Equals {
    fn condition(&self) -> Condition {
        Condition::Equals(self.x, self.value)
    }

    fn events(&self) -> Events {
        Events::DOMAIN
    }

    #[inline(always)]
    fn decide<N: Number>(&self, domains: &Domains, _: &mut Memo) -> Option<bool> {
        if domains.contains_small(self.x, self.value) {
            domains.is_fixed(self.x).then_some(true)
        } else {
            Some(false)
        }
    }

    #[inline(always)]
    fn enforce<N: Number>(
        &mut self,
        truth: bool,
        domains: &mut Domains,
        _: &mut Memo,
    ) -> Outcome<Status> {
        if truth {
            domains.fix_small(self.x, self.value)
        } else {
            domains.remove_small(self.x, self.value)
        }?;
        Ok(Status::Entailed)
    }
}

#[derive(Clone)]
pub struct Membership {
    pub x: Var,
    pub set: IntSet,
}

impl Propagator for Membership {
    fn visit(&mut self, visitor: Visitor) {
        visitor(&mut self.x, Events::DOMAIN);
    }

    fn propagate<N: Number>(&mut self, domains: &mut Domains, memo: &mut Memo) -> Outcome<Status> {
        self.enforce::<N>(true, domains, memo)
    }

    fn export(&self) -> Primitive {
        Primitive::Holds(self.condition())
    }
}

impl Reifiable for Membership {
    fn condition(&self) -> Condition {
        Condition::In(self.x, self.set.clone())
    }

    fn events(&self) -> Events {
        Events::DOMAIN
    }

    fn decide<N: Number>(&self, domains: &Domains, _: &mut Memo) -> Option<bool> {
        let domain = domains.set(self.x);
        let shared = domain.intersection(&self.set);
        if shared.is_empty() { Some(false) } else { (shared == *domain).then_some(true) }
    }

    fn enforce<N: Number>(
        &mut self,
        truth: bool,
        domains: &mut Domains,
        _: &mut Memo,
    ) -> Outcome<Status> {
        if truth {
            domains.restrict(self.x, &self.set)
        } else {
            domains.restrict(self.x, &self.set.complement())
        }?;
        Ok(Status::Entailed)
    }
}
