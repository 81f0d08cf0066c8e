//! Reading Boolean combinations of constraints.

use super::Guard;
use super::domains::{read_domain, read_fdset};
use super::expression::{expression, relation};
use crate::builtins::arguments::Argument;
use crate::error::{Error, Result};
use crate::fd::{Connective, Formula, Int, Proposition};
use crate::machine::Machine;
use crate::term::Cell;

/// Builds a formula from the top down.
pub struct FormulaReader {
    /// The term for each proposition, read or not.
    terms: Vec<Cell>,
}

impl FormulaReader {
    /// The formula whose first proposition is `whole`, which refers to `parts` as 1, 2 and so on.
    pub fn read(machine: &mut Machine, whole: Proposition, parts: &[Cell]) -> Result<Formula> {
        let mut guard = Guard::new(machine.heap.list(parts.iter().copied()));
        let mut reader = FormulaReader { terms: Vec::with_capacity(8) };
        reader.terms.push(Cell::NIL);
        reader.terms.extend(parts);
        let mut formula = Vec::with_capacity(8);
        formula.push(whole);
        while let Some(&term) = reader.terms.get(formula.len()) {
            guard.step(machine)?;
            formula.push(reader.proposition(machine, machine.heap.deref(term))?);
        }
        Ok(formula)
    }

    fn part(&mut self, term: Cell) -> usize {
        self.terms.push(term);
        self.terms.len() - 1
    }

    fn proposition(&mut self, machine: &mut Machine, term: Cell) -> Result<Proposition> {
        if term.is_var() || matches!(term.as_int(), Some(0 | 1)) {
            return Ok(Proposition::Boolean(machine.solver_var(term)?));
        }
        let mut connect =
            |a, connective, b| Proposition::Connect(self.part(a), connective, self.part(b));
        Ok(match machine.parts(term) {
            Some(("#/\\", &[a, b])) => connect(a, Connective::And, b),
            Some(("#\\/", &[a, b])) => connect(a, Connective::Or, b),
            Some(("#\\", &[a, b])) => connect(a, Connective::Xor, b),
            Some(("#==>", &[a, b]) | ("#<==", &[b, a])) => connect(a, Connective::Implies, b),
            Some(("#<==>", &[a, b])) => connect(a, Connective::Equivalent, b),
            Some(("#\\", &[a])) => Proposition::Not(self.part(a)),
            Some(("?" | "#", &[x])) => Proposition::Boolean(machine.solver_var(x)?),
            Some(("in", &[x, domain])) => {
                Proposition::In(machine.solver_var(x)?, read_domain(machine, domain)?)
            }
            Some(("in_set", &[x, set])) => {
                Proposition::In(machine.solver_var(x)?, read_fdset(machine, set)?)
            }
            Some(("tuples_in", &[tuples, rows])) => {
                let spelled_out = spell_out_tuples(machine, tuples, rows)?;
                return self.proposition(machine, spelled_out);
            }
            parts => {
                let comparison = parts.and_then(|(name, sides)| {
                    Some((relation(name)?, <[Cell; 2]>::try_from(sides).ok()?))
                });
                let (relation, [left, right]) =
                    comparison.ok_or_else(|| Error::domain("clpfd_reifiable_expression", term))?;
                Proposition::Compare(
                    expression(machine, left)?,
                    relation,
                    expression(machine, right)?,
                )
            }
        })
    }
}

/// `tuples_in/2` as a formula: for every tuple, some row equals it in every column.
fn spell_out_tuples(machine: &mut Machine, tuples: Cell, rows: Cell) -> Result<Cell> {
    Vec::<Vec<Int>>::fetch(machine, rows)?;
    let rows = Vec::<Vec<Cell>>::fetch(machine, rows)?;
    let mut in_table = Vec::new();
    for tuple in Vec::<Vec<Cell>>::fetch(machine, tuples)? {
        let mut is_row = Vec::new();
        for row in rows.iter().filter(|row| row.len() == tuple.len()) {
            let columns =
                tuple.iter().zip(row).map(|(&x, &value)| machine.term("#=", &[x, value])).collect();
            is_row.push(join(machine, columns, "#/\\", true));
        }
        in_table.push(join(machine, is_row, "#\\/", false));
    }
    Ok(join(machine, in_table, "#/\\", true))
}

fn join(machine: &mut Machine, parts: Vec<Cell>, connective: &str, if_none: bool) -> Cell {
    parts
        .into_iter()
        .reduce(|a, b| machine.term(connective, &[a, b]))
        .unwrap_or(Cell::int(if_none.into()))
}
