//! What the reader says about text that is not Prolog.

use super::{Edit, Span};

/// A syntax error, with all that a message about it needs.
#[derive(Clone, PartialEq, Debug, thiserror::Error)]
#[error("{cause}")]
pub struct SyntaxError {
    /// The argument of the `syntax_error/1` term, such as `operator_expected`.
    pub name: &'static str,
    pub span: Span,
    /// What is wrong, in plain words.
    pub cause: String,
    /// What to do about it, when that is clear.
    pub fix: Option<String>,
    /// The change that does it, when only one can.
    pub edit: Option<Edit>,
    /// The text ended before the clause did, so more text may mend it.
    pub incomplete: bool,
    /// The offset at which to read the next clause.
    pub resume: usize,
}

impl SyntaxError {
    pub(super) fn new(name: &'static str, span: Span, cause: impl Into<String>) -> Box<Self> {
        let (cause, resume) = (cause.into(), span.end);
        Box::new(SyntaxError {
            name,
            span,
            cause,
            fix: None,
            edit: None,
            incomplete: false,
            resume,
        })
    }

    pub(super) fn with_fix(mut self: Box<Self>, fix: impl Into<String>) -> Box<Self> {
        self.fix = Some(fix.into());
        self
    }

    /// Says that the fix is to write `text` in the place of the span.
    pub(super) fn replaced_by(mut self: Box<Self>, text: impl Into<String>) -> Box<Self> {
        self.edit = Some(self.span.replaced_by(text));
        self
    }

    /// Says that the fix is to write `text` after the span.
    pub(super) fn followed_by(mut self: Box<Self>, text: &str) -> Box<Self> {
        self.edit = Some(self.span.followed_by(text));
        self
    }

    /// Says whether the edit is the only thing that the text can have meant.
    pub(super) fn safe_if(mut self: Box<Self>, is_safe: bool) -> Box<Self> {
        self.edit = self.edit.map(|edit| edit.safe_if(is_safe));
        self
    }

    pub(super) fn cut_short(mut self: Box<Self>) -> Box<Self> {
        self.incomplete = true;
        self
    }
}

pub(super) type Parsed<T> = Result<T, Box<SyntaxError>>;
