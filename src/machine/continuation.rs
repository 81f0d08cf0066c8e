//! Capturing the rest of a computation as a term, and running it later.
//!
//! A continuation is a list, innermost first. Each item is one of:
//!
//! | item | stands for |
//! |---|---|
//! | `'$cont'(Point, Slots...)` | a frame, and where in its clause it goes on |
//! | `catch(call_continuation(Inner), Catcher, Recovery)` | a `catch/3` around the items before |
//! | `reset(call_continuation(Inner), Ball, Rest)` | a `reset/3` that wanted another ball |
//! | `call_continuation(List)` | what was left of a continuation that was running |
//!
//! A program can forge all of these. So a frame names its code by a number, whose code is never
//! freed, and holds neither a level to cut to nor the state of a builtin.

use super::builtin::Step;
use super::frames::{self, Stub};
use super::{Flow, Goal, Machine};
use crate::compile::{Address, Loc, ModuleId};
use crate::error::{Error, Result};
use crate::term::{Atom, Cell, Functor, Term};

/// Where a capture ends.
#[derive(Clone, Copy)]
enum Delimiter {
    Table,
    /// The nearest `reset/3` that takes this ball.
    Reset(Cell),
}

/// Who has had a continuation in hand.
#[derive(Clone, Copy, PartialEq)]
enum Keeper {
    Machine,
    Program,
}

impl Machine {
    /// Like [`Machine::then`], and `next` is as far as [`Machine::capture`] goes. It must always
    /// fail.
    pub fn delimit(&mut self, next: Step, state: Cell) {
        self.then_at(&frames::DELIMITER, next, state);
    }

    pub(super) fn then_at(&mut self, resume: &'static Stub, next: Step, state: Cell) {
        self.then(next, state);
        self.continuation = resume.address();
    }

    /// What the running builtin would go on with, up to the nearest delimiter. There is none if a
    /// builtin in between must see its goal end. No program may get to see it.
    pub fn capture(&mut self) -> Option<Cell> {
        self.capture_to(Delimiter::Table).ok().map(|(captured, _)| captured)
    }

    /// Goes on with a copy of what `capture` gave, and with nothing else: the caller must be
    /// prepared to fail. Its cuts remove only its own new choice points.
    pub fn resume(&mut self, captured: Cell) -> Result<Flow> {
        self.go_on_with(captured, self.choices.len(), Keeper::Machine)
    }

    /// `call_continuation/1`.
    pub fn call_continuation(&mut self, list: Cell) -> Result<Flow> {
        self.go_on_with(list, self.choices.len(), Keeper::Program)
    }

    /// `reset/3`.
    pub fn reset(&mut self, goal: Goal, ball: Cell, rest: Cell) -> Flow {
        self.begin_reset(ball, rest);
        Flow::Call(goal)
    }

    fn begin_reset(&mut self, ball: Cell, rest: Cell) {
        fn exit(machine: &mut Machine, state: &[Cell]) -> Result<Flow> {
            Ok(machine.unify_const(machine.heap.args(state[0])[1], Cell::int(0)).into())
        }
        let state = self.heap.compound(Atom::RESET, &[ball, rest, Cell::size(self.open_bags())]);
        self.then_at(&frames::RESET_EXIT, exit, state);
    }

    /// `shift/1`: returns from the nearest `reset/3` that takes `ball`.
    pub fn shift(&mut self, ball: Cell) -> Result<Flow> {
        let missing = |cause| Error::existence("reset/3", ball).because(cause);
        let (captured, reset) = self.capture_to(Delimiter::Reset(ball)).map_err(missing)?;
        let [wanted, rest, open_bags] =
            self.heap.args_of(self.state_of(reset), Atom::RESET).expect("left by reset");
        if open_bags != Cell::size(self.open_bags()) {
            return Err(missing("`shift/1` cannot leave a goal that collects solutions"));
        }
        while self.frame != reset {
            if self.continuation == frames::CATCH_EXIT.address() {
                self.end_catch(self.state_of(self.frame));
            }
            self.pop_frame();
        }
        self.pop_frame();
        let captured = self.heap.compound(Atom::CALL_CONTINUATION, &[captured]);
        Ok((self.unify(wanted, ball) && self.unify(rest, captured)).into())
    }

