//! Answers, reports and the like, as the page gets them.

use crate::analysis::{Position, width};
use crate::database::Database;
use crate::diagnostics::{Place, Report, Severity};
use crate::explain::tracer::Step;
use crate::fd::Int;
use crate::machine::{Machine, Status};
use crate::syntax::{Span, WriteOptions};
use crate::term::{Cell, Map, Number, Term};
use crate::toplevel::{Answer, Layout};
use serde_json::{Value, json};
use std::time::Duration;

/// The most bytes of text for a variable's value in the answer, in a table, and in a picture.
const WHOLE: usize = 100_000;
const IN_A_TABLE: usize = 1000;
const IN_A_PICTURE: usize = 60;
/// A term with more parts or levels than these is not drawn.
const MOST_PARTS: usize = 20_000;
const MOST_LEVELS: usize = 100;
const LONGEST_EXCERPT: usize = 400;

pub fn range([start, end]: [Position; 2]) -> Value {
    let [start, end] = [start, end].map(|it| json!({"line": it.line, "column": it.column}));
    json!({"start": start, "end": end})
}

fn line_start(text: &str, offset: usize) -> usize {
    text[..offset].rfind('\n').map_or(0, |newline| newline + 1)
}

fn place(db: &Database, Place { source, span }: Place) -> Value {
    let source = db.source(source);
    let mut place = range([span.start, span.end].map(|offset| Position {
        line: source.line_at(offset) as u32 - 1,
        column: width(&source.text[line_start(&source.text, offset)..offset]),
    }));
    place["file"] = json!(source.name);
    place
}

pub fn report(db: &Database, report: &Report) -> Value {
    let excerpt = report.place.map(|Place { source, span }| {
        let text = &db.source(source).text;
        let line = text[line_start(text, span.start)..].chars().take_while(|&next| next != '\n');
        String::from_iter(line.take(LONGEST_EXCERPT))
    });
    let within = |span: Span| report.place.map(|it| place(db, Place { span, ..it }));
    let helps = report.helps.iter().filter(|help| !help.needs_command).map(|help| {
        let edit = help.edit.as_ref();
        let edit = edit.and_then(|it| Some(json!({"range": within(it.span)?, "text": it.text})));
        json!({"text": help.text, "edit": edit})
    });
    json!({
        "severity": if report.severity == Severity::Error { "error" } else { "warning" },
        "title": report.title,
        "place": report.place.map(|it| place(db, it)),
        "excerpt": excerpt,
        "label": report.label,
        "notes": report.notes,
        "helps": Value::from_iter(helps),
    })
}

pub fn step(db: &Database, Step { port, depth, goal, place: at }: &Step) -> Value {
    let at = at.map(|it| place(db, it));
    json!({"port": format!("{port:?}"), "depth": depth, "goal": goal, "place": at})
}

pub fn progress(worked: Duration, Status { inferences, search }: &Status) -> Value {
    let cost = |value: &Option<Int>| {
        value.as_ref().filter(|it| it.is_finite()).map(|it| it.to_big().to_string())
    };
    json!({
        "seconds": worked.as_secs_f64(),
        "inferences": inferences,
        "nodes": search.nodes,
        "best": cost(&search.best),
        "bound": cost(&search.bound),
    })
}

/// Adds to `parts` about how much there is in it to show.
pub fn answer(machine: &Machine, answer: &Answer, parts: &mut usize) -> Value {
    let mut drawing = Drawing { machine, names: answer.variable_names(machine), parts: 0 };
    let (text, _) = answer.text(machine, Layout { most: WHOLE, ..Layout::WHOLE });
    *parts += text.len() / IN_A_PICTURE;
    let residual: Vec<_> = answer.residual.iter().map(|&it| drawing.text(it, IN_A_TABLE)).collect();
    let bindings = answer.bindings.iter().map(|(name, term)| {
        let value = drawing.value(*term, 0);
        *parts += std::mem::take(&mut drawing.parts);
        json!({"name": name, "text": drawing.text(*term, IN_A_TABLE), "value": value})
    });
    json!({"text": text, "bindings": Value::from_iter(bindings), "residual": residual})
}

struct Drawing<'a> {
    machine: &'a Machine,
    names: Map<Cell, String>,
    /// How many of the present term's have been met.
    parts: usize,
}

impl Drawing<'_> {
    fn text(&self, term: Cell, max_bytes: usize) -> String {
        let options = WriteOptions {
            max_bytes,
            variable_names: Some(&self.names),
            codes_as_text: self.machine.program.flags.portray_text,
            ..WriteOptions::SPACED
        };
        let mut text = String::new();
        let is_whole = self.machine.writer(options).append(&mut text, term);
        text + if is_whole { "" } else { "…" }
    }

    fn value(&mut self, term: Cell, level: usize) -> Option<Value> {
        self.parts += 1;
        if self.parts > MOST_PARTS || level > MOST_LEVELS {
            return None;
        }
        let heap = &self.machine.heap;
        let (term, (items, end)) = (heap.deref(term), heap.list_items(term));
        let mut each = |terms: &[Cell]| -> Option<Value> {
            terms.iter().map(|&term| self.value(term, level + 1)).collect()
        };
        let mut value = match heap.view(term) {
            _ if end == Cell::NIL => json!({"kind": "list", "items": each(&items)?}),
            Term::Compound(name, args) => {
                let items = each(args)?;
                json!({"kind": "compound", "name": self.machine.program.atoms.text(name), "items": items})
            }
            Term::Var => json!({"kind": "variable"}),
            Term::Atom(_) => json!({"kind": "atom"}),
            Term::String(_) => json!({"kind": "string"}),
            Term::Number(Number::Int(_) | Number::Big(_)) => json!({"kind": "integer"}),
            Term::Number(_) => json!({"kind": "number"}),
        };
        value["text"] = self.text(term, IN_A_PICTURE).into();
        Some(value)
    }
}
