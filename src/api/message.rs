//! Warnings and errors as values.

use super::Engine;
use crate::diagnostics::{Report, Severity};
use std::fmt;

/// A warning or an error. `Display` gives it as the `minipl` command would, with its source line.
#[derive(Clone, Debug)]
pub struct Message {
    is_error: bool,
    code: &'static str,
    cause: String,
    place: Option<(String, usize, usize)>,
    rendered: String,
}

impl Message {
    pub(super) fn new(engine: &Engine, report: &Report) -> Message {
        let place = report.place.map(|place| {
            let (line, column) = place.line_and_column(&engine.program.db);
            (engine.program.db.source(place.source).name.clone(), line, column)
        });
        Message {
            is_error: report.severity == Severity::Error,
            code: report.code.name(),
            cause: report.title.clone(),
            place,
            rendered: report.render(&engine.program.db, false),
        }
    }

    /// Whether it is an error, and not a warning.
    pub fn is_error(&self) -> bool {
        self.is_error
    }

    /// Its kind, such as `unknown-predicate`, which stays the same from release to release.
    pub fn code(&self) -> &str {
        self.code
    }

    /// What is wrong, in words that may change from release to release.
    pub fn cause(&self) -> &str {
        &self.cause
    }

    /// The file, the line and the column, if it is about a place. Both numbers count from 1.
    pub fn place(&self) -> Option<(&str, usize, usize)> {
        self.place.as_ref().map(|(file, line, column)| (&**file, *line, *column))
    }
}

impl fmt::Display for Message {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.rendered)
    }
}
