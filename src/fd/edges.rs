//! Bounds on the difference of two variables, which are most of a schedule. Once their variables
//! are narrow they run straight from lists, as disequalities do.

use std::collections::VecDeque;

use super::Outcome;
use super::domains::{Domains, Events, Var, ones};
use super::propagators::{LessEqual, Literal};

/// A bound that holds if its guard does, or always.
pub struct Edge {
    pub bound: LessEqual,
    pub guard: Option<Literal>,
}

/// An edge as one of its ends sees it.
#[derive(Clone, Copy)]
struct Link {
    other: Var,
    offset: i64,
    /// Any variable will do for an edge that always holds.
    guard: Var,
    /// These make [`Link::standing`] of the sum of the guard's bounds.
    factor: i8,
    addend: i8,
}

const OFF: i64 = 0;
const ON: i64 = 2;

impl Link {
    /// [`OFF`], [`ON`], or between them while the guard is open.
    #[inline(always)]
    fn standing(&self, domains: &Domains) -> i64 {
        let guard = domains.get(self.guard);
        (guard.min + guard.max) * i64::from(self.factor) + i64::from(self.addend)
    }
}

#[derive(Clone, Default)]
struct Links {
    /// To the variables that are at least `offset` above this one.
    above: Vec<Link>,
    /// To those that are at least `offset` below.
    below: Vec<Link>,
    /// The changes that are yet to be passed along them.
    due: Events,
}

#[derive(Clone, Default)]
pub struct Edges {
    /// By variable, as far as the last that has any.
    links: Vec<Option<Box<Links>>>,
    /// The two ends of each edge, oldest first.
    ends: Vec<[Var; 2]>,
    due: VecDeque<Var>,
}

impl Edges {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    fn links_of(&mut self, x: Var) -> &mut Links {
        if self.links.len() <= x.index() {
            self.links.resize(x.index() + 1, None);
        }
        self.links[x.index()].get_or_insert_default()
    }

    pub fn add(&mut self, Edge { bound: LessEqual { x, offset, y }, guard }: Edge) {
        let (guard, factor, addend) = match guard {
            None => (x, 0, ON as i8),
            Some(Literal { var, negated: false }) => (var, 1, 0),
            Some(Literal { var, negated: true }) => (var, -1, ON as i8),
        };
        self.links_of(x).above.push(Link { other: y, offset, guard, factor, addend });
        self.links_of(y).below.push(Link { other: x, offset, guard, factor, addend });
        self.ends.push([x, y]);
    }

    /// Forgets all but the oldest `count`.
    pub fn truncate(&mut self, count: usize) {
        for at in (count..self.ends.len()).rev() {
            let [x, y] = self.ends[at];
            self.links_of(x).above.pop();
            self.links_of(y).below.pop();
        }
        self.ends.truncate(count);
    }

    #[inline(always)]
    pub fn wake(&mut self, x: Var, events: Events) {
        if let Some(Some(links)) = self.links.get_mut(x.index()) {
            let events = events & (Events::MIN | Events::MAX);
            if !links.due.any() && events.any() {
                self.due.push_back(x);
            }
            links.due |= events;
        }
    }

    #[inline(always)]
    pub fn are_due(&self) -> bool {
        !self.due.is_empty()
    }

    pub fn clear_queue(&mut self) {
        while let Some(x) = self.due.pop_front() {
            self.links[x.index()].iter_mut().for_each(|links| links.due = Events::NONE);
        }
    }

    /// Passes on the new bounds of the variable that has waited longest.
    #[inline(never)]
    pub fn run_next(&mut self, domains: &mut Domains) -> Outcome {
        let Some(x) = self.due.pop_front() else { return Ok(()) };
        let Some(links) = &mut self.links[x.index()] else { return Ok(()) };
        let events = std::mem::take(&mut links.due);
        if (events & Events::MIN).any() {
            push::<true>(domains, domains.get(x).min, &links.above)?;
        }
        if (events & Events::MAX).any() {
            push::<false>(domains, domains.get(x).max, &links.below)?;
        }
        Ok(())
    }

    pub fn memory_bytes(&self) -> usize {
        size_of_val(&*self.links) + self.ends.len() * 2 * (size_of::<Link>() + size_of::<Links>())
    }
}

/// Pushes the other ends of `links` away from `bound`: up or down.
#[inline(always)]
fn push<const UP: bool>(domains: &mut Domains, bound: i64, links: &[Link]) -> Outcome {
    domains.spend(links.len());
    for chunk in links.chunks(64) {
        // Which of them have work to do cannot be predicted, so that is found without branching.
        let has_work = |link: &Link| {
            let (other, standing) = (domains.get(link.other), link.standing(domains));
            let (near, far) = if UP { (other.min, other.max) } else { (other.max, other.min) };
            let is_past =
                |end| if UP { bound + link.offset > end } else { bound - link.offset < end };
            u64::from((standing == ON) & is_past(near) | (standing != OFF) & is_past(far))
        };
        for at in ones(chunk.iter().rev().fold(0, |busy, link| busy << 1 | has_work(link))) {
            let link = &chunk[at];
            match link.standing(domains) {
                ON if UP => domains.raise_min(link.other, bound + link.offset)?,
                ON => domains.lower_max(link.other, bound - link.offset)?,
                _ => domains.fix_small(link.guard, i64::from(link.factor < 0))?,
            }
        }
    }
    Ok(())
}
