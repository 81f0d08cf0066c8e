//! How the machine calls Rust, and how Rust hands goals back to it.
//!
//! No builtin runs a goal itself, so Prolog's depth never costs native stack. It returns
//! [`Flow::Call`], having left a frame or a choice point that names the function to go on with.

use super::frames::{self, NATIVE_FRAME};
use super::steps::{copy_few, fetch};
use super::{Machine, Raised};
use crate::compile::{Address, BuiltinId, Instr, Loc, MAX_ARITY, ModuleId, PredId};
use crate::error::{Error, Result};
use crate::report::Report;
use crate::term::{Atom, Cell, Functor};
use std::mem::MaybeUninit;

/// The most arguments that a builtin, or the state of a retry, can have.
const MAX_ARGUMENTS: usize = frames::MAX_RETRY_STATE;

pub struct Builtin {
    pub name: &'static str,
    pub arity: usize,
    /// The names of the arguments, between spaces.
    pub arguments: &'static str,
    /// Its meta-specification, if it calls an argument.
    pub meta: &'static str,
    pub doc: &'static str,
    pub run: Run,
}

#[derive(Clone, Copy)]
pub enum Run {
    /// Succeeds once or fails, and touches neither the registers nor the choice points.
    Deterministic(fn(&mut Machine, &[Cell]) -> Result<bool>),
    Control(Step),
}

/// A function that the machine runs as a predicate.
pub type Step = fn(&mut Machine, &[Cell]) -> Result<Flow>;
/// A function that learns how a goal ended. It gets the state that was left for it.
pub type Sequel = fn(&mut Machine, Cell, Outcome) -> Result<Flow>;

/// A term and the module that it belongs to.
#[derive(Clone, Copy)]
pub struct Goal {
    pub module: ModuleId,
    pub term: Cell,
}

/// What the machine does after a builtin.
pub enum Flow {
    Succeed,
    Fail,
    /// Calls the goal in the builtin's place.
    Call(Goal),
    /// Goes on with an exception that a [`Sequel`] was given.
    Rethrow(Raised),
    /// Goes on in the machine's own code.
    Jump(Jump),
}

impl From<bool> for Flow {
    fn from(succeeded: bool) -> Flow {
        if succeeded { Flow::Succeed } else { Flow::Fail }
    }
}

pub enum Outcome {
    Succeeded,
    Failed,
    Raised(Raised),
}

impl From<Outcome> for Flow {
    fn from(outcome: Outcome) -> Flow {
        match outcome {
            Outcome::Succeeded => Flow::Succeed,
            Outcome::Failed => Flow::Fail,
            Outcome::Raised(raised) => Flow::Rethrow(raised),
        }
    }
}

/// What later layers do for the machine.
#[derive(Clone, Copy)]
pub struct Hooks {
    /// Shows a report to the user.
    pub show: fn(&mut Machine, &Report),
    /// Loads the library that exports `functor`, if one does, and gives its predicate.
    pub autoload: fn(&mut Machine, Functor) -> Option<PredId>,
    /// Reads the rest of the library whose module this is, if there is one.
    pub finish_library: fn(&mut Machine, ModuleId),
    /// Says that an unknown predicate was called, when the flag asks for a warning.
    pub warn_unknown: fn(&mut Machine, Functor),
}

/// The functions that frames and choice points go on with. A cell names one by its place here.
pub(super) struct Registry<F>(Vec<F>);

impl<F> Default for Registry<F> {
    fn default() -> Self {
        Registry(Vec::new())
    }
}

impl<F: Copy + PartialEq> Registry<F> {
    #[inline(always)]
    fn cell_for(&mut self, function: F) -> Cell {
        let known = self.0.iter().position(|&other| other == function);
        Cell::size(known.unwrap_or_else(|| self.add(function)))
    }

    #[cold]
    fn add(&mut self, function: F) -> usize {
        self.0.push(function);
        self.0.len() - 1
    }

    #[inline(always)]
    fn get(&self, cell: Cell) -> F {
        self.0[cell.int_value() as usize]
    }
}

/// A place in the machine's own code, which only the machine can name.
pub struct Jump(pub(super) Address);

impl Machine {
    pub fn builtins(&self) -> impl Iterator<Item = (&'static Builtin, Functor)> {
        self.program.builtins.iter().copied()
    }