    /// What [`Machine::then`] was given for `frame`.
    fn state_of(&self, frame: usize) -> Cell {
        self.stack[frame.wrapping_add_signed(Loc::slot(1).0.into())]
    }

    /// Gives the continuation and the delimiter's frame, or else the cause.
    fn capture_to(&mut self, end: Delimiter) -> std::result::Result<(Cell, usize), &'static str> {
        const NONE: &str = "no `reset/3` that takes this ball is running";
        const BLOCKED: &str = "`shift/1` cannot leave a goal that a builtin waits for, a tabled \
            goal, or one that a binding has woken";
        let is_table = matches!(end, Delimiter::Table);
        let (mut frame, mut address) = (self.frame, self.continuation);
        // `tail` is the rest of a running continuation, which needs no copying if it comes last.
        let (mut items, mut tail) = (Vec::new(), Cell::NIL);
        loop {
            let is = |stub: &'static Stub| address == stub.address();
            if is(&frames::RESET_EXIT)
                && let Delimiter::Reset(ball) = end
                && self.can_unify(self.heap.args(self.state_of(frame))[0], ball)
            {
                return Ok((self.heap.list_with_tail(items, tail), frame));
            }
            if tail != Cell::NIL {
                let rest = std::mem::replace(&mut tail, Cell::NIL);
                items.push(self.heap.compound(Atom::CALL_CONTINUATION, &[rest]));
            }
            if is(&frames::RESET_EXIT) || is(&frames::CATCH_EXIT) {
                let (name, [first, second]) = self.handler_at(frame, address).ok_or(BLOCKED)?;
                let inner = self.heap.list(items.drain(..));
                let inner = self.heap.compound(Atom::CALL_CONTINUATION, &[inner]);
                items.push(self.heap.compound(name, &[inner, first, second]));
            } else if is(&frames::REST_OF_CONTINUATION) {
                tail = self.heap.args(self.state_of(frame))[1];
            } else if is(&frames::DELIMITER) && is_table {
                items.push(self.frame_as_term(frame, address));
                return Ok((self.heap.list(items), frame));
            } else if is(&frames::ANSWER) || is(&frames::BACKTRACK) {
                return Err(NONE);
            } else if is(&frames::RESUME_WOKEN)
                || is(&frames::DELIMITER)
                || address == Address::of(&frames::CUT_AND_RESUME)
                || is(&frames::RESUME_NATIVE) && !is_table
            {
                return Err(if self.is_within_reset(frame) { BLOCKED } else { NONE });
            } else if !is(&frames::CLEANUP_EXIT) {
                items.push(self.frame_as_term(frame, address));
            }
            (frame, address) = self.caller_of(frame);
        }
    }

    fn is_within_reset(&self, frame: usize) -> bool {
        let caller = |&(frame, _): &(usize, Address)| (frame > 0).then(|| self.caller_of(frame));
        std::iter::successors(Some(self.caller_of(frame)), caller)
            .any(|(_, address)| address == frames::RESET_EXIT.address())
    }

    /// The name and the last two arguments of the `catch/3` or `reset/3` that ends at `address`.
    fn handler_at(&mut self, frame: usize, address: Address) -> Option<(Atom, [Cell; 2])> {
        let state = self.state_of(frame);
        if address == frames::RESET_EXIT.address() {
            return Some((Atom::RESET, *self.heap.args(state).first_chunk()?));
        }
        let choice = self.choices.get(state.int_value() as usize)?;
        let [catcher, term, module] = *self.saved[choice.saved..]
            .first_chunk()
            .filter(|_| choice.alternative == frames::CATCH_POINT.address())?;
        let module = ModuleId(module.int_value() as u16);
        Some((Atom::CATCH, [catcher, self.qualified(Goal { module, term })]))
    }

    fn frame_as_term(&mut self, frame: usize, address: Address) -> Cell {
        let point = self.program.resume_points.get_index_of(&address).unwrap_or_else(|| {
            let live = self.liveness_at(address);
            self.program.resume_points.insert_full(address, live).0
        });
        let live = &self.program.resume_points[point];
        let term = self.heap.begin_compound(Functor::new(Atom::FRAME, 1 + live.slots.len()));
        self.heap.push(Cell::size(point));
        for slot in &live.slots {
            self.heap.push(self.stack[frame.wrapping_add_signed(slot.0.into())]);
        }
        term
    }

    /// Makes the next return go into the first item of `list`. Cuts go back to `level`.
    fn go_on_with(&mut self, mut list: Cell, mut level: usize, mut keeper: Keeper) -> Result<Flow> {
        let forged = |term: Cell| Error::expected("continuation", term);
        // A cyclic nest of items is deeper than the heap is long.
        for _ in 0..=self.heap.top() {
            list = self.heap.deref(list);
            if list == Cell::NIL {
                return Ok(Flow::Succeed);
            }
            let (item, rest) = self.heap.uncons(list).ok_or_else(|| forged(list))?;
            self.push_items(rest, level, keeper)?;
            let mut inner = item;
            match self.heap.view(item) {
                Term::Compound(Atom::CALL_CONTINUATION, _) => keeper = Keeper::Program,
                Term::Compound(Atom::RESET, &[goal, ball, rest]) => {
                    self.begin_reset(ball, rest);
                    inner = goal;
                }
                Term::Compound(Atom::CATCH, &[goal, catcher, recovery]) => {
                    let Goal { module, term } = self.strip_module(ModuleId::USER, recovery)?;
                    self.begin_catch([catcher, term, Cell::size(module.0.into())]);
                    (inner, level) = (goal, self.choices.len());
                }
                _ => return self.push_captured_frame(item, level, keeper).map(|()| Flow::Succeed),
            }
            [list] =
                self.heap.args_of(inner, Atom::CALL_CONTINUATION).ok_or_else(|| forged(item))?;
        }
        Err(Error::type_("continuation", list))
    }

    /// Has `items` run after what is pushed next. A program's are unpacked only when their turn
    /// comes, so that a shift costs no more than the frames that have run since the last.
    fn push_items(&mut self, items: Cell, level: usize, keeper: Keeper) -> Result<()> {
        fn next(machine: &mut Machine, state: &[Cell]) -> Result<Flow> {
            let (level, items) = machine.heap.uncons(state[0]).expect("left by push_items");
            machine.go_on_with(items, level.int_value() as usize, Keeper::Program)
        }
        let Some((first, rest)) = self.heap.uncons(items) else {
            let end = self.heap.deref(items);
            return if end == Cell::NIL { Ok(()) } else { Err(Error::expected("list", end)) };
        };
        if keeper == Keeper::Program {
            let state = self.heap.cons(Cell::size(level), items);
            self.then_at(&frames::REST_OF_CONTINUATION, next, state);
            return Ok(());
        }
        for item in self.heap.list_items(rest).0.into_iter().rev().chain([first]) {
            match self.heap.args_of(item, Atom::CALL_CONTINUATION) {
                Some([nested]) => self.push_items(nested, level, Keeper::Program)?,
                None => self.push_captured_frame(item, level, keeper)?,
            }
        }
        Ok(())
    }

    fn push_captured_frame(&mut self, item: Cell, level: usize, keeper: Keeper) -> Result<()> {
        let forged = || Error::expected("continuation", self.heap.deref(item));
        let Term::Compound(Atom::FRAME, [point, values @ ..]) = self.heap.view(item) else {
            return Err(forged());
        };
        let point = self.heap.deref(*point).as_int().ok_or_else(forged)? as usize;
        let (&address, live) = self.program.resume_points.get_index(point).ok_or_else(forged)?;
        let is_barred = keeper == Keeper::Program
            && [frames::DELIMITER.address(), frames::RESUME_NATIVE.address()].contains(&address);
        if is_barred || values.len() != live.slots.len() {
            return Err(forged());
        }
        self.allocate_frame(Loc::FRAME_HEADER + live.slot_count);
        self.continuation = address;
        let (live, values) = (&self.program.resume_points[point], &self.heap.args(item)[1..]);
        let mut set = |slot: &Loc, value| {
            self.stack[self.frame.wrapping_add_signed(slot.0.into())] = value;
        };
        live.slots.iter().zip(values).for_each(|(slot, &value)| set(slot, value));
        live.levels.iter().for_each(|slot| set(slot, Cell::size(level)));
        // The choice point that a soft cut would remove has stayed behind.
        live.soft_levels.iter().for_each(|slot| set(slot, Cell::int(Cell::MAX_INT)));
        Ok(())
    }
}
