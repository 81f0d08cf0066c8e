//! Engines: computations that take turns on one machine.
//!
//! The running engine's state is in the machine's own fields, where the emulator wants it. To run
//! another, a builtin swaps those fields with a parked [`Engine`], and says where that goes on.
//! An engine's name is an atom, so one that nothing names any more goes when that atom does.

use super::bags::Bags;
use super::choices::Choice;
use super::collect::MIN_ENGINE_GROWTH;
use super::solver::Solver;
use super::tables::Tables;
use super::{Alarm, Flow, Goal, Jump, Machine, Outcome, Raised, Stored, frames, watch};
use crate::compile::{Address, ModuleId};
use crate::error::{Error, Result};
use crate::stream::StreamId;
use crate::term::{Atom, AtomMarks, Cell, Heap, Layout, OrderedMap};

/// Declares the fields of [`Machine`] that each engine has for itself.
macro_rules! engine_state {
    ($($field:ident: $type:ty,)*) => {
        #[derive(Default)]
        pub(super) struct State {
            $(pub $field: $type,)*
        }

        impl Machine {
            fn swap_state(&mut self, other: &mut State) {
                $(std::mem::swap(&mut self.$field, &mut other.$field);)*
            }
        }
    };
}

engine_state! {
    heap: Heap,
    tables: Tables,
    solver: Solver,
    globals: OrderedMap<Atom, Cell>,
    stack: Vec<Cell>,
    frame: usize,
    choices: Vec<Choice>,
    saved: Vec<Cell>,
    heap_boundary: usize,
    heap_floor: usize,
    stack_boundary: usize,
    guarded_levels: Vec<usize>,
    guarded_below: usize,
    trail: Vec<Cell>,
    old_values: Vec<Cell>,
    pending: Vec<Cell>,
    bags: Bags,
    unwinding: Vec<Raised>,
}

/// An engine that is not running.
pub(super) struct Engine {
    pub state: State,
    pub continuation: Address,
    notes: Cell,
    collect_at: usize,
    alarms: Vec<Alarm>,
    /// What it was counted as when it was parked.
    bytes: usize,
}

enum Life {
    /// It is only `[Template|Goal]` so far.
    New(Stored),
    /// With the current input and output, where it has chosen its own.
    Paused(Box<Engine>, [Option<StreamId>; 2]),
    Running,
    Over,
}

struct Entry {
    life: Life,
    posted: Option<Stored>,
}

/// An engine that waits for the one that it has asked.
struct Caller {
    engine: Box<Engine>,
    asked: Atom,
    /// What to unify with the answer, or nothing if the other is being destroyed.
    wanted: Option<Cell>,
    streams: [StreamId; 2],
}

#[derive(Default)]
pub(super) struct Engines {
    by_name: OrderedMap<Atom, Entry>,
    /// The first is the main engine.
    callers: Vec<Caller>,
    made: u64,
    pub bytes: usize,
}

/// The alarms of an engine start with its callers' nearest of each kind.
const INHERITED_ALARMS: usize = 2;
const ENTRY_BYTES: usize = size_of::<Entry>() + 32;

impl Engine {
    fn new() -> Box<Engine> {
        let mut state = State { guarded_below: 1, ..State::default() };
        Box::new(Engine {
            notes: watch::new_notes(&mut state.heap),
            state,
            continuation: frames::BACKTRACK.address(),
            collect_at: MIN_ENGINE_GROWTH,
            alarms: vec![Alarm::Rung; INHERITED_ALARMS],
            bytes: 0,
        })
    }

    fn mark_atoms(&self, marks: &mut AtomMarks) {
        let State { heap, saved, old_values, pending, tables, bags, unwinding, .. } = &self.state;
        for cells in [heap.cells(), self.frames(), saved, old_values, pending] {
            marks.mark(cells);
        }
        let balls = unwinding.iter().filter_map(|raised| raised.ball());
        balls.for_each(|ball| marks.mark(ball.record.cells()));
        tables.mark_atoms(marks);
        bags.mark_atoms(marks);
    }

    fn frames(&self) -> &[Cell] {
        &self.state.stack[..self.state.frame.max(self.state.stack_boundary)]
    }

    /// The code that it may go on with, and whatever else looks like an address.
    pub fn addresses(&self) -> impl Iterator<Item = Address> {
        let returns = self.frames().iter().filter(|cell| cell.is_int() && cell.bits() > 1 << 12);
        (self.state.choices.iter())
            .flat_map(|choice| [choice.alternative, choice.continuation])
            .chain(returns.map(|&cell| Address::from_cell(cell)))
            .chain([self.continuation])
    }

    fn has_cleanup(&self) -> bool {
        self.state.guarded_levels.len() > 1
    }
}

impl Entry {
    fn records(&self) -> impl Iterator<Item = &Stored> {
        self.posted.iter().chain(if let Life::New(goal) = &self.life { Some(goal) } else { None })
    }

