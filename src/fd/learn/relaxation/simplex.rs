//! The dual simplex method, with steepest-edge pricing and long steps.
//!
//! Each row has a slack that brings it to zero, and every variable has two finite bounds. So any
//! basis is a valid start once the other variables lie on the bounds that their costs ask for, and
//! after a change of bounds or rows it goes on from where it was.

use super::inverse::{Inverse, Sparse, TINY};

/// By how much a value may miss a bound.
pub const TOLERANCE: f64 = 1e-6;
/// A smaller reduced cost may have either sign, and a smaller entry is no pivot.
const DUAL_TOLERANCE: f64 = 1e-9;
const LEAST_PIVOT: f64 = 1e-7;
/// After this many pivots the basis is factorised afresh.
const MOST_PIVOTS: usize = 100;

#[derive(Clone, Copy, Default)]
struct Variable {
    min: f64,
    max: f64,
    cost: f64,
    value: f64,
    reduced_cost: f64,
    /// While it is basic: the squared length of its row of the inverse.
    weight: f64,
    is_basic: bool,
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Status {
    Optimal,
    /// The least cost is above the cutoff.
    CutOff,
    Infeasible,
    Unfinished,
}

#[derive(Default)]
pub struct Simplex {
    /// The columns, and then the slack of each row.
    variables: Vec<Variable>,
    columns: Vec<Sparse>,
    rows: Vec<Sparse>,
    /// The basic variable of each row.
    basis: Vec<usize>,
    inverse: Inverse,
    /// How many more pivots the inverse is good for.
    pivots_left: usize,
    /// What the rows lack since variables outside the basis have moved.
    residue: Vec<f64>,
    /// The leaving variable's row of the inverse, negated if that variable is too great.
    ray: Vec<f64>,
    /// The same row of the tableau: scratch space, and its entries outside the basis.
    dense: Vec<f64>,
    entries: Sparse,
}

impl Simplex {
    pub fn new(costs: impl Iterator<Item = f64>) -> Simplex {
        let variables: Vec<_> = costs.map(|cost| Variable { cost, ..<_>::default() }).collect();
        Simplex { columns: vec![Vec::new(); variables.len()], variables, ..<_>::default() }
    }

    pub fn add_row(&mut self, entries: Sparse, min: f64, max: f64) {
        entries.iter().for_each(|&(at, value)| self.columns[at].push((self.rows.len(), value)));
        let (min, max) = (-max, -min);
        self.variables.push(Variable { min, max, weight: 1.0, is_basic: true, ..<_>::default() });
        self.rows.push(entries);
        self.pivots_left = 0;
    }

    /// Keeps the rows that are marked, which include all that are tight.
    pub fn retain_rows(&mut self, is_kept: &[bool]) {
        let (rows, slacks) =
            (std::mem::take(&mut self.rows), self.variables.split_off(self.columns.len()));
        self.columns.iter_mut().for_each(Vec::clear);
        for ((row, slack), _) in rows.into_iter().zip(slacks).zip(is_kept).filter(|it| *it.1) {
            self.add_row(row, 0.0, 0.0);
            self.variables.pop();
            self.variables.push(slack);
        }
        self.pivots_left = 0;
    }

    pub fn is_tight(&self, row: usize) -> bool {
        !self.variables[self.columns.len() + row].is_basic
    }

    pub fn set_bounds(&mut self, column: usize, min: f64, max: f64) {
        (self.variables[column].min, self.variables[column].max) = (min, max);
    }

    pub fn value(&self, column: usize) -> f64 {
        self.variables[column].value
    }

    /// No solution costs less, once [`Simplex::solve`] has run.
    pub fn cost(&self) -> f64 {
        self.variables[..self.columns.len()].iter().map(|it| it.cost * it.value).sum()
    }

