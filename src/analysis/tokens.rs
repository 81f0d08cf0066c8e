//! What each word of a file is, for colouring it.

use super::file::width;
use super::index::{Page, Passage, Role};
use super::{Analysis, Position};
use crate::syntax::{Fixity, Lexeme, Span};
use crate::term::Atom;
use std::path::Path;

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum TokenKind {
    Comment,
    Text,
    Number,
    Variable,
    Operator,
    Atom,
    /// The name of a compound term that is data.
    Functor,
    Module,
    Head,
    Predicate,
    /// A builtin, or a library's predicate.
    Provided,
}

/// It lies within one line.
#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: TokenKind,
    pub start: Position,
    /// In UTF-16 units.
    pub length: u32,
}

impl Analysis {
    /// In order. Brackets, commas and full stops have none.
    pub fn tokens(&mut self, path: &Path) -> Vec<Token> {
        let (index, mut tokens) = (self.index(), Vec::new());
        let Some(page) = index.page(path) else { return tokens };
        // Counting on from the last token keeps a long line from taking quadratic time.
        let (mut offset, mut start) = (0, Position::default());
        let mut pass = |end: usize, kind: Option<TokenKind>| {
            for (line, number) in page.file.text[offset..end].split('\n').zip(0..) {
                if number > 0 {
                    start = Position { line: start.line + 1, column: 0 };
                }
                let length = width(line);
                tokens.extend(kind.filter(|_| length > 0).map(|kind| Token {
                    kind,
                    start,
                    length,
                }));
                start.column += length;
            }
            offset = end;
        };
        for passage in &page.passages {
            let lexemes = self.lexemes(page, passage);
            for (at, &(lexeme, span)) in lexemes.iter().enumerate() {
                let kind = match lexeme {
                    Lexeme::Comment => TokenKind::Comment,
                    Lexeme::Text => TokenKind::Text,
                    Lexeme::Number => TokenKind::Number,
                    Lexeme::Variable => TokenKind::Variable,
                    Lexeme::Name(name) => self.kind_of_name(page, passage, name, &lexemes, at),
                    _ => continue,
                };
                pass(span.start, None);
                pass(span.end, Some(kind));
            }
        }
        tokens
    }

    fn kind_of_name(
        &self,
        page: &Page,
        passage: &Passage,
        name: Atom,
        lexemes: &[(Lexeme, Span)],
        at: usize,
    ) -> TokenKind {
        let is_code = |it: &&(Lexeme, Span)| it.0 != Lexeme::Comment;
        let (before, after) =
            (lexemes[..at].iter().rfind(is_code), lexemes[at + 1..].iter().find(is_code));
        let (span, operators) = (lexemes[at].1, self.database().operators_of(passage.dialect));
        let is = |name, fixity| operators.readable(name, fixity).is_some();
        let has_left = before.is_some_and(|it| match it.0 {
            Lexeme::Name(other) => !is(other, Fixity::Prefix) && !is(other, Fixity::Infix),
            other => {
                matches!(other, Lexeme::Variable | Lexeme::Number | Lexeme::Text | Lexeme::Close)
            }
        });
        let has_right = after.is_some_and(|it| {
            !matches!(it.0, Lexeme::Close | Lexeme::Comma | Lexeme::Bar | Lexeme::End)
        });
        let has_arguments =
            after.is_some_and(|it| it.0 == Lexeme::Open(true) && it.1.start == span.end);
        let is_operator = match has_left {
            true => is(name, Fixity::Infix) || is(name, Fixity::Postfix),
            false => is(name, Fixity::Prefix) && has_right && !has_arguments,
        };
        match page.occurrence_at(span) {
            Some(it) if it.is_operator => TokenKind::Operator,
            Some(it) if it.role == Role::Head => TokenKind::Head,
            Some(it) if self.is_provided(it.symbol) => TokenKind::Provided,
            Some(_) => TokenKind::Predicate,
            None if is_operator => TokenKind::Operator,
            None if has_arguments => TokenKind::Functor,
            None if after.is_some_and(|it| it.0 == Lexeme::Name(Atom::COLON))
                && self.database().find_module(name).is_some() =>
            {
                TokenKind::Module
            }
            None => TokenKind::Atom,
        }
    }
}