    /// Leaves a choice point: on backtracking, `retry` runs with `state` as its arguments. Call
    /// it before binding anything that backtracking must undo.
    #[inline]
    pub fn push_retry(&mut self, retry: Step, state: &[Cell]) {
        self.registers[..state.len()].copy_from_slice(state);
        self.registers[state.len()] = self.steps.cell_for(retry);
        self.push_choice(frames::RETRY_NATIVE[state.len()].address(), state.len() + 1);
    }

    /// The first cell of state of each choice point that waits to run `retry`.
    pub fn waiting_retries(&mut self, retry: Step) -> impl Iterator<Item = Cell> {
        let name = self.steps.cell_for(retry);
        let Machine { choices, saved: registers, .. } = &*self;
        choices.iter().filter_map(move |choice| {
            let Instr::RetryNative { saved } = *fetch(&choice.alternative) else { return None };
            let state = &registers[choice.saved..][..saved.into()];
            (state.last() == Some(&name)).then(|| state[0])
        })
    }

    /// Arranges for `next` to run, with `state` as its one argument, each time that the goal
    /// which the builtin hands back succeeds.
    pub fn then(&mut self, next: Step, state: Cell) {
        let next = self.steps.cell_for(next);
        self.push_frame(&[next, state], frames::RESUME_NATIVE.address());
    }

    /// Runs `goal` once. However it ends, `sequel` is told, exactly once.
    pub fn call_once(&mut self, goal: Goal, sequel: Sequel, state: Cell) -> Flow {
        fn succeeded(machine: &mut Machine, args: &[Cell]) -> Result<Flow> {
            let (sequel, state) = machine.heap.uncons(args[0]).expect("left by call_once");
            machine.sequels.get(sequel)(machine, state, Outcome::Succeeded)
        }
        let level = Cell::size(self.choices.len());
        self.push_backstop(sequel, state);
        let sequel = self.sequels.cell_for(sequel);
        let both = self.heap.cons(sequel, state);
        let slots = [self.steps.cell_for(succeeded), both, level];
        self.push_frame(&slots, Address::of(&frames::CUT_AND_RESUME));
        Flow::Call(goal)
    }

    /// Leaves a choice point at which `sequel` is told of a failure or an exception.
    pub fn push_backstop(&mut self, sequel: Sequel, state: Cell) {
        self.registers[..2].copy_from_slice(&[self.sequels.cell_for(sequel), state]);
        self.push_choice(frames::ONCE_POINT.address(), 2);
    }

    /// Like [`Machine::push_backstop`], but no cut removes it. The sequel must call
    /// [`Machine::lift_barrier`].
    pub fn push_barrier(&mut self, sequel: Sequel, state: Cell) {
        self.guarded_levels.push(self.choices.len());
        self.push_backstop(sequel, state);
        self.guarded_below = self.choices.len();
    }

    pub fn lift_barrier(&mut self) {
        self.unguard();
    }

    /// The solutions of `term` being each of `candidates` in turn.
    pub fn unify_each(&mut self, term: Cell, candidates: Vec<Cell>) -> Flow {
        fn next(machine: &mut Machine, args: &[Cell]) -> Result<Flow> {
            let Some((candidate, rest)) = machine.heap.uncons(args[1]) else {
                return Ok(Flow::Fail);
            };
            if rest != Cell::NIL {
                machine.push_retry(next, &[args[0], rest]);
            }
            Ok(machine.unify(args[0], candidate).into())
        }
        // Leaving out those that cannot match avoids a needless choice point after the last.
        let candidates: Vec<_> =
            candidates.into_iter().filter(|&one| self.can_unify(term, one)).collect();
        let candidates = self.heap.list(candidates);
        next(self, &[term, candidates]).unwrap_or(Flow::Fail)
    }

    /// A call of a library predicate that is written in Prolog.
    pub fn library_goal(&mut self, name: &str, args: &[Cell]) -> Goal {
        Goal { module: ModuleId::SYSTEM, term: self.term(name, args) }
    }

    /// `Module:Term`.
    pub fn qualified(&mut self, goal: Goal) -> Cell {
        self.heap.compound(Atom::COLON, &[self.program.db[goal.module].name.into(), goal.term])
    }

    /// Takes any `Module:` off a term that belongs to `module` otherwise.
    #[inline(always)]
    pub fn strip_module(&mut self, module: ModuleId, term: Cell) -> Result<Goal> {
        let goal = Goal { module, term: self.heap.deref(term) };
        let is_qualified = self.heap.args_of::<2>(goal.term, Atom::COLON).is_some();
        if is_qualified { self.strip_qualifiers(goal) } else { Ok(goal) }
    }

