//! Rectangles that may not overlap, found again in their clauses of four alternatives. Along each
//! axis they share the other as a resource, which brings their area to bear.

use crate::sort::LeanSort;
use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::super::engine::{Lit, Side, View};
use super::super::propagators::Activity;
use super::schedule::Difference;
use super::{Encoder, Held, grow_clique};

/// Where a rectangle starts along an axis, and how long it is there.
type Extent = (Side, i64);
type Rectangle = [Extent; 2];

/// Each extent along one axis with each along the other, if the clause is that of two rectangles.
fn pairings(clause: &[Difference]) -> Option<[Rectangle; 4]> {
    let &[(a, width, b), ..] = clause else { return None };
    let back = clause.iter().find(|it| (it.0, it.2) == (b, a))?;
    let others: Vec<_> = clause.iter().filter(|it| it.0 != a && it.0 != b).collect();
    let [c, d] = others[..] else { return None };
    let ([a, b], [c, d]) = ([(a, width), (b, back.1)], [(c.0, c.1), (d.0, d.1)]);
    Some([[a, c], [a, d], [b, c], [b, d]].map(|[x, y]| [x.min(y), x.max(y)]))
}

impl Encoder<'_> {
    pub(super) fn add_boxes(&mut self) -> Held {
        let clauses = std::mem::take(&mut self.disjunctions.clauses);
        let mut counts: BTreeMap<Rectangle, usize> = BTreeMap::new();
        for pairings in clauses.iter().filter_map(|clause| pairings(clause)) {
            pairings.into_iter().for_each(|rectangle| *counts.entry(rectangle).or_default() += 1);
            self.poll()?;
        }
        // The two extents of one rectangle meet in every clause about it, and others in only one.
        counts.retain(|[x, y], count| *count > 1 && x.1 > 0 && y.1 > 0);
        if counts.is_empty() {
            return Ok(());
        }
        let edges = self.unguarded_edges();
        let known: HashSet<_> =
            clauses.into_iter().chain(edges.iter().map(|&it| vec![it])).collect();
        while let Some((first, _)) = counts.pop_first() {
            let candidates = counts.keys().flat_map(|&[x, y]| [[x, y], [y, x]]);
            let group = grow_clique(vec![first], candidates, |a, b| self.are_apart(a, b, &known));
            for &[x, y] in &group {
                counts.remove(&[x.min(y), x.max(y)]);
            }
            for (along, across) in [(0, 1), (1, 0)].into_iter().filter(|_| group.len() > 2) {
                let tasks = |along: usize, across: usize| {
                    let task = |it: &Rectangle| {
                        Activity::fixed(it[along].0.into(), it[along].1, it[across].1)
                    };
                    group.iter().map(task).collect::<Vec<_>>()
                };
                let breadth = self.breadth(&tasks(across, along), &edges);
                self.add_resource(tasks(along, across), breadth);
            }
            self.engine().trail.ticks += 64 * (counts.len() + group.len().pow(2)) as u64;
            self.poll()?;
        }
        Ok(())
    }

    pub(super) fn unguarded_edges(&self) -> Vec<Difference> {
        let edges = self.model.engine.edges.all().filter(|edge| edge.guard == Lit::TRUE);
        edges.map(|edge| (edge.from, edge.gap, edge.to)).collect()
    }

    fn are_apart(&self, a: &Rectangle, b: &Rectangle, known: &HashSet<Vec<Difference>>) -> bool {
        let trail = &self.model.engine.trail;
        let ways = (0..2).flat_map(|axis| [(a[axis], b[axis].0), (b[axis], a[axis].0)]);
        let mut ways: Vec<Difference> = ways.map(|((from, gap), to)| (from, gap, to)).collect();
        ways.lean_sort();
        let subset = |mask: usize| ways.iter().zip(0..).filter(move |it| mask >> it.1 & 1 == 1);
        ways.iter().any(|&(from, gap, to)| trail.max(from) + gap <= trail.min(to))
            || (1..16).any(|mask| known.contains(&subset(mask).map(|it| *it.0).collect::<Vec<_>>()))
    }

    /// How far the extents reach together, at most. It is a variable if one lies beyond them all.
    pub(super) fn breadth(&self, extents: &[Activity], edges: &[Difference]) -> View {
        let trail = &self.model.engine.trail;
        let mut ends: Vec<Extent> = extents.iter().map(|it| (it.end.side, it.end.offset)).collect();
        ends.lean_sort();
        let lengths: HashMap<Side, i64> = ends.into_iter().collect();
        let start = extents.iter().map(|it| trail.min(it.start)).min().unwrap_or(0);
        let end = extents.iter().map(|it| trail.max(it.end)).max().unwrap_or(0);
        let mut beyond: BTreeMap<Side, HashSet<Side>> = BTreeMap::new();
        for &(from, gap, to) in edges {
            if lengths.get(&from).is_some_and(|&length| gap >= length) {
                beyond.entry(to).or_default().insert(from);
            }
        }
        let edge = beyond
            .into_iter()
            .find(|(to, froms)| froms.len() == lengths.len() && trail.max(*to) <= end);
        edge.map_or(View::constant(end), |(side, _)| side.into()) - start
    }
}
