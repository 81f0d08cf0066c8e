//! What the prompt does while a line is typed: completion, colours and matching brackets.

use rustyline::completion::{Completer, FilenameCompleter, Pair};
use rustyline::highlight::{CmdKind, Highlighter};
use std::borrow::Cow;
use std::cell::Cell;

#[derive(Default)]
pub struct Assistant {
    /// The names of the predicates, sorted.
    pub names: Vec<String>,
    files: FilenameCompleter,
    /// Whether the line is finished, so that no bracket is to stay marked.
    is_final: Cell<bool>,
}

impl rustyline::Helper for Assistant {}
impl rustyline::validate::Validator for Assistant {}
impl rustyline::hint::Hinter for Assistant {
    type Hint = String;
}

fn is_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

impl Completer for Assistant {
    type Candidate = Pair;

    fn complete(
        &self,
        line: &str,
        cursor: usize,
        _: &rustyline::Context,
    ) -> rustyline::Result<(usize, Vec<Pair>)> {
        let before = &line[..cursor];
        let start = before.trim_end_matches(is_word).len();
        let is_quoted = pieces(before).last().is_some_and(|piece| piece.starts_with(['\'', '"']));
        let loads = ["consult(", "ensure_loaded(", "use_module("]
            .iter()
            .any(|opening| before[..start].ends_with(opening));
        if is_quoted || loads || before[..start].trim() == "[" {
            let start = if is_quoted {
                cursor - pieces(before).last().map_or(0, |piece| piece.len() - 1)
            } else {
                start
            };
            let (offset, mut files) = self.files.complete_path(&before[start..], cursor - start)?;
            if !is_quoted {
                files.iter_mut().for_each(|file| {
                    file.replacement = file.replacement.trim_end_matches(".pl").into()
                });
            }
            return Ok((start + offset, files));
        }
        let matching =
            self.names.iter().filter(|name| start < cursor && name.starts_with(&before[start..]));
        Ok((
            start,
            matching
                .map(|name| Pair { display: name.clone(), replacement: name.clone() })
                .collect(),
        ))
    }
}

/// A line as words, quoted texts, comments and single characters. It need not be whole.
fn pieces(mut line: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let mut characters = line.char_indices();
        let length = match characters.next()?.1 {
            '0' if line.starts_with("0'") => characters.nth(2).map(|(at, _)| at),
            '%' => line.find('\n'),
            quote @ ('\'' | '"' | '`') => {
                let mut is_escaped = false;
                let closes = |&(_, next): &(usize, char)| {
                    let was_escaped = std::mem::replace(&mut is_escaped, false);
                    is_escaped = next == '\\' && !was_escaped;
                    next == quote && !was_escaped
                };
                characters.find(closes).map(|(at, _)| at + 1)
            }
            first if is_word(first) => line.find(|next| !is_word(next)),
            other => Some(other.len_utf8()),
        };
        let piece;
        (piece, line) = line.split_at(length.unwrap_or(line.len()));
        Some(piece)
    })
}

/// Where the partner is of the bracket at the cursor or just before it.
fn partner(line: &str, cursor: usize) -> Option<usize> {
    let (mut open, mut end) = (Vec::new(), 0);
    pieces(line).find_map(|piece| {
        let at =
            std::mem::replace(&mut end, piece.as_ptr().addr() - line.as_ptr().addr() + piece.len());
        match piece {
            "(" | "[" | "{" => open.push(at),
            ")" | "]" | "}" => {
                let opening = open.pop()?;
                return [(at, opening), (at + 1, opening), (opening, at)]
                    .into_iter()
                    .find(|pair| pair.0 == cursor)
                    .map(|pair| pair.1);
            }
            _ => {}
        }
        None
    })
}

impl Highlighter for Assistant {
    fn highlight<'l>(&self, line: &'l str, cursor: usize) -> Cow<'l, str> {
        let (marked, mut at) = (partner(line, cursor).filter(|_| !self.is_final.get()), 0);
        let coloured = pieces(line).map(|piece| {
            let style = match piece.chars().next() {
                _ if marked == Some(at) => "7",
                Some('%') => "2",
                Some('\'' | '"' | '`') => "32",
                Some(first) if first.is_ascii_digit() => "35",
                Some(first) if first.is_uppercase() || first == '_' => "36",
                _ => "",
            };
            at += piece.len();
            if style.is_empty() { piece.into() } else { format!("\x1b[{style}m{piece}\x1b[0m") }
        });
        Cow::Owned(coloured.collect())
    }

    fn highlight_char(&self, line: &str, _: usize, kind: CmdKind) -> bool {
        self.is_final.set(kind == CmdKind::ForcedRefresh);
        // Drawing a long paste again at each key would make it crawl.
        line.len() < 2000
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn brackets_in_quotes_have_no_partner() {
        let line = "f(')', 0'(, [X])";
        assert_eq!(
            [line.len(), 1, 4].map(|cursor| partner(line, cursor)),
            [Some(1), Some(15), None]
        );
    }
}
