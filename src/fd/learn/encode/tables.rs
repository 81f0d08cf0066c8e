//! Tables, as clauses: a row implies its entries, and an entry one of its rows. That
//! is domain consistent, and the steps of an automaton so become its layered graph.

use crate::sort::LeanSort;
use std::collections::BTreeMap;

use super::super::engine::{Lit, View};
use super::variables::small;
use super::{Encoder, Held, Trouble};
use crate::fd::{Rows, Var};

/// An equation whose table might have more rows than this reasons on bounds alone.
const MOST_ROWS: i64 = 1 << 13;

impl Encoder<'_> {
    pub(super) fn add_supported(&mut self, terms: &[(i64, Var)], constant: i64) -> Held {
        let terms = terms.iter().map(|&(weight, x)| Ok((weight, self.view(x)?)));
        let mut terms: Vec<(i64, View)> = terms.collect::<Held<_>>()?;
        terms.lean_sort_by_key(|&(_, x)| self.model.size(x));
        // The widest variable is worked out from the others.
        let sizes = terms.iter().rev().skip(1).map(|&(_, x)| self.model.size(x));
        let is_small = sizes.fold(1, i64::saturating_mul) <= MOST_ROWS;
        let Some((&(last, _), others)) = terms.split_last().filter(|it| is_small && it.0.0 != 0)
        else {
            return self.equate(Lit::TRUE, &terms, constant);
        };
        let mut partial = vec![(Vec::new(), i128::from(constant))];
        for &(weight, x) in others {
            let values = self.model.values(x);
            let longer = partial.iter().flat_map(|(row, rest)| {
                let term = move |value: i64| i128::from(weight) * i128::from(value);
                values.iter().map(move |&value| ([&row[..], &[value]].concat(), rest - term(value)))
            });
            partial = longer.collect();
        }
        let rows = partial.into_iter().filter_map(|(mut row, rest)| {
            row.push((rest / i128::from(last)).try_into().ok()?);
            (rest % i128::from(last) == 0).then_some(row)
        });
        self.add_table(&terms.iter().map(|term| term.1).collect::<Vec<_>>(), rows.collect())
    }

    pub(super) fn add_tuple(&mut self, vars: &[Var], rows: &Rows) -> Held {
        if !vars.iter().all(|&x| self.variables.holds(x)) {
            return Err(Trouble::Unheld);
        }
        if self.add_step(vars, rows)? {
            return Ok(());
        }
        // A variable that occurs nowhere else can take whatever the row has for it.
        let is_shown: Vec<bool> = vars.iter().map(|&x| self.variables.uses(x) > 1).collect();
        let mut fitting = Vec::new();
        'rows: for row in rows.iter() {
            self.poll()?;
            let mut shown = Vec::new();
            for ((value, &x), &is_shown) in row.zip(vars).zip(&is_shown) {
                match small(value) {
                    Ok(value) if self.variables.allows(x, value)? => {
                        shown.extend(is_shown.then_some(value))
                    }
                    _ => continue 'rows,
                }
            }
            fitting.push(shown);
        }
        let shown: Vec<Var> = vars.iter().zip(is_shown).filter(|it| it.1).map(|it| *it.0).collect();
        let views = self.views(&shown)?;
        self.add_table(&views, fitting)
    }

    pub(super) fn add_table(&mut self, views: &[View], mut rows: Vec<Vec<i64>>) -> Held {
        self.engine().ensure_room(4 * rows.len() * views.len())?;
        rows.retain(|row| row.iter().zip(views).all(|(&value, &x)| self.model.contains(x, value)));
        rows.lean_sort();
        rows.dedup();
        if rows.is_empty() {
            self.clause([]);
        }
        // For each open column, the rows that each of its values is in.
        let mut columns: Vec<(usize, BTreeMap<i64, Vec<usize>>)> = Vec::new();
        for (column, &x) in views.iter().enumerate() {
            let (min, max) = self.model.bounds(x);
            if min < max {
                let mut entries: BTreeMap<i64, Vec<usize>> = BTreeMap::new();
                rows.iter()
                    .zip(0..)
                    .for_each(|(row, at)| entries.entry(row[column]).or_default().push(at));
                columns.push((column, entries));
            }
        }
        for (column, entries) in &columns {
            let x = views[*column];
            let lits: Vec<Lit> = entries.keys().map(|&value| self.model.equal(x, value)).collect();
            let taken = entries.keys().filter(|&&value| self.model.contains(x, value));
            // If every value that is left has a row, there is nothing to say.
            if (taken.count() as i64) < self.model.size(x).max(1) {
                self.clause(lits);
            }
        }
        let mut row_lits = Vec::new();
        for row in rows.iter().filter(|_| columns.len() > 2) {
            let mut entries = Vec::with_capacity(columns.len());
            let mut own = None;
            for (column, rows_of) in &columns {
                let lit = self.model.equal(views[*column], row[*column]);
                own = own.or((rows_of[&row[*column]].len() == 1).then_some(lit));
                entries.push(lit);
            }
            let own = own.unwrap_or_else(|| self.engine().add_boolean());
            entries.into_iter().for_each(|entry| self.clause([!own, entry]));
            row_lits.push(own);
            self.poll()?;
        }
        for (at, (column, entries)) in columns.iter().enumerate().filter(|_| columns.len() > 1) {
            for (&value, its_rows) in entries {
                let mut lits = vec![!self.model.equal(views[*column], value)];
                // With two columns, the other entry stands for the row.
                lits.extend(its_rows.iter().map(|&row| match columns[..] {
                    [_, _] => {
                        let other = columns[1 - at].0;
                        self.model.equal(views[other], rows[row][other])
                    }
                    _ => row_lits[row],
                }));
                if columns.len() > 2 {
                    self.model
                        .totals
                        .push((View::constant(1), lits.iter().map(|&it| (1, it)).collect()));
                }
                self.clause(lits);
                self.poll()?;
            }
        }
        Ok(())
    }
}
