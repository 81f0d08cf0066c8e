//! How a model hangs together, as far as choosing and fixing a part of a solution needs to know.

use crate::sort::LeanSort;
use foldhash::HashSet;

use super::super::encode::NARROW;
use super::super::engine::{Edge, Lit, Side, View};
use super::super::integers::Model;
use super::super::{GoOn, ask};
use crate::fd::Outcome;

/// A group of up to this many variables ties them closely.
pub const CLOSE: usize = 4;

/// A variable that makes up a solution.
pub struct Decision {
    pub x: View,
    /// Whether it is kept in its order among others, rather than at its value.
    pub is_time: bool,
}

pub struct Layout {
    pub decisions: Vec<Decision>,
    /// The variables of each constraint, with an integer in place of the literals of its values.
    /// Those of one size lie together, in the order of their decisions.
    pub groups: Vec<Vec<usize>>,
    /// For each variable, its groups, and the decision that it is or follows from.
    pub groups_of: Vec<Vec<usize>>,
    pub anchors: Vec<Option<usize>>,
    pub owners: Vec<usize>,
    /// The literals that put one time before another, and the decisions of those.
    pub orders: Vec<(Lit, [usize; 2])>,
}

impl Layout {
    pub fn of(model: &Model, decisions: &[View], go_on: GoOn) -> Outcome<Layout> {
        let (engine, owners) = (&model.engine, model.owners());
        let (mut groups, mut wanted) = (Vec::new(), HashSet::default());
        let mut add = |sides: &mut dyn Iterator<Item = Side>| {
            let mut group: Vec<usize> = sides.map(|side| owners[side.variable()]).collect();
            group.retain(|&at| {
                engine.trail.root_min(Side::of(at)) < engine.trail.root_max(Side::of(at))
            });
            group.lean_sort();
            group.dedup();
            groups.extend((group.len() > 1).then_some(group));
        };
        for row in &engine.sums.rows {
            add(&mut row.terms.iter().map(|it| it.side).chain([row.guard.side()]));
        }
        engine
            .edges
            .all()
            .for_each(|edge| add(&mut [edge.from, edge.to, edge.guard.side()].into_iter()));
        ask(go_on)?;
        engine.each_clause(|lits| {
            wanted.extend(lits.iter().copied());
            add(&mut lits.iter().map(|lit| lit.side()));
        });
        engine.at_most_ones().for_each(|lits| add(&mut lits.iter().map(|lit| lit.side())));
        engine.scopes().into_iter().for_each(|sides| add(&mut sides.into_iter()));

        ask(go_on)?;
        let mut anchors = vec![None; owners.len()];
        let mut decisions = decisions.to_vec();
        let mut count = 0;
        decisions.retain(|x| {
            let is_new = anchors[x.side.variable()].is_none() && model.size(*x) > 1;
            count += usize::from(is_new);
            anchors[x.side.variable()] = anchors[x.side.variable()].or(is_new.then(|| count - 1));
            is_new
        });
        for group in (0..2).flat_map(|_| &groups).filter(|group| group.len() <= CLOSE) {
            let anchor = group
                .iter()
                .filter_map(|&at| anchors[at])
                .max_by_key(|&it| model.size(decisions[it]));
            group.iter().for_each(|&at| anchors[at] = anchors[at].or(anchor));
        }
        ask(go_on)?;
        groups.lean_sort_by_key(|it| {
            (it.len(), it.iter().filter_map(|&at| anchors[at]).min(), it.clone())
        });
        groups.dedup();
        ask(go_on)?;
        let mut groups_of = vec![Vec::new(); owners.len()];
        for (at, group) in groups.iter().enumerate() {
            group.iter().for_each(|&member| groups_of[member].push(at));
        }

        ask(go_on)?;
        let mut is_time = vec![false; decisions.len()];
        let time = |side: Side| {
            let is_wide = |x: View| model.size(x) > NARROW && !model.has_all_values(x);
            anchors[side.variable()].filter(|&at| is_wide(decisions[at]))
        };
        // A literal that clauses only want false says nothing that a schedule depends on.
        let is_order = |it: &&Edge| {
            it.guard != Lit::TRUE && (wanted.contains(&it.guard) || !wanted.contains(&!it.guard))
        };
        let order = |edge: &Edge| Some((edge.guard, [time(edge.from)?, time(edge.to)?]));
        let orders = engine.edges.all().filter(is_order).filter_map(order);
        let orders: Vec<_> = orders.filter(|(_, [a, b])| a != b).collect();
        let starts = model.resources.iter().flatten().filter_map(|task| time(task.start.side));
        orders.iter().flat_map(|it| it.1).chain(starts).for_each(|at| is_time[at] = true);
        let decisions =
            decisions.into_iter().zip(is_time).map(|(x, is_time)| Decision { x, is_time });
        Ok(Layout { decisions: decisions.collect(), groups, groups_of, anchors, owners, orders })
    }

    /// Roughly.
    pub fn entries(&self) -> usize {
        self.groups.iter().map(|group| 4 + group.len()).sum::<usize>() + 4 * self.anchors.len()
    }
}
