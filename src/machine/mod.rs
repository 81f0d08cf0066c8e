//! The machine: a register WAM whose variables all live on the heap.

mod arithmetic;
mod attributes;
mod bags;
mod body;
mod builtin;
mod call;
mod choices;
mod collect;
mod compact;
mod continuation;
mod copy;
mod declared;
mod dispatch;
mod emulator;
mod engines;
mod exceptions;
mod frames;
mod head;
mod limits;
mod link;
#[cfg_attr(not(native), path = "native/absent.rs")]
mod native;
mod occurs;
mod profile;
mod program;
mod query;
mod search;
mod solver;
mod steps;
mod tables;
mod trail;
mod unify;
mod wake;
mod watch;

pub use body::{Call, Part, Usage};
pub use builtin::{Builtin, Flow, Goal, Hooks, Outcome, Run};
pub use copy::{Packed, Stored};
pub use exceptions::{Frame, Labeling, Raised, Thrown};
pub use limits::{Alarm, Limits, Reported, Status};
pub use occurs::OccursCheck;
pub use program::{Blocks, Closure, Conditional, Imports, Job, OperatorPattern, Program, Trial};
pub use query::Query;
pub use search::Purpose;
pub use solver::Spectator;
pub use tables::{Added, Consumer, Delay, TableId, Task, Verdict};
pub use watch::{Note, Watcher, WatcherState};

use crate::arithmetic::Arithmetic;
use crate::compile::{Address, ModuleId, REGISTERS};
use crate::database::{Dialect, SourceId};
use crate::host::Host;
use crate::stream::Streams;
use crate::syntax::{ReadTerm, Reader, SyntaxError, WriteOptions, Writer};
use crate::term::{Atom, Cell, Heap, OrderedMap, Recorder, Set, StandardOrder};
use builtin::Jump;
use choices::Choice;
use std::cell::RefCell;
use std::sync::Arc;

/// When predicates are compiled to native code.
#[derive(Clone, Copy, PartialEq, Default)]
pub enum NativeCode {
    Never,
    #[default]
    WhenHot,
    /// At their first call, to bring out the compiler's own faults.
    Always,
}

/// The running engine, with its program, its streams, and the engines that are parked.
pub struct Machine {
    pub host: Arc<dyn Host>,
    pub program: Program,
    pub streams: Streams,

    pub heap: Heap,
    pub arithmetic: Arithmetic,
    pub limits: Limits,
    pub reported: Reported,
    /// The numbers that variables have been written with, while a query script needs to know.
    pub written_variables: Option<RefCell<Set<usize>>>,
    pub tables: tables::Tables,
    pub recorder: Recorder,
    /// Working space for a text on its way into a term.
    pub spare_text: String,
    pub solver: solver::Solver,
    /// The module that the running builtin was called from.
    pub context: ModuleId,
    /// Each global variable's value is the argument of a term on the heap.
    pub globals: OrderedMap<Atom, Cell>,

    registers: Vec<Cell>,
    /// Environments. A frame is known by its end, and its slots count down from there.
    stack: Vec<Cell>,
    frame: usize,
    /// Where the running predicate returns to.
    continuation: Address,
    /// How many choice points there were when the running predicate was called.
    cut_level: usize,
    /// The last call made, and the last that led from the program into the system.
    call_site: Address,
    program_site: Address,
    /// Inferences until the next safe point. Whatever needs one sooner empties it.
    fuel: i64,

    choices: Vec<Choice>,
    /// The registers that choice points have saved.
    saved: Vec<Cell>,
    /// Cells below this index survive backtracking, so changes to them are trailed.
    heap_boundary: usize,
    /// Backtracking never cuts the heap back past this, for what `nb_setarg/3` has stored.
    heap_floor: usize,
    /// Frames up to here are needed by a choice point.
    stack_boundary: usize,
    /// The levels of the choice points that a cut cannot simply drop: cleanups and queries.
    guarded_levels: Vec<usize>,
    /// One more than the last of those.
    guarded_below: usize,
    trail: Vec<Cell>,
    /// What the trail's assignments have overwritten.
    old_values: Vec<Cell>,
    /// Attributed variables that were bound, and goals, to be woken before the next step.
    pending: Vec<Cell>,

    steps: builtin::Registry<builtin::Step>,
    sequels: builtin::Registry<builtin::Sequel>,
    bags: bags::Bags,
    /// Exceptions that wait for a cleanup goal, or for the emulator to stop.
    unwinding: Vec<Raised>,
    collector: collect::Schedule,
    watch: watch::Watch,
    engines: engines::Engines,
    native: native::Native,
    profile: Option<Box<profile::Profile>>,
}

