//! `minipl check`: what loading some files would report, with none of their effects.

use super::arguments::Options;
use super::json;
use super::session::{Ended, Session, Status};
use crate::database::SourceId;
use crate::diagnostics::{self, Problem, Report, Severity};
use crate::machine::Machine;
use crate::term::Set;
use crate::{load, toplevel};

pub fn run(
    session: &mut Session,
    options: &Options,
    files: &[String],
    as_json: bool,
) -> Result<Status, Ended> {
    session.limit_whole_process();
    let mut machine = session.another_machine(options);
    machine.limits.deadline = session.machine.limits.deadline;
    let (reports, color) = (reports_on(&mut machine, files), machine.program.messages.color);
    // A file may be loaded twice: once by name, and once by another file.
    let mut seen = Set::default();
    for report in &reports {
        let place = report.place.map(|place| {
            (machine.program.db.source(place.source).path.clone(), place.span.start, place.span.end)
        });
        if !seen.insert((place, &report.title)) {
            continue;
        }
        if as_json {
            session.say_line(&json::report(&machine.program.db, report))?;
        } else {
            let text = report.render(&machine.program.db, color);
            _ = session.machine.streams.user_error().write(&format!("{text}\n"));
        }
    }
    let errors = reports.iter().filter(|report| report.severity == Severity::Error);
    session.machine.program.messages.errors += errors.count();
    Ok(Status::Success)
}

fn reports_on(machine: &mut Machine, files: &[String]) -> Vec<Report> {
    load::rehearse(machine);
    let mut reports = Vec::new();
    for file in files {
        let loaded = gathering(machine, &mut reports, |machine| toplevel::consult(machine, file));
        let Err(raised) = loaded else { continue };
        let is_stopped = raised.ball().is_none();
        reports.push(diagnostics::describe(machine, Problem::Uncaught { raised, place: None }));
        if is_stopped {
            return reports;
        }
    }
    gathering(machine, &mut reports, |machine| load::warn_of_undefined(machine, SourceId(0)));
    reports
}

/// Adds to `reports` what `work` reports about the program's text.
fn gathering<T>(
    machine: &mut Machine,
    reports: &mut Vec<Report>,
    work: impl FnOnce(&mut Machine) -> T,
) -> T {
    machine.program.messages.kept = Some(Vec::new());
    let result = work(machine);
    let kept = machine.program.messages.kept.take().unwrap_or_default();
    // One with no place is the program's own `print_message/2`, and so is output.
    reports.extend(kept.into_iter().filter(|report| report.place.is_some()));
    result
}
