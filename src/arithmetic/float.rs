//! Functions on floats. An infinity or a NaN comes out only if one went in, or if the flags ask
//! for it.

use super::{Binary, Function, Unary};
use crate::error::{Error, Result};
use crate::term::Number;

/// Which evaluation errors give an infinity or a NaN instead.
#[derive(Clone, Copy, Default)]
pub struct Lenience {
    pub overflow: bool,
    pub zero_divisor: bool,
    pub undefined: bool,
}

impl Lenience {
    /// What stands in for the `error` that `function` has raised.
    #[cold]
    pub fn forgive(self, function: Function, operands: &[Number], error: Error) -> Result<Number> {
        let result = match (function, operands) {
            (Function::Unary(function), [x]) => unchecked_unary(function, x.to_f64()),
            (Function::Binary(function), [x, y]) => {
                unchecked_binary(function, x.to_f64(), y.to_f64())
            }
            _ => None,
        };
        let is_forgiven = |value: &f64| match error.evaluation_fault() {
            Some(_) if value.is_nan() => self.undefined,
            Some("float_overflow") => self.overflow,
            fault => fault.is_some() && self.zero_divisor,
        };
        result
            .filter(|value| !value.is_finite())
            .filter(is_forgiven)
            .map(Number::Float)
            .ok_or(error)
    }
}

pub fn from(number: &Number) -> Result<f64> {
    match number.to_f64() {
        value if value.is_infinite() && !matches!(number, Number::Float(_)) => Err(overflow()),
        value => Ok(value),
    }
}

fn overflow() -> Error {
    Error::evaluation("float_overflow")
}

fn undefined() -> Error {
    Error::evaluation("undefined")
}

pub fn checked(result: f64, operands: &[f64]) -> Result<Number> {
    if result.is_nan() && !operands.iter().any(|operand| operand.is_nan()) {
        return Err(undefined());
    }
    if result.is_infinite() && operands.iter().all(|operand| operand.is_finite()) {
        return Err(overflow());
    }
    Ok(Number::Float(result))
}

pub fn unary(function: Unary, x: f64) -> Result<Number> {
    use Unary::*;
    let whole = |x: f64| if x.is_finite() { Ok(Number::truncated(x)) } else { Err(undefined()) };
    match function {
        Round => whole(x.round()),
        Truncate => whole(x),
        Floor => whole(x.floor()),
        Ceiling => whole(x.ceil()),
        Log | Log2 | Log10 | Cot if x == 0.0 => Err(undefined()),
        _ => checked(unchecked_unary(function, x).ok_or_else(|| no_integer(x))?, &[x]),
    }
}

fn no_integer(x: f64) -> Error {
    Error::type_("integer", &Number::Float(x))
}

#[inline]
pub fn unchecked_unary(function: Unary, x: f64) -> Option<f64> {
    use Unary::*;
    Some(match function {
        Negate => -x,
        Abs => x.abs(),
        Sign if x != 0.0 => x.signum(),
        Sign | Float => x,
        IntegerPart => x.trunc(),
        FractionalPart => x.fract(),
        Sqrt => x.sqrt(),
        Exp => x.exp(),
        Log => x.ln(),
        Log2 => x.log2(),
        Log10 => x.log10(),
        Sin => x.sin(),
        Cos => x.cos(),
        Tan => x.tan(),
        Cot => x.tan().recip(),
        Asin => x.asin(),
        Acos => x.acos(),
        Atan => x.atan(),
        Acot => x.recip().atan(),
        Sinh => x.sinh(),
        Cosh => x.cosh(),
        Tanh => x.tanh(),
        Asinh => libm::asinh(x),
        Acosh => libm::acosh(x),
        Atanh => libm::atanh(x),
        Lgamma => libm::lgamma(x),
        Erf => libm::erf(x),
        Erfc => libm::erfc(x),
        _ => return None,
    })
}

#[inline]
pub fn binary(function: Binary, x: f64, y: f64) -> Result<Number> {
    use Binary::*;
    match function {
        Divide if y == 0.0 && x != 0.0 => Err(Error::evaluation("zero_divisor")),
        Power | IntegerPower if x == 0.0 && y < 0.0 => Err(Error::evaluation("zero_divisor")),
        LogBase if x == 0.0 || y == 0.0 => Err(undefined()),
        _ => checked(unchecked_binary(function, x, y).ok_or_else(|| no_integer(x))?, &[x, y]),
    }
}

#[inline]
fn unchecked_binary(function: Binary, x: f64, y: f64) -> Option<f64> {
    use Binary::*;
    Some(match function {
        Add => x + y,
        Subtract => x - y,
        Multiply => x * y,
        Divide => x / y,
        Power | IntegerPower => x.powf(y),
        Atan2 => x.atan2(y),
        LogBase => y.ln() / x.ln(),
        CopySign => x.copysign(y),
        NextToward => libm::nextafter(x, y),
        _ => return None,
    })
}
