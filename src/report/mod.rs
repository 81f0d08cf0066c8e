//! A message, and how it looks.

mod code;

pub use code::Code;

use crate::database::{Database, SourceId};
use crate::syntax::{Edit, Span};
use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

/// A stretch of a source.
#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Place {
    pub source: SourceId,
    pub span: Span,
}

impl Place {
    /// The line and the column, both from 1, at which it starts.
    pub fn line_and_column(self, db: &Database) -> (usize, usize) {
        let source = db.source(self.source);
        let before = &source.text[..self.span.start];
        let line = before.rsplit('\n').next().unwrap_or(before);
        (source.line_at(self.span.start), line.chars().count() + 1)
    }

    /// `file:line`.
    pub fn file_and_line(self, db: &Database) -> String {
        format!("{}:{}", db.source(self.source).name, self.line_and_column(db).0)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Severity {
    Error,
    Warning,
}

/// A way to mend what a report is about.
#[derive(Clone, Debug)]
pub struct Help {
    pub text: String,
    /// The change that does it, in the source of the report's place, if that is certain.
    pub edit: Option<Edit>,
    /// It names an option of the `minipl` command, which a host program lacks.
    pub needs_command: bool,
}

#[derive(Clone, Debug)]
pub struct Report {
    pub code: Code,
    pub severity: Severity,
    /// The cause.
    pub title: String,
    pub place: Option<Place>,
    /// What to write under the place.
    pub label: Option<String>,
    /// More to mark in the same source.
    pub also: Vec<Span>,
    pub notes: Vec<String>,
    pub helps: Vec<Help>,
}

impl Report {
    pub fn error(code: Code, title: impl Into<String>) -> Report {
        let (also, notes, helps) = Default::default();
        Report {
            code,
            severity: Severity::Error,
            title: title.into(),
            place: None,
            label: None,
            also,
            notes,
            helps,
        }
    }

    pub fn warning(code: Code, title: impl Into<String>) -> Report {
        Report { severity: Severity::Warning, ..Report::error(code, title) }
    }

    pub fn at(self, place: Place) -> Report {
        Report { place: Some(place), ..self }
    }

    pub fn labelled(self, label: impl Into<String>) -> Report {
        Report { label: Some(label.into()), ..self }
    }

    pub fn note(mut self, note: impl Into<String>) -> Report {
        self.notes.push(note.into());
        self
    }

    pub fn help(self, help: impl Into<String>) -> Report {
        self.fix(help, None)
    }

    pub fn helps(self, helps: impl IntoIterator<Item = String>) -> Report {
        helps.into_iter().fold(self, Report::help)
    }

    pub fn fix(mut self, text: impl Into<String>, edit: impl Into<Option<Edit>>) -> Report {
        self.helps.push(Help { text: text.into(), edit: edit.into(), needs_command: false });
        self
    }

    pub fn help_with_option(mut self, text: impl Into<String>) -> Report {
        self.helps.push(Help { text: text.into(), edit: None, needs_command: true });
        self
    }

    pub fn render(&self, db: &Database, color: bool) -> String {
        let level = if self.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
        let mut group = Group::with_title(level.primary_title(harmless(&self.title)));
        if let Some(place) = self.place {
            let source = db.source(place.source);
            // Only the lines concerned, as the source may be huge.
            let last = self.also.iter().fold(place.span.end, |last, span| last.max(span.end));
            let first =
                self.also.iter().fold(place.span.start, |first, span| first.min(span.start));
            let start = source.text[..first].rfind('\n').map_or(0, |newline| newline + 1);
            let end =
                source.text[last..].find('\n').map_or(source.text.len(), |length| last + length);
            let mark =
                |span: Span| AnnotationKind::Primary.span(span.start - start..span.end - start);
            // The renderer makes the other controls visible. Both of these are two bytes long.
            let lines =
                source.text[start..end].replace(|next| ('\u{80}'..='\u{9f}').contains(&next), "¤");
            let snippet = Snippet::source(lines)
                .line_start(source.line_at(start))
                .path(harmless(&source.name))
                .annotation(mark(place.span).label(self.label.as_deref().map(harmless)))
                .annotations(self.also.iter().copied().map(mark));
            group = group.element(snippet);
        }
        let notes = self.notes.iter().map(|note| Level::NOTE.message(harmless(note)));
        let helps = self.helps.iter().map(|help| Level::HELP.message(harmless(&help.text)));
        let renderer = if color { Renderer::styled() } else { Renderer::plain() };
        renderer.term_width(110).render(&[group.elements(notes.chain(helps))])
    }
}

/// A control character, or one that changes the direction of the text.
fn is_obeyed(character: char) -> bool {
    character.is_control() || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// `text` with nothing in it that a terminal would obey.
pub fn harmless(text: &str) -> String {
    let shown = |character: char| {
        if is_obeyed(character) && character != '\n' { '\u{fffd}' } else { character }
    };
    text.chars().map(shown).collect()
}
