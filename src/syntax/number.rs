//! Numbers as text.

use super::chars::is_alphanumeric;
use super::lexer::skip_layout;
use super::quoted::{self, Lexed};
use crate::term::{Number, Ratio};
use dashu_int::IBig;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_while1};
use nom::character::complete::{anychar, char, digit1, one_of, u32 as small_decimal};
use nom::combinator::{cond, fail, opt, recognize, value, verify};
use nom::multi::many0_count;
use nom::sequence::{preceded, terminated};
use nom::{Err, Parser};
use std::fmt::Write;

/// The number that `text` spells, after any layout and one sign.
pub fn parse_number(text: &str, iso: bool) -> Option<Number> {
    let text = skip_layout(text);
    let (text, negative) = match text.strip_prefix('-') {
        Some(rest) => (if iso { skip_layout(rest) } else { rest }, true),
        None => (text.strip_prefix('+').filter(|_| !iso).unwrap_or(text), false),
    };
    let (rest, number) = unsigned_number(text, iso).ok()?;
    rest.is_empty().then(|| if negative { negated(number) } else { number })
}

pub(super) fn negated(number: Number) -> Number {
    match number {
        Number::Int(value) => Number::from(-i128::from(value)),
        Number::Big(value) => Number::from(-value),
        Number::Float(value) => Number::Float(-value),
        Number::Ratio(value) => value.negated().into(),
    }
}

/// A number with no sign. A float that is too large is a `Failure`.
#[inline]
pub(super) fn unsigned_number(text: &str, iso: bool) -> Lexed<'_, Number> {
    let (rest, whole) = digit1(text)?;
    if !rest.starts_with(['.', '\'', '_', 'e', 'E', 'x', 'o', 'b', 'r']) {
        return Ok((rest, integer(whole, 10)));
    }
    alt((
        preceded(tag("0'"), |text| character_code(text, iso)),
        |text| with_radix(text, iso),
        |text| float(text, iso),
        |text| fraction(text, iso),
        |text| digits(text, 10, iso),
    ))
    .parse(text)
}

fn character_code(text: &str, iso: bool) -> Lexed<'_, Number> {
    let plain = |&next: &char| next != '\\' && !(iso && (next == '\'' || next.is_control()));
    alt((value('\'', tag("''")), |text| quoted::escape(text, iso), verify(anychar, plain)))
        .map(|character| Number::Int(character as i64))
        .parse(text)
}

fn with_radix(text: &str, iso: bool) -> Lexed<'_, Number> {
    let stated =
        verify(terminated(small_decimal, char('\'')), |radix| !iso && (2..=36).contains(radix));
    let (text, radix) =
        alt((value(16, tag("0x")), value(8, tag("0o")), value(2, tag("0b")), stated))
            .parse(text)?;
    digits(text, radix, iso)
}

/// Digits, which underscores may split into groups.
fn digits(text: &str, radix: u32, iso: bool) -> Lexed<'_, Number> {
    let group = || take_while1(move |next: char| next.is_digit(radix));
    recognize((group(), cond(!iso, many0_count((char('_'), group())))))
        .map(|digits: &str| integer(digits, radix))
        .parse(text)
}

#[inline]
fn integer(digits: &str, radix: u32) -> Number {
    i64::from_str_radix(digits, radix).map_or_else(
        |_| IBig::from_str_radix(digits, radix).expect("digits of this radix").into(),
        Number::Int,
    )
}

/// As in `1r3`. A name that merely starts like a denominator is left alone.
fn fraction(text: &str, iso: bool) -> Lexed<'_, Number> {
    let (rest, top) = digits(text, 10, iso)?;
    let (rest, bottom) = digits(rest.strip_prefix('r').unwrap_or_default(), 10, iso)?;
    let parts = top.to_integer().zip(bottom.to_integer());
    match parts.and_then(|(top, bottom)| Ratio::new(top, bottom)) {
        Some(value) if !iso && !rest.starts_with(is_alphanumeric) => Ok((rest, value.into())),
        _ => fail().parse(text),
    }
}

fn float(text: &str, iso: bool) -> Lexed<'_, Number> {
    let special = (value(f64::INFINITY, tag("1.0Inf")), value(f64::NAN, tag("1.5NaN")));
    if let found @ Ok(_) = alt(special).map(Number::Float).parse(text) {
        return found;
    }
    let exponent = (one_of("eE"), opt(one_of("+-")), digit1);
    let (rest, (_, fraction, exponent)) =
        (digit1, opt((char('.'), digit1)), opt(exponent)).parse(text)?;
    if fraction.is_none() && (iso || exponent.is_none()) {
        return fail().parse(text);
    }
    let parsed = text[..text.len() - rest.len()].parse::<f64>().ok();
    let finite = parsed.filter(|value| value.is_finite()).ok_or(Err::Failure(()))?;
    Ok((rest, Number::Float(finite)))
}

/// Appends the shortest text that reads back as `number`.
pub fn write_number(out: &mut String, number: &Number) {
    // Writing to a string cannot fail.
    _ = match *number {
        Number::Int(value) => out.write_str(itoa::Buffer::new().format(value)),
        Number::Big(ref value) => write!(out, "{value}"),
        Number::Ratio(ref value) => write!(out, "{value}"),
        Number::Float(value) if value.is_nan() => write!(out, "1.5NaN"),
        Number::Float(value) if value.is_infinite() => write!(out, "{:?}Inf", value.signum()),
        Number::Float(value) if value == 0.0 || (1e-4..1e15).contains(&value.abs()) => {
            write!(out, "{value:?}")
        }
        Number::Float(value) => {
            let text = format!("{value:e}");
            let (digits, exponent) = text.split_once('e').expect("an exponent");
            let point = if digits.contains('.') { "" } else { ".0" };
            let sign = if exponent.starts_with('-') { "" } else { "+" };
            write!(out, "{digits}{point}e{sign}{exponent}")
        }
    };
}
