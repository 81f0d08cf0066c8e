//! How far loading has come. `load/` does the work.

use super::conditional::Blocks;
use crate::compile::{ModuleId, PredId};
use crate::database::SourceId;
use crate::host::Moment;
use crate::report::{Place, Report};
use crate::syntax::{Declaration, Reader, Specifier, SyntaxFlags};
use crate::term::{Atom, Functor, Map, Record, Set};
use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::Arc;

#[derive(Default)]
pub struct Loader {
    pub jobs: Vec<Job>,
    pub reader: Reader,
    /// The goal of `initialization(Goal, main)`, qualified.
    pub main: Option<Record>,
    /// The qualified goals of `at_halt/1`. The first is the next to run.
    pub halt_goals: VecDeque<Record>,
    /// What names are relative to while no file is being loaded, if not the working folder.
    pub folder: Option<PathBuf>,
    /// The embedded libraries that are loaded, by path, with a bit for each section that is.
    pub libraries: Map<&'static str, (ModuleId, u64)>,
    /// The module of queries, if not `user`.
    pub typed_in: Option<ModuleId>,
    /// Texts that stand in for files, by their full names.
    pub overlays: Map<PathBuf, Arc<str>>,
    pub rehearsal: Option<Rehearsal>,
    pub ignores_singletons: bool,
    pub ignores_discontiguous: bool,
}

/// One text that is being loaded.
pub struct Job {
    pub source: SourceId,
    /// Where reading goes on: in the source, and in each file that is being included.
    pub cursors: Vec<(SourceId, usize)>,
    /// The term that is being dealt with.
    pub place: Place,
    pub module: ModuleId,
    pub importer: ModuleId,
    pub imports: Imports,
    /// What term expansion has made of the last term read.
    pub expanded: VecDeque<Record>,
    /// False once a rehearsal has had to put an expansion aside.
    pub expands: bool,
    /// Whether expansions have yet to see `begin_of_file`, and `end_of_file`.
    pub begins: bool,
    pub ends: bool,
    /// Messages that wait for `message_hook/3`, each with what to say if that fails.
    pub unheard: VecDeque<(Record, Report)>,
    pub initializations: VecDeque<(Record, Place)>,
    pub blocks: Blocks,
    pub last_predicate: Option<PredId>,
    pub reported_apart: Set<PredId>,
    /// The importer's flags, which the text may change for its own length only.
    pub outer_syntax: SyntaxFlags,
}

impl Loader {
    pub fn job(&mut self) -> Option<&mut Job> {
        self.jobs.last_mut()
    }

    /// The texts that are being read, innermost last.
    pub fn open_sources(&self) -> impl DoubleEndedIterator<Item = SourceId> {
        self.jobs.iter().flat_map(|job| {
            std::iter::once(job.source).chain(job.cursors.iter().map(|(source, _)| *source))
        })
    }

    pub(super) fn records(&self) -> impl Iterator<Item = &Record> {
        let waiting = self.jobs.iter().flat_map(|job| {
            job.expanded
                .iter()
                .chain(job.unheard.iter().map(|(message, _)| message))
                .chain(job.initializations.iter().map(|(goal, _)| goal))
        });
        waiting.chain(&self.main).chain(&self.halt_goals)
    }
}

/// Which exports to import, and under which names.
#[derive(Clone, Default)]
pub struct Imports {
    pub listed: Vec<(Functor, Atom)>,
    pub operators: Vec<OperatorPattern>,
    /// Whether it is only those listed, and not also all that are not listed.
    pub only_listed: bool,
    /// Whether the importer exports them in turn.
    pub reexport: bool,
}

/// An `op/3` in an import list. A part that is missing matches any.
#[derive(Clone, Copy)]
pub struct OperatorPattern(pub Option<u16>, pub Option<Specifier>, pub Option<Atom>);

impl Imports {
    /// A list that names only predicates brings every operator.
    pub fn brings(&self, operator: Declaration) -> bool {
        let is_listed = self.operators.iter().any(|&OperatorPattern(priority, specifier, name)| {
            priority.is_none_or(|it| it == operator.priority)
                && specifier.is_none_or(|it| it == operator.specifier)
                && name.is_none_or(|it| it == operator.name)
        });
        match self.only_listed {
            true => is_listed || self.operators.is_empty() && !self.listed.is_empty(),
            false => !is_listed,
        }
    }

    pub fn renames_any(&self) -> bool {
        self.listed.iter().any(|(functor, name)| ![functor.name(), Atom::NIL].contains(name))
    }

    pub fn name_for(&self, export: Functor) -> Option<Functor> {
        match self.listed.iter().find(|(functor, _)| *functor == export) {
            Some((_, Atom::NIL)) => None,
            Some(&(_, name)) => Some(Functor::new(name, export.arity())),
            None => (!self.only_listed).then_some(export),
        }
    }
}

/// A load that is only to find what is wrong with the program.
#[derive(Default)]
pub struct Rehearsal {
    /// The goals that are running, outermost first. One that loads a file has others within it.
    pub running: Vec<Trial>,
    pub has_put_aside: bool,
    /// What each goal may spend, unless it only declares.
    pub inferences: u64,
}

pub enum Trial {
    Declaration,
    /// It has set the limits, in place of this deadline.
    Limited(Option<Moment>),
    /// It spends from the limits of a goal around it.
    Inner,
}
