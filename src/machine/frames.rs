//! Environment frames, the machine's own bits of code, and walking a chain of frames.

use super::Machine;
use crate::compile::{Address, Continuation, Instr, Liveness, Loc};
use crate::database::Database;
use crate::term::Cell;
use std::sync::Arc;

/// An instruction that stands alone.
pub struct Stub([Instr; 1]);

impl Stub {
    #[inline(always)]
    pub fn address(&'static self) -> Address {
        Address::of(&self.0)
    }
}

pub static BACKTRACK: Stub = Stub([Instr::Backtrack]);
pub static ANSWER: Stub = Stub([Instr::Stop { succeeded: true }]);
pub static NO_MORE_ANSWERS: Stub = Stub([Instr::Stop { succeeded: false }]);
pub static CALL_GOAL: Stub = Stub([Instr::Execute { pred: Database::CALL, arity: 1 }]);
pub static RESUME_NATIVE: Stub = Stub([Instr::ResumeNative]);
/// Like `RESUME_NATIVE`, and a captured continuation ends with it.
pub static DELIMITER: Stub = Stub([Instr::ResumeNative]);
/// Like `RESUME_NATIVE`, at the end of the goal of a `catch/3`.
pub static CATCH_EXIT: Stub = Stub([Instr::ResumeNative]);
/// The same for `call_cleanup/2`, and for `reset/3`.
pub static CLEANUP_EXIT: Stub = Stub([Instr::ResumeNative]);
pub static RESET_EXIT: Stub = Stub([Instr::ResumeNative]);
/// Like `RESUME_NATIVE`, with the items of a continuation that have yet to run.
pub static REST_OF_CONTINUATION: Stub = Stub([Instr::ResumeNative]);
pub static RESUME_WOKEN: Stub = Stub([Instr::ResumeWoken]);
pub static CATCH_POINT: Stub = Stub([Instr::CatchPoint]);
pub static ONCE_POINT: Stub = Stub([Instr::OncePoint]);
pub static CLEANUP_POINT: Stub = Stub([Instr::CleanupPoint]);
pub static CUT_AND_RESUME: [Instr; 2] = [Instr::CutTo { level: Loc::slot(2) }, Instr::ResumeNative];
pub static CUT_AND_FAIL: [Instr; 2] = [Instr::CutTo { level: Loc::register(0) }, Instr::Fail];

pub const MAX_RETRY_STATE: usize = 10;
/// By the number of cells of state.
pub static RETRY_NATIVE: [Stub; MAX_RETRY_STATE + 1] = {
    let mut stubs = [const { Stub([Instr::Backtrack]) }; MAX_RETRY_STATE + 1];
    let mut count = 0;
    while count < stubs.len() {
        stubs[count] = Stub([Instr::RetryNative { saved: count as u16 + 1 }]);
        count += 1;
    }
    stubs
};

/// The size of the frame that `Machine::then` pushes.
pub const NATIVE_FRAME: usize = Loc::FRAME_HEADER + 2;
/// A wake-up's frame holds the address that it struck at and the cut level, then the registers.
pub const WOKEN_SLOTS: usize = 2;

/// A point in a computation, from which its future can be followed.
#[derive(Clone, Copy)]
pub struct Position {
    pub address: Address,
    pub frame: usize,
    /// Counts only if the code at `address` has no frame of its own.
    pub continuation: Address,
}

/// The slots of a frame that the code at one address needs.
pub enum LiveSlots {
    Clause(Arc<Liveness>),
    /// The first so many.
    Woken(usize),
}

impl LiveSlots {
    pub fn for_each(&self, visit: impl FnMut(Loc)) {
        match self {
            LiveSlots::Clause(liveness) => liveness.slots.iter().copied().for_each(visit),
            LiveSlots::Woken(count) => (0..*count).map(Loc::slot).for_each(visit),
        }
    }
}

