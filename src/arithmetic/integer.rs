//! Functions on integers of any size.

use super::{Arithmetic, Binary, Unary, float};
use crate::error::{Error, Result};
use crate::term::{Number, Ratio};
use dashu_int::fast_div::ConstDivisor;
use dashu_int::ops::{Abs, BitTest, DivRem, Gcd, UnsignedAbs};
use dashu_int::{IBig, UBig};
use std::borrow::Cow;

pub fn integer(number: &Number) -> Result<IBig> {
    number.to_integer().ok_or_else(|| Error::type_("integer", number))
}

#[inline]
fn borrowed(number: &Number) -> Result<Cow<'_, IBig>> {
    if let Number::Big(value) = number {
        Ok(Cow::Borrowed(value))
    } else {
        integer(number).map(Cow::Owned)
    }
}

fn natural(number: &Number) -> Result<UBig> {
    UBig::try_from(integer(number)?).map_err(|_| Error::domain("not_less_than_zero", number))
}

fn positive(number: &Number) -> Result<UBig> {
    let value = UBig::try_from(integer(number)?).ok().filter(|value| !value.is_zero());
    value.ok_or_else(|| Error::domain("not_less_than_one", number))
}

fn is_negative(value: &IBig) -> bool {
    value.sign() == dashu_int::Sign::Negative
}

pub fn unary(function: Unary, operand: &Number) -> Result<Number> {
    let count = |bits: usize| IBig::from(bits);
    Ok(Number::from(match function {
        Unary::Negate => -integer(operand)?,
        Unary::Abs => integer(operand)?.abs(),
        Unary::Sign => integer(operand)?.signum(),
        Unary::Complement => !integer(operand)?,
        Unary::Successor => integer(operand)? + 1,
        Unary::Msb => count(positive(operand)?.bit_len() - 1),
        Unary::Lsb => count(positive(operand)?.trailing_zeros().unwrap_or(0)),
        Unary::Popcount => count(natural(operand)?.count_ones()),
        Unary::FractionalPart => IBig::ZERO,
        // Rounding an integer, in any direction.
        _ => integer(operand)?,
    }))
}

pub fn binary(
    arithmetic: &Arithmetic,
    function: Binary,
    left: &Number,
    right: &Number,
) -> Result<Number> {
    use Binary::*;
    let (x, y) = (borrowed(left)?, borrowed(right)?);
    let (x, y) = (&*x, &*y);
    let bits = x.bit_len().min(y.bit_len());
    let patiently = |step: fn(&IBig, &IBig) -> IBig| arithmetic.patience.apply(bits, [x, y], step);
    Ok(Number::from(match function {
        Divide | Quotient | Div | Mod | Rem if y.is_zero() => {
            return Err(Error::evaluation("zero_divisor"));
        }
        Divide => return arithmetic.patience.apply(bits, [x, y], divide)?,
        Power | IntegerPower => return power(arithmetic, x.clone(), y.clone()),
        Add => x + y,
        Subtract => x - y,
        Multiply => {
            arithmetic.check_size((x.bit_len() + y.bit_len()) as f64)?;
            patiently(|x, y| x * y)?
        }
        Quotient => patiently(|x, y| x / y)?,
        Rem => patiently(|x, y| x % y)?,
        Div => patiently(|x, y| {
            let (quotient, rest) = x.div_rem(y);
            quotient - u8::from(is_rounded_up(&rest, y))
        })?,
        Mod => patiently(|x, y| {
            let rest = x % y;
            if is_rounded_up(&rest, y) { rest + y } else { rest }
        })?,
        ShiftLeft => shift_left(arithmetic, x.clone(), y.clone())?,
        ShiftRight => shift_left(arithmetic, x.clone(), -y)?,
        And => x & y,
        Or => x | y,
        Xor => x ^ y,
        Gcd | Lcm if x.is_zero() && y.is_zero() => IBig::ZERO,
        Gcd => patiently(|x, y| x.gcd(y).into())?,
        Lcm => patiently(|x, y| (x / IBig::from(x.gcd(y)) * y).abs())?,
        GetBit => {
            let (value, bit) = (natural(left)?, usize::try_from(natural(right)?));
            u8::from(bit.is_ok_and(|bit| value.bit(bit))).into()
        }
        Min | Max | Atan2 | LogBase | CopySign | NextToward | RationalDivide => {
            unreachable!("{function:?} does not need integers")
        }
    }))
}

