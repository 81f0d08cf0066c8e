//! Text between quotes, and the escapes in it, in both directions.

use super::{ReadOptions, chars};
use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{take_while, take_while_m_n};
use nom::character::complete::{anychar, char, hex_digit1, oct_digit1};
use nom::combinator::{map_opt, opt, recognize, verify};
use nom::sequence::{preceded, terminated};
use std::borrow::Cow;
use std::fmt::Write;

pub(super) type Lexed<'text, T> = nom::IResult<&'text str, T, ()>;

/// The control characters that a letter after a backslash stands for.
const CONTROL_ESCAPES: [(char, char); 7] = [
    ('a', '\x07'),
    ('b', '\x08'),
    ('t', '\t'),
    ('n', '\n'),
    ('v', '\x0b'),
    ('f', '\x0c'),
    ('r', '\r'),
];

/// A backslash and what follows it, as the character that they stand for.
pub(super) fn escape(text: &str, iso: bool) -> Lexed<'_, char> {
    let code = |radix| move |digits| char::from_u32(u32::from_str_radix(digits, radix).ok()?);
    let closing = || verify(opt(char('\\')), move |closed| closed.is_some() || !iso);
    let unicode = |letter, length| {
        let digits = take_while_m_n(length, length, |next: char| next.is_ascii_hexdigit());
        verify(map_opt(preceded(char(letter), digits), code(16)), move |_| !iso)
    };
    let named = |letter| match letter {
        '\\' | '\'' | '"' | '`' => Some(letter),
        'e' if !iso => Some('\x1b'),
        's' if !iso => Some(' '),
        _ => CONTROL_ESCAPES.iter().find(|escape| escape.0 == letter).map(|escape| escape.1),
    };
    let octal = map_opt(terminated(oct_digit1, closing()), code(8));
    let hexadecimal = map_opt(terminated(preceded(char('x'), hex_digit1), closing()), code(16));
    let any = alt((octal, hexadecimal, unicode('u', 4), unicode('U', 8), map_opt(anychar, named)));
    preceded(char('\\'), any).parse(text)
}

/// An escape that stands for nothing, and lets quoted text go on in the next line.
fn continuation(text: &str, iso: bool) -> Lexed<'_, &str> {
    let indent = take_while(|next| !iso && matches!(next, ' ' | '\t'));
    let new_line = recognize((opt(char('\r')), char('\n'), indent));
    let letter = verify(alt((char('c'), char('z'))), |_| !iso);
    let skip = recognize((letter, take_while(chars::is_layout)));
    preceded(char('\\'), alt((new_line, skip))).parse(text)
}

/// Quoted text as far as its closing quote.
pub(super) struct Quoted<'text> {
    pub content: Cow<'text, str>,
    pub rest: &'text str,
    /// The text from the first backslash that starts no escape.
    pub bad_escape: Option<&'text str>,
    pub spans_lines: bool,
}

/// Reads the text after an opening `quote`, unless it is never closed.
pub(super) fn quoted(mut text: &str, quote: char, options: ReadOptions) -> Option<Quoted<'_>> {
    let (iso, escape_mark) =
        (options.iso, if options.flags.character_escapes { '\\' } else { quote });
    let (mut content, mut bad_escape, mut spans_lines) = (Cow::Borrowed(""), None, false);
    loop {
        let (plain, rest) = text.split_at(text.find([quote, escape_mark])?);
        spans_lines |= plain.contains('\n');
        content += plain;
        if let Some(rest) = rest.strip_prefix(quote) {
            let Some(after_doubled) = rest.strip_prefix(quote) else {
                return Some(Quoted { content, rest, bad_escape, spans_lines });
            };
            content.to_mut().push(quote);
            text = after_doubled;
        } else if let Ok((rest, character)) = escape(rest, iso) {
            content.to_mut().push(character);
            text = rest;
        } else if let Ok((rest, _)) = continuation(rest, iso) {
            text = rest;
        } else {
            bad_escape.get_or_insert(rest);
            text = &rest[1..];
        }
    }
}

pub(super) fn needs_quotes(name: &str) -> bool {
    let is_plain = if name.starts_with(chars::starts_name) {
        name.chars().all(chars::is_alphanumeric)
    } else if name.starts_with(chars::is_symbol) {
        name.chars().all(chars::is_symbol) && name != "." && !name.starts_with("/*")
    } else {
        matches!(name, "[]" | "{}" | "!" | ";")
    };
    !is_plain
}

pub(super) fn write_quoted(out: &mut String, text: &str, quote: char) {
    out.push(quote);
    for character in text.chars() {
        if character == quote || character == '\\' {
            out.extend(['\\', character]);
        } else if !chars::is_invisible(character) {
            out.push(character);
        } else if let Some(escape) = CONTROL_ESCAPES.iter().find(|escape| escape.1 == character) {
            out.extend(['\\', escape.0]);
        } else {
            _ = write!(out, "\\x{:X}\\", character as u32);
        }
    }
    out.push(quote);
}
