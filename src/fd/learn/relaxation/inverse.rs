//! The inverse of a sparse basis, as a product of matrices that each differ from the identity in
//! one column: first those of its LU factors, and then one for each column replaced since.

use crate::sort::LeanSort;

/// The nonzero entries of a row or a column.
pub type Sparse = Vec<(usize, f64)>;

/// Smaller entries count as zero.
pub const TINY: f64 = 1e-11;
/// A smaller pivot is refused.
const LEAST_PIVOT: f64 = 1e-7;

struct Factor {
    row: usize,
    pivot: f64,
    others: Sparse,
}

#[derive(Default)]
pub struct Inverse {
    factors: Vec<Factor>,
    /// What one product with it takes, in entries.
    pub size: usize,
}

impl Inverse {
    /// `columns` are those of the basis that are not columns of the identity, and `is_taken` marks
    /// the rows of those that are. Gives each a row of its own, unless it depends on the others.
    pub fn factorise(&mut self, columns: &[&Sparse], is_taken: &mut [bool]) -> Vec<Option<usize>> {
        let (mut upper, mut rows) = (Vec::new(), vec![None; columns.len()]);
        let mut peeling = Peeling::new(columns, is_taken);
        *self = Inverse::default();
        let mut eliminate =
            |inverse: &mut Inverse, entries: &[(usize, f64)], row, is_taken: &mut [bool]| {
                let pivot = entries.iter().find(|it| it.0 == row).map_or(1.0, |it| it.1);
                let (others, mut below): (Sparse, Sparse) =
                    entries.iter().filter(|it| it.0 != row).partition(|it| is_taken[it.0]);
                below.iter_mut().for_each(|it| it.1 /= pivot);
                inverse.push(Factor { row, pivot: 1.0, others: below });
                upper.push(Factor { row, pivot, others });
                is_taken[row] = true;
                Some(row)
            };
        while let Some((column, row)) = peeling.next(columns, is_taken) {
            rows[column] = eliminate(self, columns[column], row, is_taken);
        }
        let mut rest: Vec<usize> = (0..columns.len()).filter(|&at| rows[at].is_none()).collect();
        rest.lean_sort_by_key(|&at| peeling.heights[at]);
        let open: Vec<usize> = (0..is_taken.len()).filter(|&row| !is_taken[row]).collect();
        let (first, mut dense) = (self.factors.len(), vec![0.0; is_taken.len()]);
        for column in rest {
            columns[column].iter().for_each(|&(row, value)| dense[row] = value);
            apply(&self.factors[first..], &mut dense);
            let touched = columns[column].iter().map(|it| it.0).chain(open.iter().copied());
            let entries = touched.map(|row| (row, std::mem::take(&mut dense[row])));
            let entries: Sparse = entries.filter(|it| it.1.abs() > TINY).collect();
            let candidates = entries.iter().filter(|it| !is_taken[it.0]);
            let least = candidates.clone().fold(LEAST_PIVOT, |most, it| most.max(it.1.abs() / 8.0));
            let stable = candidates.filter(|it| it.1.abs() >= least);
            if let Some(&(row, _)) = stable.min_by_key(|it| peeling.widths[it.0]) {
                rows[column] = eliminate(self, &entries, row, is_taken);
            }
            columns[column].iter().for_each(|it| peeling.widths[it.0] -= 1);
        }
        upper.into_iter().rev().for_each(|factor| self.push(factor));
        rows
    }

    fn push(&mut self, factor: Factor) {
        if factor.pivot != 1.0 || !factor.others.is_empty() {
            self.size += 2 + factor.others.len();
            self.factors.push(factor);
        }
    }

    /// Replaces the column at `row` by the one for which [`Inverse::times`] gave `image`.
    pub fn replace(&mut self, row: usize, image: &[f64]) {
        let entries = image.iter().copied().enumerate();
        let others = entries.filter(|it| it.0 != row && it.1.abs() > TINY).collect();
        self.push(Factor { row, pivot: image[row], others });
    }

    /// Multiplies a column by it.
    pub fn times(&self, column: &mut [f64]) {
        apply(&self.factors, column);
    }

    /// Multiplies a row by it.
    pub fn after(&self, row: &mut [f64]) {
        for factor in self.factors.iter().rev() {
            let sum: f64 = factor.others.iter().map(|&(at, value)| value * row[at]).sum();
            row[factor.row] = (row[factor.row] - sum) / factor.pivot;
        }
    }
}

fn apply(factors: &[Factor], column: &mut [f64]) {
    for factor in factors {
        if column[factor.row].abs() > TINY {
            let share = column[factor.row] / factor.pivot;
            column[factor.row] = share;
            factor.others.iter().for_each(|&(at, value)| column[at] -= share * value);
        }
    }
}

/// Finds the pivots that are alone in their row or column, and so make no new entries.
struct Peeling {
    users: Vec<Vec<usize>>,
    is_done: Vec<bool>,
    /// How many entries each row and each column has left.
    widths: Vec<usize>,
    heights: Vec<usize>,
    lone_rows: Vec<usize>,
    lone_columns: Vec<usize>,
}

impl Peeling {
    fn new(columns: &[&Sparse], is_taken: &[bool]) -> Peeling {
        let mut users = vec![Vec::new(); is_taken.len()];
        for (at, column) in columns.iter().enumerate() {
            column.iter().for_each(|it| users[it.0].push(at));
        }
        let height = |column: &&Sparse| column.iter().filter(|it| !is_taken[it.0]).count();
        Peeling {
            is_done: vec![false; columns.len()],
            widths: users.iter().map(Vec::len).collect(),
            heights: columns.iter().map(height).collect(),
            lone_rows: (0..is_taken.len()).collect(),
            lone_columns: (0..columns.len()).collect(),
            users,
        }
    }

    /// A column and a row, which the caller then takes.
    fn next(&mut self, columns: &[&Sparse], is_taken: &[bool]) -> Option<(usize, usize)> {
        let (column, row) = loop {
            let (column, row) = match self.lone_columns.pop() {
                Some(at) if self.is_done[at] || self.heights[at] != 1 => continue,
                Some(at) => (at, columns[at].iter().find(|it| !is_taken[it.0])?.0),
                None => match self.lone_rows.pop()? {
                    at if is_taken[at] || self.widths[at] != 1 => continue,
                    at => (*self.users[at].iter().find(|&&it| !self.is_done[it])?, at),
                },
            };
            if columns[column].iter().any(|it| it.0 == row && it.1.abs() >= LEAST_PIVOT) {
                break (column, row);
            }
        };
        self.is_done[column] = true;
        for &(other, _) in columns[column] {
            self.widths[other] -= 1;
            self.lone_rows.extend((self.widths[other] == 1).then_some(other));
        }
        for &other in &self.users[row] {
            self.heights[other] -= 1;
            self.lone_columns.extend((self.heights[other] == 1).then_some(other));
        }
        Some((column, row))
    }
}