impl Arithmetic {
    pub(super) fn check_size(&self, bits: f64) -> Result<()> {
        if bits > self.max_bits as f64 {
            return Err(Error::out_of_memory().because("the number would be too large"));
        }
        Ok(())
    }
}

/// Whether a division that left `rest` was rounded up, as it truncates.
fn is_rounded_up(rest: &IBig, divisor: &IBig) -> bool {
    !rest.is_zero() && is_negative(rest) != is_negative(divisor)
}

/// An integer if the division is exact, and else the nearest float.
fn divide(x: &IBig, y: &IBig) -> Result<Number> {
    let (quotient, rest) = x.div_rem(y);
    if rest.is_zero() {
        return Ok(quotient.into());
    }
    let (top, bottom) = (x.to_f64().value(), y.to_f64().value());
    if top.is_finite() && bottom.is_finite() {
        return Ok(Number::Float(top / bottom));
    }
    float::checked(Ratio::quotient(x, y), &[])
}

pub fn power(arithmetic: &Arithmetic, base: IBig, exponent: IBig) -> Result<Number> {
    let magnitude = (&base).unsigned_abs();
    if magnitude.is_one() {
        return Ok(if exponent.bit(0) { base } else { IBig::ONE }.into());
    }
    if is_negative(&exponent) {
        if arithmetic.iso && !base.is_zero() {
            return Err(Error::type_("float", &Number::from(base)));
        }
        return float::binary(Binary::Power, base.to_f64().value(), exponent.to_f64().value());
    }
    if base.is_zero() {
        return Ok(Number::Int(exponent.is_zero().into()));
    }
    let bits_each = magnitude.to_f64().value().log2().min(magnitude.bit_len() as f64);
    let bits = bits_each * exponent.to_f64().value();
    arithmetic.check_size(bits)?;
    let exponent = usize::try_from(exponent).map_err(|_| Error::out_of_memory())?;
    Ok(arithmetic.patience.wait_for(bits as usize / 2, move || base.pow(exponent))?.into())
}

fn shift_left(arithmetic: &Arithmetic, value: IBig, places: IBig) -> Result<IBig> {
    let distance = usize::try_from((&places).unsigned_abs()).unwrap_or(usize::MAX);
    if is_negative(&places) || value.is_zero() {
        let distance = distance.min(value.bit_len() + 1);
        return Ok(value >> distance);
    }
    arithmetic.check_size(value.bit_len() as f64 + distance as f64)?;
    Ok(value << distance)
}

pub fn power_modulo(
    arithmetic: &Arithmetic,
    base: &Number,
    exponent: &Number,
    modulus: &Number,
) -> Result<Number> {
    let (base, exponent) = (natural(base)?, natural(exponent)?);
    let modulus = positive(modulus)?;
    if modulus.is_one() {
        return Ok(Number::Int(0));
    }
    let bits = modulus.bit_len().saturating_mul(exponent.bit_len()) / 8;
    let step = move || ConstDivisor::new(modulus).reduce(base).pow(&exponent).residue();
    Ok(IBig::from(arithmetic.patience.wait_for(bits, step)?).into())
}

pub fn random_below(random: &mut fastrand::Rng, bound: &Number) -> Result<Number> {
    if let &Number::Int(bound @ 1..) = bound {
        return Ok(Number::Int(random.i64(0..bound)));
    }
    let bound = positive(bound)?;
    // The spare bytes make the bias of the remainder negligible.
    let mut bytes = vec![0; bound.bit_len() / 8 + 16];
    random.fill(&mut bytes);
    Ok(IBig::from(UBig::from_le_bytes(&bytes) % bound).into())
}
