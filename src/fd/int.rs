//! Integers of any size, with the two infinities that bound an open domain.

use std::cmp::Ordering;
use std::ops::{Add, Mul, Neg, Sub};

use dashu_int::IBig;
use dashu_int::ops::{BitTest, UnsignedAbs};

/// `Big` never holds a value that fits `Small`, so equality is structural.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Int {
    NegativeInfinity,
    Small(i64),
    Big(Box<IBig>),
    Infinity,
}

impl Int {
    pub const ZERO: Int = Int::Small(0);
    pub const ONE: Int = Int::Small(1);

    #[inline]
    pub fn is_finite(&self) -> bool {
        matches!(self, Int::Small(_) | Int::Big(_))
    }

    #[inline]
    pub fn to_i64(&self) -> Option<i64> {
        if let Int::Small(value) = self { Some(*value) } else { None }
    }

    pub fn to_size(&self) -> Option<usize> {
        self.to_i64()?.try_into().ok()
    }

    /// The value of a finite integer.
    pub fn to_big(&self) -> IBig {
        match self {
            Int::Small(value) => IBig::from(*value),
            Int::Big(value) => (**value).clone(),
            _ => unreachable!("an infinity has no value"),
        }
    }

    #[inline]
    pub fn signum(&self) -> i64 {
        match self {
            Int::NegativeInfinity => -1,
            Int::Small(value) => value.signum(),
            Int::Big(value) => (**value).cmp(&IBig::ZERO) as i64,
            Int::Infinity => 1,
        }
    }

    pub fn abs(self) -> Int {
        if self.signum() < 0 { -self } else { self }
    }

    pub fn is_odd(&self) -> bool {
        self.to_big().unsigned_abs().bit(0)
    }

    /// The number of bits in the magnitude of a finite integer.
    pub fn bit_len(&self) -> usize {
        match self {
            Int::Small(value) => (64 - value.unsigned_abs().leading_zeros()) as usize,
            _ => self.to_big().unsigned_abs().bit_len(),
        }
    }

    /// The quotient rounded down. An infinite divisor gives the limit of that quotient.
    #[inline]
    pub fn floor_div(&self, divisor: &Int) -> Int {
        match (self, divisor) {
            (Int::Small(a), Int::Small(b)) if *a != i64::MIN => Int::Small(floor_div(*a, *b)),
            _ => self.floor_div_wide(divisor),
        }
    }

    fn floor_div_wide(&self, divisor: &Int) -> Int {
        let sign = self.signum() * divisor.signum();
        if !self.is_finite() {
            return Int::infinity(sign);
        }
        if !divisor.is_finite() {
            return Int::Small(sign.min(0));
        }
        let (a, b) = (self.to_big(), divisor.to_big());
        let quotient = &a / &b;
        let rounded_up = sign < 0 && &quotient * b != a;
        Int::from(quotient - IBig::from(u8::from(rounded_up)))
    }

    pub fn ceil_div(&self, divisor: &Int) -> Int {
        -(-self.clone()).floor_div(divisor)
    }

    pub fn truncated_div(&self, divisor: &Int) -> Int {
        if self.signum() * divisor.signum() < 0 {
            self.ceil_div(divisor)
        } else {
            self.floor_div(divisor)
        }
    }

    /// The remainder with the sign of the divisor; both are finite.
    pub fn modulo(&self, divisor: &Int) -> Int {
        self.clone() - self.floor_div(divisor) * divisor
    }

    /// The `degree`th root of a non-negative integer, rounded down.
    pub fn floor_root(&self, degree: usize) -> Int {
        match self {
            Int::Infinity => Int::Infinity,
            Int::Small(value) if degree == 2 => Int::Small(value.isqrt()),
            _ if degree >= self.bit_len() => Int::Small(self.signum()),
            _ => Int::from(self.to_big().nth_root(degree)),
        }
    }

    fn infinity(sign: i64) -> Int {
        match sign {
            0 => Int::ZERO,
            1 => Int::Infinity,
            _ => Int::NegativeInfinity,
        }
    }

    /// Opposite infinities never meet: callers add lower bounds to lower bounds.
    #[cold]
    fn add_wide(&self, other: &Int) -> Int {
        match (self.is_finite(), other.is_finite()) {
            (true, true) => Int::from(self.to_big() + other.to_big()),
            (true, false) => other.clone(),
            (false, _) => self.clone(),
        }
    }

    #[cold]
    fn sub_wide(&self, other: &Int) -> Int {
        self.add_wide(&-other.clone())
    }

    /// Zero times an infinity is zero, as the bounds of a product need.
    #[cold]
    fn mul_wide(&self, other: &Int) -> Int {
        if self.is_finite() && other.is_finite() {
            Int::from(self.to_big() * other.to_big())
        } else {
            Int::infinity(self.signum() * other.signum())
        }
    }

    fn cmp_wide(&self, other: &Int) -> Ordering {
        let rank = |value: &Int| match value {
            Int::Small(_) => 0,
            Int::Big(_) => value.signum(),
            _ => 2 * value.signum(),
        };
        match (self, other) {
            (Int::Big(a), Int::Big(b)) => a.cmp(b),
            _ => rank(self).cmp(&rank(other)),
        }
    }
}

#[inline]
pub fn floor_div(dividend: i64, divisor: i64) -> i64 {
    let (quotient, remainder) = (dividend / divisor, dividend % divisor);
    quotient - i64::from(remainder != 0 && (remainder < 0) != (divisor < 0))
}

impl From<i64> for Int {
    #[inline]
    fn from(value: i64) -> Int {
        Int::Small(value)
    }
}

impl From<IBig> for Int {
    fn from(value: IBig) -> Int {
        i64::try_from(&value).map_or_else(|_| Int::Big(Box::new(value)), Int::Small)
    }
}

impl Ord for Int {
    #[inline]
    fn cmp(&self, other: &Int) -> Ordering {
        match (self, other) {
            (Int::Small(a), Int::Small(b)) => a.cmp(b),
            _ => self.cmp_wide(other),
        }
    }
}

impl PartialOrd for Int {
    #[inline]
    fn partial_cmp(&self, other: &Int) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Neg for Int {
    type Output = Int;

    #[inline]
    fn neg(self) -> Int {
        self * -1
    }
}

macro_rules! operator {
    ($operator:ident, $method:ident, $checked:ident, $wide:ident) => {
        impl $operator<&Int> for Int {
            type Output = Int;

            #[inline]
            fn $method(self, other: &Int) -> Int {
                if let (Int::Small(a), Int::Small(b)) = (&self, other)
                    && let Some(result) = a.$checked(*b)
                {
                    return Int::Small(result);
                }
                self.$wide(other)
            }
        }

        impl $operator for Int {
            type Output = Int;

            #[inline]
            fn $method(self, other: Int) -> Int {
                self.$method(&other)
            }
        }

        impl $operator<i64> for Int {
            type Output = Int;

            #[inline]
            fn $method(self, other: i64) -> Int {
                self.$method(&Int::Small(other))
            }
        }
    };
}

operator!(Add, add, checked_add, add_wide);
operator!(Sub, sub, checked_sub, sub_wide);
operator!(Mul, mul, checked_mul, mul_wide);
