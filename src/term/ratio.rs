//! Exact fractions. Those of `dashu-ratio` are reduced whenever they are made, which would cost a
//! greatest common divisor at each read from the heap.

use dashu_int::IBig;
use dashu_int::ops::{BitTest, DivEuclid, DivRem, Gcd};
use std::cmp::Ordering;
use std::fmt;

/// A fraction in lowest terms, whose denominator is positive and may be 1.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Ratio {
    numerator: IBig,
    denominator: IBig,
}

impl From<IBig> for Ratio {
    fn from(numerator: IBig) -> Ratio {
        Ratio { numerator, denominator: IBig::ONE }
    }
}

/// Two integers, not both zero, without the greatest factor that they share, and that factor.
fn cancelled(left: &IBig, right: &IBig) -> (IBig, IBig, IBig) {
    let common = if left.is_one() || right.is_one() { IBig::ONE } else { left.gcd(right).into() };
    if common.is_one() {
        return (left.clone(), right.clone(), common);
    }
    (left / &common, right / &common, common)
}

impl Ratio {
    /// There is none with a denominator of zero.
    pub fn new(numerator: IBig, denominator: IBig) -> Option<Ratio> {
        Some(Ratio::from(numerator).times(&Ratio::from(denominator).reciprocal()?))
    }

    /// For parts that share no factor, with the denominator positive.
    pub fn in_lowest_terms(numerator: IBig, denominator: IBig) -> Ratio {
        Ratio { numerator, denominator }
    }

    /// The value of a finite float.
    pub fn exactly(value: f64) -> Ratio {
        let (fraction, exponent) = libm::frexp(value);
        let (digits, exponent) = (IBig::from((fraction * 2f64.powi(53)) as i64), exponent - 53);
        let (up, down) = (exponent.max(0) as usize, (-exponent).max(0) as usize);
        let (numerator, denominator, _) = cancelled(&(digits << up), &(IBig::ONE << down));
        Ratio { numerator, denominator }
    }

    pub fn numerator(&self) -> &IBig {
        &self.numerator
    }

    pub fn denominator(&self) -> &IBig {
        &self.denominator
    }

    pub fn into_parts(self) -> (IBig, IBig) {
        (self.numerator, self.denominator)
    }

    pub fn bit_len(&self) -> usize {
        self.numerator.bit_len() + self.denominator.bit_len()
    }

    pub fn is_negative(&self) -> bool {
        self.numerator < IBig::ZERO
    }

    pub fn negated(self) -> Ratio {
        Ratio { numerator: -self.numerator, ..self }
    }

    pub fn reciprocal(self) -> Option<Ratio> {
        let (is_negative, Ratio { numerator, denominator }) = (self.is_negative(), self);
        match is_negative {
            _ if numerator.is_zero() => None,
            true => Some(Ratio { numerator: -denominator, denominator: -numerator }),
            false => Some(Ratio { numerator: denominator, denominator: numerator }),
        }
    }

    /// The parts, if a sum of their products cannot overflow.
    #[inline]
    fn small(&self) -> Option<(i64, i64)> {
        let part = |value| i32::try_from(value).ok().map(i64::from);
        Some((part(&self.numerator)?, part(&self.denominator)?))
    }

    fn reduced(top: i64, bottom: i64) -> Ratio {
        let common = if bottom == 1 { 1 } else { top.unsigned_abs().gcd(bottom as u64) as i64 };
        Ratio { numerator: (top / common).into(), denominator: (bottom / common).into() }
    }

    pub fn plus(&self, other: &Ratio) -> Ratio {
        if let Some(((a, b), (c, d))) = self.small().zip(other.small()) {
            return Ratio::reduced(a * d + c * b, b * d);
        }
        let (own, others, common) = cancelled(&self.denominator, &other.denominator);
        let sum = &self.numerator * &others + &other.numerator * &own;
        let (numerator, rest, _) = cancelled(&sum, &common);
        Ratio { numerator, denominator: own * others * rest }
    }