    /// How much of a row goes into the proof of `status`. A positive share is of its upper bound.
    pub fn share(&self, row: usize, status: Status) -> f64 {
        let slack = &self.variables[self.columns.len() + row];
        if status == Status::Infeasible { self.ray[row] } else { slack.reduced_cost }
    }

    /// Works until `ticks` has reached `until`, at most.
    pub fn solve(&mut self, cutoff: f64, ticks: &mut u64, until: u64) -> Status {
        if self.pivots_left > 0 {
            self.settle(ticks);
        }
        for round in 1.. {
            if self.pivots_left == 0 {
                self.factorise(ticks);
            }
            let Some((row, excess)) = self.leaving() else { return Status::Optimal };
            if round % 4 == 0 && self.cost() > cutoff {
                return Status::CutOff;
            } else if *ticks >= until && round > 1 {
                break;
            }
            self.compute_row(row, excess.signum(), ticks);
            let Some((entering, entry)) = self.entering(excess.abs(), ticks) else {
                return Status::Infeasible;
            };
            self.pivot(row, excess.signum(), entering, entry);
            *ticks +=
                (self.inverse.size + 3 * self.rows.len() + self.columns.len() / 8) as u64 + 32;
        }
        Status::Unfinished
    }

    fn factorise(&mut self, ticks: &mut u64) {
        let (first_slack, count) = (self.columns.len(), self.rows.len());
        let basic: Vec<usize> =
            (0..first_slack).filter(|&at| self.variables[at].is_basic).collect();
        let columns: Vec<&Sparse> = basic.iter().map(|&at| &self.columns[at]).collect();
        let mut is_taken: Vec<bool> = (0..count).map(|row| !self.is_tight(row)).collect();
        self.basis = (first_slack..first_slack + count).collect();
        for (row, &at) in self.inverse.factorise(&columns, &mut is_taken).into_iter().zip(&basic) {
            self.variables[at].is_basic = row.map(|row| self.basis[row] = at).is_some();
        }
        let mut prices: Vec<f64> = self.basis.iter().map(|&at| self.variables[at].cost).collect();
        self.inverse.after(&mut prices);
        for (at, variable) in self.variables.iter_mut().enumerate() {
            let price = match self.columns.get(at) {
                Some(column) => column.iter().map(|&(row, value)| value * prices[row]).sum(),
                None => prices[at - first_slack],
            };
            variable.reduced_cost = variable.cost - price;
        }
        for &at in &self.basis {
            let variable = &mut self.variables[at];
            (variable.is_basic, variable.reduced_cost) = (true, 0.0);
            variable.weight = variable.weight.max(TOLERANCE);
        }
        self.residue = vec![0.0; count];
        for at in 0..self.variables.len() {
            let value = std::mem::take(&mut self.variables[at].value);
            self.shift(at, value);
        }
        self.dense.resize(first_slack, 0.0);
        self.pivots_left = MOST_PIVOTS;
        *ticks += (30 * (self.inverse.size + count)
            + 2 * self.rows.iter().map(Vec::len).sum::<usize>()) as u64;
        self.settle(ticks);
    }

    /// Puts each variable outside the basis on the bound that its reduced cost asks for.
    fn settle(&mut self, ticks: &mut u64) {
        for at in 0..self.variables.len() {
            let Variable { min, max, value, reduced_cost, is_basic, .. } = self.variables[at];
            let is_low =
                if reduced_cost.abs() > DUAL_TOLERANCE { reduced_cost > 0.0 } else { value < max };
            if !is_basic {
                self.shift(at, if is_low { min } else { max });
            }
        }
        self.absorb_residue();
        *ticks += (self.variables.len() + self.inverse.size / 2) as u64;
    }

    fn shift(&mut self, at: usize, value: f64) {
        let change = value - std::mem::replace(&mut self.variables[at].value, value);
        match self.columns.get(at) {
            _ if change == 0.0 => {}
            Some(column) => column.iter().for_each(|it| self.residue[it.0] -= change * it.1),
            None => self.residue[at - self.columns.len()] -= change,
        }
    }