    fn bytes(&self) -> usize {
        let parked = if let Life::Paused(engine, _) = &self.life { engine.bytes } else { 0 };
        ENTRY_BYTES + parked + self.records().map(Stored::memory_bytes).sum::<usize>()
    }
}

impl Engines {
    pub fn count(&self) -> usize {
        self.by_name.len()
    }

    /// The main engine, unless it is running.
    pub fn parked_main(&self) -> Option<&Engine> {
        self.callers.first().map(|caller| &*caller.engine)
    }

    pub fn parked(&self) -> impl Iterator<Item = &Engine> {
        let paused = self.by_name.values().filter_map(|entry| match &entry.life {
            Life::Paused(engine, _) => Some(&**engine),
            _ => None,
        });
        self.callers.iter().map(|caller| &*caller.engine).chain(paused)
    }

    pub fn parked_tables(&mut self) -> impl Iterator<Item = &mut Tables> {
        let paused = self.by_name.values_mut().filter_map(|entry| match &mut entry.life {
            Life::Paused(engine, _) => Some(engine),
            _ => None,
        });
        let callers = self.callers.iter_mut().map(|caller| &mut caller.engine);
        callers.chain(paused).map(|engine| &mut engine.state.tables)
    }

    pub fn mark_atoms(&self, marks: &mut AtomMarks) {
        self.parked().for_each(|engine| engine.mark_atoms(marks));
        for (&name, entry) in &self.by_name {
            entry.records().for_each(|stored| marks.mark(stored.record.cells()));
            match &entry.life {
                Life::Running => marks.mark(&[name.into()]),
                Life::Paused(engine, _) if engine.has_cleanup() => marks.mark(&[name.into()]),
                _ => {}
            }
        }
    }

    pub fn retain(&mut self, is_named: impl Fn(Atom) -> bool) {
        self.by_name.retain(|&name, entry| {
            self.bytes -= if is_named(name) { 0 } else { entry.bytes() };
            is_named(name)
        });
    }

    /// Changes an entry, and keeps count of its size.
    fn update<T>(&mut self, name: Atom, change: impl FnOnce(&mut Entry) -> T) -> Result<T> {
        let entry = self.by_name.get_mut(&name).ok_or_else(|| Error::existence("engine", name))?;
        self.bytes -= entry.bytes();
        let result = change(entry);
        self.bytes += entry.bytes();
        Ok(result)
    }

    fn remove(&mut self, name: Atom) {
        self.bytes -= self.by_name.swap_remove(&name).map_or(0, |entry| entry.bytes());
    }
}

impl Machine {
    /// Makes an engine that will answer with `template`, and gives its name.
    pub fn create_engine(
        &mut self,
        alias: Option<Atom>,
        template: Cell,
        goal: Goal,
    ) -> Result<Atom> {
        self.engines.made += 1;
        let name = match alias {
            Some(alias) if self.is_engine(alias) => {
                return Err(Error::permission("create", "engine", alias)
                    .because("another engine has this alias"));
            }
            Some(alias) => {
                self.program.atoms.pin(alias);
                alias
            }
            None => self.program.atoms.intern(&format!("<engine>({})", self.engines.made)),
        };
        let goal = self.qualified(goal);
        let both = self.heap.cons(template, goal);
        let entry = Entry { life: Life::New(self.store(both, Layout::Any)?), posted: None };
        self.engines.bytes += entry.bytes();
        self.engines.by_name.insert(name, entry);
        Ok(name)
    }

    pub fn is_engine(&self, name: Atom) -> bool {
        self.engines.by_name.contains_key(&name)
    }

    pub fn engine_names(&self) -> impl Iterator<Item = Atom> {
        self.engines.by_name.keys().copied()
    }

    /// The name of the running engine, unless it is the main one.
    pub fn running_engine(&self) -> Option<Atom> {
        self.engines.callers.last().map(|caller| caller.asked)
    }

    pub fn post_to_engine(&mut self, name: Atom, term: Cell) -> Result<()> {
        if self.engines.update(name, |entry| entry.posted.is_some())? {
            return Err(Error::permission("post_to", "engine", name)
                .because("it has not fetched the last term yet"));
        }
        let stored = self.store(term, Layout::Any)?;
        self.engines.update(name, |entry| entry.posted = Some(stored))
    }

    /// Takes the term that was posted to the running engine.
    pub fn fetch_posted(&mut self) -> Option<Cell> {
        let stored = self.engines.update(self.running_engine()?, |it| it.posted.take()).ok()??;
        let packed = stored.restore(&mut self.heap);
        Some(self.unpack(packed))
    }

