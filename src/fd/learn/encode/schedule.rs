//! Machines and resources. Two tasks that cannot overlap get a literal for their order, and tasks
//! that are all so related are found again as one machine.

use crate::sort::LeanSort;
use foldhash::{HashMap, HashSet};

use super::super::engine::{Lit, Role, Side, View};
use super::super::propagators::{Activity, Energy, NoOverlap, Timetable};
use super::{Encoder, Held, Inequality, Trouble, grow_clique};
use crate::fd::{Task, Var};

/// With more tasks than this, a literal for each pair costs more than it teaches.
pub const MOST_ORDERED: usize = 300;
/// With more tasks than this, one look at all windows takes too long to be interrupted in time.
const MOST_FOR_WINDOWS: usize = 1000;

/// `from + gap =< to`.
pub type Difference = (Side, i64, Side);

#[derive(Default)]
pub struct Disjunctions {
    /// For two starts of which one must come first: whether this one does, and by how much.
    orders: HashMap<(Side, Side), (Lit, i64)>,
    /// Those pairs in the order that they were met, and the partners of each start.
    pairs: Vec<(Side, Side)>,
    partners: HashMap<Side, Vec<Side>>,
    /// The variables of differences that are each other's alternatives.
    ordered: HashSet<usize>,
    /// The pairs that lie on a machine already.
    covered: HashSet<(Side, Side)>,
    /// The clauses that are made of differences, each in order.
    pub clauses: Vec<Vec<Difference>>,
}

impl Disjunctions {
    pub fn note_clause(&mut self, mut differences: Vec<Difference>) {
        differences.lean_sort();
        self.clauses.push(differences);
    }

    fn cover(&mut self, starts: impl Iterator<Item = Side> + Clone) {
        self.covered.extend(starts.clone().flat_map(|a| starts.clone().map(move |b| (a, b))));
    }

    pub fn note_alternatives(&mut self, differences: &[Difference]) {
        if differences.len() > 1 {
            let ends = differences.iter().flat_map(|it| [it.0, it.2]);
            self.ordered.extend(ends.map(Side::variable));
        }
    }

    /// Whether literals put `side` in order with others.
    pub fn orders(&self, side: Side) -> bool {
        self.partners.contains_key(&side) || self.ordered.contains(&side.variable())
    }
}

