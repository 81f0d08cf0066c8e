//! Where reports go.

use crate::machine::Machine;
use crate::report::{Code, Report, Severity};
use crate::stream::StreamId;
use crate::term::Set;

#[derive(Default)]
pub struct Messages {
    /// How many errors have been reported.
    pub errors: usize,
    pub color: bool,
    /// While there is a list here, reports are added to it and not printed.
    pub kept: Option<Vec<Report>>,
    /// What has been said to have no effect.
    not_honoured: Set<String>,
    /// About what those take.
    kept_bytes: usize,
}

impl Messages {
    pub(super) fn memory_bytes(&self) -> usize {
        self.kept.as_ref().filter(|kept| !kept.is_empty()).map_or(0, |_| self.kept_bytes)
    }
}

impl Machine {
    pub fn deliver(&mut self, report: Report) {
        self.program.messages.errors += usize::from(report.severity == Severity::Error);
        self.print(report);
    }

    /// Says, once, that an option, a flag or a declaration does nothing here.
    pub fn warn_not_honoured(&mut self, subject: &str) {
        const MOST: usize = 1000;
        let said = &mut self.program.messages.not_honoured;
        if said.len() < MOST && said.insert(subject.into()) {
            let report =
                Report::warning(Code::NotHonoured, format!("{subject} has no effect in minipl"));
            let place = self.program.loader.jobs.last().map(|job| job.place);
            self.print(Report { place, ..report });
        }
    }

    /// Shows a report that has no bearing on the exit status.
    pub fn print(&mut self, report: Report) {
        let messages = &mut self.program.messages;
        if let Some(kept) = &mut messages.kept {
            let earlier = if kept.is_empty() { 0 } else { messages.kept_bytes };
            messages.kept_bytes = earlier + 2 * size_of::<Report>() + report.title.len();
            return kept.push(report);
        }
        (self.program.hooks.show)(self, &report);
    }

    /// Shows a report on standard error.
    pub fn write_report(&mut self, report: &Report) {
        let text = report.render(&self.program.db, self.program.messages.color);
        if self.streams.get(StreamId::USER_OUTPUT).is_some_and(|stream| stream.is_terminal) {
            _ = self.streams.user_output().fresh_line();
        }
        // There is nowhere left to say that this failed.
        _ = self.streams.user_error().write(&format!("{text}\n"));
    }
}