impl Machine {
    #[inline(always)]
    pub(super) fn slot(&self, slot: Loc) -> Cell {
        self.stack[self.frame.wrapping_add_signed(slot.0.into())]
    }

    /// Makes the current frame a new one of `size` cells, with only its header filled in.
    #[inline(always)]
    pub(super) fn allocate_frame(&mut self, size: usize) {
        let end = self.frame.max(self.stack_boundary) + size;
        if end > self.stack.len() {
            self.grow_stack(end);
        }
        debug_assert!(size >= Loc::FRAME_HEADER);
        // SAFETY: the stack reaches `end`, and the frame has room for its header.
        unsafe {
            *self.stack.get_unchecked_mut(end - 1) = Cell::from_bits(self.frame as u64);
            *self.stack.get_unchecked_mut(end - 2) = self.continuation.to_cell();
        }
        self.frame = end;
    }

    #[cold]
    #[inline(never)]
    fn grow_stack(&mut self, end: usize) {
        // Memory that is filled in is memory in use, so the length grows by small steps.
        self.stack.resize(end + (end / 2).min(1 << 16), Cell::NIL);
    }

    /// Makes the next return go to `resume`, in a new frame that holds `slots`.
    pub(super) fn push_frame(&mut self, slots: &[Cell], resume: Address) {
        self.allocate_frame(Loc::FRAME_HEADER + slots.len());
        let first = self.frame - Loc::FRAME_HEADER;
        for (slot, &value) in self.stack[..first].iter_mut().rev().zip(slots) {
            *slot = value;
        }
        self.continuation = resume;
    }

    #[inline(always)]
    pub(super) fn pop_frame(&mut self) {
        (self.frame, self.continuation) = self.caller_of(self.frame);
    }

    /// The frame before `frame`, and the address that it goes on at.
    #[inline(always)]
    pub(super) fn caller_of(&self, frame: usize) -> (usize, Address) {
        debug_assert!((Loc::FRAME_HEADER..=self.stack.len()).contains(&frame));
        // SAFETY: a frame's end comes from `allocate_frame`, and the stack keeps frames in use.
        let (before, resume) =
            unsafe { (*self.stack.get_unchecked(frame - 1), *self.stack.get_unchecked(frame - 2)) };
        (before.bits() as usize, Address::from_cell(resume))
    }

    pub(super) fn position(&self, address: Address) -> Position {
        Position { address, frame: self.frame, continuation: self.continuation }
    }

    pub(super) fn liveness_at(&mut self, address: Address) -> Arc<Liveness> {
        // SAFETY: as for `fetch`.
        let find = || Arc::new(unsafe { Liveness::at(address) });
        self.program.liveness.entry(address).or_insert_with(find).clone()
    }

    /// What the code at `position` needs of its frame, and where it goes on when it returns.
    pub(super) fn step_out(&mut self, position: Position) -> (LiveSlots, Option<Position>) {
        let Position { address, frame, continuation } = position;
        if address == RESUME_WOKEN.address() {
            let address = Address::from_cell(self.stack[frame - Loc::FRAME_HEADER - 1]);
            let (frame, continuation) = self.caller_of(frame);
            let slots = LiveSlots::Woken(WOKEN_SLOTS + self.liveness_at(address).registers.len());
            return (slots, Some(Position { address, frame, continuation }));
        }
        let liveness = self.liveness_at(address);
        let is_return_to_clause = address == continuation
            && address != ANSWER.address()
            && address != BACKTRACK.address();
        let next = match liveness.continuation {
            // The clause will fail, but a `shift/1` below it may yet return to its callers.
            Continuation::Never if is_return_to_clause => Some(self.caller_of(frame)),
            Continuation::Never => None,
            Continuation::Register => Some((frame, continuation)),
            Continuation::Frame => Some(self.caller_of(frame)),
        };
        let next = next.map(|(frame, address)| Position { address, frame, continuation: address });
        (LiveSlots::Clause(liveness), next)
    }
}
