//! No two variables are equal: the value of a fixed one is removed from the others, and no more.
//! The agenda does that inline for those that are fixed after posting.

use super::prelude::*;
use crate::fd::agenda::{Agenda, Id};

#[derive(Clone)]
pub struct AllDifferent(pub Vec<Var>);

impl AllDifferent {
    pub fn open_vars(&self, domains: &Domains) -> Vec<Var> {
        let mut open = self.0.clone();
        open.retain(|&x| !domains.is_fixed(x));
        open
    }
}

fn has_repeats<N: Number, T: Ord>(items: &mut [T]) -> bool {
    N::sort_by(items, T::cmp);
    items.windows(2).any(|pair| pair[0] == pair[1])
}

impl Propagator for AllDifferent {
    fn visit(&mut self, visitor: Visitor) {
        visit_all(&mut self.0, Events::NONE, visitor);
    }

    fn inline(&mut self, _: Id, agenda: &mut Agenda, domains: &Domains) -> bool {
        agenda.add_group(&self.open_vars(domains));
        false
    }

    fn propagate<N: Number>(&mut self, domains: &mut Domains, _: &mut Memo) -> Outcome<Status> {
        let mut open = self.open_vars(domains);
        let mut taken: Vec<N> = self.0.iter().filter_map(|&x| domains.value(x)).collect();
        require(!has_repeats::<N, _>(&mut taken) && !has_repeats::<i64, _>(&mut open))?;
        for x in open {
            taken.iter().try_for_each(|value| domains.remove(x, value.clone()))?;
        }
        Ok(Status::AtFixpoint)
    }

    fn export(&self) -> Primitive {
        Primitive::AllDifferent(self.0.clone())
    }

    fn is_entailed(&self, domains: &Domains) -> bool {
        self.0.iter().filter(|&&x| !domains.is_fixed(x)).nth(1).is_none()
    }
}
