//! Answers and reports as JSON, in an encoding that loses nothing.

use crate::database::Database;
use crate::diagnostics::{Place, Report, Severity};
use crate::machine::Machine;
use crate::report::Code;
use crate::sort::LeanSort;
use crate::syntax::{Edit, Span, WriteOptions};
use crate::term::{Cell, Map, Number, Term};
use crate::toplevel::Answer;

/// Many readers of JSON hold numbers as floats, which are exact up to here.
const LARGEST_EXACT: u64 = 1 << 53;

fn string(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

fn strings<'a>(texts: impl IntoIterator<Item = &'a String>) -> String {
    texts.into_iter().map(|text| string(text)).collect::<Vec<_>>().join(",")
}

/// A report, with the fields that docs/command-line.md lists.
pub fn report(db: &Database, report: &Report) -> String {
    let position = |place: Place| {
        let (line, column) = place.line_and_column(db);
        format!(r#""line":{line},"column":{column}"#)
    };
    let range = |place: Place| {
        let end = Place { span: Span::new(place.span.end, place.span.end), ..place };
        format!(r#"{},"end":{{{}}}"#, position(place), position(end))
    };
    let place = match report.place {
        Some(place) => {
            format!(r#""file":{},{}"#, string(&db.source(place.source).name), range(place))
        }
        None => r#""file":null,"line":null,"column":null,"end":null"#.into(),
    };
    let fixes = report.helps.iter().filter_map(|help| {
        let Edit { span, text, is_safe } = help.edit.as_ref()?;
        let edit = format!(
            r#"{{{},"text":{}}}"#,
            range(Place { span: *span, ..report.place? }),
            string(text)
        );
        Some(format!(r#"{{"message":{},"edits":[{edit}],"safe":{is_safe}}}"#, string(&help.text)))
    });
    let more = format!(
        r#""code":"{}","fixes":[{}]"#,
        report.code.name(),
        fixes.collect::<Vec<_>>().join(",")
    );
    format!(
        r#"{{"severity":"{}","message":{},{place},"label":{},"notes":[{}],"helps":[{}],{more}}}"#,
        if report.severity == Severity::Error { "error" } else { "warning" },
        string(&report.title),
        report.label.as_deref().map_or("null".into(), string),
        strings(&report.notes),
        strings(report.helps.iter().map(|help| &help.text)),
    )
}

/// `{"bindings": {Name: Term, ...}, "residual": [Term, ...]}`.
pub fn answer(machine: &Machine, answer: &Answer) -> Result<String, Box<Report>> {
    let mut names = answer.variable_names(machine);
    let mut lone: Vec<_> = names.iter_mut().filter(|(_, name)| *name == "_").collect();
    lone.lean_sort();
    let is_free = |name: &String| answer.bindings.iter().all(|(taken, _)| taken != name);
    let fresh = (1..).map(|number| format!("_{number}")).filter(is_free);
    lone.into_iter().zip(fresh).for_each(|((_, name), fresh)| *name = fresh);
    let binding = |(name, value): &(String, Cell)| {
        Ok(format!("{}:{}", string(name), term(machine, *value, &names)?))
    };
    let bindings = answer.shown().map(binding).collect::<Result<Vec<_>, Box<Report>>>()?;
    let residual = answer
        .residual
        .iter()
        .map(|&goal| term(machine, goal, &names))
        .collect::<Result<Vec<_>, _>>()?;
    Ok(format!(r#"{{"bindings":{{{}}},"residual":[{}]}}"#, bindings.join(","), residual.join(",")))
}

enum Step {
    Term(Cell),
    /// The tail of a list that does not end in `[]`, and so is no proper list itself.
    ImproperTail(Cell),
    Text(&'static str),
}

fn term(machine: &Machine, term: Cell, names: &Map<Cell, String>) -> Result<String, Box<Report>> {
    if machine.heap.is_cyclic(term) {
        return Err(Report::error(Code::Representation, "JSON cannot hold a cyclic term").into());
    }
    let (mut json, mut steps) = (String::new(), vec![Step::Term(term)]);
    while let Some(step) = steps.pop() {
        if json.len() > WriteOptions::PLAIN.max_bytes {
            return Err(Report::error(
                Code::Representation,
                "the answer is too large to write as JSON",
            )
            .into());
        }
        let (term, (items, end)) = match step {
            Step::Term(term) => (machine.heap.deref(term), machine.heap.list_items(term)),
            Step::ImproperTail(term) => (machine.heap.deref(term), (Vec::new(), term)),
            Step::Text(text) => {
                json += text;
                continue;
            }
        };
        if let Some(dict) = machine.heap.as_dict(term) {
            json += r#"{"tag":"#;
            steps.push(Step::Text("]}"));
            for (position, &[key, value]) in dict.pairs.iter().enumerate().rev() {
                steps.extend([
                    Step::Text("]"),
                    Step::Term(value),
                    Step::Text(","),
                    Step::Term(key),
                ]);
                steps.push(Step::Text(if position == 0 { "[" } else { ",[" }));
            }
            steps.extend([Step::Text(r#","pairs":["#), Step::Term(dict.tag)]);
            continue;
        }
        let mut enclose = |items: &[Cell], close| {
            steps.push(Step::Text(close));
            steps.extend(items.iter().rev().flat_map(|&item| [Step::Term(item), Step::Text(",")]));
            steps.truncate(steps.len() - usize::from(!items.is_empty()));
        };
        json += &match machine.heap.view(term) {
            _ if end == Cell::NIL => {
                enclose(&items, "]");
                "[".into()
            }
            Term::Compound(name, args) => {
                match machine.heap.uncons(term) {
                    Some((head, tail)) => steps.extend([
                        Step::Text("]}"),
                        Step::ImproperTail(tail),
                        Step::Text(","),
                        Step::Term(head),
                    ]),
                    None => enclose(args, "]}"),
                }
                format!(r#"{{"functor":{},"args":["#, string(machine.program.atoms.text(name)))
            }
            Term::Var => format!(r#"{{"var":{}}}"#, string(&names[&term])),
            Term::Atom(name) => {
                format!(r#"{{"atom":{}}}"#, string(machine.program.atoms.text(name)))
            }
            Term::String(text) => string(text),
            Term::Number(Number::Int(value)) if value.unsigned_abs() <= LARGEST_EXACT => {
                value.to_string()
            }
            Term::Number(Number::Int(value)) => format!(r#"{{"integer":"{value}"}}"#),
            Term::Number(Number::Big(value)) => format!(r#"{{"integer":"{value}"}}"#),
            Term::Number(Number::Ratio(value)) => {
                let (top, bottom) = value.into_parts();
                format!(r#"{{"numerator":"{top}","denominator":"{bottom}"}}"#)
            }
            Term::Number(Number::Float(value)) if value.is_finite() => {
                format!(r#"{{"float":{value:?}}}"#)
            }
            Term::Number(Number::Float(value)) => {
                format!(r#"{{"float":"{}"}}"#, value.to_string().to_lowercase())
            }
        };
    }
    Ok(json)
}
