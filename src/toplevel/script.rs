//! Query scripts: transcripts of the prompt that are run again as tests.

mod names;
mod transcript;

use super::{Entry, Gathering, Typed};
use crate::error::Abort;
use crate::machine::Machine;
use crate::stream::{Input, Output};
use crate::term::Set;
use std::time::Duration;

const PROMPT: &str = "?-";

/// A query and its outcome, with the comments and blank lines above it.
#[derive(Clone)]
struct Exchange {
    above: String,
    query: String,
    outcome: String,
}

#[derive(Clone)]
pub struct Script {
    exchanges: Vec<Exchange>,
    below: String,
}

/// Why a text is no script.
pub struct Malformed {
    /// In bytes.
    pub offset: usize,
    pub cause: &'static str,
}

/// The lines of `text`, where a block comment that has its lines to itself counts as one.
fn lines(mut text: &str) -> impl Iterator<Item = &str> {
    let mut follows_remark = true;
    std::iter::from_fn(move || {
        let line_end = |from: usize| text[from..].find('\n').map_or(text.len(), |at| from + at + 1);
        let opens = text.trim_start_matches([' ', '\t']).starts_with("/*");
        let close = opens.then(|| text.find("*/")).flatten();
        // A query may write a `/*`, and then the next `*/` ends a comment of its own.
        let opens_again = |close| {
            text[..close].lines().skip(1).any(|line: &str| line.trim_start().starts_with("/*"))
        };
        let close = close.filter(|&close| follows_remark || !opens_again(close));
        let end = close.map(line_end).filter(|&end| is_remark(&text[..end])).unwrap_or(line_end(0));
        let line;
        (line, text) = text.split_at(end);
        follows_remark = is_remark(line);
        (end > 0).then_some(line)
    })
}

fn is_remark(line: &str) -> bool {
    let line = line.trim();
    line.is_empty() || line.starts_with('%') || line.starts_with("/*") && line.ends_with("*/")
}

/// The comments among the answers of an `old` outcome, which a `new` one is about to replace.
fn comments_within(old: &str, new: &str) -> String {
    let written: Set<_> = lines(new).map(str::trim_end).collect();
    let comment = |line: &str| match is_remark(line) {
        true => Some(line.to_owned()).filter(|line| !line.trim().is_empty()),
        false => {
            let ends_answer =
                |&(at, _): &(usize, &str)| line[..at].trim_end().ends_with(['.', ';', ',']);
            line.match_indices(" %").find(ends_answer).map(|(at, _)| line[at + 1..].to_owned())
        }
    };
    lines(old).filter(|line| !written.contains(line.trim_end())).filter_map(comment).collect()
}

impl Script {
    /// `machine` only helps to find where each query ends.
    pub fn parse(machine: &mut Machine, text: &str) -> Result<Script, Malformed> {
        let text = if text.ends_with('\n') || text.is_empty() {
            text.to_owned()
        } else {
            format!("{text}\n")
        };
        let mut lines = lines(&text).peekable();
        let offset = |line: &str| line.as_ptr().addr() - text.as_ptr().addr();
        let mut above: String =
            std::iter::from_fn(|| lines.next_if(|line| is_remark(line))).collect();
        let mut exchanges = Vec::new();
        while let Some(first) = lines.next() {
            let malformed = |cause| Malformed { offset: offset(first), cause };
            let mut line = first
                .strip_prefix(PROMPT)
                .ok_or(malformed("a script starts with comments or with `?- `"))?;
            let mut query = Gathering::default();
            while matches!(query.add(machine, line), Entry::Incomplete | Entry::Blank) {
                line = lines
                    .next_if(|line| !line.starts_with(PROMPT))
                    .ok_or(malformed("this query has no full stop"))?;
            }
            let mut outcome: Vec<_> =
                std::iter::from_fn(|| lines.next_if(|line| !line.starts_with(PROMPT))).collect();
            let remarks = outcome.split_off(
                outcome.iter().rposition(|line| !is_remark(line)).map_or(0, |last| last + 1),
            );
            exchanges.push(Exchange {
                above: std::mem::replace(&mut above, remarks.concat()),
                query: query.text,
                outcome: outcome.concat(),
            });
        }
        Ok(Script { exchanges, below: above })
    }

    pub fn has_queries_of(&self, other: &Script) -> bool {
        self.exchanges.len() == other.exchanges.len()
    }

    pub fn text(&self) -> String {
        let parts = self
            .exchanges
            .iter()
            .flat_map(|exchange| [&exchange.above, PROMPT, &exchange.query, &exchange.outcome]);
        parts.chain([&*self.below]).collect()
    }

    /// The script with the outcomes that `machine` gives. One that means the same stays as it is.
    pub fn rerun(&self, machine: &mut Machine, time_limit: Duration) -> Result<Script, Abort> {
        let (mut typed, mut script) = (Typed::default(), self.clone());
        machine.streams.replace_user_output(Output::to_memory());
        machine.streams.replace_user_error(Output::to_nowhere());
        machine.streams.replace_user_input(Input::from_text(String::new()));
        machine.written_variables = Some(Default::default());
        for exchange in &mut script.exchanges {
            machine.set_time_limit(Some(time_limit));
            let query = exchange.query.strip_prefix(' ').unwrap_or(&exchange.query);
            let written = transcript::of(machine, query, &mut typed)?;
            let variables = machine.written_variables.as_ref().expect("it was set above").borrow();
            let outcome = names::stable(&written, &variables);
            if !names::agree(&essence(&exchange.outcome), &essence(&written), &variables) {
                exchange.outcome = outcome.clone() + &comments_within(&exchange.outcome, &outcome);
            }
        }
        Ok(script)
    }
}

/// What is compared of an outcome: not whether the last answer left a choice point, nor the
/// spaces at the ends of lines, which editors remove.
fn essence(outcome: &str) -> String {
    let lines: Vec<_> = outcome.lines().map(str::trim_end).collect();
    let text = lines.join("\n");
    text.strip_suffix(" ;\nfalse.").map_or(text.clone(), |answers| format!("{answers}."))
}
