//! Raising and catching exceptions, and cleanup goals.

use super::frames::{self, NATIVE_FRAME, Position};
use super::steps::fetch;
use super::{Flow, Goal, Jump, Machine, Outcome, Stored};
use crate::compile::{Address, Continuation, Instr, ModuleId, PredId, Site};
use crate::database::Origin;
use crate::error::{Abort, Cause, Error, Result};
use crate::term::{Cell, Functor, Layout};

/// How many of the program's calls a backtrace holds, and how many frames are searched for them.
const TRACE_LENGTH: usize = 64;
const TRACE_DEPTH: usize = 4096;

#[derive(Clone, Debug)]
pub enum Thrown {
    Ball(Stored),
    Abort(Abort),
}

/// An exception that no `catch/3` has taken.
#[derive(Clone, Debug)]
pub struct Raised {
    pub thrown: Thrown,
    pub cause: Option<Cause>,
    /// Words on the cause that the term has no room for.
    pub aside: Option<Box<str>>,
    /// The program's own goals that were running, innermost first.
    pub trace: Vec<Frame>,
    /// For an error in arithmetic: which of the first frame's operands could not be evaluated.
    pub operand: Option<usize>,
    /// For an interrupt or a time limit: the labeling that it stopped before any solution.
    pub fruitless: Option<Labeling>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Labeling {
    Ordered,
    Free,
}

impl Raised {
    pub fn ball(&self) -> Option<&Stored> {
        if let Thrown::Ball(ball) = &self.thrown { Some(ball) } else { None }
    }
}

/// A goal in a clause of the program.
#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Frame {
    pub pred: PredId,
    pub origin: Option<Origin>,
    pub site: Site,
}

impl Machine {
    /// `catch/3`.
    pub fn catch(&mut self, goal: Goal, catcher: Cell, recovery: Goal) -> Flow {
        self.begin_catch([catcher, recovery.term, Cell::size(recovery.module.0.into())]);
        Flow::Call(goal)
    }

    /// Its choice point saves the catcher, the recovery goal, and that goal's module.
    #[inline]
    pub(super) fn begin_catch(&mut self, handler: [Cell; 3]) {
        fn exit(machine: &mut Machine, level: &[Cell]) -> Result<Flow> {
            machine.end_catch(level[0]);
            Ok(Flow::Succeed)
        }
        let level = Cell::size(self.choices.len());
        self.registers[..3].copy_from_slice(&handler);
        self.push_choice(frames::CATCH_POINT.address(), 3);
        self.then_at(&frames::CATCH_EXIT, exit, level);
    }

    /// Removes the choice point of a `catch/3` at `level`, unless its goal has left others.
    #[inline]
    pub(super) fn end_catch(&mut self, level: Cell) {
        let is_newest = level == Cell::size(self.choices.len() - 1);
        if is_newest && self.newest_choice().alternative == frames::CATCH_POINT.address() {
            self.drop_choices(self.choices.len() - 1);
        }
    }

    /// `call_cleanup/2`: runs `cleanup` once `goal` has no more solutions to give.
    pub fn call_cleanup(&mut self, goal: Goal, cleanup: Goal) -> Flow {
        fn exit(machine: &mut Machine, level: &[Cell]) -> Result<Flow> {
            let newest = *machine.newest_choice();
            let is_newest = level[0] == Cell::size(machine.choices.len() - 1);
            if !is_newest || newest.alternative != frames::CLEANUP_POINT.address() {
                return Ok(Flow::Succeed);
            }
            let term = machine.saved[newest.saved];
            machine.unguard();
            machine.drop_choices(machine.choices.len() - 1);
            Ok(Flow::Call(Goal { module: ModuleId::SYSTEM, term }))
        }
        let (level, cleanup) = (Cell::size(self.choices.len()), self.qualified(cleanup));
        let cleanup = self.term("ignore", &[cleanup]);
        self.push_guarded_choice(frames::CLEANUP_POINT.address(), cleanup);
        self.then_at(&frames::CLEANUP_EXIT, exit, level);
        Flow::Call(goal)
    }

    /// The cleanup goal of the choice point that was just restored.
    fn take_cleanup(&mut self) -> Goal {
        self.unguard();
        Goal { module: ModuleId::SYSTEM, term: self.registers[0] }
    }

    #[inline(never)]
    pub(super) fn clean_up_and_fail(&mut self) -> Address {
        let cleanup = self.take_cleanup();
        self.then(|_, _| Ok(Flow::Fail), Cell::NIL);
        self.start_call(cleanup)
    }

    fn clean_up_and_rethrow(&mut self, raised: Raised) -> Flow {
        fn rethrow(machine: &mut Machine, _: Cell, outcome: Outcome) -> Result<Flow> {
            let first = machine.unwinding.pop().expect("left by clean_up_and_rethrow");
            Ok(Flow::Rethrow(match outcome {
                Outcome::Raised(abort @ Raised { thrown: Thrown::Abort(_), .. }) => abort,
                _ => first,
            }))
        }
        let cleanup = self.take_cleanup();
        if raised.ball().is_none() && self.limits.is_out_of_patience() {
            return Flow::Rethrow(raised);
        }
        self.unwinding.push(raised);
        self.call_once(cleanup, rethrow, Cell::NIL)
    }

    /// The exceptions that wait for a cleanup goal to end, oldest first.
    pub fn unwinding(&self) -> &[Raised] {
        &self.unwinding
    }

    /// Says that what runs next is not on behalf of the clause that last called the system.
    pub fn forget_program_site(&mut self) {
        (self.program_site, self.call_site) = (frames::ANSWER.address(), frames::ANSWER.address());
    }

