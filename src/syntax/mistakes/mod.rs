//! Working out what the writer of a faulty clause meant, and how to say so.
//!
//! The parser only knows where it got stuck. The tokens around that place usually show one of the
//! mistakes that people make, each of which has its own cause and fix here.

mod brackets;
mod characters;
mod foreign;
mod punctuation;

pub(super) use characters::{bad_escape, blames_its_own_token, stray_character, unclosed_quote};
pub(super) use foreign::foreign_line;

use super::lexer::{Kind, Token};
use super::{Span, SyntaxError, chars};
use brackets::unbalanced_bracket;

/// Why the parser stopped at a token.
#[derive(Clone, Copy, PartialEq, Debug)]
pub(super) enum Problem {
    TermExpected,
    OperatorExpected,
    PriorityClash,
    BareOperator,
    MoreAfterTail,
    KeyExpected,
    ColonExpected,
    DuplicateKey,
}

type Mistake = Box<SyntaxError>;

/// A clause that the parser gave up on at `tokens[at]`.
struct Scene<'a> {
    text: &'a str,
    tokens: &'a [Token],
    at: usize,
}

pub(super) fn explain(problem: Problem, text: &str, tokens: &[Token], at: usize) -> Mistake {
    let scene = Scene { text, tokens, at };
    let (span, shown) = (tokens[at].span, scene.show(at));
    let is_in_dict =
        matches!(problem, Problem::KeyExpected | Problem::ColonExpected | Problem::DuplicateKey);
    let recognised = scene.look_alike().or_else(|| scene.foreign().filter(|_| !is_in_dict));
    recognised.or_else(|| unbalanced_bracket(text, tokens)).unwrap_or_else(|| match problem {
        Problem::TermExpected => scene.missing_term(),
        Problem::OperatorExpected => scene.missing_operator(),
        Problem::PriorityClash => scene.clash(),
        Problem::BareOperator => {
            SyntaxError::new("operator_clash", span, format!("the operator {shown} is an operand"))
                .with_fix("put it in brackets")
        }
        Problem::KeyExpected => SyntaxError::new(
            "dict_key_expected",
            span,
            format!("{shown} cannot be a key of a dict"),
        )
        .with_fix("a key is an atom or a small integer, as in `point{x:1, y:2}`"),
        Problem::ColonExpected => {
            SyntaxError::new("colon_expected", span, format!("a key is followed by {shown}"))
                .with_fix("write `:` after a key, and a space before a sign, as in `point{x: -1}`")
        }
        Problem::DuplicateKey => {
            SyntaxError::new("duplicate_key", span, format!("this dict has the key {shown} twice"))
        }
        Problem::MoreAfterTail => {
            SyntaxError::new("list_rest", span, "only the tail of the list may follow `|`")
                .with_fix("put the items first, as in `[A, B|Tail]`")
        }
    })
}

impl Scene<'_> {
    fn source(&self, index: usize) -> &str {
        self.tokens.get(index).map_or("", |token| &self.text[token.span.range()])
    }

    /// A token as a message quotes it.
    fn show(&self, index: usize) -> String {
        let source = self.source(index);
        if self.tokens[index].kind == Kind::End {
            return "the end of the clause".into();
        }
        let shown: String =
            source.chars().take(30).take_while(|c| !chars::is_invisible(*c)).collect();
        format!("`{shown}{}`", if shown.len() < source.len() { "..." } else { "" })
    }

    fn starts_line(&self, index: usize) -> bool {
        index == 0 || self.gap_before(index).contains('\n')
    }

    fn gap_before(&self, index: usize) -> &str {
        &self.text[self.tokens[index - 1].span.end..self.tokens[index].span.start]
    }

    /// Whether a token starts an unindented line, as clauses do.
    fn is_at_margin(&self, index: usize) -> bool {
        index > 0 && self.gap_before(index).ends_with('\n')
    }

    fn is_in_body(&self, index: usize) -> bool {
        (0..index).any(|before| matches!(self.source(before), ":-" | "-->" | "=>" | "?-"))
    }

    fn look_alike(&self) -> Option<Mistake> {
        let mut read = self.tokens.iter().take(self.at + 1);
        read.find_map(|token| characters::look_alike(self.text, token.span))
    }
}

/// The text is over, and `tokens` has no full stop.
pub(super) fn no_stop(text: &str, tokens: &[Token]) -> Mistake {
    let scene = Scene { text, tokens, at: tokens.len() };
    let recognised = scene.look_alike().or_else(|| scene.percent_for_remainder());
    let mut error = recognised.or_else(|| unbalanced_bracket(text, tokens)).unwrap_or_else(|| {
        let span = tokens.last().map_or(Span::new(text.len(), text.len()), |last| last.span);
        let error =
            SyntaxError::new("end_of_file", span, "the text ends in the middle of a clause");
        match &text[span.range()] {
            last @ (";" | ",") => error
                .with_fix(format!("end each clause with a full stop, not `{last}`"))
                .replaced_by("."),
            last if last.len() > 1 && last.ends_with('.') => error.with_fix(format!(
                "`{last}` is read as one name: is something missing before the full stop?"
            )),
            last => error.with_fix("end the clause with a full stop").followed_by(".").safe_if(
                last.ends_with([')', ']', '!'])
                    || scene.is_in_body(tokens.len()) && !last.ends_with(chars::is_symbol),
            ),
        }
    });
    error.name = "end_of_file";
    error
}
