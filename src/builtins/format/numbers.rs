//! Numbers as the directives of `format/2` lay them out.

use crate::term::{Number, Ratio};
use dashu_int::IBig;

/// A float has no digits but zeros beyond this many decimals.
const EXACT_DECIMALS: usize = 1100;

/// An integer with a point before its last `decimals` digits, and the rest in groups.
pub fn integer(value: &IBig, decimals: usize, groups: Option<(usize, char)>) -> String {
    let text = value.to_string();
    let (sign, digits) = text.split_at(usize::from(text.starts_with('-')));
    let digits = "0".repeat((decimals + 1).saturating_sub(digits.len())) + digits;
    let (whole, fraction) = digits.split_at(digits.len() - decimals);
    let mut out = String::from(sign);
    for (index, digit) in whole.char_indices() {
        let starts_group = |size| index > 0 && (whole.len() - index).is_multiple_of(size);
        out.extend(groups.filter(|(size, _)| starts_group(*size)).map(|(_, mark)| mark));
        out.push(digit);
    }
    if decimals > 0 { out + "." + fraction } else { out }
}

/// `~f`: exact for rationals of any size.
pub fn fixed(number: &Number, decimals: usize) -> String {
    if let Some(value) = number.to_integer() {
        let point = if decimals > 0 { "." } else { "" };
        return format!("{value}{point}{}", "0".repeat(decimals));
    }
    if let Number::Ratio(value) = number {
        let rounded = shifted(value, decimals as isize).round();
        let lost_sign = if value.is_negative() && rounded.is_zero() { "-" } else { "" };
        return lost_sign.to_string() + &integer(&rounded, decimals, None);
    }
    let (value, exact) = (number.to_f64(), decimals.min(EXACT_DECIMALS));
    not_finite(number).unwrap_or_else(|| format!("{value:.exact$}") + &"0".repeat(decimals - exact))
}

/// `~e`, as C's `printf` has it.
pub fn scientific(number: &Number, decimals: usize) -> String {
    not_finite(number).unwrap_or_else(|| {
        let (digits, exponent) = split_exponent(number, decimals);
        format!("{digits}e{exponent:+03}")
    })
}

/// `~g`: the shorter of the other two, with no trailing zeros.
pub fn general(number: &Number, significant: usize) -> String {
    let trimmed = |digits: String| match digits.contains('.') {
        true => digits.trim_end_matches('0').trim_end_matches('.').to_string(),
        false => digits,
    };
    not_finite(number).unwrap_or_else(|| {
        let decimals = significant.clamp(1, EXACT_DECIMALS) - 1;
        let (digits, exponent) = split_exponent(number, decimals);
        match decimals.checked_add_signed(-exponent).filter(|_| exponent >= -4) {
            Some(decimals) => trimmed(fixed(number, decimals)),
            None => format!("{}e{exponent:+03}", trimmed(digits)),
        }
    })
}

fn split_exponent(number: &Number, decimals: usize) -> (String, isize) {
    if let (Number::Big(_) | Number::Ratio(_), Some(value)) = (number, number.to_ratio()) {
        let length = |value: &IBig| value.to_string().trim_start_matches('-').len() as isize;
        // The first guess is at most two too low.
        let mut exponent = length(value.numerator()) - length(value.denominator()) - 1;
        loop {
            let digits = shifted(&value, decimals as isize - exponent).round();
            if length(&digits) <= decimals as isize + 1 {
                return (integer(&digits, decimals, None), exponent);
            }
            exponent += 1;
        }
    }
    let (value, exact) = (number.to_f64(), decimals.min(EXACT_DECIMALS));
    let text = format!("{value:.exact$e}");
    let (digits, exponent) = text.split_once('e').expect("a finite float has an exponent");
    (digits.to_string() + &"0".repeat(decimals - exact), exponent.parse().expect("an integer"))
}

/// `value` with its point moved `places` to the right.
fn shifted(value: &Ratio, places: isize) -> Ratio {
    let [up, down] = [places, -places].map(|places| IBig::from(10).pow(places.max(0) as usize));
    value.times(&Ratio::in_lowest_terms(up, down))
}

fn not_finite(number: &Number) -> Option<String> {
    let &Number::Float(value) = number else { return None };
    (!value.is_finite()).then(|| value.to_string().to_lowercase())
}
