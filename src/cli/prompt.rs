//! The prompt, on a terminal or with piped input.

use super::editor::{CONTROL_D, Editor, Line, Wish};
use super::session::{Ended, Session, Status};
use crate::database::SourceId;
use crate::diagnostics::{self, Report, harmless};
use crate::error::Abort;
use crate::explain::tracer;
use crate::load;
use crate::machine::{Raised, Thrown};
use crate::report::Code;
use crate::term::{Atom, Cell};
use crate::toplevel::{self, Entry, Gathering, Layout, Question, Typed};
use std::io::IsTerminal;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

/// An entry that is complete this soon was waiting already: it is part of a paste.
const PASTE_GAP: Duration = Duration::from_millis(40);
/// A value longer than this would fill many screens.
const LONGEST_SHOWN: usize = 10_000;

struct Prompt<'a> {
    session: &'a mut Session,
    /// There is none when the input is piped.
    editor: Option<Editor>,
    typed: Typed,
    /// Whether the last entry was program text or a comment.
    after_program: bool,
}

pub fn run(session: &mut Session, files: &[String]) -> Result<Status, Ended> {
    let is_terminal = std::io::stdin().is_terminal() && std::io::stdout().is_terminal();
    let editor = is_terminal.then(|| Editor::new(session.machine.program.messages.color)).flatten();
    if editor.is_some() {
        session.say_line(concat!(
            "minipl ",
            env!("CARGO_PKG_VERSION"),
            ". End a query with a full stop; Ctrl-D exits.\n"
        ))?;
    }
    session.set_arguments("minipl", &[]);
    let mut prompt = Prompt { session, editor, typed: Typed::default(), after_program: false };
    for file in files {
        let loaded = toplevel::consult(&mut prompt.session.machine, file);
        prompt.survive(loaded, None)?;
    }
    prompt.take_stock(SourceId(0));
    while prompt.next_entry()? {}
    if prompt.editor.is_some() {
        // Errors that were seen and dealt with are no reason to fail the session.
        prompt.session.machine.program.messages.errors = 0;
    }
    Ok(Status::Success)
}