    fn absorb_residue(&mut self) {
        self.inverse.times(&mut self.residue);
        for (&at, change) in self.basis.iter().zip(&mut self.residue) {
            self.variables[at].value += std::mem::take(change);
        }
    }

    /// The row whose variable is farthest out of bounds, and by how much it is too great.
    fn leaving(&self) -> Option<(usize, f64)> {
        let (mut worst, mut most) = (None, 0.0);
        for (row, &at) in self.basis.iter().enumerate() {
            let Variable { min, max, value, weight, .. } = self.variables[at];
            let excess = value - value.max(min).min(max);
            if excess.abs() > TOLERANCE && excess * excess > most * weight {
                (worst, most) = (Some((row, excess)), excess * excess / weight);
            }
        }
        worst
    }

    fn compute_row(&mut self, row: usize, sign: f64, ticks: &mut u64) {
        self.ray.clear();
        self.ray.resize(self.rows.len(), 0.0);
        self.ray[row] = -sign;
        self.inverse.after(&mut self.ray);
        let used = self.ray.iter().enumerate().filter(|it| it.1.abs() > TINY);
        self.entries.clear();
        for (row, &share) in used {
            *ticks += self.rows[row].len() as u64;
            for &(at, value) in &self.rows[row] {
                if self.dense[at] == 0.0 {
                    self.entries.push((at, 0.0));
                }
                self.dense[at] += share * value;
            }
            self.entries.push((self.columns.len() + row, share));
        }
        self.entries.retain_mut(|(at, entry)| {
            *entry = self.dense.get_mut(*at).map_or(*entry, std::mem::take);
            entry.abs() > TINY && !self.variables[*at].is_basic
        });
    }

    /// The variable that takes up `excess`, and its entry. Cheaper ones that are too narrow for
    /// that go to their other bounds.
    fn entering(&mut self, mut excess: f64, ticks: &mut u64) -> Option<(usize, f64)> {
        let candidate = |&(at, entry): &(usize, f64)| {
            let Variable { min, max, value, reduced_cost, .. } = self.variables[at];
            let helps = if value == min { entry < -LEAST_PIVOT } else { entry > LEAST_PIVOT };
            (helps && min < max).then(|| ((-reduced_cost / entry).max(0.0), at, entry))
        };
        let mut candidates: Vec<_> = self.entries.iter().filter_map(candidate).collect();
        *ticks += (3 * self.entries.len() + 4 * candidates.len()) as u64;
        let reach = |&(_, at, entry): &(f64, usize, f64)| {
            entry.abs() * (self.variables[at].max - self.variables[at].min)
        };
        let enough = candidates.iter().filter(|it| reach(it) >= excess);
        let limit =
            enough.fold(f64::MAX, |least, it| least.min(it.0 + DUAL_TOLERANCE / it.2.abs()));
        candidates.retain(|it| it.0 <= limit);
        candidates.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let passed = candidates.iter().position(|it| {
            excess -= reach(it);
            excess <= TOLERANCE / 2.0
        })?;
        let (flipped, rest) = candidates.split_at(passed);
        let limit =
            rest.iter().fold(f64::MAX, |least, it| least.min(it.0 + DUAL_TOLERANCE / it.2.abs()));
        let tied = rest.iter().take_while(|it| it.0 <= limit);
        let &(_, entering, entry) = tied.max_by(|a, b| a.2.abs().total_cmp(&b.2.abs()))?;
        for &(_, at, _) in flipped {
            let Variable { min, max, value, .. } = self.variables[at];
            self.shift(at, if value == min { max } else { min });
        }
        if !flipped.is_empty() {
            self.absorb_residue();
        }
        Some((entering, entry))
    }

