//! Numbers, apart from how the heap stores them.

use super::Ratio;
use dashu_int::IBig;
use std::cmp::Ordering;

/// From here on, every float is a whole number.
const ALL_WHOLE: f64 = (1u64 << 52) as f64;

/// An integer of any size, a fraction or a float.
#[derive(Clone, PartialEq, Debug)]
pub enum Number {
    Int(i64),
    /// Never a value that fits `Int`: build it with `Number::from`.
    Big(IBig),
    Float(f64),
    /// Never a whole number: build it with `Number::from`.
    Ratio(Box<Ratio>),
}

impl From<Ratio> for Number {
    fn from(value: Ratio) -> Number {
        match value.denominator().is_one() {
            true => value.into_parts().0.into(),
            false => Number::Ratio(value.into()),
        }
    }
}

impl From<IBig> for Number {
    fn from(value: IBig) -> Number {
        i64::try_from(&value).map_or(Number::Big(value), Number::Int)
    }
}

impl From<i128> for Number {
    fn from(value: i128) -> Number {
        i64::try_from(value).map_or_else(|_| Number::Big(value.into()), Number::Int)
    }
}

impl Number {
    /// The nearest float: an infinity for a number that is too large.
    pub fn to_f64(&self) -> f64 {
        match self {
            Number::Int(value) => *value as f64,
            Number::Big(value) => value.to_f64().value(),
            Number::Float(value) => *value,
            Number::Ratio(value) => value.to_f64(),
        }
    }

    /// The integer, if this is one.
    pub fn to_integer(&self) -> Option<IBig> {
        match self {
            Number::Int(value) => Some(IBig::from(*value)),
            Number::Big(value) => Some(value.clone()),
            Number::Float(_) | Number::Ratio(_) => None,
        }
    }

    /// The exact value, unless this is a float.
    pub fn to_ratio(&self) -> Option<Ratio> {
        match self {
            Number::Ratio(value) => Some((**value).clone()),
            _ => self.to_integer().map(Ratio::from),
        }
    }

    /// The whole part of a finite float, exactly.
    pub fn truncated(value: f64) -> Number {
        if value.abs() < 9e18 {
            return Number::Int(value as i64);
        }
        let bits = value.to_bits();
        let mantissa = IBig::from(bits & ((1 << 52) - 1) | 1 << 52);
        let magnitude = mantissa << ((bits >> 52 & 0x7ff) as usize - 1075);
        Number::from(if value < 0.0 { -magnitude } else { magnitude })
    }

    /// Compares by value, exactly, except that a fraction equals the float that is nearest to it
    /// where floats have fractions. There is no answer for a NaN.
    pub fn compare(&self, other: &Number) -> Option<Ordering> {
        match (self, other) {
            (Number::Int(left), Number::Int(right)) => Some(left.cmp(right)),
            (Number::Big(left), Number::Big(right)) => Some(left.cmp(right)),
            (Number::Float(left), Number::Float(right)) => left.partial_cmp(right),
            (Number::Float(_), _) => other.compare(self).map(Ordering::reverse),
            (_, Number::Float(right)) if !right.is_finite() => 0.0.partial_cmp(right),
            (_, Number::Float(right)) => match self.to_f64().partial_cmp(right) {
                order if matches!(self, Number::Ratio(_)) && right.abs() < ALL_WHOLE => order,
                // Rounding may have hidden a difference.
                Some(Ordering::Equal) => self.compare(&Number::truncated(*right)),
                unequal => unequal,
            },
            (Number::Ratio(_), _) | (_, Number::Ratio(_)) => {
                Some(self.to_ratio()?.compare(&other.to_ratio()?))
            }
            _ => Some(self.to_integer().cmp(&other.to_integer())),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn integers_and_floats_compare_exactly() {
        let float = Number::Float(9007199254740992.0);
        assert_eq!(Number::Int(9007199254740993).compare(&float), Some(Ordering::Greater));
        assert_eq!(Number::truncated(-4.0e20), Number::from(-400_000_000_000_000_000_000_i128));
    }
}