impl Prompt<'_> {
    /// Looks over the program, after the sources from `first` on were loaded.
    fn take_stock(&mut self, first: SourceId) {
        let machine = &mut self.session.machine;
        if machine.program.db.sources().any(|(id, source)| id.0 >= first.0 && source.path.is_some())
        {
            load::warn_of_undefined(machine, first);
        }
        if let Some(editor) = &mut self.editor {
            let known = diagnostics::known_predicates(machine);
            editor.offer(
                known
                    .iter()
                    .map(|functor| machine.program.atoms.text(functor.name()).to_owned())
                    .collect(),
            );
        }
    }

    fn line(&mut self, prompt: &str) -> Line {
        self.session.start_clock();
        let mut input = self.session.machine.streams.user_input();
        let Some(editor) = &mut self.editor else {
            return input.read_line().ok().flatten().map_or(Line::End, Line::Text);
        };
        // What was typed ahead waits in standard input, for a goal that reads or else for this.
        let waiting = input.buffered();
        let (start, length) = match waiting.find(['\n', CONTROL_D]) {
            Some(end) => (waiting[..=end].to_owned(), end + 1),
            None => (waiting.to_owned(), waiting.len()),
        };
        input.consume(length);
        if let Some(line) = start.strip_suffix('\n') {
            _ = self
                .session
                .say_line(&format!("{prompt}{}", harmless(&line.replace('\t', "    "))));
            return Line::Text(line.into());
        }
        if start == CONTROL_D.to_string() {
            return Line::End;
        }
        let (line, ahead) = editor.line(prompt, start.trim_end_matches(CONTROL_D));
        input.input.add_text(&ahead);
        line
    }

    /// Drops what is left of a line that a goal has read from, if that is only its end.
    fn finish_line(&mut self) {
        let mut input = self.session.machine.streams.user_input();
        let rest = input.buffered().split_inclusive('\n').next().unwrap_or("");
        if input.input.position().column > 0 && rest.trim().is_empty() {
            input.consume(rest.len());
        }
    }

    /// Reads and deals with one entry. False at the end of the input.
    fn next_entry(&mut self) -> Result<bool, Ended> {
        let first_source = self.session.machine.program.db.next_source();
        let (mut lines, started, mut is_pasted) = (Gathering::default(), Instant::now(), false);
        let mode = tracer::mode(&mut self.session.machine);
        let prompt = mode.map_or("?- ".into(), |mode| format!("[{mode}] ?- "));
        let entry = loop {
            let is_first = lines.text.is_empty();
            let line = match self.line(if is_first { &prompt } else { "|    " }) {
                Line::Text(line) => line + "\n",
                Line::Cancelled => return Ok(true),
                Line::Garbled => {
                    let title = "the line is not UTF-8, and was dropped";
                    self.session.report(Report::warning(Code::InputOutput, title));
                    return Ok(true);
                }
                Line::End if is_first => return Ok(false),
                Line::End => break Entry::Queries(vec![lines.text.clone()]),
            };
            is_pasted |= is_first && self.editor.is_some() && started.elapsed() < PASTE_GAP;
            match lines.add(&mut self.session.machine, &line) {
                Entry::Incomplete => {}
                entry => break entry,
            }
        };
        let text = lines.text;
        self.editor.iter_mut().for_each(|editor| editor.remember(text.trim_end()));
        self.session.machine.limits.interrupt.store(false, Relaxed);
        // A terminal that does not mark pastes sends one line by line, facts and all.
        let continues_program = std::mem::replace(&mut self.after_program, false) && is_pasted;
        match entry {
            Entry::Blank | Entry::Incomplete => {
                self.after_program = continues_program || !text.trim().is_empty();
                if !continues_program && self.after_program {
                    self.typed = Typed::default();
                }
            }
            Entry::Program { clauses } => {
                self.load(&text, clauses > 1 && !continues_program, !continues_program)?
            }
            Entry::Queries(_) if continues_program && !text.starts_with("?-") => {
                self.load(&text, false, false)?
            }
            Entry::Queries(queries) => queries.iter().try_for_each(|query| self.query(query))?,
        }
        if !continues_program && self.session.machine.program.db.next_source() != first_source {
            self.take_stock(first_source);
        }
        Ok(true)
    }

    fn load(&mut self, text: &str, starts_anew: bool, confirms: bool) -> Result<(), Ended> {
        self.session.start_clock();
        let source = self.typed.add(&mut self.session.machine, text, starts_anew);
        let errors = self.session.machine.program.messages.errors;
        let loaded = toplevel::consult_text(&mut self.session.machine, source);
        self.survive(loaded, None)?;
        self.after_program = true;
        if confirms && self.session.machine.program.messages.errors == errors {
            self.session.say_line("true.\n")?;
        }
        Ok(())
    }

    /// Reports an exception, and goes on unless it ends the process.
    fn survive(&mut self, outcome: Result<(), Raised>, help: Option<String>) -> Result<(), Ended> {
        let Err(raised) = outcome else { return Ok(()) };
        if self.editor.is_some() && raised.ball().is_none() {
            // Past the `^C` that the terminal has echoed.
            let is_halt = matches!(raised.thrown, Thrown::Abort(Abort::Halt(_)));
            self.session.machine.streams.user_output().set_column(usize::from(!is_halt));
        }
        let report = self.session.describe(raised)?;
        self.session.fresh_line()?;
        self.session.report(if report.helps.is_empty() { report.helps(help) } else { report });
        Ok(())
    }

    fn query(&mut self, text: &str) -> Result<(), Ended> {
        match Question::parse(&mut self.session.machine, "query", text) {
            Err(report) => self.session.report(*report),
            Ok(parsed) if self.editor.is_some() && self.asks_for_clauses(parsed.goal) => {
                return self.read_clauses();
            }
            Ok(parsed) => {
                let is_fact = parsed.variables.is_empty()
                    && toplevel::is_new_fact(&mut self.session.machine, parsed.goal);
                let help = is_fact.then(|| how_to_add(text));
                self.session.asked = Some(("query", text.into()));
                let mut question = Question::open(&mut self.session.machine, parsed);
                let answered = self.answer(&mut question)?;
                let closed = question.close(&mut self.session.machine);
                self.survive(answered.and(closed), help)?;
                self.session.asked = None;
                self.finish_line();
            }
        }
        self.session.say_line("")
    }

    fn answer(&mut self, question: &mut Question) -> Result<Result<(), Raised>, Ended> {
        let mut wish = if self.editor.is_some() { Wish::Next } else { Wish::All };
        let layout = self
            .editor
            .as_ref()
            .map_or(Layout::WHOLE, |editor| Layout { width: editor.width(), most: LONGEST_SHOWN });
        self.session.start_clock();
        while wish != Wish::Stop {
            let answer = match question.next(&mut self.session.machine) {
                Ok(Some(answer)) => answer,
                Ok(None) => return self.session.say_line("false.").map(Ok),
                Err(raised) => return Ok(Err(raised)),
            };
            let (text, is_whole) = answer.text(&self.session.machine, layout);
            self.session.fresh_line()?;
            self.session.say(&text)?;
            if !answer.may_have_more {
                wish = Wish::Stop;
            } else {
                self.session.say(" ")?;
                if let (Wish::Next, Some(editor)) = (wish, &self.editor) {
                    wish = editor.wish();
                    self.session.start_clock();
                }
            }
            self.session.say(if wish == Wish::Stop { ".\n" } else { ";\n" })?;
            if !is_whole {
                self.session.report(
                    Report::warning(Code::CutShort, "the answer is cut short")
                        .help("to see all of a value X, add `print(X)` to the query"),
                );
            }
        }
        Ok(Ok(()))
    }

    /// Whether `goal` is `[user]`.
    fn asks_for_clauses(&self, goal: Cell) -> bool {
        match self.session.machine.parts(goal) {
            Some((".", &[file, Cell::NIL]) | ("consult", &[file])) => file == Atom::USER.into(),
            _ => false,
        }
    }

    fn read_clauses(&mut self) -> Result<(), Ended> {
        self.session.say_line("% Type clauses, then Ctrl-D.")?;
        let mut text = String::new();
        loop {
            match self.line("|: ") {
                Line::Text(line) if line.trim() != "end_of_file." => text.extend([&line, "\n"]),
                Line::Cancelled => return Ok(()),
                Line::Garbled => {}
                _ => return self.load(&text, true, true).map(|()| self.after_program = false),
            }
        }
    }
}

/// The hint for a fact that was typed as a query.
fn how_to_add(query: &str) -> String {
    let fact = query.trim().trim_start_matches("?-").trim_start().trim_end_matches('.');
    format!("to add it as a fact, type `assertz({fact}).`, or `[user].` and then your clauses")
}