    pub fn times(&self, other: &Ratio) -> Ratio {
        if let Some(((a, b), (c, d))) = self.small().zip(other.small()) {
            return Ratio::reduced(a * c, b * d);
        }
        let (first, under_second, _) = cancelled(&self.numerator, &other.denominator);
        let (second, under_first, _) = cancelled(&other.numerator, &self.denominator);
        Ratio { numerator: first * second, denominator: under_first * under_second }
    }

    pub fn floor(&self) -> IBig {
        (&self.numerator).div_euclid(&self.denominator)
    }

    /// The nearest integer, with halves going away from zero.
    pub fn round(&self) -> IBig {
        (&self.numerator + self.numerator.signum() * (&self.denominator >> 1)) / &self.denominator
    }

    pub fn to_f64(&self) -> f64 {
        Ratio::quotient(&self.numerator, &self.denominator)
    }

    /// The float that is nearest to `top / bottom`: an infinity if that is too large.
    pub fn quotient(top: &IBig, bottom: &IBig) -> f64 {
        if top.bit_len().max(bottom.bit_len()) <= f64::MANTISSA_DIGITS as usize {
            return top.to_f64().value() / bottom.to_f64().value();
        }
        // The scaled quotient has bits to spare, and its last tells whether any were lost.
        let scale = 66 + bottom.bit_len() as i64 - top.bit_len() as i64;
        let (up, down) = (scale.max(0) as usize, (-scale).max(0) as usize);
        let (scaled, rest) = (top << up).div_rem(bottom << down);
        let lost = if rest.is_zero() { IBig::ZERO } else { scaled.signum() };
        let exponent = (-scale - 1).clamp(-5000, 5000) as i32;
        libm::scalbn(((scaled << 1) + lost).to_f64().value(), exponent)
    }

    pub fn compare(&self, other: &Ratio) -> Ordering {
        (&self.numerator * &other.denominator).cmp(&(&other.numerator * &self.denominator))
    }
}

impl fmt::Display for Ratio {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}r{}", self.numerator, self.denominator)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sums_and_products_are_in_lowest_terms() {
        let ratio = |top: i32, bottom: i32| Ratio::new(top.into(), bottom.into()).unwrap();
        let parts = || (-6..=6).flat_map(|top| [-4, 1, 2, 3, 6].map(|bottom| (top, bottom)));
        for ((a, b), (c, d)) in parts().flat_map(|left| parts().map(move |right| (left, right))) {
            assert_eq!(ratio(a, b).plus(&ratio(c, d)), ratio(a * d + c * b, b * d));
            assert_eq!(ratio(a, b).times(&ratio(c, d)), ratio(a * c, b * d));
            assert_eq!(
                ratio(a, b).round(),
                IBig::from((f64::from(a) / f64::from(b)).round() as i8)
            );
        }
    }

    #[test]
    fn parts_at_the_edge_of_the_quick_way_give_exact_results() {
        let edges = [i32::MIN, i32::MAX].map(i64::from).into_iter().flat_map(|it| it - 1..=it + 1);
        let parts = || {
            edges
                .clone()
                .flat_map(|top| edges.clone().map(move |bottom| [top, bottom].map(IBig::from)))
        };
        for [a, b] in parts() {
            for [c, d] in parts() {
                let ratio = |top, bottom| Ratio::new(top, bottom).unwrap();
                let (left, right) = (ratio(a.clone(), b.clone()), ratio(c.clone(), d.clone()));
                assert_eq!(left.plus(&right), ratio(&a * &d + &c * &b, &b * &d));
                assert_eq!(left.times(&right), ratio(&a * &c, &b * &d));
            }
        }
    }

    #[test]
    fn a_float_survives_being_made_exact() {
        for value in [0.0, 0.1, -1.0 / 3.0, 5e-324, f64::MAX, -1e-300, 123456789.125] {
            assert_eq!(Ratio::exactly(value).to_f64(), value);
        }
    }
}
