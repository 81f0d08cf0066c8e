//! `value` is the item at `index`. The value keeps to the domains of the items that remain. An item
//! is ruled out when its bounds miss those of the value, or one is fixed outside the other's
//! domain.

use super::offset::equate;
use super::prelude::*;
use crate::fd::IntSet;

/// The index lies between 1 and the number of items.
#[derive(Clone)]
pub struct Element {
    pub index: Var,
    pub items: Vec<Var>,
    pub value: Var,
}

#[inline]
fn may_equal<N: Number>(domains: &Domains, x: Var, y: Var) -> bool {
    match (domains.value::<N>(x), domains.value::<N>(y)) {
        (Some(value), _) => domains.contains(y, &value),
        (_, Some(value)) => domains.contains(x, &value),
        _ => domains.min::<N>(x) <= domains.max(y) && domains.min::<N>(y) <= domains.max(x),
    }
}

impl Propagator for Element {
    fn visit(&mut self, visitor: Visitor) {
        visitor(&mut self.index, Events::DOMAIN);
        visit_all(&mut self.items, Events::DOMAIN, visitor);
        visitor(&mut self.value, Events::DOMAIN);
    }

    fn propagate<N: Number>(&mut self, domains: &mut Domains, _: &mut Memo) -> Outcome<Status> {
        let Element { index, value, .. } = *self;
        let item = |position: i64| self.items[position as usize - 1];
        let (first, last): (i64, i64) = domains.bounds(index);
        domains.spend(4 * (last - first) as usize);
        let (base, top) = (domains.get(value).min, domains.get(value).max);
        let in_one_word = N::NARROW && top - base < 64;
        let (mut offered, mut intervals) = (0, Vec::new());
        for position in first..=last {
            if !domains.contains_small(index, position) {
                continue;
            }
            let x = item(position);
            if !may_equal::<N>(domains, x, value) {
                domains.remove_small(index, position)?;
            } else if in_one_word {
                offered |= domains.window(x, base);
            } else if domains.has_holes(x) {
                intervals.extend_from_slice(domains.set(x).intervals());
            } else {
                intervals.push(domains.bounds(x));
            }
        }
        if let Some(position) = domains.value(index) {
            return equate(domains, item(position), false, N::from(0), value);
        }
        if in_one_word {
            domains.remove_pattern(value, base, !offered)?;
        } else {
            domains.restrict(value, &IntSet::from_intervals(intervals))?;
        }
        Ok(Status::Active)
    }

    fn export(&self) -> Primitive {
        Primitive::Element { index: self.index, items: self.items.clone(), value: self.value }
    }
}
