//! The layout of an explanation: sentences, and under each some lines that start with a place.

use crate::database::{Origin, SourceId};
use crate::diagnostics::{Place, locate};
use crate::machine::{Frame, Machine};
use std::fmt::Write;

const LIST_WIDTH: usize = 76;

#[derive(Default)]
pub struct Page {
    /// Each with the place that it is about. A sentence has none.
    lines: Vec<(Option<String>, String)>,
    /// The goal that was quoted last.
    quoted: Option<Place>,
}

impl Page {
    pub fn sentence(&mut self, text: impl Into<String>) {
        self.lines.push((None, text.into()));
        self.quoted = None;
    }

    pub fn line(&mut self, place: impl Into<String>, text: impl Into<String>) {
        self.lines.push((Some(place.into()), text.into()));
    }

    /// Items between commas, on as many lines as they need.
    pub fn list(&mut self, mut place: String, items: &[String]) {
        let mut line = String::new();
        for (at, item) in items.iter().enumerate() {
            if !line.is_empty() && line.chars().count() + item.chars().count() > LIST_WIDTH {
                self.line(std::mem::take(&mut place), std::mem::take(&mut line).trim_end());
            }
            line += item;
            line += if at + 1 < items.len() { ", " } else { "" };
        }
        self.line(place, line);
    }

    /// A goal as it was written, and then as it was called if that tells more.
    pub fn goal(&mut self, machine: &mut Machine, frame: Option<Frame>, called: &str) {
        let Some(place) = frame.and_then(|frame| Some(locate::goal(machine, frame, None)?.place))
        else {
            self.quoted = None;
            return self.line(if frame.is_some() { "asserted" } else { "query" }, called);
        };
        let written = &machine.program.db.source(place.source).text[place.span.range()];
        let written = written.lines().map(str::trim).collect::<Vec<_>>().join(" ");
        let is_same = written.replace(' ', "") == called.replace(' ', "");
        if self.quoted.replace(place) != Some(place) {
            self.line(file_and_line(machine, place.source, place.span.start), written);
        }
        if !is_same {
            self.line("", format!("  here: {called}"));
        }
    }

    pub fn text(&self) -> String {
        let places = self.lines.iter().flat_map(|(place, _)| place);
        let width = places.map(|place| place.chars().count()).max().unwrap_or(0);
        let (mut page, mut was_line) = (String::new(), None);
        for (place, text) in &self.lines {
            if was_line
                .replace(place.is_some())
                .is_some_and(|was_line| !was_line || place.is_none())
            {
                page.push('\n');
            }
            _ = match place {
                Some(place) => writeln!(page, "  {place:width$}  {text}"),
                None => writeln!(page, "{text}"),
            };
        }
        page
    }
}

pub fn place_of_clause(machine: &Machine, origin: Option<Origin>) -> String {
    origin.map_or("asserted".into(), |it| file_and_line(machine, it.source, it.offset as usize))
}

/// With no folder, so that a query script gives the same text wherever it is run from.
pub fn file_and_line(machine: &Machine, source: SourceId, offset: usize) -> String {
    let source = machine.program.db.source(source);
    let file = source.name.rsplit(std::path::is_separator).next().unwrap_or(&source.name);
    format!("{file}:{}", source.line_at(offset))
}