    fn pivot(&mut self, row: usize, sign: f64, entering: usize, entry: f64) {
        let mut image = vec![0.0; self.rows.len()];
        match self.columns.get(entering) {
            Some(column) => column.iter().for_each(|&(row, value)| image[row] = value),
            None => image[entering - self.columns.len()] = 1.0,
        }
        self.inverse.times(&mut image);
        // The pivot has now been worked out in two ways. They part when rounding has built up.
        let (pivot, leaving) = (-sign * entry, self.basis[row]);
        let is_accurate = (image[row] - pivot).abs() <= 1e-6 * pivot.abs();
        self.pivots_left = if is_accurate { self.pivots_left - 1 } else { 0 };
        let price = (-self.variables[entering].reduced_cost / entry).max(0.0);
        self.entries.iter().for_each(|&(at, it)| self.variables[at].reduced_cost += price * it);
        let length: f64 = self.ray.iter().map(|it| it * it).sum();
        self.inverse.times(&mut self.ray);
        let Variable { min, max, value, .. } = self.variables[leaving];
        let bound = if sign > 0.0 { max } else { min };
        let step = (value - bound) / pivot;
        for ((&at, &entry), &overlap) in self.basis.iter().zip(&image).zip(&self.ray) {
            if entry != 0.0 {
                let (variable, ratio) = (&mut self.variables[at], entry / pivot);
                variable.value -= step * entry;
                variable.weight =
                    (variable.weight + ratio * (ratio * length + 2.0 * sign * overlap)).max(1e-4);
            }
        }
        let old = &mut self.variables[leaving];
        (old.is_basic, old.value, old.reduced_cost) = (false, bound, -sign * price);
        let new = &mut self.variables[entering];
        (new.is_basic, new.reduced_cost, new.weight) = (true, 0.0, length / (pivot * pivot));
        new.value += step;
        self.basis[row] = entering;
        self.inverse.replace(row, &image);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Rows over intervals of columns have whole vertices, so the best whole point is the optimum.
    #[test]
    fn it_finds_the_optimum_again_after_each_change_of_bounds() {
        const COLUMNS: u32 = 5;
        let mut random = fastrand::Rng::with_seed(1);
        let (mut optima, mut refutations) = (0, 0);
        for _ in 0..60 {
            let costs: Vec<f64> = (0..COLUMNS).map(|_| random.i32(-9..10).into()).collect();
            let (mut simplex, mut rows) = (Simplex::new(costs.iter().copied()), Vec::new());
            for _ in 0..6 {
                let (first, least) = (random.usize(..4), f64::from(random.u8(..4)));
                let (columns, most) = (first..random.usize(first + 2..6), least + 3.0);
                simplex.add_row(columns.clone().map(|at| (at, 1.0)).collect(), least, most);
                rows.push((columns, least..=most));
                let tops: Vec<f64> = (0..COLUMNS).map(|_| random.u8(..3).into()).collect();
                tops.iter().enumerate().for_each(|(at, &top)| simplex.set_bounds(at, 0.0, top));
                let point =
                    |code: u32| (0..COLUMNS).map(move |at| (code / 3_u32.pow(at) % 3).into());
                let points = (0..3_u32.pow(COLUMNS)).map(|code| point(code).collect::<Vec<f64>>());
                let best = points
                    .filter(|it| it.iter().zip(&tops).all(|(value, top)| value <= top))
                    .filter(|it| {
                        rows.iter().all(|row| row.1.contains(&it[row.0.clone()].iter().sum()))
                    })
                    .map(|it| it.iter().zip(&costs).map(|(value, cost)| value * cost).sum::<f64>())
                    .reduce(f64::min);
                match (simplex.solve(f64::MAX, &mut 0, u64::MAX), best) {
                    (Status::Optimal, Some(best)) if (simplex.cost() - best).abs() < 1e-6 => {
                        optima += 1
                    }
                    (Status::Infeasible, None) => refutations += 1,
                    other => panic!("{other:?} at cost {}", simplex.cost()),
                }
            }
        }
        assert!(optima > 50 && refutations > 50);
    }
}
