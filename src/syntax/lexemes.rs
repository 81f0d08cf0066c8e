//! The words of a text that need not be whole or right, for those who show it or help to type it.

use super::lexer::{Bracket, Kind, Lexer, skip_layout};
use super::{ReadOptions, Span, chars};
use crate::term::{Atom, Atoms, Heap};

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Lexeme {
    Name(Atom),
    Variable,
    Number,
    Text,
    /// One or more, with nothing but white space between them.
    Comment,
    /// Whether it is a round bracket.
    Open(bool),
    Close,
    Comma,
    Bar,
    End,
}

/// Those of `text` within `span`, which starts between two of them. What is no token is left out.
pub fn lexemes(
    heap: &mut Heap,
    atoms: &mut Atoms,
    options: ReadOptions,
    text: &str,
    span: Span,
) -> Vec<(Lexeme, Span)> {
    let (top, text, mut found) = (heap.top(), &text[..span.end], Vec::new());
    let mut lexer = Lexer::new(heap, atoms, options, None, text, &text[span.start..]);
    loop {
        let start = lexer.offset();
        if start == 0 && text.starts_with("#!") {
            lexer.rest = text.trim_start_matches(|next| next != '\n');
        }
        lexer.rest = skip_layout(lexer.rest);
        let comment = text[start..lexer.offset()].trim_start_matches(chars::is_layout);
        if !comment.is_empty() {
            let start = lexer.offset() - comment.len();
            let length = comment.trim_end_matches(chars::is_layout).len();
            found.push((Lexeme::Comment, Span::new(start, start + length)));
        }
        let (start, Some(first)) = (lexer.offset(), lexer.rest.chars().next()) else { break };
        let lexeme = match lexer.token(first) {
            Ok(Kind::Name(name) | Kind::QuotedName(name)) => Lexeme::Name(name),
            Ok(Kind::Variable) => Lexeme::Variable,
            Ok(Kind::Number(_)) => Lexeme::Number,
            Ok(Kind::Text(_)) => Lexeme::Text,
            Ok(Kind::Open(bracket)) => Lexeme::Open(bracket == Bracket::Round),
            Ok(Kind::Close(_)) => Lexeme::Close,
            Ok(Kind::Comma) => Lexeme::Comma,
            Ok(Kind::Bar) => Lexeme::Bar,
            Ok(Kind::End) => Lexeme::End,
            Err(_) => match first {
                '\'' | '"' | '`' | '{' => Lexeme::Text,
                '/' => Lexeme::Comment,
                '0'..='9' => Lexeme::Number,
                _ => continue,
            },
        };
        found.push((lexeme, Span::new(start, lexer.offset())));
    }
    heap.truncate(top);
    found
}
