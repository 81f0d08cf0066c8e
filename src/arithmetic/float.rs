//! Functions on floats. An infinity or a NaN comes out only if one went in.

use super::{Binary, Unary};
use crate::error::{Error, Result};
use crate::term::Number;

pub fn from(number: &Number) -> Result<f64> {
    match number.to_f64() {
        value if value.is_infinite() && matches!(number, Number::Big(_)) => Err(overflow()),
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
    let result = match function {
        Round => return whole(x.round()),
        Truncate => return whole(x),
        Floor => return whole(x.floor()),
        Ceiling => return whole(x.ceil()),
        Log | Log2 | Log10 | Cot if x == 0.0 => return Err(undefined()),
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
        _ => return Err(Error::type_("integer", &Number::Float(x))),
    };
    checked(result, &[x])
}

#[inline]
pub fn binary(function: Binary, x: f64, y: f64) -> Result<Number> {
    use Binary::*;
    let result = match function {
        Divide if y == 0.0 && x != 0.0 => return Err(Error::evaluation("zero_divisor")),
        Power | IntegerPower if x == 0.0 && y < 0.0 => {
            return Err(Error::evaluation("zero_divisor"));
        }
        LogBase if x == 0.0 || y == 0.0 => return Err(undefined()),
        Add => x + y,
        Subtract => x - y,
        Multiply => x * y,
        Divide => x / y,
        Power | IntegerPower => x.powf(y),
        Atan2 => x.atan2(y),
        LogBase => y.ln() / x.ln(),
        CopySign => x.copysign(y),
        NextToward => libm::nextafter(x, y),
        _ => return Err(Error::type_("integer", &Number::Float(x))),
    };
    checked(result, &[x, y])
}
