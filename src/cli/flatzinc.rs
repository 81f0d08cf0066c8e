//! `minipl flatzinc`. The file is read and solved on another thread, so that this one can print the
//! best solution and end the process at any moment.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::time::{Duration, Instant};

use super::arguments::{FlatZinc, Options};
use super::session::{Ended, Session, Status};
use crate::diagnostics::{Place, Report};
use crate::flatzinc::{self, Effort, Event, Fault, Verdict};
use crate::report::Code;
use crate::syntax::Span;

/// How long a signal or the time limit may go unnoticed.
const GLANCE: Duration = Duration::from_millis(5);
/// How many messages the solver may be ahead by.
const BACKLOG: usize = 64;

enum Message {
    Text(Arc<String>),
    Event(Event),
    End(Result<Verdict, Fault>),
}

/// What has been heard from the solver so far.
struct Printer<'a> {
    session: &'a mut Session,
    arguments: &'a FlatZinc,
    name: String,
    text: Arc<String>,
    start: Instant,
    /// When the file had been read, and its counts of variables and constraints.
    read: Option<(Duration, usize, usize)>,
    effort: Effort,
    solutions: u64,
    objective: Option<i64>,
    /// The best solution, if only the last is to be printed.
    unprinted: String,
}

pub fn run(
    session: &mut Session,
    options: &Options,
    arguments: &FlatZinc,
) -> Result<Status, Ended> {
    let Some(path) = arguments.file.clone() else {
        let folder = arguments.register.clone().flatten();
        return super::register::run(session, folder);
    };
    let start = Instant::now();
    _ = signal_hook::flag::register(
        signal_hook::consts::SIGTERM,
        session.machine.limits.interrupt.clone(),
    );
    let own_limit = arguments.milliseconds.filter(|&it| it > 0).map(Duration::from_millis);
    let limit = own_limit.into_iter().chain(options.time_limit).min();
    let settings = flatzinc::Options {
        is_free: arguments.free_search,
        wants_more: arguments.all_solutions || arguments.count.is_some_and(|count| count != 1),
        threads: arguments.threads.max(1).into(),
        seed: arguments.seed as u64,
        room: options.memory_limit,
    };
    let (name, (sender, receiver)) = (path.display().to_string(), mpsc::sync_channel(BACKLOG));
    let solver = std::thread::Builder::new().spawn(move || {
        let end = read_and_solve(path, &settings, &sender);
        _ = sender.send(Message::End(end));
    });
    solver.map_err(|error| {
        session.give_up(Report::error(Code::InputOutput, format!("could not start: {error}")))
    })?;
    let (text, read, effort, solutions, objective, unprinted) = Default::default();
    let mut printer = Printer {
        session,
        arguments,
        name,
        text,
        start,
        read,
        effort,
        solutions,
        objective,
        unprinted,
    };
    let end = printer.listen(&receiver, limit)?;
    printer.conclude(end)
}

fn read_and_solve(
    path: PathBuf,
    options: &flatzinc::Options,
    sender: &SyncSender<Message>,
) -> Result<Verdict, Fault> {
    let text = Arc::new(read(&path, options.room / 2)?);
    _ = sender.send(Message::Text(text.clone()));
    flatzinc::solve(&text, options, &mut |event| sender.send(Message::Event(event)).is_ok())
}

/// The text of a file of at most `most` bytes, or of the standard input for `-`.
fn read(path: &Path, most: usize) -> Result<String, Fault> {
    let (mut bytes, limit) = (Vec::new(), most as u64 + 1);
    let length = match path.to_str() {
        Some("-") => std::io::stdin().take(limit).read_to_end(&mut bytes),
        _ => File::open(path).and_then(|file| file.take(limit).read_to_end(&mut bytes)),
    };
    match length {
        Ok(length) if length > most => Err(Fault::out_of_memory()),
        Ok(_) => Ok(crate::stream::decode(&bytes)),
        Err(error) => Err(Fault::general(format!("could not read `{}`: {error}", path.display()))),
    }
}

