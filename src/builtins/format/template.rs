//! The text of a format, as plain stretches and directives.

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::take_till1;
use nom::character::complete::{anychar, char, digit1};
use nom::combinator::{consumed, opt, value};
use nom::sequence::preceded;

/// What stands between the tilde and the letter.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Parameter {
    /// Digits, or the code of the character after a back quote.
    Given(usize),
    /// `*`: the next argument.
    Argument,
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Piece {
    Text,
    /// The letter is missing if the format ends first.
    Directive(Option<Parameter>, Option<char>),
}

/// Each piece of a format, with its text.
pub fn pieces(mut format: &str) -> impl Iterator<Item = (&str, Piece)> {
    std::iter::from_fn(move || {
        let parameter = alt((
            digit1.map(|digits: &str| Parameter::Given(digits.parse().unwrap_or(usize::MAX))),
            preceded(char('`'), anychar).map(|fill| Parameter::Given(fill as usize)),
            value(Parameter::Argument, char('*')),
        ));
        // A colon asks for the locale's way with numbers, and there is only the plain one.
        let directive = (char('~'), opt(parameter), opt(char(':')), opt(anychar))
            .map(|(_, parameter, _, letter)| Piece::Directive(parameter, letter));
        let text = value(Piece::Text, take_till1::<_, _, ()>(|next| next == '~'));
        let (rest, piece) = consumed(alt((text, directive))).parse(format).ok()?;
        format = rest;
        Some(piece)
    })
}
