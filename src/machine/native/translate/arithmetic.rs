//! Arithmetic on small integers, which are added and compared with their tags on.

use super::Translator;
use super::paths::Kind;
use super::words::{TAG_BITS, TAG_MASK, Word};
use crate::arithmetic::{Binary, Unary};
use crate::compile::{Loc, Offset, Orders};
use crate::machine::native::{Operands, assist};
use crate::term::{Cell, Tag};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{Block, InstBuilder, Value};

const TAG: i64 = Tag::Int as i64;

#[derive(Clone, Copy)]
pub enum Operand {
    At(Loc),
    Int(i32),
}

pub fn condition_for(orders: Orders) -> IntCC {
    match orders {
        Orders::LESS => IntCC::SignedLessThan,
        Orders::LESS_OR_EQUAL => IntCC::SignedLessThanOrEqual,
        Orders::EQUAL => IntCC::Equal,
        Orders::UNEQUAL => IntCC::NotEqual,
        Orders::GREATER_OR_EQUAL => IntCC::SignedGreaterThanOrEqual,
        _ => IntCC::SignedGreaterThan,
    }
}

/// Where the cases go that are not the common one: to the emulator, or to a block that has help.
type Slow = Option<Block>;

impl Translator<'_> {
    pub(super) fn operand(&mut self, operand: Operand) -> Value {
        match operand {
            Operand::At(loc) => self.read(loc),
            Operand::Int(value) => self.cell(Cell::int(value.into())),
        }
    }

    fn go_slowly(&mut self, slow: Slow) {
        match slow {
            Some(block) => self.branch(block, &[]),
            None => self.bail(),
        }
    }

    fn slowly_if(&mut self, condition: Value, slow: Slow) {
        match slow {
            Some(_) => self.when(condition, |this| this.go_slowly(slow)),
            None => self.bail_if(condition),
        }
    }

    /// Goes on where the operand is a small integer, and lets `otherwise` end the other paths.
    pub(super) fn int(&mut self, operand: Operand, otherwise: impl Fn(&mut Self)) -> Value {
        let term = self.operand(operand);
        let Operand::At(loc) = operand else { return term };
        let term = match self.kind(loc) {
            kind if kind.is_int() => return term,
            Kind::Any => {
                let (term, other, unbound) =
                    self.expect(term, |this, it| this.lacks_tag(it, Tag::Int));
                self.on(other, &otherwise);
                self.on(unbound, &otherwise);
                term
            }
            _ => {
                let is_other = self.lacks_tag(term, Tag::Int);
                self.when(is_other, &otherwise);
                term
            }
        };
        self.learn(loc, term, Kind::Int);
        term
    }

    pub(super) fn int_or_bail(&mut self, loc: Loc) -> Value {
        self.int(Operand::At(loc), Self::bail)
    }

    /// If this instruction is known to meet other operands, or `must`, makes a path on which `then`
    /// gets the assistant's reply for them.
    fn slow_path(
        &mut self,
        must: bool,
        operands: [Operand; 2],
        then: impl FnOnce(&mut Self, Value),
    ) -> Slow {
        if !must && self.operands_met().is_none() {
            return None;
        }
        let operands = operands.map(|operand| self.operand(operand));
        let block = self.new_block(true);

        self.on(self.cold_path(block), |this| {
            let reply =
                this.assist(assist::compute, this.here, operands, this.live_before[this.here]);
            then(this, reply);
        });
        Some(block)
    }

    fn result(&mut self, dst: Loc, value: Value, kind: Kind) {
        self.write(dst, value, kind);
        self.go_on();
    }

    pub(super) fn binary(&mut self, function: Binary, dst: Loc, left: Loc, right: Operand) {
        use Binary::*;
        let operands = [Operand::At(left), right];
        if matches!(function, Add | Subtract | Multiply | Divide) && self.expects_floats(operands) {
            return self.float_binary(function, dst, operands);
        }
        let is_native = matches!(function, Add | Subtract | Multiply | Quotient | Div | Mod | Rem)
            || matches!(function, Min | Max | And | Or | Xor | ShiftLeft | ShiftRight);
        let slow =
            self.slow_path(!is_native, operands, |this, it| this.result(dst, it, Kind::Bound));
        if !is_native {
            return self.go_slowly(slow);
        }
        let [x, y] = operands.map(|operand| self.int(operand, |this| this.go_slowly(slow)));
        let constant = if let Operand::Int(value) = right { Some(i64::from(value)) } else { None };
        let untagged_right = |this: &mut Self| match constant {
            Some(value) => (value << TAG_BITS).value(this),
            None => this.add(y, -TAG),
        };
        let right_value = |this: &mut Self| match constant {
            Some(value) => value.value(this),
            None => this.shift_right(y, TAG_BITS),
        };
        let checked = |this: &mut Self, (value, overflows)| {
            this.slowly_if(overflows, slow);
            value
        };
        let value = match function {
            // Cranelift does not branch on the processor's flag for an overflow, so this is quicker.
            Add if let Some(value) = constant => {
                let step = value << TAG_BITS;
                let overflows = match step < 0 {
                    true => self.is(x, IntCC::SignedLessThan, i64::MIN - step),
                    false => self.is(x, IntCC::SignedGreaterThan, i64::MAX - step),
                };
                self.slowly_if(overflows, slow);
                self.add(x, step)
            }
            Add | Subtract => {
                let y = untagged_right(self);
                let ins = self.cursor.ins();
                let sum =
                    if function == Add { ins.sadd_overflow(x, y) } else { ins.ssub_overflow(x, y) };
                checked(self, sum)
            }
            Multiply | ShiftLeft => {
                let (x, mut y) = (self.add(x, -TAG), right_value(self));
                if function == ShiftLeft {
                    let is_far = self.is(y, IntCC::UnsignedGreaterThan, 62);
                    self.slowly_if(is_far, slow);
                    y = self.shift_left(1, y);
                }
                let product = self.cursor.ins().smul_overflow(x, y);
                let product = checked(self, product);
                self.add(product, TAG)
            }
            ShiftRight => {
                let y = right_value(self);
                let is_far = self.is(y, IntCC::UnsignedGreaterThan, 63);
                self.slowly_if(is_far, slow);
                let shifted = self.shift_right(x, y);
                self.or(shifted, TAG)
            }
            Min => self.least(x, y),
            Max => self.greatest(x, y),
            And => self.and(x, y),
            Or => self.or(x, y),
            Xor => {
                let y = untagged_right(self);
                self.xor(x, y)
            }
            _ => {
                let y = right_value(self);
                if constant.is_none_or(|value| value <= 0) {
                    let is_unusual = self.is(y, IntCC::SignedLessThanOrEqual, 0);
                    self.slowly_if(is_unusual, slow);
                }
                self.divided(function, x, y, constant.filter(|&it| it > 0))
            }
        };
        self.result(dst, value, Kind::Int);
    }

    /// `dividend` has its tag. `divisor` is positive, and may be known.
    fn divided(
        &mut self,
        function: Binary,
        dividend: Value,
        divisor: Value,
        known: Option<i64>,
    ) -> Value {
        let shift =
            known.filter(|it| it.count_ones() == 1).map(|it| i64::from(it.trailing_zeros()));
        let sign = self.shift_right(dividend, 63);
        match (function, shift) {
            (Binary::Mod, Some(shift)) => return self.and(dividend, (1 << (shift + TAG_BITS)) - 1),
            (Binary::Div | Binary::Quotient, Some(shift)) => {
                let bias = if function == Binary::Div { 0 } else { ((1 << shift) - 1) << TAG_BITS };
                let bias = self.and(sign, bias);
                let biased = self.add(dividend, bias);
                let shifted = self.shift_right(biased, shift);
                return self.or(shifted, TAG_MASK);
            }
            _ => {}
        }
        let x = self.shift_right(dividend, TAG_BITS);
        let quotient = match known.filter(|_| shift.is_none()) {
            Some(known) => {
                // The reciprocal has 63 bits, and is exact for every dividend of 61.
                let scale = 62 + known.ilog2() + 1;
                let reciprocal = (((1_u128 << scale) / known as u128 + 1) as i64).value(self);
                let high = self.cursor.ins().smulhi(x, reciprocal);
                let floor = self.shift_right(high, i64::from(scale) - 64);
                self.subtract(floor, sign)
            }
            None => self.cursor.ins().sdiv(x, divisor),
        };
        let product = self.multiply(quotient, divisor);
        let rest = self.subtract(x, product);
        let is_negative = self.shift_right(rest, 63);
        let value = match function {
            Binary::Quotient => quotient,
            Binary::Div => self.add(quotient, is_negative),
            Binary::Rem => rest,
            _ => {
                let correction = self.and(is_negative, divisor);
                self.add(rest, correction)
            }
        };
        self.tagged(value)
    }

    pub(super) fn unary(&mut self, function: Unary, dst: Loc, src: Loc) {
        use Unary::*;
        let operands = [Operand::At(src); 2];
        if matches!(function, Plus | Negate | Abs | Sqrt) && self.expects_floats(operands) {
            return self.float_unary(function, dst, src);
        }
        let is_native = matches!(function, Plus | Negate | Abs);
        let slow =
            self.slow_path(!is_native, operands, |this, it| this.result(dst, it, Kind::Bound));
        if !is_native {
            return self.go_slowly(slow);
        }
        let mut value = self.int(operands[0], |this| this.go_slowly(slow));
        if function != Plus {
            let twice = (2 * TAG).value(self);
            let (negated, overflows) = self.cursor.ins().ssub_overflow(twice, value);
            self.slowly_if(overflows, slow);
            value = if function == Abs { self.greatest(value, negated) } else { negated };
        }
        self.result(dst, value, Kind::Int);
    }

    pub(super) fn compare(&mut self, orders: Orders, left: Loc, right: Operand, otherwise: Offset) {
        let operands = [Operand::At(left), right];
        if self.expects_floats(operands) {
            return self.float_compare(orders, operands, otherwise);
        }
        let slow = self.slow_path(false, operands, |this, reply| this.by_reply(reply, otherwise));
        let [x, y] = operands.map(|operand| self.int(operand, |this| this.go_slowly(slow)));
        let holds = self.is(x, condition_for(orders), y);
        self.decide(holds, otherwise);
    }

    pub(super) fn guard(&mut self, left: Loc, right: Operand, targets: [Offset; 3]) {
        let [x, y] = [Operand::At(left), right].map(|operand| self.int(operand, Self::go_on));
        let [less, equal, greater] = targets;
        if less != equal {
            let is_less = self.is(x, IntCC::SignedLessThan, y);
            self.when(is_less, |this| this.jump(less));
        }
        if greater != equal {
            let is_greater = self.is(x, IntCC::SignedGreaterThan, y);
            self.when(is_greater, |this| this.jump(greater));
        }
        self.jump(equal);
    }

    fn expects_floats(&self, operands: [Operand; 2]) -> bool {
        let is_unboxed =
            |operand| matches!(operand, Operand::At(it) if self.kind(it) == Kind::Unboxed);
        operands.into_iter().any(is_unboxed) || self.operands_met() == Some(Operands::Floats)
    }
}
