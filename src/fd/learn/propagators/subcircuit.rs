//! Arcs that give each node one successor and one predecessor form loops, and at most one longer
//! cycle. A node without its loop is *on* that cycle.

use super::Options;
use super::prelude::*;
use crate::sort::LeanSort;

#[derive(Clone)]
pub struct Subcircuit {
    /// Without the loops.
    arcs: Options,
    reversed: Options,
    loops: Vec<Lit>,
}

impl Subcircuit {
    pub fn new(mut arcs: Options) -> Subcircuit {
        let (mut loops, mut reversed) = (vec![Lit::FALSE; arcs.len()], vec![vec![]; arcs.len()]);
        for (from, list) in arcs.iter_mut().enumerate() {
            list.extract_if(.., |arc| arc.0 == from).for_each(|(_, lit)| loops[from] = lit);
            list.iter().for_each(|&(to, lit)| reversed[to].push((from, lit)));
        }
        Subcircuit { arcs, reversed, loops }
    }

    /// A path may not be closed while another node is on the cycle.
    fn keep_paths_open(&self, on_cycle: &[usize], trail: &mut Trail) -> Step {
        let (mut next, mut is_entered) = (Vec::new(), vec![false; self.arcs.len()]);
        for arcs in &self.arcs {
            trail.ticks += arcs.len() as u64;
            let taken = arcs.iter().copied().find(|&(_, lit)| trail.is_true(lit));
            next.push(taken.inspect(|&(to, _)| is_entered[to] = true));
        }
        let mut head_of = vec![None; self.arcs.len()];
        for &first in on_cycle.iter().filter(|&&node| !is_entered[node]) {
            let (mut last, mut causes) = (first, Vec::new());
            while head_of[last].replace(first).is_none()
                && let Some((to, lit)) = next[last]
            {
                causes.push(lit);
                last = to;
            }
            if let Ok(at) = self.arcs[last].binary_search_by_key(&first, |&(to, _)| to)
                && let Some(&outside) = on_cycle.iter().find(|&&it| head_of[it] != Some(first))
            {
                causes.push(!self.loops[outside]);
                trail.infer(!self.arcs[last][at].1, causes)?;
            }
        }
        Ok(())
    }

    /// What cannot be reached from a node on the cycle is not on it.
    fn loop_unreached(&self, root: usize, arcs: &Options, trail: &mut Trail) -> Step {
        let (mut is_reached, mut reached, mut next) = (vec![false; arcs.len()], vec![root], 0);
        is_reached[root] = true;
        while let Some(&node) = reached.get(next).filter(|_| reached.len() < arcs.len()) {
            next += 1;
            trail.ticks += arcs[node].len() as u64;
            for &(to, lit) in &arcs[node] {
                if !trail.is_false(lit) && !std::mem::replace(&mut is_reached[to], true) {
                    reached.push(to);
                }
            }
        }
        let mut reason = None;
        for (&own_loop, _) in self.loops.iter().zip(&is_reached).filter(|it| !it.1) {
            if !trail.is_true(own_loop) {
                let reason = *reason.get_or_insert_with(|| {
                    let mut causes = vec![!self.loops[root]];
                    let arcs = reached.iter().flat_map(|&node| &arcs[node]);
                    for &(to, lit) in arcs.filter(|arc| !is_reached[arc.0]) {
                        let is_off = trail.is_true(self.loops[to]);
                        causes.push(if is_off { self.loops[to] } else { !lit });
                    }
                    causes.lean_sort();
                    causes.dedup();
                    trail.because(causes)
                });
                trail.set(own_loop, reason)?;
            }
        }
        Ok(())
    }
}

impl Propagator for Subcircuit {
    fn propagate(&mut self, trail: &mut Trail) -> Step {
        let nodes = 0..self.arcs.len();
        let mut on_cycle: Vec<usize> = nodes.filter(|&it| trail.is_false(self.loops[it])).collect();
        on_cycle.lean_sort_by_key(|&node| !trail.is_fact(!self.loops[node]));
        trail.ticks += 4 * self.arcs.len() as u64;
        let Some(&root) = on_cycle.first() else { return Ok(()) };
        self.keep_paths_open(&on_cycle, trail)?;
        self.loop_unreached(root, &self.arcs, trail)?;
        self.loop_unreached(root, &self.reversed, trail)
    }
}
