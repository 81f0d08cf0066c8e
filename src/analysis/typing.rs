//! Help with a clause that is half typed, and so is known only by its tokens.

use super::index::Cursor;
use super::{Analysis, Description, Location};
use crate::embedded::LIBRARIES;
use crate::sort::LeanSort;
use crate::syntax::{Lexeme, Span, chars};
use crate::term::Atom;

/// The list is asked for again as the word grows, so it need not be longer than anyone reads.
const MOST_COMPLETIONS: usize = 200;

pub enum Completion {
    /// A predicate, or an arithmetic function.
    Name(Description),
    Variable(String),
    Library(String),
}

pub struct Completions {
    /// The part of the word that is typed.
    pub replaced: Location,
    pub items: Vec<Completion>,
    pub has_more: bool,
}

/// The call whose arguments are being typed.
pub struct Signatures {
    pub candidates: Vec<Description>,
    /// The likeliest of them.
    pub best: usize,
    /// From 0.
    pub argument: usize,
}

impl Analysis {
    /// There are none within a comment, a number or quotes.
    pub fn completions(&mut self, cursor: &Cursor) -> Option<Completions> {
        let (text, offset) = (&*cursor.page.file.text, cursor.offset);
        let start = match cursor.lexemes.iter().find(|it| it.1.start < offset && offset <= it.1.end)
        {
            Some(&(Lexeme::Name(_) | Lexeme::Variable, span))
                if text[span.start..].starts_with(chars::is_alphanumeric) =>
            {
                span.start
            }
            Some(&(Lexeme::Name(_), span)) if text[span.start..].starts_with('\'') => return None,
            Some((Lexeme::Comment | Lexeme::Text | Lexeme::Number | Lexeme::End, _)) => {
                return None;
            }
            _ if is_in_comment(cursor) => return None,
            _ => offset,
        };
        let (typed, mut items) = (&text[start..offset], Vec::new());
        let is_library = |before: &str| {
            before
                .trim_end_matches(|it| chars::is_alphanumeric(it) || it == '/')
                .ends_with("library(")
        };
        if is_library(&text[..start]) {
            let start = text[..start].rfind('(').map_or(start, |bracket| bracket + 1);
            let names = LIBRARIES.iter().map(|library| library.name().replace("dcg_", "dcg/"));
            let items = names
                .filter(|name| name.starts_with(&text[start..offset]))
                .map(Completion::Library)
                .collect();
            return Some(Completions {
                replaced: cursor.page.location(Span::new(start, offset)),
                items,
                has_more: false,
            });
        }
        let variables =
            cursor.lexemes.iter().filter(|it| it.0 == Lexeme::Variable && it.1.start != start);
        let variables: indexmap::IndexSet<_> = variables.map(|it| &text[it.1.range()]).collect();
        let fitting = variables.into_iter().filter(|name| name.starts_with(typed) && *name != "_");
        items.extend(fitting.map(|name| Completion::Variable(name.into())));
        if !typed.starts_with(chars::starts_variable) {
            let wanted =
                |name: &str| name.starts_with(typed) && name.starts_with(chars::is_alphanumeric);
            let predicates =
                self.descriptions(cursor.passage().dialect.module, &wanted, MOST_COMPLETIONS + 1);
            items.extend(
                predicates.into_iter().chain(self.functions(&wanted)).map(Completion::Name),
            );
        }
        let has_more = items.len() > MOST_COMPLETIONS;
        items.truncate(MOST_COMPLETIONS);
        Some(Completions {
            replaced: cursor.page.location(Span::new(start, offset)),
            items,
            has_more,
        })
    }

    /// Of the innermost call around the `cursor` that anything is known about.
    pub fn signatures(&mut self, cursor: &Cursor) -> Option<Signatures> {
        open_calls(cursor).into_iter().rev().take(16).find_map(|(name, span, argument)| {
            let text = self.machine.program.atoms.text(name).to_owned();
            let mut candidates =
                self.descriptions(cursor.passage().dialect.module, &|it| it == text, usize::MAX);
            candidates.retain(|candidate| !candidate.arguments.is_empty());
            candidates.lean_sort_by_key(|candidate| candidate.arguments.len());
            let last = candidates.len().checked_sub(1)?;
            let written =
                cursor.page.occurrence_at(span).map(|it| self.indicator(it.symbol, it.in_grammar));
            let has_room = |it: &Description| it.arguments.len() > argument;
            let exact = candidates
                .iter()
                .position(|it| Some(&it.indicator) == written.as_ref() && has_room(it));
            let best = exact.or_else(|| candidates.iter().position(has_room)).unwrap_or(last);
            Some(Signatures { candidates, best, argument })
        })
    }
}

/// Whether it is in the white space at the end of a line of comment.
fn is_in_comment(cursor: &Cursor) -> bool {
    let last = cursor.lexemes.iter().rfind(|(_, span)| span.end <= cursor.offset);
    last.is_some_and(|&(lexeme, span)| {
        let text = &cursor.page.file.text;
        lexeme == Lexeme::Comment
            && !text[span.range()].ends_with("*/")
            && !text[span.end..cursor.offset].contains('\n')
    })
}

/// The name of each compound term that is open at the cursor, and which argument that is in.
fn open_calls(cursor: &Cursor) -> Vec<(Atom, Span, usize)> {
    let (mut open, mut previous) = (Vec::<Option<(Atom, Span, usize)>>::new(), None);
    for &(lexeme, span) in cursor.lexemes.iter().take_while(|it| it.1.end <= cursor.offset) {
        match (lexeme, previous) {
            (Lexeme::Open(true), Some((Lexeme::Name(name), at @ Span { end, .. })))
                if end == span.start =>
            {
                open.push(Some((name, at, 0)))
            }
            (Lexeme::Open(_), _) => open.push(None),
            (Lexeme::Close, _) => _ = open.pop(),
            (Lexeme::Comma, _) => {
                open.last_mut().into_iter().flatten().for_each(|call| call.2 += 1)
            }
            (Lexeme::End, _) => open.clear(),
            _ => {}
        }
        previous = Some((lexeme, span));
    }
    open.into_iter().flatten().collect()
}
