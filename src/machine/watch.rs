//! Letting a later layer see each call that the program makes, for the tracer and its kin.
//!
//! While there is a watcher, the predicates of the program's modules stay unlinked, and linking one
//! hands the call over. So the emulator knows nothing of this, and it costs nothing when off.

use super::{Flow, Frame, Goal, Jump, Machine, Purpose, Spectator, frames};
use crate::compile::{Address, PredId};
use crate::database::Definition;
use crate::error::Result;
use crate::term::{Atom, AtomMarks, Cell, Functor, Heap, Map, Tag};
use std::any::Any;

#[derive(Clone, Copy)]
pub struct Watcher {
    /// Runs in the place of each call that is made in one of the program's modules.
    pub call: fn(&mut Machine, Goal) -> Result<Flow>,
    /// Whether the solver's variables are to stay unbound for now. If the program binds one then,
    /// `'$bind'(Variable, Value)` is called instead.
    pub holds_bindings: fn(&mut Machine) -> bool,
    /// Learns of any other binding of such a variable by the program, and whether that may be.
    pub bound: fn(&mut Machine, Cell, bool),
    /// The goals that are running, innermost first.
    pub backtrace: fn(&mut Machine) -> Vec<Frame>,
    /// Gives what follows the labeling of a list, if its steps are to be seen.
    pub label: fn(&mut Machine, Cell) -> Option<Box<dyn Spectator>>,
}

/// What tabling and a watcher keep on the heap, so that backtracking restores it. Each starts as
/// `[]`.
#[derive(Clone, Copy)]
pub enum Note {
    /// The table whose clauses are running.
    Table,
    /// The list of what the derivation rests on that may be undefined.
    Delays,
    VariableNames,
    Scope,
    Constraints,
    Givens,
    /// The variables of the goal that is asked about.
    Asked,
    /// The level of the choice point of the innermost if-then-else whose condition is running.
    Condition,
    Branch,
}

/// What the layer that watches keeps off the heap. It must hold no heap cells from goal to goal.
pub trait WatcherState: Any + Send {
    /// Marks the atoms of the records that it holds.
    fn mark_atoms(&self, marks: &mut AtomMarks);

    /// What it holds, for the memory limit.
    fn memory_bytes(&self) -> usize;
}

pub(super) struct Watch {
    pub state: Option<Box<dyn WatcherState>>,
    pub watcher: Option<Watcher>,
    /// A term with an argument for each [`Note`].
    pub notes: Cell,
    /// For each watched predicate that has no clauses, one with the same meaning and no name.
    twins: Map<PredId, PredId>,
}

impl Watch {
    pub fn new(heap: &mut Heap) -> Watch {
        Watch { state: None, watcher: None, notes: new_notes(heap), twins: Map::default() }
    }
}

pub(super) fn new_notes(heap: &mut Heap) -> Cell {
    heap.compound(Atom::VAR, &[Cell::NIL; Note::Branch as usize + 1])
}

impl Machine {
    pub fn watcher(&self) -> Option<Watcher> {
        self.watch.watcher
    }

    /// Makes the state on first use.
    pub fn watcher_state<T: WatcherState + Default>(&mut self) -> &mut T {
        let state = self.watch.state.get_or_insert_with(|| Box::new(T::default()));
        (&mut **state as &mut dyn Any).downcast_mut().expect("only one layer watches")
    }

    pub fn set_watcher(&mut self, watcher: Option<Watcher>) {
        if std::mem::replace(&mut self.watch.watcher, watcher).is_none() && watcher.is_some() {
            let watched: Vec<_> =
                self.program.db.predicates().filter(|&pred| self.is_watched(pred)).collect();
            watched.into_iter().for_each(|pred| self.program.db.unlink(pred));
        }
    }

    #[inline]
    pub fn note(&self, note: Note) -> Cell {
        self.heap.at(self.watch.notes, Tag::Struct, 1 + note as usize)
    }

    pub fn set_note(&mut self, note: Note, value: Cell) {
        self.assign(self.heap.arg_range(self.watch.notes).start + note as usize, value);
    }

    pub(super) fn is_watched(&self, pred: PredId) -> bool {
        self.watch.watcher.is_some() && self.program.db.is_the_programs(pred)
    }

    /// Hands a call of `pred`, whose arguments are in the registers, to the watcher.
    pub(super) fn call_watched(&mut self, watcher: Watcher, pred: PredId) -> Address {
        let (module, functor) = (self.program.db[pred].module, self.program.db[pred].functor);
        let term = self.heap.callable(functor.name(), &self.registers[..functor.arity()]);
        let flow = (watcher.call)(self, Goal { module, term });
        self.follow(flow, frames::CALL_GOAL.address(), None)
    }

    /// The predicate that `goal` runs, if it is the program's own, and the goal as that gets it.
    pub fn own_predicate(&mut self, goal: Goal, functor: Functor) -> Option<(PredId, Cell)> {
        let pred = self.predicate(goal.module, functor);
        let pred = self.resolve(pred);
        self.program.db[pred].procedure().filter(|_| self.program.db.is_the_programs(pred))?;
        if self.program.db[pred].meta_arguments() == 0 {
            return Some((pred, goal.term));
        }
        self.load_arguments(goal.term);
        self.qualify_arguments(goal.module, self.program.db[pred].meta_arguments());
        Some((pred, self.heap.callable(functor.name(), &self.registers[..functor.arity()])))
    }

    /// Calls `goal` past the watcher, which still sees the calls that it makes.
    pub fn call_unwatched(&mut self, goal: Goal, functor: Functor) -> Flow {
        let pred = self.predicate(goal.module, functor);
        if !self.is_watched(pred) {
            return Flow::Call(goal);
        }
        if let Some((own, head)) = self.own_predicate(goal, functor) {
            return self.search_clauses(own, head, Cell::NIL, Purpose::Call);
        }
        let definition = self.program.db[pred].definition;
        if definition == Definition::Unknown {
            return Flow::Jump(Jump(self.call_unknown(
                goal.module,
                functor,
                self.program.db.entry(pred),
            )));
        }
        let twins = &mut self.watch.twins;
        let twin =
            *twins.entry(pred).or_insert_with(|| self.program.db.anonymous(goal.module, functor));
        if self.program.db[twin].definition != definition {
            self.program.db.define(twin, definition);
        }
        self.load_arguments(goal.term);
        self.cut_level = self.choices.len();
        Flow::Jump(Jump(self.program.db.entry(twin)))
    }

    /// How many choice points there are: the level that `'$cut'/1` takes to come back to them.
    pub fn choice_level(&self) -> usize {
        self.choices.len()
    }

    /// Removes the choice points from `level` on, short of any that has a cleanup goal.
    pub fn cut_softly_to(&mut self, level: usize) {
        self.drop_choices(level.max(self.guarded_below));
    }
}
