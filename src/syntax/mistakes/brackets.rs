//! Brackets that do not pair up.

use super::Mistake;
use crate::syntax::SyntaxError;
use crate::syntax::lexer::{Bracket, Kind, Token};

/// The positions of the brackets that stay open, or else those of the first closing bracket that
/// does not match and of what is open there.
pub fn open_brackets(tokens: &[Token]) -> Result<Vec<usize>, (usize, Option<usize>)> {
    let mut open = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        match token.kind {
            Kind::Open(_) => open.push(index),
            Kind::Close(bracket) => match open.pop() {
                Some(opening) if tokens[opening].kind == Kind::Open(bracket) => {}
                opening => return Err((index, opening)),
            },
            _ => {}
        }
    }
    Ok(open)
}

pub fn unbalanced_bracket(text: &str, tokens: &[Token]) -> Option<Mistake> {
    let source = |index: usize| &text[tokens[index].span.range()];
    let (opening, limit) = match open_brackets(tokens) {
        Ok(open) => (*open.last()?, "the end of the clause".to_string()),
        Err((closing, Some(opening))) => (opening, format!("`{}`", source(closing))),
        Err((closing, None)) => {
            let cause = format!("this `{}` closes nothing", source(closing));
            let error = SyntaxError::new("cannot_start_term", tokens[closing].span, cause);
            return Some(error.with_fix("remove it, or add the bracket that opens it"));
        }
    };
    let closing = match tokens[opening].kind {
        Kind::Open(Bracket::Square) => ']',
        Kind::Open(Bracket::Curly) => '}',
        _ => ')',
    };
    let cause = format!("this `{}` is not closed before {limit}", source(opening));
    let error = SyntaxError::new("operator_expected", tokens[opening].span, cause);
    Some(error.with_fix(format!("close it with `{closing}`")))
}
