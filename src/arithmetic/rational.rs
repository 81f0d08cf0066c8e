//! Functions on rationals, of which the integers are some.

use super::{Arithmetic, Binary, Unary, float, integer};
use crate::error::{Error, Result};
use crate::term::{Number, Ratio};
use dashu_int::IBig;
use dashu_int::ops::BitTest;

/// The flags that say when a result is a rational.
#[derive(Clone, Copy, Default)]
pub struct Rationals {
    /// Whether `/` and negative powers of integers are exact.
    pub preferred: bool,
    /// How many bytes one may take.
    pub max_size: Option<usize>,
    /// Whether one that takes more becomes a float, and not an error.
    pub overflow_to_float: bool,
}

fn ratio(number: &Number) -> Result<Ratio> {
    number.to_ratio().ok_or_else(|| Error::type_("rational", number))
}

fn reciprocal(value: Ratio) -> Result<Ratio> {
    value.reciprocal().ok_or_else(|| Error::evaluation("zero_divisor"))
}

pub fn unary(function: Unary, operand: &Number) -> Result<Number> {
    use Unary::*;
    let x = ratio(operand)?;
    let whole = || x.numerator() / x.denominator();
    Ok(match function {
        Abs if !x.is_negative() => x.into(),
        Negate | Abs => x.negated().into(),
        Sign => x.numerator().signum().into(),
        Numerator => x.into_parts().0.into(),
        Denominator => x.into_parts().1.into(),
        Round => x.round().into(),
        Floor => x.floor().into(),
        Ceiling => (-x.negated().floor()).into(),
        Truncate | IntegerPart => whole().into(),
        FractionalPart => x.plus(&(-whole()).into()).into(),
        _ => unreachable!("{function:?} has no exact result"),
    })
}

/// `rational/1` or `rationalize/1` of a float.
pub fn from_float(function: Unary, value: f64) -> Result<Number> {
    if !value.is_finite() {
        let fault = if value.is_nan() { "undefined" } else { "rational_overflow" };
        return Err(Error::evaluation(fault));
    }
    let simple = if function == Unary::Rationalize { convergent(value.abs()) } else { None };
    let signed = simple.map(|simple| if value < 0.0 { simple.negated() } else { simple });
    Ok(signed.unwrap_or_else(|| Ratio::exactly(value)).into())
}

/// The first convergent of a float's continued fraction that rounds to it.
fn convergent(value: f64) -> Option<Ratio> {
    /// Denominators grow at least as the Fibonacci numbers do, so more terms add no precision.
    const MOST_TERMS: usize = 80;
    let (mut older, mut newer) = ([IBig::ZERO, IBig::ONE], [IBig::ONE, IBig::ZERO]);
    let mut rest = value;
    for _ in 0..MOST_TERMS {
        let whole = rest.is_finite().then(|| Number::truncated(rest))?.to_integer()?;
        let next = [0, 1].map(|part| &whole * &newer[part] + &older[part]);
        if Ratio::quotient(&next[0], &next[1]) == value {
            let [numerator, denominator] = next;
            return Some(Ratio::in_lowest_terms(numerator, denominator));
        }
        (older, newer, rest) = (newer, next, rest.fract().recip());
    }
    None
}

impl Arithmetic {
    /// A function of two operands, of which one is a fraction or whose result may be.
    #[inline(never)]
    pub(super) fn on_rationals(
        &self,
        function: Binary,
        left: &Number,
        right: &Number,
    ) -> Result<Number> {
        use Binary::*;
        let exact = |step, y| self.step(step, ratio(left)?, y).map(Number::from);
        let result = match function {
            Add => exact(Ratio::plus, ratio(right)?),
            Subtract => exact(Ratio::plus, ratio(right)?.negated()),
            Multiply => exact(Ratio::times, ratio(right)?),
            Divide | RationalDivide => exact(Ratio::times, reciprocal(ratio(right)?)?),
            Power | IntegerPower => self.rational_power(left, right),
            CopySign if ratio(left)?.is_negative() == right.to_f64().is_sign_negative() => {
                Ok(left.clone())
            }
            CopySign => unary(Unary::Negate, left),
            _ => return integer::binary(self, function, left, right),
        }?;
        match (&result, self.rationals.max_size) {
            (Number::Ratio(value), Some(most)) if value.bit_len().div_ceil(8) > most => {
                if !self.rationals.overflow_to_float {
                    return Err(Error::resource("max_rational_size"));
                }
                float::from(&result).map(Number::Float)
            }
            _ => Ok(result),
        }
    }

    fn step(&self, step: fn(&Ratio, &Ratio) -> Ratio, x: Ratio, y: Ratio) -> Result<Ratio> {
        let bits = x.bit_len() + y.bit_len();
        self.check_size(bits as f64)?;
        self.patience.wait_for(bits, move || step(&x, &y))
    }

    /// Exact where the base has an exact root.
    fn rational_power(&self, left: &Number, right: &Number) -> Result<Number> {
        let is_exact = |it: &Ratio| !matches!(left, Number::Float(_)) || !it.denominator().is_one();
        let Some(exponent) = right.to_ratio().filter(is_exact) else {
            return float::binary(Binary::Power, float::from(left)?, float::from(right)?);
        };
        let (times, degree) = exponent.into_parts();
        if left.to_f64() < 0.0 && !degree.bit(0) {
            return Err(Error::evaluation("undefined"));
        }
        let root = match left.to_ratio() {
            Some(base) if !degree.is_one() => self.exact_root(base, &degree)?,
            base => base,
        };
        match root {
            Some(root) if times < IBig::ZERO => self.raised(reciprocal(root)?, &-times),
            Some(root) => self.raised(root, &times),
            None => {
                let base = float::from(left)?;
                let size = float::binary(Binary::Power, base.abs(), float::from(right)?)?.to_f64();
                return Ok(Number::Float(if base < 0.0 && times.bit(0) { -size } else { size }));
            }
        }
        .map(Number::from)
    }

    fn exact_root(&self, base: Ratio, degree: &IBig) -> Result<Option<Ratio>> {
        fn rounded_roots(base: &Ratio, degree: &Ratio) -> Ratio {
            let root = |part: &IBig| match usize::try_from(degree.numerator()) {
                Ok(degree) if degree <= part.bit_len() => part.nth_root(degree),
                _ => part.signum(),
            };
            Ratio::in_lowest_terms(root(base.numerator()), root(base.denominator()))
        }
        if base.is_negative() && !degree.bit(0) {
            return Ok(None);
        }
        let root = self.step(rounded_roots, base.clone(), degree.clone().into())?;
        Ok((self.raised(root.clone(), degree)? == base).then_some(root))
    }

    /// To a power that is not negative.
    fn raised(&self, base: Ratio, times: &IBig) -> Result<Ratio> {
        let raise = |part| integer::integer(&integer::power(self, part, times.clone())?);
        let (numerator, denominator) = base.into_parts();
        Ok(Ratio::in_lowest_terms(raise(numerator)?, raise(denominator)?))
    }
}
