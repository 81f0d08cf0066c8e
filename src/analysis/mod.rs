//! What can be said of a program without running it: for `minipl check`, editors and web pages.
//!
//! Text goes in, and plain values come out. Nothing here knows a protocol, a terminal or a thread.
//! Each analysis rehearses the loading in a fresh machine, so it sees the operators, modules and
//! expansions that a run would, and keeps nothing from one edit to the next.

mod closures;
mod description;
mod file;
pub mod folder;
mod index;
mod loaders;
mod mentions;
mod navigation;
mod rename;
mod reports;
mod tokens;
mod typing;
mod workspace;

pub use description::{Description, Home};
pub use file::{File, Location, Position, width};
pub use index::Cursor;
pub use navigation::{Outline, Reference};
pub use reports::Finding;
pub use tokens::{Token, TokenKind};
pub use typing::Completion;
pub use workspace::{Cancelled, Workspace};

use crate::compile::{MetaSpec, PredId};
use crate::database::{Database, SourceId};
use crate::diagnostics::{self, Problem, Report};
use crate::error::Abort;
use crate::machine::{Machine, Thrown};
use crate::stream::Access;
use crate::term::OrderedMap;
use crate::{load, toplevel};
use std::path::{Path, PathBuf};
use std::rc::Rc;

/// What a directive may spend, in inferences.
const IN_EARNEST: u64 = 5_000_000;
const AT_A_GLANCE: u64 = 50_000;

/// One program, as it stood at one moment.
pub struct Analysis {
    machine: Machine,
    pub reports: Vec<Report>,
    /// What ended it early, such as an interrupt. It then has only the reports up to there.
    pub stop: Option<Abort>,
    /// The latest text of each file, by its full name.
    sources: OrderedMap<PathBuf, SourceId>,
    /// Predicates that may call an argument. That is enough to navigate by, and not to warn of.
    likely_callers: Vec<(PredId, MetaSpec)>,
    index: Option<Rc<index::Index>>,
}

impl Analysis {
    /// Of the program in `files`. The `machine` is a new one, with the host's limits and overlays.
    pub fn of(machine: Machine, files: &[String]) -> Analysis {
        let mut analysis = Analysis::loading(machine, files, IN_EARNEST);
        if analysis.stop.is_none() {
            analysis.likely_callers = closures::infer(&mut analysis.machine);
            analysis.gathering(|machine| load::warn_of_undefined(machine, SourceId(0)));
            analysis.check_clauses();
        }
        analysis.drop_repeats();
        analysis
    }

    /// Enough of one to tell what the files load and define.
    fn glance(machine: Machine, files: &[String]) -> Analysis {
        Analysis::loading(machine, files, AT_A_GLANCE)
    }

    fn loading(mut machine: Machine, files: &[String], inferences: u64) -> Analysis {
        load::rehearse(&mut machine, inferences);
        let (reports, sources, likely_callers) = Default::default();
        let mut analysis =
            Analysis { machine, reports, stop: None, sources, likely_callers, index: None };
        for file in files {
            // The user may name a pipe.
            analysis.machine.streams.access = Access::Full;
            let Err(raised) = analysis.gathering(|machine| toplevel::consult(machine, file)) else {
                continue;
            };
            if let Thrown::Abort(abort) = raised.thrown {
                analysis.stop = Some(abort);
            }
            let problem = Problem::Uncaught { raised, place: None };
            analysis.reports.push(diagnostics::describe(&mut analysis.machine, problem));
            if analysis.stop.is_some() {
                break;
            }
        }
        let sources = analysis.machine.program.db.sources();
        analysis.sources = sources.filter_map(|(id, it)| Some((it.path.clone()?, id))).collect();
        analysis
    }

    /// Keeps what `work` reports about the program's text.
    fn gathering<T>(&mut self, work: impl FnOnce(&mut Machine) -> T) -> T {
        self.machine.program.messages.kept = Some(Vec::new());
        let result = work(&mut self.machine);
        let kept = self.machine.program.messages.kept.take().unwrap_or_default();
        // One with no place is the program's own `print_message/2`, and so is output.
        self.reports.extend(kept.into_iter().filter(|report| report.place.is_some()));
        result
    }

    /// It has the texts that the reports point into.
    pub fn database(&self) -> &Database {
        &self.machine.program.db
    }

    /// The full names of the files that the program is made of.
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.sources.keys()
    }

    fn has(&self, path: &Path) -> bool {
        self.sources.contains_key(path)
    }

    /// Whether what it has read from the disk is still there.
    fn is_current(&self) -> bool {
        self.sources.iter().all(|(path, &source)| {
            let modified = self.database().source(source).modified;
            modified.is_none() || modified == self.machine.host.files().modified(path)
        })
    }
}
