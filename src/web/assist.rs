//! The answers to the editor's questions about its text.

use super::browser::Browser;
use super::{PROGRAM, shown};
use crate::analysis::{Analysis, Completion, Description, Home, Location, Position, Token};
use crate::diagnostics::{Place, Report};
use crate::host::{Files, Mode};
use crate::load::full_path;
use crate::stream;
use serde::Deserialize;
use serde_json::{Value, json};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

/// For the whole of an analysis.
const TIME_LIMIT: Duration = Duration::from_secs(4);
/// A text with more is no Prolog.
const MOST_REPORTS: usize = 500;

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Question {
    Check(()),
    Hover(Point),
    Complete(Point),
    /// What text the program's bytes are.
    Decode(()),
}

#[derive(Deserialize)]
pub struct Point {
    line: u32,
    column: u32,
}

pub fn answer(browser: Arc<Browser>, question: Question) -> Option<Value> {
    let path = full_path(&browser.folder, Path::new(PROGRAM));
    let analysis = || {
        let mut machine = browser.clone().new_machine();
        machine.set_time_limit(Some(TIME_LIMIT));
        Analysis::of(machine, &[PROGRAM.into()])
    };
    let at = |Point { line, column }| {
        let mut analysis = analysis();
        analysis.cursor(&path, Position { line, column }).map(|cursor| (analysis, cursor))
    };
    Some(match question {
        Question::Check(()) => check(&mut analysis(), &path),
        Question::Hover(point) => {
            let (mut analysis, cursor) = at(point)?;
            let (name, found) = analysis.describe(&cursor)?;
            json!({"range": range(&name), "descriptions": Value::from_iter(found.iter().map(description))})
        }
        Question::Complete(point) => {
            let (mut analysis, cursor) = at(point)?;
            let found = analysis.completions(&cursor)?;
            let items: Value = found.items.iter().map(completion).collect();
            json!({"range": range(&found.replaced), "items": items, "more": found.has_more})
        }
        Question::Decode(()) => {
            let mut bytes = Vec::new();
            browser.folder.open(&path, Mode::Read).ok()?.read_to_end(&mut bytes).ok()?;
            stream::decode(&bytes).into()
        }
    })
}

fn check(analysis: &mut Analysis, path: &Path) -> Value {
    let findings = analysis.findings().into_iter().take(MOST_REPORTS);
    let reports = findings.map(|found| {
        let place = found.report.place.map(|place| Place { span: found.location.span, ..place });
        shown::report(analysis.database(), &Report { place, ..found.report })
    });
    let reports: Value = reports.collect();
    let token = |Token { kind, start, length }| {
        json!([format!("{kind:?}").to_lowercase(), start.line, start.column, length])
    };
    json!({"reports": reports, "tokens": Value::from_iter(analysis.tokens(path).into_iter().map(token))})
}

fn range(location: &Location) -> Value {
    shown::range(location.range())
}

fn description(Description { usage, text, home, .. }: &Description) -> Value {
    let home = match home {
        Home::Program(_) => None,
        Home::Library(name) => Some(format!("library({name})")),
        Home::BuiltIn => Some("built in".into()),
    };
    json!({"usage": usage, "home": home, "text": text})
}

fn completion(completion: &Completion) -> Value {
    let (kind, label, text, about) = match completion {
        Completion::Name(it) => ("name", &it.indicator, &it.name, Some(description(it))),
        Completion::Variable(name) => ("variable", name, name, None),
        Completion::Library(name) => ("library", name, name, None),
    };
    json!({"kind": kind, "label": label, "text": text, "description": about})
}
