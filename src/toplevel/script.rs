//! Query scripts: transcripts of the prompt that are run again as tests.

use super::{Entry, Layout, Question, Typed};
use crate::diagnostics::{Messages, Report, Severity};
use crate::error::Abort;
use crate::machine::{Machine, Raised, Thrown};
use crate::stream::{Buffering, Capture, Output};
use crate::syntax::WriteOptions;
use crate::term::{Atom, OrderedMap};
use std::time::{Duration, Instant};

/// A query that gives more answers than this is taken never to end.
const MAX_ANSWERS: usize = 10_000;
const PROMPT: &str = "?- ";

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

fn is_remark(line: &str) -> bool {
    line.trim().is_empty() || line.starts_with('%')
}

impl Script {
    /// `machine` only helps to find where each query ends.
    pub fn parse(machine: &mut Machine, text: &str) -> Result<Script, Malformed> {
        let text = if text.ends_with('\n') || text.is_empty() {
            text.to_owned()
        } else {
            format!("{text}\n")
        };
        let mut lines = text.split_inclusive('\n').peekable();
        let offset = |line: &str| line.as_ptr().addr() - text.as_ptr().addr();
        let mut above: String =
            std::iter::from_fn(|| lines.next_if(|line| is_remark(line))).collect();
        let mut exchanges = Vec::new();
        while let Some(first) = lines.next() {
            let malformed = |cause| Malformed { offset: offset(first), cause };
            let mut query = first
                .strip_prefix(PROMPT)
                .ok_or(malformed("a script starts with comments or with `?- `"))?
                .to_owned();
            while matches!(Entry::of(machine, &query), Entry::Incomplete | Entry::Blank) {
                query += lines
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
                query,
                outcome: outcome.concat(),
            });
        }
        Ok(Script { exchanges, below: above })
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
        let (capture, mut typed, mut script) = (Capture::default(), Typed::default(), self.clone());
        machine.streams.replace_user_output(Output::to_writer(capture.clone(), Buffering::Full));
        machine.streams.replace_user_error(Output::to_writer(std::io::sink(), Buffering::Full));
        machine.streams.replace_user_input(crate::stream::Input::from_text(String::new()));
        for exchange in &mut script.exchanges {
            machine.limits.deadline = Some(Instant::now() + time_limit);
            let mut transcript = Transcript { machine, capture: &capture, text: String::new() };
            transcript.run(&exchange.query, &mut typed)?;
            if essence(&transcript.text) != essence(&exchange.outcome) {
                exchange.outcome = with_stable_names(&transcript.text);
            }
        }
        Ok(script)
    }
}

/// What is compared of an outcome: not whether the last answer left a choice point, nor the
/// spaces at the ends of lines, which editors remove.
fn essence(outcome: &str) -> String {
    let lines: Vec<_> = outcome.lines().map(str::trim_end).collect();
    let text = with_stable_names(&lines.join("\n"));
    text.strip_suffix(" ;\nfalse.").map_or(text.clone(), |answers| format!("{answers}."))
}

/// Renames the variables that were written as `_123` to `_G1`, `_G2` and so on.
fn with_stable_names(text: &str) -> String {
    let is_word = |character: char| character.is_alphanumeric() || character == '_';
    let (mut stable, mut numbers) = (String::new(), OrderedMap::default());
    for piece in text.split_inclusive(|character| !is_word(character)) {
        let word = piece.trim_end_matches(|character| !is_word(character));
        let digits = word.strip_prefix("_G").or(word.strip_prefix('_')).unwrap_or("");
        if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
            stable += piece;
        } else {
            stable += &format!("_G{}{}", numbers.insert_full(word, ()).0 + 1, &piece[word.len()..]);
        }
    }
    stable
}

/// What one entry writes and answers.
struct Transcript<'a> {
    machine: &'a mut Machine,
    capture: &'a Capture,
    text: String,
}

impl Transcript<'_> {
    fn line(&mut self, line: &str) {
        _ = self.machine.streams.user_output().fresh_line();
        _ = self.machine.streams.user_output().flush();
        // Written lines must not pass for queries when the script is read again.
        let written = format!("\n{}", self.capture.take()).replace("\n?- ", "\n ?- ");
        self.text.extend([&written[1..], line, "\n"]);
    }

    fn run(&mut self, entry: &str, typed: &mut Typed) -> Result<(), Abort> {
        let queries = match Entry::of(self.machine, entry) {
            Entry::Queries(queries) => queries,
            _ => {
                let source = typed.add(self.machine, entry, false);
                self.machine.state::<Messages>().kept = Some(Vec::new());
                let loaded = super::consult_text(self.machine, source);
                let reports = self.machine.state::<Messages>().kept.take().unwrap_or_default();
                let has_error =
                    reports.iter().any(|report: &Report| report.severity == Severity::Error);
                return loaded
                    .map(|()| self.line(if has_error { "error: not_loaded" } else { "true." }))
                    .or_else(|raised| self.exception(raised));
            }
        };
        queries
            .iter()
            .try_for_each(|query| self.ask(query).or_else(|raised| self.exception(raised)))
    }

    fn ask(&mut self, query: &str) -> Result<(), Raised> {
        let Ok(parsed) = Question::parse(self.machine, "query", query) else {
            self.line("error: syntax_error");
            return Ok(());
        };
        let mut question = Question::open(self.machine, parsed);
        for count in 1.. {
            let Some(answer) = question.next(self.machine)? else {
                self.line("false.");
                break;
            };
            let (text, _) = answer.text(self.machine, Layout::WHOLE);
            self.line(&format!("{text}{}", if answer.may_have_more { " ;" } else { "." }));
            if count == MAX_ANSWERS && answer.may_have_more {
                self.line("error: too_many_answers");
            }
            if count == MAX_ANSWERS || !answer.may_have_more {
                break;
            }
        }
        question.close(self.machine)
    }

    fn exception(&mut self, raised: Raised) -> Result<(), Abort> {
        let text = match raised.thrown {
            Thrown::Abort(Abort::TimeLimit) => "error: time_limit_exceeded".into(),
            Thrown::Abort(Abort::Halt(status)) => format!("halt: {status}"),
            Thrown::Abort(Abort::Requested) => "error: aborted".into(),
            Thrown::Abort(abort) => return Err(abort),
            Thrown::Ball(ball) => {
                let ball = self.machine.heap.restore(&ball);
                let (label, term) = self
                    .machine
                    .heap
                    .args_of(ball, Atom::ERROR)
                    .map_or(("uncaught", ball), |[formal, _]| ("error", formal));
                format!("{label}: {}", self.machine.writer(WriteOptions::SPACED).text(term))
            }
        };
        self.line(&text);
        Ok(())
    }
}
