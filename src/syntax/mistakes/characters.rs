//! Characters that cannot stand where they do, and quotes that go wrong.

use super::Mistake;
use crate::syntax::{Span, SyntaxError, chars};

/// `rest` is the text after it.
pub fn stray_character(character: char, span: Span, rest: &str) -> Mistake {
    let error = |cause| SyntaxError::new("illegal_character", span, cause);
    let (cause, fix): (String, &str) = if chars::is_curly_quote(character) {
        return curly_quote(character, span, rest);
    } else if chars::is_dash(character) {
        return error(format!("`{character}` is a typographic dash"))
            .with_fix("write a plain minus sign: `-`")
            .replaced_by("-")
            .safe_if(true);
    } else if character == '\x1b' {
        let fix = "copy the text again, without its colours";
        ("a terminal's colour code starts here".into(), fix)
    } else if character == '\0' {
        let fix = "if this is a text file, save it as UTF-8";
        ("a zero byte cannot stand here".into(), fix)
    } else {
        let cause = format!("the invisible character U+{:04X} cannot stand here", character as u32);
        (cause, "remove it, or type the line again")
    };
    error(cause).with_fix(fix)
}

/// The edit takes in the closing quote too, as one straight quote alone would be a worse mistake.
fn curly_quote(opening: char, span: Span, rest: &str) -> Mistake {
    let plain = |quote| if quote < '\u{201c}' { '\'' } else { '"' };
    let straight = plain(opening);
    let mut error =
        SyntaxError::new("illegal_character", span, format!("`{opening}` is a curly quote"))
            .with_fix(format!("write a straight one: `{straight}`"))
            .replaced_by(straight);
    let mut line = rest.char_indices().take_while(|(_, next)| *next != '\n').take(1000);
    if let Some((at, closing)) =
        line.find(|&(_, next)| chars::is_curly_quote(next) && plain(next) == straight)
    {
        let (inside, end) = (&rest[..at], at + closing.len_utf8());
        let is_apostrophe = rest[end..].starts_with(char::is_alphabetic);
        let edit = Span::new(span.start, span.end + end)
            .replaced_by(format!("{straight}{inside}{straight}"));
        error.edit = Some(edit.safe_if(!is_apostrophe && !inside.contains(straight)));
    }
    error
}

/// A character that is a legal symbol, but was surely typed for the plain one that it looks like.
pub fn look_alike(text: &str, token: Span) -> Option<Mistake> {
    let written = text[token.range()].chars().next()?;
    let plain = match written {
        // The full-width forms of East Asian keyboards lie in the order of ASCII.
        '\u{ff01}'..='\u{ff5e}' if chars::is_symbol(written) => {
            char::from_u32(written as u32 - 0xfee0)?
        }
        '。' => '.',
        '、' => ',',
        '´' | '′' => '\'',
        '«' | '»' | '″' => '"',
        _ => return None,
    };
    let span = Span::new(token.start, token.start + written.len_utf8());
    let cause = format!("`{written}` only looks like `{plain}`");
    Some(
        SyntaxError::new("illegal_character", span, cause)
            .with_fix(format!("write a plain `{plain}`"))
            .replaced_by(plain)
            .safe_if(!['\'', '"'].contains(&plain)),
    )
}

pub fn unclosed_quote(text: &str, start: usize) -> Mistake {
    let line_start = text[..start].rfind('\n').map_or(0, |newline| newline + 1);
    let line = text[line_start..].lines().next().unwrap_or("");
    let is_within_word = |&(at, _): &(usize, &str)| {
        line[..at].ends_with(char::is_alphabetic) && line[at + 1..].starts_with(char::is_alphabetic)
    };
    let quote = &text[start..=start];
    let error =
        |at: usize, cause| SyntaxError::new("end_of_file_in_quoted", Span::new(at, at + 1), cause);
    match line.match_indices('\'').find(is_within_word).filter(|_| quote == "'") {
        Some((at, _)) => error(line_start + at, "this apostrophe counts as a quote").with_fix(
            r"put the text in quotes, with a backslash before the apostrophe: `'don\'t'`",
        ),
        None => error(start, "this quote is not closed on its line").with_fix(match quote {
            "`" => "close it with another back quote".into(),
            _ => format!("close it with `{quote}`; inside quotes, write one as `\\{quote}`"),
        }),
    }
}

/// `escape` is the text from a backslash on, which stands at `start`.
pub fn bad_escape(escape: &str, start: usize) -> Mistake {
    let length: usize = escape.chars().take(2).map(char::len_utf8).sum();
    let span = Span::new(start, start + length);
    SyntaxError::new("undefined_char_escape", span, "this backslash starts no valid escape")
        .with_fix(r"write `\\` for a backslash; in the name of a file, `/` works too")
}

/// Whether an error stands by itself, and is no echo of an unclosed quote before it.
pub fn blames_its_own_token(error: &SyntaxError) -> bool {
    matches!(error.name, "undefined_char_escape" | "float_overflow")
}