    #[inline(never)]
    fn strip_qualifiers(&mut self, mut goal: Goal) -> Result<Goal> {
        // A cyclic chain of qualifiers is longer than the heap.
        for _ in 0..=self.heap.top() {
            let Some([name, inner]) = self.heap.args_of(goal.term, Atom::COLON) else {
                return Ok(goal);
            };
            let Some(name) = self.heap.deref(name).as_atom() else { return Ok(goal) };
            goal = Goal {
                module: self.program.db.module(&mut self.program.atoms, name)?,
                term: self.heap.deref(inner),
            };
        }
        Err(Error::representation("acyclic_term"))
    }

    #[inline(always)]
    pub(super) fn builtin(&self, id: BuiltinId) -> (&'static Builtin, Functor) {
        self.program.builtins[usize::from(id.0)]
    }

    /// Runs a builtin as a predicate, on the arguments in the registers.
    #[inline(never)]
    pub(super) fn run_builtin(&mut self, id: BuiltinId, at: Address) -> Address {
        let (builtin, functor) = self.builtin(id);
        let mut room = [const { MaybeUninit::uninit() }; _];
        let args = self.copy_registers(builtin.arity, &mut room);
        let flow = match builtin.run {
            Run::Deterministic(run) => run(self, args).map(Flow::from),
            Run::Control(run) => run(self, args),
        };
        self.follow(flow, at, Some(functor))
    }

    #[inline(never)]
    pub(super) fn retry_native(&mut self, saved: usize, at: Address) -> Address {
        let mut room = [const { MaybeUninit::uninit() }; _];
        let args = self.copy_registers(saved - 1, &mut room);
        let flow = self.steps.get(self.registers[saved - 1])(self, args);
        self.follow(flow, at, None)
    }

    #[inline(never)]
    pub(super) fn resume_native(&mut self, at: Address) -> Address {
        let (next, state) = (self.steps.get(self.slot(Loc::slot(0))), self.slot(Loc::slot(1)));
        debug_assert!(self.frame >= NATIVE_FRAME);
        self.pop_frame();
        let flow = next(self, &[state]);
        self.follow(flow, at, None)
    }

    /// Tells the sequel of a `call_once`, whose choice point has just been restored.
    #[inline(never)]
    pub(super) fn end_once(&mut self, outcome: Outcome) -> Result<Flow> {
        self.sequels.get(self.registers[0])(self, self.registers[1], outcome)
    }

    /// The first `count`. To copy them in wider pieces than they were written would stall the
    /// processor.
    #[inline(always)]
    fn copy_registers<'a>(
        &self,
        count: usize,
        room: &'a mut [MaybeUninit<Cell>; MAX_ARGUMENTS],
    ) -> &'a [Cell] {
        let room = &mut room[..count];
        // SAFETY: there are more registers than arguments, and this fills all of `room`.
        unsafe {
            copy_few(self.registers.as_ptr(), room.as_mut_ptr().cast(), count);
            room.assume_init_ref()
        }
    }

    /// Where to go on after the builtin `name`, which ran at `at`.
    #[inline]
    pub(super) fn follow(
        &mut self,
        flow: Result<Flow>,
        at: Address,
        name: Option<Functor>,
    ) -> Address {
        self.notice_growth_or_interrupt();
        match flow {
            Ok(Flow::Succeed) => self.continuation,
            Ok(Flow::Fail) => frames::BACKTRACK.address(),
            Ok(Flow::Call(goal)) => self.start_call(goal),
            Ok(Flow::Jump(Jump(address))) => address,
            Ok(Flow::Rethrow(raised)) => self.unwind(raised, at),
            Err(error) => self.raise(error, at, name),
        }
    }

    pub(super) fn start_call(&mut self, goal: Goal) -> Address {
        // A plain goal can raise no error on its way in, so it needs only to be no safe point.
        let is_plain =
            |functor: Functor| functor != Functor::QUALIFIED && functor.arity() <= MAX_ARITY;
        if self.fuel > 0
            && !self.has_pending()
            && self.heap.functor(goal.term).is_some_and(is_plain)
        {
            self.fuel -= 1;
            self.registers[0] = goal.term;
            return self.call_goal(goal.module, 1, frames::CALL_GOAL.address());
        }
        self.registers[0] = self.qualified(goal);
        frames::CALL_GOAL.address()
    }
}