impl Printer<'_> {
    fn listen(
        &mut self,
        receiver: &Receiver<Message>,
        limit: Option<Duration>,
    ) -> Result<Result<Verdict, Fault>, Ended> {
        while !self.session.machine.limits.interrupt.load(Relaxed)
            && limit.is_none_or(|limit| self.start.elapsed() < limit)
            && self.arguments.count.is_none_or(|count| count == 0 || self.solutions < count)
        {
            match receiver.recv_timeout(GLANCE) {
                Ok(Message::Text(text)) => self.text = text,
                Ok(Message::Event(event)) => self.hear(event)?,
                Ok(Message::End(end)) => return Ok(end),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    return Ok(Err(Fault::general("the solver broke down")));
                }
            }
        }
        Ok(Ok(Verdict::Open))
    }

    fn hear(&mut self, event: Event) -> Result<(), Ended> {
        match event {
            Event::Warning(fault) => {
                self.report(Report::warning(Code::Flatzinc, &fault.message), &fault)
            }
            Event::Read { variables, constraints } => {
                self.read = Some((self.start.elapsed(), variables, constraints))
            }
            Event::Effort(effort) => self.effort = effort,
            Event::Solution(lines, objective) => {
                (self.solutions, self.objective) = (self.solutions + 1, objective);
                self.unprinted = lines + "----------\n";
                let FlatZinc { all_solutions, intermediate, count, .. } = *self.arguments;
                if objective.is_none() || all_solutions || intermediate || count.is_some() {
                    self.session.say(&std::mem::take(&mut self.unprinted))?;
                }
            }
        }
        Ok(())
    }

    /// Reports with the one line that is concerned, as the file may be huge.
    fn report(&mut self, mut report: Report, fault: &Fault) {
        if let Some(span) = &fault.span {
            let start = self.text[..span.start].rfind('\n').map_or(0, |newline| newline + 1);
            let line = self.text[start..].lines().next().unwrap_or_default();
            let before = self.text[..start].matches('\n').count();
            let source = self
                .session
                .machine
                .program
                .db
                .add_source(self.name.clone(), &("\n".repeat(before) + line));
            let span = Span::new(before + span.start - start, before + span.end - start);
            report = report.at(Place { source, span });
        }
        self.session.report(report);
    }

    fn conclude(&mut self, end: Result<Verdict, Fault>) -> Result<Status, Ended> {
        let status = match (&end, self.solutions) {
            (Ok(Verdict::Complete), 0) => "=====UNSATISFIABLE=====\n",
            (Ok(Verdict::Complete), _) => "==========\n",
            (Ok(Verdict::Open), 0) => "=====UNKNOWN=====\n",
            _ => "",
        };
        let statistics = if self.arguments.statistics { self.statistics() } else { String::new() };
        self.session.say(&[&self.unprinted, status, &statistics].concat())?;
        if let Err(fault) = end {
            self.report(Report::error(Code::Flatzinc, &fault.message), &fault);
        }
        Ok(Status::Success)
    }

    fn statistics(&self) -> String {
        let elapsed = self.start.elapsed();
        let (reading, variables, constraints) = self.read.unwrap_or((elapsed, 0, 0));
        let seconds = |time: Duration| Some(format!("{:.3}", time.as_secs_f64()));
        let figures = [
            ("initTime", seconds(reading)),
            ("solveTime", seconds(elapsed - reading)),
            ("variables", Some(variables.to_string())),
            ("propagators", Some(constraints.to_string())),
            ("nodes", Some(self.effort.decisions.to_string())),
            ("failures", Some(self.effort.conflicts.to_string())),
            ("solutions", Some(self.solutions.to_string())),
            ("objective", self.objective.map(|it| it.to_string())),
            ("objectiveBound", self.effort.bound.map(|it| it.to_string())),
        ];
        let line =
            |(name, value): (_, Option<String>)| Some(format!("%%%mzn-stat: {name}={}\n", value?));
        figures.into_iter().filter_map(line).collect::<String>() + "%%%mzn-stat-end\n"
    }
}
