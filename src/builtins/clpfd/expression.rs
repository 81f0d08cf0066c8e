//! Reading arithmetic expressions.

use super::Guard;
use crate::error::{Error, Result};
use crate::fd::{Binary, Expression, Relation, Token, Unary};
use crate::machine::Machine;
use crate::term::{Atom, Cell, Tag};

/// How deep [`small_value`] looks.
const SHALLOW: u32 = 6;

pub fn relation(name: &str) -> Option<Relation> {
    Relation::ALL.into_iter().find(|relation| relation.name() == name)
}

#[inline]
fn binary(machine: &Machine, name: Atom) -> Option<Binary> {
    match name {
        Atom::PLUS => Some(Binary::Add),
        Atom::MINUS => Some(Binary::Subtract),
        Atom::STAR => Some(Binary::Multiply),
        _ => Binary::ALL
            .into_iter()
            .find(|operation| operation.name() == machine.program.atoms.text(name)),
    }
}

/// The value of a short ground expression of small integers, for which the solver is not needed.
#[inline]
pub fn small_value(machine: &Machine, term: Cell) -> Option<i64> {
    fn compound(machine: &Machine, term: Cell, depth: u32) -> Option<i64> {
        let &[left, right] = machine.heap.args(term) else { return None };
        let (left, right) = (value(machine, left, depth)?, value(machine, right, depth)?);
        match binary(machine, machine.heap.struct_functor(term).name())? {
            Binary::Add => left.checked_add(right),
            Binary::Subtract => left.checked_sub(right),
            Binary::Multiply => left.checked_mul(right),
            Binary::Power | Binary::ShiftLeft | Binary::ShiftRight if right.unsigned_abs() > 64 => {
                None
            }
            operation => operation.apply(left.into(), right.into()).ok()?.to_i64(),
        }
    }
    #[inline(always)]
    fn value(machine: &Machine, term: Cell, depth: u32) -> Option<i64> {
        let term = machine.heap.deref(term);
        if term.tag() == Tag::Struct && depth > 0 {
            compound(machine, term, depth - 1)
        } else {
            term.as_int()
        }
    }
    value(machine, term, SHALLOW)
}

pub fn expression(machine: &mut Machine, whole: Cell) -> Result<Expression> {
    // Operations come first and right operands before left ones: postfix order, backwards.
    let (mut tokens, mut left_operands, mut guard) =
        (Vec::with_capacity(8), Vec::new(), Guard::new(whole));
    let mut next = Some(whole);
    while let Some(term) = next.take().or_else(|| left_operands.pop()) {
        guard.step(machine)?;
        let term = machine.heap.deref(term);
        if term.is_var() {
            tokens.push(Token::Var(machine.solver_var(term)?));
            continue;
        }
        if let Some(value) = machine.heap.as_solver_int(term) {
            tokens.push(Token::Int(value));
            continue;
        }
        let unknown = || unknown_operation(machine, term);
        let name = machine.heap.functor(term).ok_or_else(unknown)?.name();
        match *machine.heap.args(term) {
            [left, right] => {
                tokens.push(Token::Binary(binary(machine, name).ok_or_else(unknown)?));
                left_operands.push(left);
                next = Some(right);
            }
            [operand] if matches!(machine.program.atoms.text(name), "?" | "#") => {
                tokens.push(Token::Var(machine.solver_var(operand)?))
            }
            [operand] => {
                let operation = Unary::ALL
                    .into_iter()
                    .find(|operation| operation.name() == machine.program.atoms.text(name));
                tokens.push(Token::Unary(operation.ok_or_else(unknown)?));
                next = Some(operand);
            }
            _ => return Err(unknown()),
        }
    }
    tokens.reverse();
    Ok(tokens)
}

#[cold]
fn unknown_operation(machine: &Machine, term: Cell) -> Error {
    let error = Error::domain("clpfd_expression", term);
    match machine.parts(term) {
        Some(("/", [_, _])) => {
            error.because("constraints are over integers: divide with // or div")
        }
        Some(("**", [_, _])) => error.because("a power in a constraint is written with ^"),
        _ => error,
    }
}
