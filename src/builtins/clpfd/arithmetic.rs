//! Comparisons, sums and their Boolean combinations.

use super::expression::{expression, relation, small_value};
use super::formula::FormulaReader;
use crate::error::{Error, Result};
use crate::fd::{Binary, Connective, Constraint, Int, Proposition, Relation, Token, Var};
use crate::machine::Machine;
use crate::term::Cell;

#[inline(always)]
fn compare(machine: &mut Machine, left: Cell, relation: Relation, right: Cell) -> Result<bool> {
    match (small_value(machine, left), small_value(machine, right)) {
        (Some(left), Some(right)) => Ok(relation.holds(&left, &right)),
        (Some(value), None) if relation == Relation::Equal && right.is_var() => {
            Ok(assign(machine, right, value))
        }
        (None, Some(value)) if relation == Relation::Equal && left.is_var() => {
            Ok(assign(machine, left, value))
        }
        _ => constrain(machine, left, relation, right),
    }
}

#[inline(always)]
fn assign(machine: &mut Machine, var: Cell, value: i64) -> bool {
    let value = machine.heap.integer(value);
    machine.bind(var, value);
    true
}

fn constrain(machine: &mut Machine, left: Cell, relation: Relation, right: Cell) -> Result<bool> {
    if relation == Relation::Equal && left.is_var() && right.is_var() {
        return make_one(machine, left, right);
    }
    let constraint =
        Constraint::Compare(expression(machine, left)?, relation, expression(machine, right)?);
    machine.post_constraint(constraint)
}

/// Unifies two variables, which are integers from now on.
pub fn make_one(machine: &mut Machine, left: Cell, right: Cell) -> Result<bool> {
    if machine.known_solver_var(right).is_none() {
        machine.solver_var(left)?;
    }
    Ok(machine.unify(left, right))
}

fn connect(machine: &mut Machine, a: Cell, connective: Connective, b: Cell) -> Result<bool> {
    let formula = FormulaReader::read(machine, Proposition::Connect(1, connective, 2), &[a, b])?;
    machine.post_constraint(Constraint::Holds(formula))
}

fn weighted_sum(
    machine: &mut Machine,
    terms: impl Iterator<Item = (Int, Var)>,
    name: Cell,
    total: Cell,
) -> Result<bool> {
    let relation = name.as_atom().and_then(|name| relation(machine.program.atoms.text(name)));
    let relation = relation.ok_or_else(|| Error::outside("scalar_product_relation", name))?;
    let addend = |(factor, x)| {
        [
            Token::Int(factor),
            Token::Var(x),
            Token::Binary(Binary::Multiply),
            Token::Binary(Binary::Add),
        ]
    };
    let sum = [Token::Int(Int::ZERO)].into_iter().chain(terms.flat_map(addend)).collect();
    let total = expression(machine, total)?;
    machine.post_constraint(Constraint::Compare(sum, relation, total))
}

builtins! {
    /// The integer expressions `Left` and `Right` are equal. Either may hold variables.
    fn "#="(machine, left: Cell, right: Cell) {
        compare(machine, left, Relation::Equal, right)
    }

    /// The integer expressions `Left` and `Right` differ.
    fn "#\\="(machine, left: Cell, right: Cell) {
        compare(machine, left, Relation::NotEqual, right)
    }

    /// The integer expression `Left` is less than `Right`.
    fn "#<"(machine, left: Cell, right: Cell) {
        compare(machine, left, Relation::Less, right)
    }

    /// The integer expression `Left` is at most `Right`.
    fn "#=<"(machine, left: Cell, right: Cell) {
        compare(machine, left, Relation::LessEqual, right)
    }

    /// The integer expression `Left` is greater than `Right`.
    fn "#>"(machine, left: Cell, right: Cell) {
        compare(machine, left, Relation::Greater, right)
    }

    /// The integer expression `Left` is at least `Right`.
    fn "#>="(machine, left: Cell, right: Cell) {
        compare(machine, left, Relation::GreaterEqual, right)
    }

    /// The sum of `Vars` stands in `Relation`, such as `#=`, to `Total`.
    fn sum(machine, vars: Vec<Var>, relation: Cell, total: Cell) {
        weighted_sum(machine, vars.into_iter().map(|x| (Int::ONE, x)), relation, total)
    }

    /// The sum of `Vars`, each times its integer in `Factors`, stands in `Relation` to `Total`.
    fn scalar_product(machine, factors: Vec<Int>, vars: Vec<Var>, relation: Cell, total: Cell) {
        Ok(factors.len() == vars.len()
            && weighted_sum(machine, factors.into_iter().zip(vars), relation, total)?)
    }

    /// `P` and `Q` both hold or neither does. Each is a constraint, or a variable that is 0 or 1.
    fn "#<==>"(machine, p: Cell, q: Cell) {
        Ok((!p.is_var() || !q.is_var() || machine.unify(p, q))
            && connect(machine, p, Connective::Equivalent, q)?)
    }

    /// If `P` holds, so does `Q`.
    fn "#==>"(machine, p: Cell, q: Cell) {
        connect(machine, p, Connective::Implies, q)
    }

    /// If `Q` holds, so does `P`.
    fn "#<=="(machine, p: Cell, q: Cell) {
        connect(machine, q, Connective::Implies, p)
    }

    /// `P` and `Q` both hold.
    fn "#/\\"(machine, p: Cell, q: Cell) {
        connect(machine, p, Connective::And, q)
    }

    /// `P` or `Q` holds, or both.
    fn "#\\/"(machine, p: Cell, q: Cell) {
        connect(machine, p, Connective::Or, q)
    }

    /// Exactly one of `P` and `Q` holds.
    fn "#\\"(machine, p: Cell, q: Cell) {
        connect(machine, p, Connective::Xor, q)
    }

    /// `P` does not hold.
    fn "#\\"(machine, p: Cell) {
        let formula = FormulaReader::read(machine, Proposition::Not(1), &[p])?;
        machine.post_constraint(Constraint::Holds(formula))
    }
}
