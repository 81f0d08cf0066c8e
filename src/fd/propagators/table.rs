//! The variables equal one of the rows, domain consistent.
//!
//! Rows that no longer fit move to the front of a permutation, and `Memo::progress` counts them.

use crate::sort::LeanSort;
use std::sync::Arc;

use super::prelude::*;
use crate::fd::IntSet;

/// A relation, shared by all the tuples that are in it.
#[derive(Debug)]
pub struct Rows {
    count: usize,
    arity: usize,
    /// The distinct entries, each with its column, in order.
    entries: Vec<(usize, Int)>,
    /// Row after row, as positions in `entries`.
    cells: Vec<u32>,
}

impl Rows {
    /// Keeps the rows that have `arity` columns.
    pub fn new(arity: usize, rows: &[Vec<Int>]) -> Rows {
        let rows = rows.iter().filter(|row| row.len() == arity);
        let all = rows.clone().flat_map(|row| row.iter().cloned().enumerate());
        let mut entries: Vec<(usize, Int)> = all.clone().collect();
        entries.lean_sort();
        entries.dedup();
        let cells =
            all.map(|entry| entries.partition_point(|other| *other < entry) as u32).collect();
        Rows { count: rows.count(), arity, entries, cells }
    }

    pub fn iter(&self) -> impl Iterator<Item = impl Iterator<Item = &Int> + Clone> {
        let value = |&entry: &u32| &self.entries[entry as usize].1;
        (0..self.count as u32).map(move |row| self.row(row).iter().map(value))
    }

    #[inline]
    fn row(&self, row: u32) -> &[u32] {
        &self.cells[row as usize * self.arity..][..self.arity]
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Entry {
    Gone,
    Unsupported,
    Supported,
}

#[derive(Clone)]
pub struct Table {
    vars: Vec<Var>,
    rows: Arc<Rows>,
    order: Vec<u32>,
    /// Scratch space, one for each of the entries of the rows.
    entries: Vec<Entry>,
}

impl Table {
    pub fn post(store: &mut Store, vars: Vec<Var>, rows: Arc<Rows>) -> Outcome {
        let first_use: Vec<usize> =
            vars.iter().map(|x| vars.iter().take_while(|&y| y != x).count()).collect();
        let agrees = |row: &[u32]| {
            let value = |column: usize| &rows.entries[row[column] as usize].1;
            first_use.iter().enumerate().all(|(column, &first)| value(column) == value(first))
        };
        let order = (0..rows.count as u32).filter(|&row| agrees(rows.row(row))).collect();
        for (column, &x) in rows.entries.chunk_by(|a, b| a.0 == b.0).zip(&vars) {
            store
                .domains
                .restrict(x, &IntSet::from_values(column.iter().map(|(_, value)| value.clone())))?;
        }
        store.install(Table { vars, order, entries: vec![Entry::Gone; rows.entries.len()], rows });
        Ok(())
    }
}

impl Propagator for Table {
    const COST: Cost = Cost::Costly;

    fn visit(&mut self, visitor: Visitor) {
        visit_all(&mut self.vars, Events::DOMAIN, visitor);
    }

    fn propagate<N: Number>(&mut self, domains: &mut Domains, memo: &mut Memo) -> Outcome<Status> {
        let live_rows = self.order.len() - memo.progress as usize;
        domains.spend(2 * self.entries.len() + live_rows * self.vars.len());
        for (entry, (column, value)) in self.entries.iter_mut().zip(&self.rows.entries) {
            *entry = if domains.contains(self.vars[*column], value) {
                Entry::Unsupported
            } else {
                Entry::Gone
            };
        }
        let mut dropped = memo.progress as usize;
        for at in memo.progress as usize..self.order.len() {
            let row = self.rows.row(self.order[at]);
            if row.iter().all(|&entry| self.entries[entry as usize] != Entry::Gone) {
                row.iter().for_each(|&entry| self.entries[entry as usize] = Entry::Supported);
            } else {
                self.order.swap(at, dropped);
                dropped += 1;
            }
        }
        memo.progress = dropped as u32;
        require(dropped < self.order.len())?;
        for (entry, (column, value)) in self.entries.iter().zip(&self.rows.entries) {
            if *entry == Entry::Unsupported {
                domains.remove(self.vars[*column], value.clone())?;
            }
        }
        let open = self.vars.iter().filter(|&&x| !domains.is_fixed(x)).count();
        Ok(Status::AtFixpoint.unless_entailed(open <= 1))
    }

    fn export(&self) -> Primitive {
        Primitive::Table(self.vars.clone(), self.rows.clone())
    }

    fn post_again(self, store: &mut Store) -> Outcome {
        Table::post(store, self.vars, self.rows)
    }
}
