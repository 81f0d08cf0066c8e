//! Arcs that give each node one successor and one predecessor form a single cycle.

use super::Options;
use super::prelude::*;

/// A path that misses some nodes may not be closed.
#[derive(Clone)]
pub struct Subtours {
    arcs: Options,
    next: Vec<Option<(usize, Lit)>>,
    is_entered: Vec<bool>,
    is_visited: Vec<bool>,
    path: Vec<Lit>,
}

impl Subtours {
    pub fn new(arcs: Options) -> Subtours {
        let flags = vec![false; arcs.len()];
        let (is_entered, is_visited) = (flags.clone(), flags);
        Subtours { next: vec![None; arcs.len()], is_entered, is_visited, path: Vec::new(), arcs }
    }
}

impl Propagator for Subtours {
    fn propagate(&mut self, trail: &mut Trail) -> Step {
        let nodes = self.arcs.len();
        self.is_entered.fill(false);
        self.is_visited.fill(false);
        for (next, arcs) in self.next.iter_mut().zip(&self.arcs) {
            trail.ticks += 2;
            if next.is_none_or(|(_, lit)| !trail.is_true(lit)) {
                trail.ticks += arcs.len() as u64;
                *next = arcs.iter().copied().find(|&(_, lit)| trail.is_true(lit));
            }
            next.inspect(|&(node, _)| self.is_entered[node] = true);
        }
        // Paths first. What is then left lies on cycles.
        let heads = (0..nodes).filter(|&node| !self.is_entered[node]);
        for first in heads.chain(0..nodes) {
            let mut last = first;
            self.path.clear();
            while !std::mem::replace(&mut self.is_visited[last], true)
                && let Some((next, lit)) = self.next[last].filter(|&(next, _)| next != first)
            {
                self.path.push(lit);
                last = next;
            }
            if (1..nodes - 1).contains(&self.path.len())
                && let Ok(at) = self.arcs[last].binary_search_by_key(&first, |&(node, _)| node)
            {
                trail.infer(!self.arcs[last][at].1, self.path.iter().copied())?;
            }
        }
        Ok(())
    }
}

/// Every node can be reached from the first, along the arcs that are not false.
#[derive(Clone)]
pub struct Reach(pub Options);

impl Propagator for Reach {
    fn propagate(&mut self, trail: &mut Trail) -> Step {
        let (mut is_reached, mut reached, mut next) = (vec![false; self.0.len()], vec![0], 0);
        is_reached[0] = true;
        while reached.len() < self.0.len() {
            let Some(&node) = reached.get(next) else {
                let arcs = reached.iter().flat_map(|&node| &self.0[node]);
                let ways_out = arcs.filter(|&&(to, _)| !is_reached[to]);
                return trail.infer(Lit::FALSE, ways_out.map(|&(_, lit)| !lit));
            };
            next += 1;
            trail.ticks += self.0[node].len() as u64;
            for &(to, lit) in &self.0[node] {
                if !trail.is_false(lit) && !std::mem::replace(&mut is_reached[to], true) {
                    reached.push(to);
                }
            }
        }
        Ok(())
    }
}
