//! What the prompt does while a line is typed: completion, colours and matching brackets.

use crate::diagnostics::harmless;
use crate::embedded::{LIBRARIES, PROGRAMS};
use rustyline::completion::{Completer, Pair};
use rustyline::highlight::{CmdKind, Highlighter};
use std::borrow::Cow;
use std::cell::Cell;
use std::collections::BTreeSet;
use std::path::Path;

/// What comes before the name of a source file.
const LOADERS: [&str; 3] = ["consult(", "ensure_loaded(", "use_module("];

#[derive(Default)]
pub struct Assistant {
    /// The names of the predicates, sorted.
    pub names: Vec<String>,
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
        Ok(self.completions(&line[..cursor]))
    }
}

impl Assistant {
    /// Where the last word of `line` starts, and what could replace it.
    fn completions(&self, line: &str) -> (usize, Vec<Pair>) {
        let last = pieces(line).last().unwrap_or("");
        if let Some(quote) = last.chars().next().filter(|first| ['\'', '"'].contains(first)) {
            let is_open = last.len() == 1 || !last.ends_with(quote);
            let paths = if is_open { paths_from(&last[1..]) } else { Vec::new() };
            return (
                line.len() - last.len(),
                paths.iter().map(|path| quoted(path, quote)).collect(),
            );
        }
        let before = line.trim_end_matches(|next| is_word(next) || next == '/');
        let loads = LOADERS.iter().any(|opening| before.ends_with(opening))
            || before.trim_start().starts_with('[') && !before.contains([']', '(']);
        if before.ends_with("library(") {
            let libraries = LIBRARIES.iter().map(|library| library.name().replace("dcg_", "dcg/"));
            return (before.len(), starting_with(&line[before.len()..], libraries));
        }
        if loads {
            let mut paths = paths_from(&line[before.len()..]);
            paths.retain(|path| path.ends_with(".pl") || path.ends_with('/'));
            return (before.len(), paths.iter().map(|path| as_source(path)).collect());
        }
        let start = line.trim_end_matches(is_word).len();
        let names = self.names.iter().filter(|_| start < line.len()).cloned();
        (start, starting_with(&line[start..], names))
    }
}

fn starting_with(start: &str, names: impl Iterator<Item = String>) -> Vec<Pair> {
    let matching = names.filter(|name| name.starts_with(start));
    matching.map(|name| Pair { display: harmless(&name), replacement: harmless(&name) }).collect()
}

/// The files, folders and bundled programs whose paths start with `start`. A folder's ends in `/`.
fn paths_from(start: &str) -> Vec<String> {
    let (folder, name) = start.split_at(start.rfind('/').map_or(0, |slash| slash + 1));
    let in_home = folder.strip_prefix("~/").zip(std::env::home_dir());
    let place = in_home.map_or(Path::new(".").join(folder), |(rest, home)| home.join(rest));
    let on_disk = place.read_dir().into_iter().flatten().flatten().filter_map(|entry| {
        let slash = if entry.path().is_dir() { "/" } else { "" };
        Some(entry.file_name().into_string().ok()? + slash)
    });
    let bundled = PROGRAMS.iter().filter_map(|program| {
        Some(program.path.strip_prefix(folder)?.split_inclusive('/').next()?.to_owned())
    });
    let is_offered = |entry: &String| {
        entry.starts_with(name)
            && entry.starts_with('.') == name.starts_with('.')
            && !entry.contains(char::is_control)
    };
    let entries: BTreeSet<_> = on_disk.chain(bundled).filter(is_offered).collect();
    entries.into_iter().map(|entry| format!("{folder}{entry}")).collect()
}

/// A folder's quote stays open, as more is to come.
fn quoted(path: &str, quote: char) -> Pair {
    let escaped = path.replace('\\', "\\\\").replace(quote, &format!("\\{quote}"));
    let closing = if path.ends_with('/') { String::new() } else { quote.into() };
    let name = path.split_inclusive('/').next_back().unwrap_or(path);
    Pair { display: name.into(), replacement: format!("{quote}{escaped}{closing}") }
}

/// A file as `consult/1` takes it: in quotes only if it needs them.
fn as_source(path: &str) -> Pair {
    let bare = path.strip_suffix(".pl").unwrap_or(path);
    let is_plain = |part: &str| part.starts_with(char::is_lowercase) && part.chars().all(is_word);
    let pair = quoted(path, '\'');
    if bare.split_terminator('/').all(is_plain) {
        Pair { replacement: bare.into(), ..pair }
    } else {
        pair
    }
}

/// A line as words, quoted texts, comments and single characters. It need not be whole.
fn pieces(mut line: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let mut characters = line.char_indices();
        let length = match characters.next()?.1 {
            '0' if line.starts_with("0'") => characters.nth(2).map(|(at, _)| at),
            '%' => line.find('\n'),
            '/' if line.starts_with("/*") => line[2..].find("*/").map(|at| at + 4),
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
        let mut open = Vec::new();
        let coloured = pieces(line).map(|piece| {
            open.extend(["(", "[", "{"].iter().position(|opening| *opening == piece));
            let closing = [")", "]", "}"].iter().position(|closing| *closing == piece);
            // What it closes may be on an earlier line, so only a clash is certain.
            let clashes = closing.is_some_and(|kind| open.pop().is_some_and(|other| other != kind));
            let style = match piece.chars().next() {
                _ if clashes => "1;31",
                _ if marked == Some(at) => "7",
                Some('%') => "2",
                Some('/') if piece.len() > 1 => "2",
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
