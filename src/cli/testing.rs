//! `minipl test`: query scripts and unit tests, each in a machine of its own.

use super::arguments::Options;
use super::session::{self, Ended, Session, Status};
use crate::analysis::folder::{self, has_extension};
use crate::diagnostics::{self, Place, Problem, Report, harmless};
use crate::error::Abort;
use crate::machine::{Machine, Thrown};
use crate::report::Code;
use crate::stream;
use crate::syntax::Span;
use crate::term::Set;
use crate::toplevel::{self, script::Script};
use imara_diff::{Algorithm, BasicLineDiffPrinter, Diff, InternedInput, UnifiedDiffConfig};
use std::io::{self};
use std::path::{Path, PathBuf};
use std::time::Duration;

const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(60);

#[derive(Clone, Copy, PartialEq)]
enum Verdict {
    Passed,
    Failed,
    Updated,
}

impl Verdict {
    fn word(self) -> &'static str {
        match self {
            Verdict::Passed => "ok",
            Verdict::Failed => "FAILED",
            Verdict::Updated => "updated",
        }
    }
}

pub fn run(
    session: &mut Session,
    options: &Options,
    paths: &[PathBuf],
    update: bool,
) -> Result<Status, Ended> {
    let mut files = Vec::new();
    for path in paths {
        gather(path, &mut files).map_err(|error| session.give_up(unreadable(path, &error)))?;
    }
    let mut seen = Set::default();
    files.retain(|path| seen.insert(path.canonicalize().unwrap_or_else(|_| path.clone())));
    if files.is_empty() {
        return Err(session.give_up(
            Report::error(Code::NoTests, "no tests were found")
                .help("a test is a .plq script, or a .pl or .plt file with `begin_tests`"),
        ));
    }
    let mut verdicts = Vec::new();
    for path in files {
        let machine = session.another_machine(options);
        let mut test = Test {
            session,
            machine,
            path: &path,
            time_limit: options.time_limit.unwrap_or(DEFAULT_TIME_LIMIT),
        };
        let verdict = if is_script(&path) { test.script(update)? } else { test.units()? };
        tell(session, &format!("{:7} {}\n", verdict.word(), path.display()));
        verdicts.push(verdict);
    }
    let count = |verdict| verdicts.iter().filter(|&&other| other == verdict).count();
    let updated =
        if update { format!(", {} updated", count(Verdict::Updated)) } else { String::new() };
    tell(
        session,
        &format!("{} passed, {} failed{updated}\n", count(Verdict::Passed), count(Verdict::Failed)),
    );
    Ok(if count(Verdict::Failed) > 0 { Status::Failure } else { Status::Success })
}

fn tell(session: &mut Session, text: &str) {
    _ = session.machine.streams.user_error().write(&harmless(&text.replace('\t', "    ")));
}

pub fn unreadable(path: &Path, error: &io::Error) -> Report {
    Report::error(Code::InputOutput, format!("could not read `{}`: {error}", path.display()))
}

fn is_script(path: &Path) -> bool {
    has_extension(path, "plq")
}

/// Adds the tests at or under `named`.
fn gather(named: &Path, files: &mut Vec<PathBuf>) -> io::Result<()> {
    for path in folder::files_under(named, usize::MAX) {
        let path = path?;
        let is_prolog = path == named || has_extension(&path, "pl") || has_extension(&path, "plt");
        if is_script(&path)
            || is_prolog && stream::decode(&std::fs::read(&path)?).contains("begin_tests(")
        {
            files.push(path);
        }
    }
    Ok(())
}

struct Test<'a> {
    session: &'a mut Session,
    machine: Machine,
    path: &'a Path,
    time_limit: Duration,
}

impl Test<'_> {
    fn script(&mut self, update: bool) -> Result<Verdict, Ended> {
        let bytes = std::fs::read(self.path)
            .map_err(|error| self.session.give_up(unreadable(self.path, &error)))?;
        let (text, name) = (stream::decode(&bytes), self.path.display().to_string());
        let script = match Script::parse(&mut self.machine, &text) {
            Ok(script) => script,
            Err(malformed) => {
                let source = self.session.machine.program.db.add_source(name, &text);
                let line = text[malformed.offset..].lines().next().unwrap_or("");
                let span = Span::new(malformed.offset, malformed.offset + line.len());
                self.session.report(
                    Report::error(Code::BadScript, malformed.cause).at(Place { source, span }),
                );
                return Ok(Verdict::Failed);
            }
        };
        self.machine.program.loader.folder = self.path.parent().map(Path::to_owned);
        let rerun = script
            .rerun(&mut self.machine, self.time_limit)
            .map_err(|_| self.session.give_up(Report::error(Code::Interrupted, "interrupted")))?;
        let (expected, actual) = (script.text(), rerun.text());
        if expected == actual {
            return Ok(Verdict::Passed);
        }
        if !update {
            let diff = diff(&expected, &actual);
            tell(self.session, &format!("--- {name}\n+++ what it gives now\n{diff}"));
            return Ok(Verdict::Failed);
        }
        if Script::parse(&mut self.machine, &actual)
            .is_ok_and(|again| !again.has_queries_of(&script))
        {
            let title = format!(
                "`{name}` was not updated: what a query writes would hide others in a comment"
            );
            self.session.report(Report::error(Code::BadScript, title));
            return Ok(Verdict::Failed);
        }
        let bytes = stream::encode_like(&bytes, &actual);
        crate::host::replace_file(self.path, |new| std::fs::write(new, bytes)).map_err(
            |error| {
                self.session.give_up(Report::error(
                    Code::InputOutput,
                    format!("could not update `{name}`: {error}"),
                ))
            },
        )?;
        Ok(Verdict::Updated)
    }

    fn units(&mut self) -> Result<Verdict, Ended> {
        let machine = &mut self.machine;
        machine.set_time_limit(Some(self.time_limit));
        machine.streams.replace_user_input(stream::Input::from_text(String::new()));
        // A `.plt` file tests the `.pl` file beside it.
        let subject = Some(self.path.with_extension("pl"))
            .filter(|subject| !has_extension(self.path, "pl") && subject.is_file());
        let mut files = subject.iter().map(PathBuf::as_path).chain([self.path]);
        let outcome = files
            .try_for_each(|file| toplevel::consult(machine, &file.to_string_lossy()))
            .and_then(|()| {
                let goal = machine.library_goal("run_tests", &[]);
                machine.solve_once(goal)
            });
        let passed = outcome.or_else(|raised| {
            let is_interrupt = matches!(raised.thrown, Thrown::Abort(Abort::Interrupt));
            diagnostics::report(machine, Problem::Uncaught { raised, place: None });
            if is_interrupt { Err(Ended(session::ERROR)) } else { Ok(false) }
        })?;
        Ok(if passed && machine.program.messages.errors == 0 {
            Verdict::Passed
        } else {
            Verdict::Failed
        })
    }
}

fn diff(before: &str, after: &str) -> String {
    let lines = InternedInput::new(before, after);
    let mut diff = Diff::compute(Algorithm::Myers, &lines);
    diff.postprocess_lines(&lines);
    let printer = BasicLineDiffPrinter(&lines.interner);
    diff.unified_diff(&printer, UnifiedDiffConfig::default(), &lines).to_string()
}
