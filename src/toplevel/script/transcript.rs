//! What the piped prompt would print for an entry, in a form that outlives changes of wording.

use super::PROMPT;
use crate::diagnostics::{Report, Severity};
use crate::error::Abort;
use crate::machine::{Machine, Raised, Thrown};
use crate::syntax::WriteOptions;
use crate::term::Atom;
use crate::toplevel::{self, Entry, Layout, Question, Typed};

/// A query that gives more answers or more text than this is taken never to end.
const MAX_ANSWERS: usize = 10_000;
const MAX_BYTES: usize = 16 << 20;

/// What `entry` writes and answers. The machine's standard output must be a memory stream.
pub fn of(machine: &mut Machine, entry: &str, typed: &mut Typed) -> Result<String, Abort> {
    let mut transcript = Transcript { machine, text: String::new() };
    transcript.run(entry, typed)?;
    Ok(if transcript.is_too_long() { "error: too_much_output\n".into() } else { transcript.text })
}

struct Transcript<'a> {
    machine: &'a mut Machine,
    text: String,
}

impl Transcript<'_> {
    fn is_too_long(&self) -> bool {
        self.text.len() > MAX_BYTES
    }

    fn line(&mut self, line: &str) {
        let output = self.machine.streams.user_output();
        _ = output.fresh_line();
        let mut written = output.take_text();
        // Once the script is read again, every line end is a newline, and a prompt starts a query.
        if written.len() <= MAX_BYTES {
            written = crate::stream::decode(format!("\n{written}").as_bytes());
            written = written.replace(&format!("\n{PROMPT}"), &format!("\n {PROMPT}")).split_off(1);
        }
        self.text.extend([&written, line, "\n"]);
    }

    fn run(&mut self, entry: &str, typed: &mut Typed) -> Result<(), Abort> {
        let queries = match Entry::of(self.machine, entry) {
            Entry::Queries(queries) => queries,
            _ => {
                let source = typed.add(self.machine, entry, false);
                self.machine.program.messages.kept = Some(Vec::new());
                let loaded = toplevel::consult_text(self.machine, source);
                let reports = self.machine.program.messages.kept.take().unwrap_or_default();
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
            if count == MAX_ANSWERS || self.is_too_long() || !answer.may_have_more {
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
                let ball = ball.restore(&mut self.machine.heap).term;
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