impl Machine {
    pub fn new(mut program: Program, host: Arc<dyn Host>) -> Machine {
        let mut heap = Heap::with_capacity(1 << 15);
        let mut machine = Machine {
            watch: watch::Watch::new(&mut heap),
            heap,
            arithmetic: Arithmetic::new(&mut program.atoms, host.clone()),
            program,
            streams: Streams::new(&*host),
            host,
            limits: Limits::default(),
            reported: Reported::default(),
            written_variables: None,
            tables: Default::default(),
            recorder: Recorder::default(),
            spare_text: String::new(),
            solver: Default::default(),
            context: ModuleId::USER,
            globals: OrderedMap::default(),
            registers: vec![Cell::NIL; REGISTERS],
            stack: vec![Cell::NIL; 1024],
            frame: 0,
            continuation: frames::BACKTRACK.address(),
            cut_level: 0,
            call_site: frames::BACKTRACK.address(),
            program_site: frames::BACKTRACK.address(),
            fuel: 0,
            choices: Vec::new(),
            saved: Vec::new(),
            heap_boundary: 0,
            heap_floor: 0,
            stack_boundary: 0,
            guarded_levels: Vec::new(),
            guarded_below: 0,
            trail: Vec::new(),
            old_values: Vec::new(),
            pending: Vec::new(),
            steps: Default::default(),
            sequels: Default::default(),
            bags: Default::default(),
            unwinding: Vec::new(),
            collector: Default::default(),
            engines: Default::default(),
            native: Default::default(),
            profile: None,
        };
        machine.set_memory_limit(Limits::DEFAULT_MEMORY);
        // There is always a newest choice point to take the boundaries from.
        machine.push_choice(frames::NO_MORE_ANSWERS.address(), 1);
        machine
    }

    /// The atom called `name`, as a term.
    pub fn atom(&mut self, name: &str) -> Cell {
        self.program.atoms.intern(name).into()
    }

    /// `name(args...)`, or the atom if there are none.
    pub fn term(&mut self, name: &str, args: &[Cell]) -> Cell {
        self.heap.callable(self.program.atoms.intern(name), args)
    }

    /// The name and the arguments of an atom or a compound term, to `match` on.
    pub fn parts(&self, term: Cell) -> Option<(&str, &[Cell])> {
        Some((self.program.atoms.text(self.heap.functor(term)?.name()), self.heap.args(term)))
    }

    /// The module whose operators and flags are in force: the one being loaded, or else `user`.
    pub fn source_module(&self) -> ModuleId {
        let loader = &self.program.loader;
        loader.jobs.last().map(|job| job.module).or(loader.typed_in).unwrap_or(ModuleId::USER)
    }

    /// How terms are read now.
    pub fn dialect(&self) -> Dialect {
        self.program.db.dialect(self.source_module(), self.program.flags.iso)
    }

    /// Reads the clause that starts at `offset`, or gives `None` if only layout is left.
    pub fn read(
        &mut self,
        reader: &mut Reader,
        dialect: Dialect,
        text: &str,
        offset: usize,
    ) -> Result<Option<ReadTerm>, Box<SyntaxError>> {
        let Program { atoms, db, .. } = &mut self.program;
        reader.read(&mut self.heap, atoms, db.operators_of(dialect), dialect.options, text, offset)
    }

    /// Reads again the clause at `offset`, with the operators and flags that it was loaded under.
    pub fn reread(&mut self, source: SourceId, offset: usize) -> Option<ReadTerm> {
        let source = self.program.db.source(source);
        let mut dialect = source.dialect_at(offset).unwrap_or_else(|| self.dialect());
        (dialect.options.subterm_spans, dialect.options.stop_optional) = (true, true);
        let text = Some(source.text.clone()).filter(|text| offset < text.len())?;
        self.read(&mut Reader::default(), dialect, &text, offset).ok()?
    }

    pub fn writer<'a>(&'a self, options: WriteOptions<'a>) -> Writer<'a> {
        let max_bytes = options.max_bytes.min(self.limits.memory() / 4);
        let options = WriteOptions { iso: self.program.flags.iso, max_bytes, ..options };
        Writer {
            heap: &self.heap,
            atoms: &self.program.atoms,
            operators: self.program.db.operators(self.source_module()),
            numbered: self.written_variables.as_ref(),
            options,
        }
    }

    /// Chooses between the standard's dialect and SWI-Prolog's.
    pub fn set_iso(&mut self, iso: bool) {
        (self.program.flags.iso, self.arithmetic.iso) = (iso, iso);
    }

    #[inline]
    pub fn order(&self) -> StandardOrder<'_> {
        StandardOrder {
            heap: &self.heap,
            atoms: &self.program.atoms,
            floats_first: self.program.flags.iso,
        }
    }
}