impl Encoder<'_> {
    /// Like [`Encoder::either`], and remembers two differences as a pair of tasks.
    pub(super) fn order(&mut self, first: &Inequality, second: &Inequality) -> Lit {
        let lit = self.either(first, second);
        if let (Some((a, gap, b)), Some((back, other_gap, _))) =
            (first.as_difference(), second.as_difference())
            && back == b
        {
            let Disjunctions { orders, pairs, partners, .. } = &mut self.disjunctions;
            if !orders.contains_key(&(a, b)) {
                orders.extend([((a, b), (lit, gap)), ((b, a), (!lit, other_gap))]);
                pairs.push((a, b));
                partners.entry(a).or_default().push(b);
                partners.entry(b).or_default().push(a);
            }
        }
        lit
    }

    /// Keeps two tasks apart, of which one has a positive duration. Returns whether `a` is first.
    pub(super) fn separate(&mut self, a: (View, i64), b: (View, i64)) -> Held<Lit> {
        self.poll()?;
        let (first, second) = (self.no_greater(a.0 + a.1, b.0)?, self.no_greater(b.0 + b.1, a.0)?);
        Ok(self.order(&first, &second))
    }

    pub(super) fn add_serialized(&mut self, tasks: &[(Var, Var)]) -> Held {
        let task = |&(start, duration): &(Var, Var)| {
            Ok((self.view(start)?, self.variables.constant(duration).ok_or(Trouble::Unheld)?))
        };
        let tasks: Vec<(View, i64)> = tasks.iter().map(task).collect::<Held<_>>()?;
        let (lasting, instants): (Vec<_>, Vec<_>) = tasks.into_iter().partition(|task| task.1 > 0);
        for instant in instants {
            lasting.iter().try_for_each(|&task| self.separate(task, instant).map(|_| ()))?;
        }
        self.add_machine(lasting)
    }

    /// Tasks, each a start and a positive duration, that do not overlap.
    pub(super) fn add_machine(&mut self, tasks: Vec<(View, i64)>) -> Held {
        if tasks.len() > MOST_ORDERED {
            let tasks = tasks.iter().map(|&(start, duration)| Activity::fixed(start, duration, 1));
            self.add_resource(tasks.collect(), View::constant(1));
            return Ok(());
        }
        let mut before = vec![vec![Lit::FALSE; tasks.len()]; tasks.len()];
        for (a, b) in (0..tasks.len()).flat_map(|b| (0..b).map(move |a| (a, b))) {
            let is_first = self.separate(tasks[a], tasks[b])?;
            (before[b][a], before[a][b]) = (is_first, !is_first);
        }
        self.add_no_overlap(&tasks, before);
        Ok(())
    }

    /// `before` says for each task whether each comes before it.
    fn add_no_overlap(&mut self, tasks: &[(View, i64)], before: Vec<Vec<Lit>>) {
        self.disjunctions.cover(tasks.iter().map(|task| task.0.side));
        if !(3..=MOST_FOR_WINDOWS).contains(&tasks.len()) {
            return;
        }
        let mirrored: Vec<_> = tasks.iter().map(|&(start, it)| (-(start + it), it)).collect();
        let after = (0..tasks.len()).map(|at| before.iter().map(|row| row[at]).collect()).collect();
        for (tasks, before) in [(tasks, before), (&mirrored, after)] {
            let reads = tasks.iter().flat_map(|task| [task.0, -task.0]);
            self.propagator(NoOverlap::new(tasks, before), Role::Redundant, reads);
        }
    }

    /// Finds the machines among the pairs of tasks.
    pub(super) fn add_machines(&mut self) -> Held {
        for (a, b) in std::mem::take(&mut self.disjunctions.pairs) {
            let Disjunctions { orders, partners, covered, .. } = &self.disjunctions;
            let are_apart = |&a: &Side, &b: &Side| {
                [(a, b), (b, a)].iter().all(|pair| orders.get(pair).is_some_and(|it| it.1 > 0))
            };
            if covered.contains(&(a, b)) || !are_apart(&a, &b) {
                continue;
            }
            let starts = grow_clique(vec![a, b], partners[&a].iter().copied(), are_apart);
            let task = |&start: &Side| {
                let gaps = starts.iter().filter_map(|&other| orders.get(&(start, other)));
                (start.into(), gaps.map(|it| it.1).min().unwrap_or(1))
            };
            let is_before = |a, b| orders.get(&(a, b)).map_or(Lit::FALSE, |it| it.0);
            let before = starts.iter().map(|&b| starts.iter().map(|&a| is_before(a, b)).collect());
            let (tasks, before): (Vec<_>, _) =
                (starts.iter().map(task).collect(), before.collect());
            self.model.engine.trail.ticks += 16 * (partners[&a].len() + tasks.len().pow(2)) as u64;
            let is_new = |&(a, b): &(Side, Side)| a < b && !covered.contains(&(a, b));
            let pairs = starts.iter().flat_map(|&a| starts.iter().map(move |&b| (a, b)));
            // One that mostly repeats others is not worth its time.
            if 4 * pairs.filter(is_new).count() >= starts.len() * (starts.len() - 1) {
                self.add_no_overlap(&tasks, before);
            } else {
                self.disjunctions.cover(starts.iter().copied());
            }
            self.poll()?;
        }
        Ok(())
    }

    pub(super) fn add_cumulative(&mut self, tasks: &[Task], limit: Var) -> Held {
        let mut tasks = self.activities(tasks)?;
        let capacity = self.view(limit)?;
        tasks.retain(|task| self.model.bounds(task.usage).1 > 0);
        let trail = &self.model.engine.trail;
        let rigid = tasks.iter().filter_map(|task| {
            let duration = trail.value(task.duration).filter(|&duration| duration > 0)?;
            Some(((task.start, duration), trail.min(task.usage)))
        });
        let (rigid, room): (Vec<_>, _) = (rigid.collect(), trail.max(capacity));
        for (at, &(a, usage)) in rigid.iter().enumerate().filter(|_| tasks.len() <= MOST_ORDERED) {
            for &(b, _) in rigid[..at].iter().filter(|other| usage + other.1 > room) {
                self.separate(a, b)?;
            }
        }
        let mut usages: Vec<i64> =
            tasks.iter().map(|it| self.model.bounds(it.usage).0.max(1)).collect();
        usages.lean_sort();
        if tasks.len() > MOST_ORDERED || usages.iter().take(2).sum::<i64>() <= room {
            self.split.extend(tasks.iter().map(|task| task.start.side.variable()));
        }
        self.model.resources.push(tasks.clone());
        self.add_resource(tasks, capacity);
        Ok(())
    }

    pub(super) fn add_resource(&mut self, tasks: Vec<Activity>, capacity: View) {
        self.add_energy(&tasks, capacity);
        let reads = reads(&tasks, capacity);
        let timetable = Timetable::new(tasks, capacity, &self.model.engine.trail);
        self.propagator(timetable, Role::Costly, reads);
    }

    pub(super) fn add_energy(&mut self, tasks: &[Activity], capacity: View) {
        let trail = &self.model.engine.trail;
        let times = tasks.iter().flat_map(|task| [trail.min(task.start), trail.max(task.end)]);
        let horizon = times.map(|time| 2 * time.abs()).max().unwrap_or(0);
        let usage =
            tasks.iter().map(|task| trail.max(task.usage)).sum::<i64>() + trail.max(capacity);
        if tasks.len() <= MOST_FOR_WINDOWS && horizon.checked_mul(4 * usage).is_some() {
            let forwards = Energy::new(tasks.iter().copied(), capacity);
            let backwards = Energy::new(tasks.iter().map(|task| task.mirrored()), capacity);
            for energy in [forwards, backwards] {
                self.propagator(energy, Role::Redundant, reads(tasks, capacity));
            }
        }
    }
}

fn reads(tasks: &[Activity], capacity: View) -> Vec<View> {
    let own = |it: &Activity| [it.start, -it.start, it.end, -it.end, it.duration, it.usage];
    tasks.iter().flat_map(own).chain([-capacity]).collect()
}
