//! Sparse rows, the inner loop of `linear_tableau.pl`. A row is `row(Constant, [Key-Coefficient, ...])`,
//! with no key twice and no coefficient zero. A result has its keys in the standard order. What is
//! given need not, as a copy's variables may be of any age.

use super::arguments::Argument;
use crate::arithmetic::{Binary, Function};
use crate::error::{Error, Result};
use crate::machine::Machine;
use crate::term::{Atom, Cell, Number};
use std::cmp::Ordering;

/// A sum of floats is zero if it is this small a part of its terms: the rest is rounding.
const COEFFICIENT_NOISE: f64 = 1e-10;
const CONSTANT_NOISE: f64 = 1e-14;
/// After making a row longer than this, the machine checks its limits at once.
const LONG_ROW: usize = 1 << 10;

builtins! {
    /// `Row` is the sum of `Parts`, each of which is `Factor-Row`.
    fn "$row_sum"(machine, parts: Vec<Cell>, row: Cell) {
        let mut sum = Row { constant: Number::Int(0), entries: Vec::new() };
        for part in parts {
            let [factor, part] = pair(machine, part)?;
            let (factor, part) = (Number::fetch(machine, factor)?, Row::fetch(machine, part)?);
            sum.add(machine, &factor, &part)?;
        }
        let (built, _) = sum.finish(machine)?;
        Ok(machine.unify(row, built))
    }

    /// `Row` is `Old` with `Definition` in the place of `Variable`, which it must have. `Gained` are
    /// the keys that only `Row` has.
    fn "$row_substitute"(machine, old: Cell, variable: Cell, definition: Row, row: Cell, gained: Cell) {
        let Some(factor) = coefficient(machine, old, variable) else { return Ok(false) };
        let (factor, mut sum) = (Number::fetch(machine, factor)?, Row::fetch(machine, old)?);
        sum.entries.retain(|entry| entry.key != variable);
        sum.add(machine, &factor, &definition)?;
        let (built, keys) = sum.finish(machine)?;
        let keys = machine.heap.list(keys);
        Ok(machine.unify(row, built) && machine.unify(gained, keys))
    }

    /// `Row` is a row that has `Variable` with `Coefficient`.
    fn "$row_coefficient"(machine, row: Cell, variable: Cell, found: Cell) {
        Ok(coefficient(machine, row, variable).is_some_and(|value| machine.unify(found, value)))
    }
}

struct Entry {
    key: Cell,
    value: Value,
}

enum Value {
    /// A `Key-Coefficient` on the heap, which need not be read if nothing is added to it.
    Pair(Cell),
    Computed(Number),
}

/// Until it is finished, its keys may repeat.
struct Row {
    constant: Number,
    entries: Vec<Entry>,
}

fn pair(machine: &Machine, term: Cell) -> Result<[Cell; 2]> {
    machine.heap.args_of(term, Atom::MINUS).ok_or_else(|| Error::type_("pair", term))
}

fn coefficient(machine: &Machine, row: Cell, variable: Cell) -> Option<Cell> {
    let heap = &machine.heap;
    let [_, mut terms] = heap.args_of(row, Atom::ROW)?;
    // A list that is longer than the heap would be a cycle.
    for _ in 0..heap.top() {
        let (term, rest) = heap.uncons(terms)?;
        let [key, value] = heap.args_of(term, Atom::MINUS)?;
        if heap.deref(key) == variable {
            return Some(value);
        }
        terms = rest;
    }
    None
}

impl Argument for Row {
    fn fetch(machine: &mut Machine, term: Cell) -> Result<Row> {
        let parts = machine.heap.args_of(term, Atom::ROW);
        let [constant, terms] = parts.ok_or_else(|| Error::type_("row", term))?;
        let terms = machine.heap.list_items(terms).0;
        let mut entries = Vec::with_capacity(terms.len());
        for term in terms {
            let key = machine.heap.deref(pair(machine, term)?[0]);
            entries.push(Entry { key, value: Value::Pair(term) });
        }
        Ok(Row { constant: Number::fetch(machine, constant)?, entries })
    }
}

impl Value {
    fn number(&self, machine: &mut Machine) -> Result<Number> {
        match self {
            Value::Pair(term) => Number::fetch(machine, pair(machine, *term)?[1]),
            Value::Computed(number) => Ok(number.clone()),
        }
    }
}

fn times(machine: &mut Machine, left: Number, right: Number) -> Result<Number> {
    machine.compute(Function::Binary(Binary::Multiply), &[left, right])
}

fn plus(machine: &mut Machine, left: Number, right: Number, noise: f64) -> Result<Number> {
    let operands = [left, right];
    Ok(match machine.compute(Function::Binary(Binary::Add), &operands)? {
        Number::Float(sum) if sum.abs() <= noise * operands[0].to_f64().abs() => Number::Float(0.0),
        sum => sum,
    })
}

impl Row {
    fn add(&mut self, machine: &mut Machine, factor: &Number, row: &Row) -> Result<()> {
        let added = times(machine, factor.clone(), row.constant.clone())?;
        self.constant = plus(machine, self.constant.clone(), added, CONSTANT_NOISE)?;
        self.entries.reserve(row.entries.len());
        for Entry { key, value } in &row.entries {
            let value = value.number(machine)?;
            let value = Value::Computed(times(machine, factor.clone(), value)?);
            self.entries.push(Entry { key: *key, value });
        }
        Ok(())
    }

    /// The row, and those of its keys that no pair on the heap had.
    fn finish(mut self, machine: &mut Machine) -> Result<(Cell, Vec<Cell>)> {
        self.entries.sort_by(|left, right| compare(machine, left.key, right.key));
        let (mut terms, mut gained) = (Vec::with_capacity(self.entries.len()), Vec::new());
        let mut entries = self.entries.into_iter().peekable();
        while let Some(Entry { key, mut value }) = entries.next() {
            let is_new = matches!(value, Value::Computed(_));
            while let Some(next) = entries.next_if(|next| compare(machine, key, next.key).is_eq()) {
                let (left, right) = (value.number(machine)?, next.value.number(machine)?);
                value = Value::Computed(plus(machine, left, right, COEFFICIENT_NOISE)?);
            }
            match value {
                Value::Pair(term) => terms.push(term),
                Value::Computed(Number::Int(0) | Number::Float(0.0)) => {}
                Value::Computed(number) => {
                    let number = machine.heap.number(&number);
                    terms.push(machine.heap.compound(Atom::MINUS, &[key, number]));
                    gained.extend(is_new.then_some(key));
                }
            }
        }
        if terms.len() > LONG_ROW {
            machine.request_safe_point();
        }
        let parts = [machine.heap.number(&self.constant), machine.heap.list(terms)];
        Ok((machine.heap.compound(Atom::ROW, &parts), gained))
    }
}

#[inline]
fn compare(machine: &Machine, left: Cell, right: Cell) -> Ordering {
    match left.is_var() && right.is_var() {
        true => left.index().cmp(&right.index()),
        false => machine.order().compare(left, right),
    }
}
