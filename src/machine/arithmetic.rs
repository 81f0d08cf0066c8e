//! The arithmetic instructions, when their operands are not both small integers.

use super::Machine;
use crate::arithmetic::{Binary, Function, Unary};
use crate::compile::{Address, Orders};
use crate::error::{Error, Result};
use crate::term::{Cell, Number};
use dashu_int::ops::BitTest;

/// What the emulator does next: go on with a value, or go elsewhere.
type OrDivert<T> = std::result::Result<T, Address>;

impl Machine {
    #[inline]
    pub fn evaluate(&mut self, expression: Cell) -> Result<Number> {
        let value = self.arithmetic.evaluate(&self.heap, &self.program.atoms, expression);
        value.map_err(|error| self.real_cause(error))
    }

    #[inline(always)]
    pub fn compute(&mut self, function: Function, operands: &[Number]) -> Result<Number> {
        self.arithmetic.apply(function, operands).map_err(|error| self.real_cause(error))
    }

    /// A long step that was given up does not know whether for an interrupt or a time limit.
    #[cold]
    fn real_cause(&mut self, error: Error) -> Error {
        self.check_interrupts().err().unwrap_or(error)
    }

    /// The operands, if one is a float and the other converts to one exactly.
    #[inline(always)]
    fn as_floats(&self, left: Cell, right: Cell) -> Option<(f64, f64)> {
        let exact = |term: Cell| i32::try_from(term.as_int()?).ok().map(f64::from);
        match (self.heap.as_float(left), self.heap.as_float(right)) {
            (None, None) => None,
            (x, y) => Some((x.or_else(|| exact(left))?, y.or_else(|| exact(right))?)),
        }
    }

    #[inline(always)]
    fn operand(&mut self, term: Cell, position: usize, at: Address) -> OrDivert<Number> {
        if self.has_pending() {
            return Err(self.wake(at));
        }
        self.evaluate(term).map_err(|error| self.raise_in_arithmetic(error, at, Some(position)))
    }

    #[inline(never)]
    pub(super) fn apply1(&mut self, function: Unary, operand: Cell, at: Address) -> OrDivert<Cell> {
        let float = self.heap.as_float(operand);
        self.native.note_operands(at, float.is_some());
        if let Some(result) = float.and_then(|float| function.on_float(float)) {
            return Ok(self.heap.float(result));
        }
        let operands = [self.operand(operand, 0, at)?];
        self.apply(Function::Unary(function), &operands, at)
    }

    #[inline(never)]
    pub(super) fn apply2(
        &mut self,
        function: Binary,
        left: Cell,
        right: Cell,
        at: Address,
    ) -> OrDivert<Cell> {
        if let Some(result) =
            self.as_floats(left, right).and_then(|(x, y)| function.on_floats(x, y))
        {
            self.native.note_operands(at, true);
            return Ok(self.heap.float(result));
        }
        self.native.note_operands(at, false);
        let operands = [self.operand(left, 0, at)?, self.operand(right, 1, at)?];
        self.apply(Function::Binary(function), &operands, at)
    }

    #[inline(always)]
    fn apply(&mut self, function: Function, operands: &[Number], at: Address) -> OrDivert<Cell> {
        let value = self.compute(function, operands);
        let value = value.map_err(|error| self.raise_in_arithmetic(error, at, None))?;
        if matches!(&value, Number::Big(value) if value.bit_len() > 1 << 12)
            || matches!(&value, Number::Ratio(value) if value.bit_len() > 1 << 10)
        {
            // One such step can take long and fill much.
            self.request_safe_point();
        }
        Ok(self.heap.number(&value))
    }

    #[inline(never)]
    pub(super) fn compare_values(
        &mut self,
        orders: Orders,
        left: Cell,
        right: Cell,
        at: Address,
    ) -> OrDivert<bool> {
        if let Some(order) = self.as_floats(left, right).and_then(|(x, y)| x.partial_cmp(&y)) {
            self.native.note_operands(at, true);
            return Ok(orders.contains(order));
        }
        self.native.note_operands(at, false);
        if let Some(order) = self.heap.compare_big_integers(left, right) {
            return Ok(orders.contains(order));
        }
        let (left, right) = (self.operand(left, 0, at)?, self.operand(right, 1, at)?);
        Ok(left.compare(&right).map_or(orders == Orders::UNEQUAL, |order| orders.contains(order)))
    }
}
