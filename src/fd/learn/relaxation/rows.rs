//! The linear inequalities that a model implies.

use foldhash::fast::FixedState;
use indexmap::IndexMap;

use super::super::engine::{Lit, Side, Trail, View};
use super::super::integers::Model;

/// Floating point makes nothing useful of a row with a greater weight.
const HEAVIEST: i128 = 1 << 30;

/// `min =< sum =< max`, over open variables in rising order.
#[derive(Clone)]
pub struct Row {
    pub terms: Vec<(usize, i64)>,
    pub min: i128,
    pub max: i128,
}

/// A row as it is put together.
#[derive(Default)]
pub struct Sum {
    terms: Vec<(usize, i128)>,
    constant: i128,
}

impl Sum {
    pub fn add(&mut self, weight: i128, x: View, trail: &Trail) {
        let (min, max) = (trail.root_min(x), trail.root_max(x));
        self.constant += weight * i128::from(if min == max { min } else { x.offset });
        if min < max {
            self.terms
                .push((x.side.variable(), if x.side.is_negative() { -weight } else { weight }));
        }
    }

    /// Adds the truth of a literal that says all about its variable, and refuses any other.
    pub fn add_truth(&mut self, weight: i128, lit: Lit, trail: &Trail) -> Option<()> {
        let (x, min, max) = (lit.side(), trail.root_min(lit.side()), trail.root_max(lit.side()));
        let is_decided = lit.bound() <= min || lit.bound() > max;
        let truth = if is_decided {
            View::constant(trail.is_fact(lit).into())
        } else {
            View::from(x) - min
        };
        (is_decided || max - min == 1).then(|| self.add(weight, truth, trail))
    }

    /// The row for `sum =< limit`, or with `is_equal` for `sum = limit`.
    pub fn row(mut self, limit: i128, is_equal: bool, trail: &Trail) -> Option<Row> {
        self.terms.sort_unstable();
        let groups = self.terms.chunk_by(|a, b| a.0 == b.0);
        let joined = groups.map(|same| (same[0].0, same.iter().map(|it| it.1).sum::<i128>()));
        let (mut terms, mut least, mut most) = (Vec::new(), 0, 0);
        for (variable, weight) in joined.filter(|it| it.1 != 0) {
            terms.push((variable, (weight.abs() <= HEAVIEST).then_some(weight as i64)?));
            let side = if weight < 0 { -Side::of(variable) } else { Side::of(variable) };
            least += weight.abs() * i128::from(trail.root_min(side));
            most += weight.abs() * i128::from(trail.root_max(side));
        }
        let max = limit - self.constant;
        let min = if is_equal { max } else { least.min(max) };
        (terms.len() > 1 && (is_equal || max < most)).then_some(Row { terms, min, max })
    }
}

/// Two rows that bound the same sum become one.
pub fn gather(model: &Model) -> Vec<Row> {
    let (engine, trail) = (&model.engine, &model.engine.trail);
    let mut rows = IndexMap::<Vec<(usize, i64)>, (i128, i128), FixedState>::default();
    let mut add = |row: Option<Row>| {
        let Some(Row { mut terms, mut min, mut max }) = row else { return };
        if terms[0].1 < 0 {
            terms.iter_mut().for_each(|term| term.1 = -term.1);
            (min, max) = (-max, -min);
        }
        let range = rows.entry(terms).or_insert((min, max));
        *range = (range.0.max(min), range.1.min(max));
    };
    for row in &engine.sums.rows {
        add(guarded(row.terms.iter().map(|it| (it.weight, it.side)), row.limit, row.guard, trail));
    }
    for edge in engine.edges.all() {
        add(guarded([(1, edge.from), (1, -edge.to)].into_iter(), -edge.gap, edge.guard, trail));
    }
    engine.each_clause(|lits| add(clause(lits, trail)));
    for group in engine.at_most_ones() {
        let mut sum = Sum::default();
        group.iter().for_each(|&lit| _ = sum.add_truth(1, lit, trail));
        add(sum.row(1, false, trail));
    }
    for (total, parts) in model.totals() {
        let mut sum = Sum::default();
        sum.add(-1, total, trail);
        let is_linear = parts.iter().try_for_each(|it| sum.add_truth(it.0.into(), it.1, trail));
        add(is_linear.and_then(|()| sum.row(0, true, trail)));
    }
    rows.into_iter().map(|(terms, (min, max))| Row { terms, min, max }).collect()
}

/// Where the guard is false, the sum has room for its greatest value.
fn guarded(
    terms: impl Iterator<Item = (i64, Side)>,
    limit: i64,
    guard: Lit,
    trail: &Trail,
) -> Option<Row> {
    let (mut sum, mut most) = (Sum::default(), 0);
    for (weight, side) in terms {
        sum.add(weight.into(), side.into(), trail);
        most += i128::from(weight * trail.root_max(side));
    }
    sum.add_truth((most - i128::from(limit)).max(0), guard, trail)?;
    sum.row(most.max(limit.into()), false, trail)
}

/// Some variable has come all the way from its least value to its literal's bound.
fn clause(lits: &[Lit], trail: &Trail) -> Option<Row> {
    let open = lits.iter().filter(|&&lit| !trail.is_fact(!lit));
    let way = |lit: &Lit| i128::from(lit.bound() - trail.root_min(lit.side()));
    let mut long = open.clone().map(way).filter(|&way| way != 1);
    let (whole, None) = (long.next().unwrap_or(1), long.next()) else { return None };
    let mut sum = Sum::default();
    for lit in open.filter(|_| whole > 0) {
        sum.add(-whole / way(lit), View::from(lit.side()) - trail.root_min(lit.side()), trail);
    }
    sum.row(-whole, false, trail)
}
