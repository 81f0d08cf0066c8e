//! Operations on machine words, and on the tags of cells.

use super::Translator;
use crate::compile::Address;
use crate::term::{Cell, Tag};
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{InstBuilder, MemFlagsData, Value, types};

pub const WORD: i64 = size_of::<Cell>() as i64;
pub const TAG_BITS: i64 = 3;
pub const TAG_MASK: i64 = 7;

/// A value, or a constant.
pub trait Word: Copy {
    fn value(self, translator: &mut Translator) -> Value;
}

impl Word for Value {
    fn value(self, _: &mut Translator) -> Value {
        self
    }
}

impl Word for i64 {
    fn value(self, translator: &mut Translator) -> Value {
        translator.cursor.ins().iconst(types::I64, self)
    }
}

impl Word for Cell {
    fn value(self, translator: &mut Translator) -> Value {
        (self.bits() as i64).value(translator)
    }
}

impl Word for Address {
    fn value(self, translator: &mut Translator) -> Value {
        (self.to_cell().bits() as i64 - Tag::Int as i64).value(translator)
    }
}

macro_rules! operations {
    ($($name:ident $instruction:ident,)*) => {
        impl Translator<'_> {$(
            pub(super) fn $name(&mut self, left: impl Word, right: impl Word) -> Value {
                let (left, right) = (left.value(self), right.value(self));
                self.cursor.ins().$instruction(left, right)
            }
        )*}
    };
}

operations! {
    add iadd, subtract isub, multiply imul, and band, or bor, xor bxor, shift_left ishl,
    shift_right sshr, least smin, greatest smax,
}

impl Translator<'_> {
    pub(super) fn cell(&mut self, cell: Cell) -> Value {
        cell.value(self)
    }

    pub(super) fn is(&mut self, left: Value, condition: IntCC, right: impl Word) -> Value {
        let right = right.value(self);
        self.cursor.ins().icmp(condition, left, right)
    }

    pub(super) fn differs(&mut self, left: Value, right: impl Word) -> Value {
        self.is(left, IntCC::NotEqual, right)
    }

    pub(super) fn equals(&mut self, left: Value, right: impl Word) -> Value {
        self.is(left, IntCC::Equal, right)
    }

    pub(super) fn select(&mut self, condition: Value, then: impl Word, other: impl Word) -> Value {
        let (then, other) = (then.value(self), other.value(self));
        self.cursor.ins().select(condition, then, other)
    }

    pub(super) fn load(&mut self, address: Value, offset: i64) -> Value {
        self.cursor.ins().load(types::I64, MemFlagsData::trusted(), address, offset as i32)
    }

    pub(super) fn load_byte(&mut self, address: Value) -> Value {
        self.cursor.ins().uload8(types::I64, MemFlagsData::trusted(), address, 0)
    }

    pub(super) fn store(&mut self, address: Value, offset: i64, value: impl Word) {
        let value = value.value(self);
        self.cursor.ins().store(MemFlagsData::trusted(), value, address, offset as i32);
    }

    pub(super) fn field(&mut self, offset: usize) -> Value {
        self.load(self.path.machine, offset as i64)
    }

    pub(super) fn set_field(&mut self, offset: usize, value: impl Word) {
        self.store(self.path.machine, offset as i64, value);
    }

    /// The address of the item at `index` in the vector of words whose items are in `field`.
    pub(super) fn item(&mut self, field: usize, index: Value) -> Value {
        let (items, offset) = (self.field(field), self.shift_left(index, TAG_BITS));
        self.add(items, offset)
    }

    /// Not zero unless `cell` has `tag`.
    pub(super) fn lacks_tag(&mut self, cell: Value, tag: Tag) -> Value {
        let rest = if tag == Tag::Ref { cell } else { self.add(cell, -(tag as i64)) };
        self.and(rest, TAG_MASK)
    }

    /// Not zero unless `cell` is a variable.
    pub(super) fn is_nonvar(&mut self, cell: Value) -> Value {
        self.and(cell, TAG_MASK & !(Tag::Attributed as i64))
    }

    /// Not zero if `cell` has a tag that passes `test`.
    pub(super) fn has_tag_that(&mut self, cell: Value, test: impl Fn(Tag) -> bool) -> Value {
        let passing = (0..=TAG_MASK).filter(|&bits| test(Cell::from_bits(bits as u64).tag()));
        // A shift looks at six bits, so the mask is repeated for each value of the other three.
        let mask = passing.fold(0, |mask, bits| mask | 0x0101_0101_0101_0101_i64 << bits);
        let shifted = self.shift_right(mask, cell);
        self.and(shifted, 1)
    }

    /// The small integer whose value is `count`.
    pub(super) fn tagged(&mut self, count: Value) -> Value {
        let shifted = self.shift_left(count, TAG_BITS);
        self.add(shifted, Tag::Int as i64)
    }
}
