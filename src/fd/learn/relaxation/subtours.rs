//! Rows for a circuit: it leaves every set of some of its nodes. There are too many sets to list,
//! so it tries those that form as nodes are joined along the arcs that the relaxation uses most.

use super::super::engine::{Lit, Trail};
use super::super::propagators::Options;
use super::rows::{Row, Sum};
use crate::sort::LeanSort;

/// A set that is left by less than this gets a row.
const ENOUGH: f64 = 0.99;

pub fn broken(arcs: &Options, truth: impl Fn(Lit) -> f64, trail: &Trail) -> Vec<Row> {
    let all = arcs.iter().enumerate().flat_map(|(from, it)| it.iter().map(move |arc| (from, arc)));
    let mut used: Vec<_> = all.map(|(from, &(to, lit))| (from, to, truth(lit))).collect();
    used.retain(|arc| arc.2 > 1e-6);
    let mut flows = std::collections::BTreeMap::<_, f64>::new();
    used.iter().for_each(|&(a, b, flow)| *flows.entry((a.min(b), a.max(b))).or_default() += flow);
    let mut links: Vec<_> = flows.into_iter().collect();
    links.lean_sort_by(|a, b| b.1.total_cmp(&a.1));
    let (mut sets, mut rows): (Vec<usize>, _) = ((0..arcs.len()).collect(), Vec::new());
    for ((a, b), _) in links {
        let (set, other) = (sets[a], sets[b]);
        if set == other {
            continue;
        }
        sets.iter_mut().filter(|it| **it == other).for_each(|it| *it = set);
        let size = sets.iter().filter(|&&it| it == set).count();
        let leaving = used.iter().filter(|arc| sets[arc.0] == set && sets[arc.1] != set);
        if size < arcs.len() && leaving.map(|arc| arc.2).sum::<f64>() < ENOUGH {
            let is_inside = |node: usize| (sets[node] == set) == (2 * size <= arcs.len());
            rows.extend(row(arcs, is_inside, trail));
        }
    }
    rows
}

/// A set has fewer arcs within it than nodes.
fn row(arcs: &Options, is_inside: impl Fn(usize) -> bool, trail: &Trail) -> Option<Row> {
    let (mut sum, nodes) = (Sum::default(), (0..arcs.len()).filter(|&node| is_inside(node)));
    for &(_, lit) in nodes.clone().flat_map(|node| &arcs[node]).filter(|arc| is_inside(arc.0)) {
        sum.add_truth(1, lit, trail);
    }
    sum.row(nodes.count() as i128 - 1, false, trail)
}
