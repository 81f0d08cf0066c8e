//! Arithmetic on floats. A result gets a box only once something needs a term.

use super::Translator;
use super::arithmetic::Operand;
use super::paths::{Kind, Place};
use super::terms::KEPT_FOR_FLOATS;
use super::words::{TAG_BITS, WORD, Word};
use crate::arithmetic::{Binary, Unary};
use crate::compile::{Loc, Offset, Orders};
use crate::term::{Cell, Tag};
use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::immediates::Ieee64;
use cranelift_codegen::ir::{InstBuilder, MemFlagsData, Value, types};

const BOX_CELLS: usize = 2;

impl Translator<'_> {
    pub(super) fn boxed(&mut self, float: Value) -> Value {
        let (first, address) = self.take_cells(BOX_CELLS);
        self.store(address, 0, Cell::FLOAT_HEADER);
        self.store(address, WORD, float);
        self.add(first, Tag::Boxed as i64)
    }

    fn write_float(&mut self, dst: Loc, float: Value) {
        self.reserve(BOX_CELLS);
        self.write(dst, float, Kind::Unboxed);
        if self.path.unboxed_count() * BOX_CELLS > KEPT_FOR_FLOATS {
            self.read(dst);
        }
    }

    pub(super) fn put_float(&mut self, dst: Loc, bits: u64) {
        let float = self.cursor.ins().f64const(Ieee64::with_bits(bits));
        self.write_float(dst, float);
    }

    /// An operand as a float. Unless it was one for sure, also a value that is zero if it was not.
    fn float(&mut self, operand: Operand) -> (Value, Option<Value>) {
        let loc = match operand {
            Operand::Int(value) => {
                return (self.cursor.ins().f64const(f64::from(value)), Some(0.value(self)));
            }
            Operand::At(loc) => loc,
        };
        if let (Kind::Unboxed, Some(float)) = (self.kind(loc), self.path.get(Place::At(loc)).value)
        {
            return (float, None);
        }
        let (term, both) = (self.read(loc), self.block_like_this());
        let (term, other, unbound) = self.expect(term, |this, it| this.lacks_tag(it, Tag::Boxed));
        self.on(unbound, Self::bail);
        self.on(other, |this| {
            // Only an integer that converts exactly.
            let (is_other, value) =
                (this.lacks_tag(term, Tag::Int), this.shift_right(term, TAG_BITS));
            this.bail_if(is_other);
            let biased = this.add(value, -i64::from(i32::MIN));
            let is_large = this.is(biased, IntCC::UnsignedGreaterThan, i64::from(u32::MAX));
            this.bail_if(is_large);
            let results = [this.cursor.ins().fcvt_from_sint(types::F64, value), 0.value(this)];
            this.branch(both, &results);
        });
        let header = self.part(term, Tag::Boxed, 0);
        let is_other = self.differs(header, Cell::FLOAT_HEADER);
        self.bail_if(is_other);
        let bits = self.part(term, Tag::Boxed, 1);
        let results =
            [self.cursor.ins().bitcast(types::F64, MemFlagsData::new(), bits), 1.value(self)];
        self.branch(both, &results);
        self.enter(both);
        (self.cursor.func.dfg.append_block_param(both, types::F64), Some(self.param(both)))
    }

    /// The operands as floats, on the path where at least one was.
    fn floats<const N: usize>(&mut self, operands: [Operand; N]) -> [Value; N] {
        let floats = operands.map(|operand| self.float(operand));
        let were_floats: Option<Vec<_>> = floats.iter().map(|float| float.1).collect();
        if let Some(any) = were_floats.and_then(|it| it.into_iter().reduce(|a, b| self.or(a, b))) {
            let are_integers = self.equals(any, 0);
            self.bail_if(are_integers);
        }
        floats.map(|float| float.0)
    }

    /// The flags decide about a result that is not finite.
    fn float_result(&mut self, dst: Loc, float: Value) {
        let (size, most) = (self.cursor.ins().fabs(float), self.cursor.ins().f64const(f64::MAX));
        let is_unusual = self.cursor.ins().fcmp(FloatCC::UnorderedOrGreaterThan, size, most);
        self.bail_if(is_unusual);
        self.write_float(dst, float);
        self.go_on();
    }

    pub(super) fn float_binary(&mut self, function: Binary, dst: Loc, operands: [Operand; 2]) {
        let [x, y] = self.floats(operands);
        let ins = self.cursor.ins();
        let result = match function {
            Binary::Add => ins.fadd(x, y),
            Binary::Subtract => ins.fsub(x, y),
            Binary::Multiply => ins.fmul(x, y),
            _ => ins.fdiv(x, y),
        };
        self.float_result(dst, result);
    }

    pub(super) fn float_unary(&mut self, function: Unary, dst: Loc, src: Loc) {
        let [x] = self.floats([Operand::At(src)]);
        let ins = self.cursor.ins();
        let result = match function {
            Unary::Negate => ins.fneg(x),
            Unary::Abs => ins.fabs(x),
            Unary::Sqrt => ins.sqrt(x),
            _ => x,
        };
        self.float_result(dst, result);
    }

    pub(super) fn float_compare(
        &mut self,
        orders: Orders,
        operands: [Operand; 2],
        otherwise: Offset,
    ) {
        let [x, y] = self.floats(operands);
        let condition = match orders {
            Orders::LESS => FloatCC::LessThan,
            Orders::LESS_OR_EQUAL => FloatCC::LessThanOrEqual,
            Orders::EQUAL => FloatCC::Equal,
            Orders::UNEQUAL => FloatCC::NotEqual,
            Orders::GREATER_OR_EQUAL => FloatCC::GreaterThanOrEqual,
            _ => FloatCC::GreaterThan,
        };
        let holds = self.cursor.ins().fcmp(condition, x, y);
        self.decide(holds, otherwise);
    }
}
