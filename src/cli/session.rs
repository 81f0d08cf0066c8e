//! A machine that belongs to the process: its signals, its standard streams and its exit status.

use super::arguments::Options;
use super::progress::Progress;
use crate::compile::ModuleId;
use crate::database::SourceId;
use crate::diagnostics::{self, Place, Problem, Report};
use crate::error::Abort;
use crate::load;
use crate::machine::{Machine, Raised, Thrown};
use crate::report::Code;
use crate::syntax::{Span, TextAs};
use crate::toplevel::{self, Parsed, Question};
use clap::ColorChoice;
use std::io::ErrorKind;
use std::process::ExitCode;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

/// How a command went, apart from the errors that it reported.
#[derive(Clone, Copy, PartialEq)]
pub enum Status {
    Success,
    Failure,
}

/// The process is to exit now, with this status.
pub struct Ended(pub u8);

/// The exit status after an error.
pub const ERROR: u8 = 2;

pub struct Session {
    pub machine: Machine,
    time_limit: Option<Duration>,
    progress: Progress,
    /// Whether Ctrl-C has stopped a goal.
    pub was_interrupted: bool,
    /// What messages call the query under way, and its text.
    pub asked: Option<(&'static str, String)>,
}

/// A machine set up as the options ask.
pub fn machine_for(options: &Options) -> Machine {
    let mut machine = toplevel::new_machine();
    machine.set_memory_limit(options.memory_limit);
    if options.no_native {
        machine.set_native_code(crate::machine::NativeCode::Never);
    }
    if options.iso {
        machine.set_iso(true);
        for module in [ModuleId::SYSTEM, ModuleId::USER] {
            machine.program.db[module].syntax.double_quotes = TextAs::Codes;
        }
    }
    machine.program.messages.color = match options.color {
        ColorChoice::Auto => {
            anstream::AutoStream::choice(&std::io::stderr()) != anstream::ColorChoice::Never
        }
        choice => choice == ColorChoice::Always,
    };
    machine
}

impl Session {
    pub fn new(options: &Options) -> Session {
        let mut machine = machine_for(options);
        let progress = Progress::of(&mut machine);
        let mut session = Session {
            machine,
            time_limit: options.time_limit,
            progress,
            was_interrupted: false,
            asked: None,
        };
        let interrupt = &session.machine.limits.interrupt;
        // A second Ctrl-C ends the process, for when it is waiting and cannot notice the first.
        _ = signal_hook::flag::register_conditional_default(
            signal_hook::consts::SIGINT,
            interrupt.clone(),
        );
        _ = signal_hook::flag::register(signal_hook::consts::SIGINT, interrupt.clone());
        session.start_clock();
        session
    }

    /// A machine with no program, which Ctrl-C stops too.
    pub fn another_machine(&self, options: &Options) -> Machine {
        let mut machine = machine_for(options);
        machine.limits.interrupt = self.machine.limits.interrupt.clone();
        machine
    }

    pub fn start_clock(&mut self) {
        self.progress.reset();
        self.machine.set_time_limit(self.time_limit);
    }

    /// For a command that ends with its one goal, and so loses little by being stopped outright.
    pub fn limit_whole_process(&self) {
        if let Some(limit) = self.time_limit {
            super::watchdog::end_process_after(limit, ERROR);
        }
    }

    /// Sets the flag `argv`.
    pub fn set_arguments(&mut self, program: &str, arguments: &[String]) {
        let machine = &mut self.machine;
        let words: Vec<_> = std::iter::once(program)
            .chain(arguments.iter().map(String::as_str))
            .map(|word| machine.atom(word))
            .collect();
        let list = machine.heap.list(words);
        let (flag, value) = (machine.program.atoms.intern_pinned("argv"), machine.hold(list));
        machine.program.flags.others.insert(flag, value);
    }