    /// An error as an exception from `predicate`, with no backtrace.
    pub fn exception(&mut self, error: Error, predicate: Option<Functor>) -> Raised {
        let (cause, aside) = (error.cause(), error.aside().map(Into::into));
        let thrown = match error.into_ball(&mut self.heap, &mut self.program.atoms, predicate) {
            Ok(ball) => Thrown::Ball(
                self.store(ball, Layout::Any).unwrap_or_else(|_| self.store_bare(ball)),
            ),
            Err(abort) => Thrown::Abort(abort),
        };
        Raised { thrown, cause, aside, trace: Vec::new(), operand: None, fruitless: None }
    }

    #[cold]
    #[inline(never)]
    pub(super) fn raise(
        &mut self,
        error: Error,
        at: Address,
        predicate: Option<Functor>,
    ) -> Address {
        let raised = self.exception(error, predicate);
        self.unwind(raised, at)
    }

    /// The goal as it was written, which the compiler may have turned into something else.
    fn goal_at(&self, at: Address) -> Option<Functor> {
        Some(self.program.db.blocks.containing(at)?.code.site(at)?.goal)
    }

    #[cold]
    #[inline(never)]
    pub(super) fn raise_in_builtin(
        &mut self,
        error: Error,
        at: Address,
        builtin: Functor,
    ) -> Address {
        self.raise(error, at, self.goal_at(at).or(Some(builtin)))
    }

    #[cold]
    #[inline(never)]
    pub(super) fn raise_in_arithmetic(
        &mut self,
        error: Error,
        at: Address,
        operand: Option<usize>,
    ) -> Address {
        let raised = self.exception(error, self.goal_at(at));
        let operand = operand.filter(|_| self.program_frame(at).is_some());
        self.unwind(Raised { operand, ..raised }, at)
    }

    /// Removes choice points until one takes the exception, and gives where to go on.
    ///
    /// A `catch/3` whose goal has exited may still have its choice point. It is active only if
    /// its frame is among the callers, and both lie in the same order, so one walk serves all.
    pub(super) fn unwind(&mut self, mut raised: Raised, at: Address) -> Address {
        let mut thrown_at = self.position(at);
        let mut caller = self.frame;
        loop {
            let choice = *self.newest_choice();
            let kind = *fetch(&choice.alternative);
            let catch_frame = choice.stack_top + NATIVE_FRAME;
            let is_catch = matches!(kind, Instr::CatchPoint);
            while is_catch && caller > catch_frame {
                caller = self.caller_of(caller).0;
            }
            let is_handler =
                matches!(kind, Instr::OncePoint | Instr::CleanupPoint | Instr::Stop { .. });
            if !(is_handler || is_catch && caller == catch_frame) {
                self.drop_choices(self.choices.len() - 1);
                continue;
            }
            if is_handler && raised.trace.is_empty() {
                raised.trace = match self.watcher() {
                    Some(watcher) => (watcher.backtrace)(self),
                    None => self.backtrace(thrown_at),
                };
            }
            self.backtrack();
            self.bags.abandon_above(self.choices.len());
            let flow = match kind {
                Instr::CatchPoint => match self.try_catcher(&raised) {
                    Some(recovery) => Ok(Flow::Call(recovery)),
                    None => continue,
                },
                Instr::CleanupPoint => Ok(self.clean_up_and_rethrow(raised)),
                Instr::OncePoint => self.end_once(Outcome::Raised(raised)),
                _ => {
                    self.unwinding.push(raised);
                    Ok(Flow::Jump(Jump(choice.alternative)))
                }
            };
            raised = match flow {
                Ok(Flow::Rethrow(again)) => again,
                Err(error) => self.exception(error, None),
                flow => {
                    if self.collector.after_shortage {
                        self.recover_memory();
                    }
                    return self.follow(flow, at, None);
                }
            };
            (thrown_at, caller) = (self.position(at), self.frame);
        }
    }

    /// The recovery goal of the `catch/3` that was just restored, if its catcher matches.
    fn try_catcher(&mut self, raised: &Raised) -> Option<Goal> {
        let packed = raised.ball()?.restore(&mut self.heap);
        let ball = self.unpack(packed);
        let module = ModuleId(self.registers[2].int_value() as u16);
        self.unify(self.registers[0], ball).then(|| Goal { module, term: self.registers[1] })
    }

    /// The goal at `address`, if that is in the program's own code.
    fn program_frame(&self, address: Address) -> Option<Frame> {
        let block = self.program.db.blocks.containing(address)?;
        let site = block.code.site(address)?;
        let origin = block.clauses.get(usize::from(site.clause))?.origin;
        self.program.db.is_the_programs(block.pred).then_some(Frame {
            pred: block.pred,
            origin,
            site,
        })
    }

    fn backtrace(&mut self, position: Position) -> Vec<Frame> {
        let Position { address, mut frame, continuation } = position;
        let innermost =
            self.program_frame(address).or_else(|| self.program_frame(self.program_site));
        let mut returns = Vec::new();
        // In a clause that has a frame, the register holds a call that has already returned.
        let in_clause = self.program.db.blocks.containing(address).is_some();
        if !in_clause || self.liveness_at(address).continuation == Continuation::Register {
            returns.push(continuation);
        }
        while frame > 0 && returns.len() < TRACE_DEPTH {
            let (before, resume) = self.caller_of(frame);
            returns.push(resume);
            frame = before;
        }
        let mut callers =
            returns.into_iter().filter_map(|resume| self.program_frame(resume.jump(-1))).peekable();
        if !in_clause || self.program_frame(address).is_none() {
            callers.next_if(|caller| Some(*caller) == innermost);
        }
        innermost.into_iter().chain(callers).take(TRACE_LENGTH).collect()
    }
}
