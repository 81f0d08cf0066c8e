//! All-different, cardinality and circuit, over the literals of values. Disequalities are first
//! gathered into cliques, each an all-different.

use crate::sort::LeanSort;
use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::super::engine::{Lit, Role, Side, View};
use super::super::propagators::{Activity, Matching, Options, Reach, Subtours};
use super::variables::small;
use super::{Encoder, Held, grow_clique};
use crate::fd::{Int, Var};

/// Variables with more values than this, and far more than there are variables, are kept apart by
/// their order.
pub const MANY_VALUES: i64 = 256;
/// So are those that would need more literals than this between them.
const MOST_OPTIONS: i64 = 1 << 20;
/// With fewer members, clauses find all that counting would.
const WORTH_COUNTING: usize = 5;

/// `x \= y`, in the one form that all ways to write it share.
fn disequality(x: View, y: View) -> (Side, Side, i64) {
    let (x, y) = if x.side.variable() < y.side.variable() { (x, y) } else { (y, x) };
    let (x, y) = if x.side.is_negative() { (-x, -y) } else { (x, y) };
    (x.side, y.side, y.offset - x.offset)
}

impl Encoder<'_> {
    pub(super) fn add_cliques(&mut self) -> Held {
        let pairs = std::mem::take(&mut self.disequalities);
        let (mut neighbours, mut known) =
            (HashMap::<Side, Vec<View>>::default(), HashSet::default());
        for &(x, y) in &pairs {
            if known.insert(disequality(x, y)) {
                for (x, y) in [(x, y), (y, x), (-x, -y), (-y, -x)] {
                    neighbours.entry(x.side).or_default().push(y - x.offset);
                }
            }
            self.poll()?;
        }
        let degrees: HashMap<Side, usize> =
            neighbours.iter().map(|it| (*it.0, it.1.len())).collect();
        for list in neighbours.values_mut() {
            list.lean_sort_by_key(|other| std::cmp::Reverse(degrees[&other.side]));
        }
        let mut covered = HashSet::default();
        for (x, y) in pairs {
            if !covered.contains(&disequality(x, y)) {
                let candidates = neighbours[&x.side].iter().map(|&other| other + x.offset);
                let are_apart = |&a: &View, &b: &View| known.contains(&disequality(a, b));
                let clique = grow_clique(vec![x, y], candidates, are_apart);
                for (at, &a) in clique.iter().enumerate() {
                    covered.extend(clique[..at].iter().map(|&b| disequality(a, b)));
                }
                self.engine().trail.ticks += 8 * (degrees[&x.side] + clique.len().pow(2)) as u64;
                self.add_all_different(clique)?;
            }
        }
        Ok(())
    }

    /// The literals of each value that some of `views` can take, and of each of them by value.
    pub(super) fn options(&mut self, views: &[View]) -> Held<(BTreeMap<i64, Vec<Lit>>, Options)> {
        let count = views.iter().map(|&x| self.model.size(x)).fold(0, i64::saturating_add);
        self.engine().ensure_room(usize::try_from(count).unwrap_or(usize::MAX))?;
        let (mut takers, mut lists) = (BTreeMap::<i64, Vec<Lit>>::new(), Vec::new());
        for &x in views {
            let mut list = Vec::new();
            for value in self.model.values(x) {
                let lit = self.model.equal(x, value);
                takers.entry(value).or_default().push(lit);
                list.push((value, lit));
                self.poll()?;
            }
            lists.push(list);
        }
        let values: Vec<i64> = takers.keys().copied().collect();
        let numbered = |(value, lit)| (values.partition_point(|&other| other < value), lit);
        Ok((takers, lists.into_iter().map(|it| it.into_iter().map(numbered).collect()).collect()))
    }

    pub(super) fn add_matching(&mut self, options: Options, capacities: Vec<View>) {
        if options.len() >= WORTH_COUNTING {
            let losses = options.iter().flatten().map(|&(_, lit)| (!lit).side());
            let reads: Vec<Side> = losses.chain(capacities.iter().map(|it| -it.side)).collect();
            self.propagator(Matching::new(options, capacities), Role::Redundant, reads);
        }
    }

    pub(super) fn add_all_different(&mut self, views: Vec<View>) -> Held {
        let most = MANY_VALUES.max(8 * views.len() as i64);
        let sizes = views.iter().map(|&x| self.model.size(x));
        if sizes.clone().any(|size| size > most) || sizes.sum::<i64>() > MOST_OPTIONS {
            return self.add_machine(views.into_iter().map(|x| (x, 1)).collect());
        }
        let (takers, options) = self.options(&views)?;
        if takers.len() < views.len() {
            self.clause([]);
        }
        for lits in takers.values() {
            if takers.len() == views.len() {
                self.clause(lits.iter().copied());
            }
            self.engine().add_at_most_one(lits.iter().copied());
            self.poll()?;
        }
        self.add_matching(options, vec![View::constant(1); takers.len()]);
        self.distinct.push(views);
        Ok(())
    }

    /// Where other constraints read the bounds of distinct variables, counting narrows them.
    pub(super) fn add_hall_intervals(&mut self) -> Held {
        for mut views in std::mem::take(&mut self.distinct) {
            views.retain(|x| x.side == Side::ZERO || self.model.engine.is_read(x.side));
            let open = views.iter().filter(|x| x.side != Side::ZERO).count();
            if open >= WORTH_COUNTING {
                let tasks: Vec<_> = views.iter().map(|&x| Activity::fixed(x, 1, 1)).collect();
                self.add_energy(&tasks, View::constant(1));
            }
            self.poll()?;
        }
        Ok(())
    }

    pub(super) fn add_cardinality(&mut self, vars: &[Var], counts: &[(Int, Var)]) -> Held {
        let views = self.views(vars)?;
        let (takers, options) = self.options(&views)?;
        let mut capacities: BTreeMap<i64, View> = BTreeMap::new();
        for (key, count) in counts {
            let (key, count) = (small(key).ok(), self.view(*count)?);
            let mut terms = vec![(-1, count)];
            for &lit in key.and_then(|key| takers.get(&key)).into_iter().flatten() {
                terms.push((1, self.indicator(lit)));
            }
            self.equate(Lit::TRUE, &terms, 0)?;
            capacities.extend(key.map(|key| (key, count)));
            self.poll()?;
        }
        let unlimited = View::constant(vars.len() as i64);
        let capacity = |value| capacities.get(value).copied().unwrap_or(unlimited);
        self.add_matching(options, takers.keys().map(capacity).collect());
        Ok(())
    }

    pub(super) fn add_circuit(&mut self, successors: &[Var]) -> Held {
        let views = self.views(successors)?;
        self.add_all_different(views.clone())?;
        let (takers, arcs) = self.options(&views)?;
        if takers.len() == views.len() && views.len() > 1 {
            let mut reversed: Options = vec![Vec::new(); arcs.len()];
            for (from, list) in arcs.iter().enumerate() {
                list.iter().for_each(|&(to, lit)| reversed[to].push((from, lit)));
            }
            let taken: Vec<Side> = arcs.iter().flatten().map(|(_, lit)| lit.side()).collect();
            for arcs in [arcs.clone(), reversed] {
                self.propagator(Reach(arcs), Role::Redundant, taken.iter().map(|&side| -side));
            }
            self.model.circuits.push(arcs.clone());
            self.propagator(Subtours::new(arcs), Role::Cheap, taken);
        }
        Ok(())
    }
}
