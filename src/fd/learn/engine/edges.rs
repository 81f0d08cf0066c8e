//! Differences, `guard => from + gap =< to`: the precedences of a schedule. Bounds flow along the
//! edges whose guards are true, and an edge that cannot hold makes its guard false.

use super::trail::{ROOT, Reason, Step, Trail};
use super::{Lit, Side};

#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub from: Side,
    pub gap: i64,
    pub to: Side,
    pub guard: Lit,
}

/// An edge as the list of its near end holds it.
#[derive(Clone, Copy)]
struct Exit {
    gap: i64,
    guard: Lit,
    to: Side,
    id: u32,
}

#[derive(Clone, Default)]
struct Listeners {
    exits: Vec<Exit>,
    /// The edges whose guards are on this side.
    guarded: Vec<u32>,
}

#[derive(Clone, Default)]
pub struct Edges {
    /// Each is followed by its mirror image, which carries upper bounds back.
    edges: Vec<Edge>,
    listeners: Vec<Listeners>,
    /// Those from here on have not been looked at.
    next_edge: usize,
    pub(super) next_event: usize,
}

impl Edges {
    pub fn add_variable(&mut self) {
        self.listeners.resize_with(self.listeners.len() + 2, Listeners::default);
    }

    pub fn all(&self) -> impl Iterator<Item = &Edge> {
        self.edges.iter().step_by(2)
    }

    pub fn add(&mut self, edge: Edge) {
        for edge in [edge, Edge { from: -edge.to, to: -edge.from, ..edge }] {
            let (Edge { from, gap, to, guard }, id) = (edge, self.edges.len() as u32);
            self.listeners[from.index()].exits.push(Exit { gap, guard, to, id });
            if guard != Lit::TRUE {
                self.listeners[guard.side().index()].guarded.push(id);
            }
            self.edges.push(edge);
        }
    }

    pub fn end(&self) -> usize {
        self.edges.len()
    }

    /// Takes out those from `start` on, which have no guards.
    pub fn truncate(&mut self, start: usize) {
        for edge in self.edges.drain(start..) {
            self.listeners[edge.from.index()].exits.pop();
        }
        self.next_edge = self.next_edge.min(start);
    }

    /// Works until nothing is left to do, or `trail.ticks` has reached `until`.
    pub fn propagate(&mut self, trail: &mut Trail, until: u64) -> Step {
        while self.next_edge < self.edges.len() {
            self.next_edge += 1;
            self.examine(self.next_edge as u32 - 1, trail)?;
        }
        while let Some(event) = trail.events.get(self.next_event).filter(|_| trail.ticks < until) {
            self.next_event += 1;
            let (lit, previous) = (event.lit, event.previous);
            let Listeners { exits, guarded } = &self.listeners[lit.side().index()];
            trail.ticks += 1 + 2 * guarded.len() as u64;
            for &id in guarded {
                let guard = self.edges[id as usize].guard;
                if previous < guard && guard <= lit {
                    self.examine(id, trail)?;
                }
            }
            if trail.lower(lit.side()) == lit {
                trail.ticks += exits.len() as u64;
                exits.iter().try_for_each(|exit| self.follow(exit, lit.bound(), trail))?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn examine(&self, id: u32, trail: &mut Trail) -> Step {
        let Edge { from, gap, to, guard } = self.edges[id as usize];
        self.follow(&Exit { gap, guard, to, id }, trail.min(from), trail)
    }

    #[inline(always)]
    fn follow(&self, exit: &Exit, start: i64, trail: &mut Trail) -> Step {
        let reach = start + exit.gap;
        if reach <= trail.min(exit.to) {
            Ok(())
        } else if trail.is_true(exit.guard) {
            self.refute_cycle(exit.id, trail)?;
            trail.set(exit.to.at_least(reach), Reason::Edge(exit.id))
        } else if reach > trail.max(exit.to) {
            trail.set(!exit.guard, Reason::Blocked(exit.id))
        } else {
            Ok(())
        }
    }

    /// An edge is about to raise its far end. If that end's last rise is what led here, the edges
    /// on the way form a cycle that would raise it for ever.
    #[inline]
    fn refute_cycle(&self, id: u32, trail: &mut Trail) -> Step {
        let closing = &self.edges[id as usize];
        let start = trail.latest(closing.to);
        if start == ROOT || trail.events[start].level < trail.level() {
            return Ok(());
        }
        let way_back = |trail: &Trail, edge: &Edge, place: usize| {
            let cause = trail.latest(edge.from);
            match trail.events[cause].reason {
                Reason::Edge(id) if start < cause && cause < place => {
                    Some((&self.edges[id as usize], cause))
                }
                _ => None,
            }
        };
        let way = || {
            let first = (closing, usize::MAX);
            std::iter::successors(Some(first), |&(edge, place)| way_back(trail, edge, place))
        };
        let (length, end) = way().fold((0, closing), |(sum, _), (edge, _)| (sum + edge.gap, edge));
        if end.from != closing.to || length <= 0 {
            return Ok(());
        }
        let guards: Vec<Lit> = way().map(|(edge, _)| edge.guard).collect();
        trail.infer(Lit::FALSE, guards)
    }

    /// Why the far end is at least as `lit` says.
    #[inline]
    pub fn explain(&self, id: u32, lit: Lit, causes: &mut Vec<Lit>) {
        let edge = &self.edges[id as usize];
        causes.extend([edge.guard, edge.from.at_least(lit.bound() - edge.gap)]);
    }

    /// Why the edge could not hold, at the event at `place`.
    #[inline]
    pub fn explain_block(&self, id: u32, place: usize, trail: &Trail, causes: &mut Vec<Lit>) {
        let edge = &self.edges[id as usize];
        let ceiling = -trail.min_before(-edge.to, place);
        causes.extend([edge.to.at_most(ceiling), edge.from.at_least(ceiling + 1 - edge.gap)]);
    }

    pub fn memory_bytes(&self) -> usize {
        2 * self.edges.len() * (size_of::<Edge>() + size_of::<Exit>())
    }
}
