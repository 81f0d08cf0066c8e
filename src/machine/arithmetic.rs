//! The arithmetic instructions, when their operands are not both small integers.

use super::Machine;
use crate::arithmetic::Function;
use crate::compile::{Address, Orders};
use crate::error::{Error, Result};
use crate::term::{Cell, Number};

/// What the emulator does next: go on with a value, or go elsewhere.
type OrDivert<T> = std::result::Result<T, Address>;

impl Machine {
    #[inline]
    pub fn evaluate(&mut self, expression: Cell) -> Result<Number> {
        self.arithmetic.evaluate(&self.heap, &self.atoms, expression)
    }

    #[inline(always)]
    fn operand(&mut self, term: Cell, position: usize, at: Address) -> OrDivert<Number> {
        if self.has_pending() {
            return Err(self.wake(at));
        }
        self.evaluate(term).map_err(|error| self.raise_in_arithmetic(error, at, Some(position)))
    }

    #[inline(never)]
    pub(super) fn apply1(
        &mut self,
        function: Function,
        operand: Cell,
        at: Address,
    ) -> OrDivert<Cell> {
        let operands = [self.operand(operand, 0, at)?];
        self.apply(function, &operands, at)
    }

    #[inline(never)]
    pub(super) fn apply2(
        &mut self,
        function: Function,
        left: Cell,
        right: Cell,
        at: Address,
    ) -> OrDivert<Cell> {
        let operands = [self.operand(left, 0, at)?, self.operand(right, 1, at)?];
        self.apply(function, &operands, at)
    }

    #[inline(always)]
    fn apply(&mut self, function: Function, operands: &[Number], at: Address) -> OrDivert<Cell> {
        let value = self.arithmetic.apply(function, operands);
        let value = value.map_err(|error: Error| self.raise_in_arithmetic(error, at, None))?;
        if matches!(value, Number::Big(_)) {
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
        let (left, right) = (self.operand(left, 0, at)?, self.operand(right, 1, at)?);
        Ok(left.compare(&right).map_or(orders == Orders::UNEQUAL, |order| orders.contains(order)))
    }
}
