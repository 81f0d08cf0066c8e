//! The operations of expressions, and their values on integers.

use dashu_int::IBig;
use dashu_int::ops::UnsignedAbs;

use super::{Int, Outcome, Stop};

/// The largest power or shift that is worked out, in bits.
const MAX_BITS: usize = 1 << 28;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unary {
    Negate,
    Abs,
    Complement,
    MostSignificantBit,
    LeastSignificantBit,
    Popcount,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    /// `//`, which rounds towards zero.
    Quotient,
    /// `div`, which rounds down.
    Div,
    Mod,
    Rem,
    Power,
    Min,
    Max,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
}

impl Unary {
    pub const ALL: [Unary; 6] = {
        use Unary::*;
        [Negate, Abs, Complement, MostSignificantBit, LeastSignificantBit, Popcount]
    };

    pub fn name(self) -> &'static str {
        match self {
            Unary::Negate => "-",
            Unary::Abs => "abs",
            Unary::Complement => "\\",
            Unary::MostSignificantBit => "msb",
            Unary::LeastSignificantBit => "lsb",
            Unary::Popcount => "popcount",
        }
    }

    /// The least argument for which it is defined.
    pub fn least_argument(self) -> Int {
        match self {
            Unary::MostSignificantBit | Unary::LeastSignificantBit => Int::ONE,
            Unary::Popcount => Int::ZERO,
            _ => Int::NegativeInfinity,
        }
    }

    /// The value, or a conflict where there is none.
    pub fn apply(self, x: Int) -> Outcome<Int> {
        super::require(x >= self.least_argument())?;
        let count = |bits: usize| Int::from(bits as i64);
        Ok(match self {
            Unary::Negate => -x,
            Unary::Abs => x.abs(),
            Unary::Complement => -x - 1,
            Unary::MostSignificantBit => count(x.bit_len() - 1),
            Unary::LeastSignificantBit => count(x.to_big().trailing_zeros().unwrap_or(0)),
            Unary::Popcount => count(x.to_big().unsigned_abs().count_ones()),
        })
    }
}

impl Binary {
    pub const ALL: [Binary; 15] = {
        use Binary::*;
        [
            Add, Subtract, Multiply, Mod, Quotient, Div, Rem, Power, Min, Max, And, Or, Xor,
            ShiftLeft, ShiftRight,
        ]
    };

    pub fn name(self) -> &'static str {
        match self {
            Binary::Add => "+",
            Binary::Subtract => "-",
            Binary::Multiply => "*",
            Binary::Quotient => "//",
            Binary::Div => "div",
            Binary::Mod => "mod",
            Binary::Rem => "rem",
            Binary::Power => "^",
            Binary::Min => "min",
            Binary::Max => "max",
            Binary::And => "/\\",
            Binary::Or => "\\/",
            Binary::Xor => "xor",
            Binary::ShiftLeft => "<<",
            Binary::ShiftRight => ">>",
        }
    }

    pub fn divides(self) -> bool {
        matches!(self, Binary::Quotient | Binary::Div | Binary::Mod | Binary::Rem)
    }

    /// The value, or a conflict where there is none.
    pub fn apply(self, x: Int, y: Int) -> Outcome<Int> {
        super::require(!self.divides() || y != Int::ZERO)?;
        Ok(match self {
            Binary::Add => x + y,
            Binary::Subtract => x - y,
            Binary::Multiply if x.bit_len() + y.bit_len() > MAX_BITS => return Err(Stop::TooLarge),
            Binary::Multiply => x * y,
            Binary::Quotient => x.truncated_div(&y),
            Binary::Div => x.floor_div(&y),
            Binary::Mod => x.modulo(&y),
            Binary::Rem => x.clone() - x.truncated_div(&y) * y,
            Binary::Power => power(&x, &y, MAX_BITS)?,
            Binary::Min => x.min(y),
            Binary::Max => x.max(y),
            Binary::And => (x.to_big() & y.to_big()).into(),
            Binary::Or => (x.to_big() | y.to_big()).into(),
            Binary::Xor => (x.to_big() ^ y.to_big()).into(),
            Binary::ShiftLeft => shift_left(x, y)?,
            Binary::ShiftRight => shift_left(x, -y)?,
        })
    }
}

/// `base ^ exponent`, if it is an integer of about `max_bits` at most.
pub fn power(base: &Int, exponent: &Int, max_bits: usize) -> Outcome<Int> {
    match (base.to_i64(), exponent.signum()) {
        (Some(1), _) | (_, 0) => return Ok(Int::ONE),
        (Some(-1), _) => return Ok(Int::from(if exponent.is_odd() { -1 } else { 1 })),
        (_, -1) => return Err(Stop::Conflict),
        (Some(0), _) => return Ok(Int::ZERO),
        _ => {}
    }
    let fits = |exponent: &usize| exponent.saturating_mul(base.bit_len() - 1) <= max_bits;
    let exponent = exponent.to_size().filter(fits).ok_or(Stop::TooLarge)?;
    let small = base.to_i64().and_then(|base| base.checked_pow(exponent as u32));
    Ok(small.map_or_else(|| base.to_big().pow(exponent).into(), Int::Small))
}

fn shift_left(x: Int, distance: Int) -> Outcome<Int> {
    let bits = distance.clone().abs().to_size().unwrap_or(usize::MAX);
    let shifted: IBig = match distance.signum() {
        _ if x == Int::ZERO => return Ok(x),
        -1 => x.to_big() >> bits.min(x.bit_len() + 1),
        _ if bits > MAX_BITS => return Err(Stop::TooLarge),
        _ => x.to_big() << bits,
    };
    Ok(shifted.into())
}