    /// Runs an engine until it has a term for `wanted`.
    pub fn ask_engine(&mut self, name: Atom, wanted: Cell) -> Result<Flow> {
        fn answer(machine: &mut Machine, template: &[Cell]) -> Result<Flow> {
            machine.yield_from_engine(template[0])
        }
        match self.take_engine(name, "resume")? {
            Life::New(both) => {
                self.enter_engine(name, Engine::new(), [None; 2], Some(wanted));
                self.push_choice(frames::NO_MORE_ANSWERS.address(), 0);
                self.push_barrier(Machine::end_engine, Cell::NIL);
                let packed = both.restore(&mut self.heap);
                let both = self.unpack(packed);
                let (template, term) = self.heap.uncons(both).expect("made by create_engine");
                // This returns to the engine's first continuation, which backtracks.
                self.then(answer, template);
                Ok(Flow::Call(Goal { module: ModuleId::USER, term }))
            }
            Life::Paused(engine, streams) => {
                self.enter_engine(name, engine, streams, Some(wanted));
                Ok(Flow::Succeed)
            }
            Life::Running | Life::Over => {
                self.engines.update(name, |entry| entry.life = Life::Over)?;
                Err(Error::existence("engine", name).because("it has no more answers"))
            }
        }
    }

    /// Frees an engine, once its cleanup goals have run.
    pub fn destroy_engine(&mut self, name: Atom) -> Result<Flow> {
        match self.take_engine(name, "destroy")? {
            Life::Paused(engine, streams) if engine.has_cleanup() => {
                self.enter_engine(name, engine, streams, None);
                self.registers[0] = Cell::size(self.guarded_levels[0] + 1);
                Ok(Flow::Jump(Jump(Address::of(&frames::CUT_AND_FAIL))))
            }
            _ => {
                self.engines.remove(name);
                Ok(Flow::Succeed)
            }
        }
    }

    /// Hands a copy of `term` to the engine that asked. This one succeeds when it is asked again.
    pub fn yield_from_engine(&mut self, term: Cell) -> Result<Flow> {
        let Some(&Caller { wanted: Some(wanted), .. }) = self.engines.callers.last() else {
            return Err(Error::permission("yield", "engine", term)
                .because("only an engine that was asked for an answer can yield"));
        };
        let is_constrained = self.copy_whole(term, Layout::Any)?;
        self.leave_engine(Life::Paused)?;
        let copy = self.heap.restore_image(self.recorder.image());
        let copy = self.unpack(super::Packed::of(&self.heap, copy, is_constrained));
        Ok(self.unify(wanted, copy).into())
    }

    fn end_engine(&mut self, _: Cell, outcome: Outcome) -> Result<Flow> {
        let (name, is_asked) = self.leave_engine(|_, _| Life::Over)?;
        if !is_asked {
            self.engines.remove(name);
        }
        Ok(match outcome {
            Outcome::Raised(raised) => Flow::Rethrow(raised),
            _ => (!is_asked).into(),
        })
    }

    fn take_engine(&mut self, name: Atom, action: &'static str) -> Result<Life> {
        match self.engines.update(name, |it| std::mem::replace(&mut it.life, Life::Running))? {
            Life::Running => {
                Err(Error::permission(action, "engine", name).because("it is running"))
            }
            life => Ok(life),
        }
    }

    fn enter_engine(
        &mut self,
        asked: Atom,
        mut engine: Box<Engine>,
        own_streams: [Option<StreamId>; 2],
        wanted: Option<Cell>,
    ) {
        engine.alarms[..INHERITED_ALARMS].copy_from_slice(&self.limits.nearest_alarms());
        self.swap_engine(&mut engine);
        self.engines.bytes += engine.bytes;
        let streams = self.streams.current();
        self.streams.restore_current([0, 1].map(|it| own_streams[it].unwrap_or(streams[it])));
        self.engines.callers.push(Caller { engine, asked, wanted, streams });
    }

    /// Goes back to the caller. Gives the name of the engine, and whether an answer was wanted.
    fn leave_engine(
        &mut self,
        life: fn(Box<Engine>, [Option<StreamId>; 2]) -> Life,
    ) -> Result<(Atom, bool)> {
        let Caller { mut engine, asked, wanted, streams } =
            self.engines.callers.pop().expect("an engine is running");
        self.engines.bytes -= engine.bytes;
        self.swap_engine(&mut engine);
        let own = self.streams.current();
        self.streams.restore_current(streams);
        let own = [0, 1].map(|it| Some(own[it]).filter(|&own| own != streams[it]));
        self.engines.update(asked, |entry| entry.life = life(engine, own))?;
        Ok((asked, wanted.is_some()))
    }

    fn swap_engine(&mut self, other: &mut Engine) {
        /// What the allocator and the spare room of a small engine's vectors take.
        const SLACK: usize = 2048;
        other.bytes = size_of::<Engine>() + SLACK + self.engine_bytes();
        self.swap_state(&mut other.state);
        std::mem::swap(&mut self.continuation, &mut other.continuation);
        std::mem::swap(&mut self.watch.notes, &mut other.notes);
        std::mem::swap(&mut self.collector.next_at, &mut other.collect_at);
        std::mem::swap(&mut self.limits.alarms, &mut other.alarms);
        if self.has_pending() || !self.limits.alarms.iter().all(|it| matches!(it, Alarm::Rung)) {
            self.request_safe_point();
        }
    }
}