    pub fn load(&mut self, files: &[String]) -> Result<(), Ended> {
        files.iter().try_for_each(|file| {
            let loaded = toplevel::consult(&mut self.machine, file);
            self.or_end(loaded)
        })?;
        load::warn_of_undefined(&mut self.machine, SourceId(0));
        Ok(())
    }

    pub fn parse(&mut self, origin: &'static str, text: &str) -> Result<Parsed, Ended> {
        self.asked = Some((origin, text.into()));
        Question::parse(&mut self.machine, origin, text).map_err(|report| self.give_up(*report))
    }

    pub fn report(&mut self, report: Report) {
        self.machine.deliver(report);
    }

    pub fn give_up(&mut self, report: Report) -> Ended {
        self.report(report);
        Ended(ERROR)
    }

    /// The message for an exception, unless it is one that ends the process.
    pub fn describe(&mut self, raised: Raised) -> Result<Report, Ended> {
        self.was_interrupted |= matches!(raised.thrown, Thrown::Abort(Abort::Interrupt));
        match raised.thrown {
            Thrown::Abort(Abort::Halt(status)) => Err(Ended(status as u8)),
            Thrown::Abort(Abort::ClosedPipe) => Err(Ended(0)),
            _ => {
                let place = self.asked.take().map(|(origin, text)| Place {
                    source: self.machine.program.db.add_query(origin, &text),
                    span: Span::new(0, text.len()),
                });
                Ok(diagnostics::describe(&mut self.machine, Problem::Uncaught { raised, place }))
            }
        }
    }

    /// Lets an exception end the process.
    pub fn or_end<T>(&mut self, outcome: Result<T, Raised>) -> Result<T, Ended> {
        outcome.or_else(|raised| {
            let report = self.describe(raised)?;
            Err(self.give_up(report))
        })
    }

    /// Writes to standard output at once.
    pub fn say(&mut self, text: &str) -> Result<(), Ended> {
        let output = self.machine.streams.user_output();
        output.write(text).and_then(|()| output.flush()).map_err(|error| self.failed_write(&error))
    }

    /// Starts a line, unless the program's own output has just ended one.
    pub fn fresh_line(&mut self) -> Result<(), Ended> {
        self.machine.streams.user_output().fresh_line().map_err(|error| self.failed_write(&error))
    }

    pub fn say_line(&mut self, line: &str) -> Result<(), Ended> {
        self.fresh_line()?;
        self.say(&format!("{line}\n"))
    }

    fn failed_write(&mut self, error: &std::io::Error) -> Ended {
        if error.kind() == ErrorKind::BrokenPipe {
            return Ended(0);
        }
        self.give_up(diagnostics::unwritten_output(error))
    }

    /// Runs the goals of `at_halt/1`, which get a time limit of their own and leave the status
    /// alone.
    fn run_halt_goals(&mut self) {
        self.start_clock();
        self.machine.limits.interrupt.store(false, Relaxed);
        while let Some(goal) = load::next_halt_goal(&mut self.machine) {
            match self.machine.solve_once(goal) {
                Ok(true) => {}
                Ok(false) => {
                    self.report(Report::warning(Code::GoalFailed, "a goal of `at_halt/1` failed"))
                }
                Err(raised) => {
                    let is_abort = raised.ball().is_none();
                    _ = self.or_end::<()>(Err(raised));
                    if is_abort {
                        return;
                    }
                }
            }
        }
    }

    pub fn finish(mut self, ended: Result<Status, Ended>) -> ExitCode {
        let mut status = match ended {
            Err(Ended(status)) => status,
            Ok(_) if self.machine.program.messages.errors > 0 => ERROR,
            Ok(status) => u8::from(status == Status::Failure),
        };
        self.run_halt_goals();
        self.progress.reset();
        if let Err(error) = self.machine.streams.flush_all() {
            status = status.max(self.failed_write(&error).0);
        }
        // The system frees a large database faster than its destructors would.
        std::mem::forget(self.machine);
        status.into()
    }
}
