//! The program: all that stays the same whichever engine runs it.

mod conditional;
mod flags;
mod loader;
mod messages;

pub use conditional::{Blocks, Conditional};
pub use loader::{Imports, Job, OperatorPattern, Trial};

use super::{Builtin, Hooks, Machine};
use crate::compile::{Address, BuiltinId, Liveness, PredId};
use crate::database::Database;
use crate::error::Result;
use crate::term::{AtomMarks, Atoms, Cell, Functor, Map, OrderedMap, Record};
use flags::Flags;
use std::sync::Arc;

/// A predicate that the host has defined. It gets the goal, and does what a deterministic builtin
/// does.
pub type Closure = Box<dyn FnMut(&mut Machine, Cell) -> Result<bool> + Send>;

/// It holds no heap cell, frame or choice point.
pub struct Program {
    pub atoms: Atoms,
    pub db: Database,
    pub flags: Flags,
    pub loader: loader::Loader,
    pub messages: messages::Messages,
    pub hooks: Hooks,
    /// A closure is out of its place while it runs.
    pub closures: OrderedMap<Functor, Option<Closure>>,
    /// What is kept in odd places, such as flags, for the memory limit.
    pub held_bytes: usize,
    /// The regular expressions that were compiled lately.
    #[cfg(feature = "regex")]
    pub patterns: Map<String, Arc<fancy_regex::Regex>>,
    pub(super) builtins: Vec<(&'static Builtin, Functor)>,
    pub(super) builtins_by_name: Map<Functor, BuiltinId>,
    /// The compiled forms of the control constructs that were called as terms.
    pub(super) skeletons: Map<Box<[Cell]>, PredId>,
    pub(super) liveness: Map<Address, Arc<Liveness>>,
    /// Where captured frames go on. Their code is never freed.
    pub(super) resume_points: OrderedMap<Address, Arc<Liveness>>,
}

impl Program {
    pub fn new(hooks: Hooks, builtins: impl Iterator<Item = &'static Builtin>) -> Program {
        let mut atoms = Atoms::default();
        let named = |builtin: &'static Builtin| {
            (builtin, Functor::new(atoms.intern_pinned(builtin.name), builtin.arity))
        };
        let builtins: Vec<_> = builtins.map(named).collect();
        let builtins_by_name: Map<_, _> =
            builtins.iter().zip(0..).map(|((_, name), id)| (*name, BuiltinId(id))).collect();
        debug_assert_eq!(builtins.len(), builtins_by_name.len(), "a builtin is defined twice");
        Program {
            db: Database::new(&mut atoms),
            flags: Flags::default(),
            loader: Default::default(),
            messages: Default::default(),
            hooks,
            closures: OrderedMap::default(),
            held_bytes: 0,
            #[cfg(feature = "regex")]
            patterns: Map::default(),
            builtins,
            builtins_by_name,
            skeletons: Map::default(),
            liveness: Map::default(),
            resume_points: OrderedMap::default(),
            atoms,
        }
    }

    /// Stops counting records that [`Machine::hold`] made.
    pub fn release<'a>(&mut self, records: impl IntoIterator<Item = &'a Record>) {
        self.held_bytes -= records.into_iter().map(Record::memory_bytes).sum::<usize>();
    }

    pub(super) fn mark_atoms(&self, marks: &mut AtomMarks) {
        let records = self.flags.others.values().chain(self.loader.records());
        records.for_each(|record| marks.mark(record.cells()));
        self.db.mark_atoms(marks);
    }

    pub(super) fn memory_bytes(&self) -> usize {
        self.db.memory_bytes()
            + self.atoms.memory_bytes()
            + self.messages.memory_bytes()
            + size_of_val(&*self.loader.jobs)
            + self.held_bytes
    }
}

impl Machine {
    /// A record of `term` that counts towards the memory limit until it is released.
    pub fn hold(&mut self, term: Cell) -> Record {
        let record = self.record(term);
        self.program.held_bytes += record.memory_bytes();
        record
    }
}
