//! Choice points: making them, backtracking to them and cutting them.
//!
//! Backtracking removes the choice point that it restores. An alternative that has further ones
//! makes a new choice point, or is given the old one.

use super::steps::{copy_few, fetch};
use super::{Machine, frames};
use crate::compile::{Address, Instr};
use crate::term::Cell;

#[derive(Clone, Copy)]
pub struct Choice {
    pub alternative: Address,
    pub continuation: Address,
    pub frame: usize,
    pub heap_top: usize,
    pub trail_top: usize,
    pub stack_top: usize,
    /// Where its registers start in `Machine::saved`.
    pub saved: usize,
}

impl Machine {
    #[inline(always)]
    pub(super) fn newest_choice(&self) -> &Choice {
        debug_assert!(!self.choices.is_empty());
        // SAFETY: the first choice point lies below every query's, which no cut can pass.
        unsafe { self.choices.last().unwrap_unchecked() }
    }

    /// Makes a choice point that restores the first `count` registers.
    #[inline(always)]
    pub(super) fn push_choice(&mut self, alternative: Address, count: usize) {
        let saved = self.saved.len();
        self.saved.reserve(count);
        debug_assert!(count <= self.registers.len());
        // SAFETY: there is room on both sides.
        unsafe {
            copy_few(self.registers.as_ptr(), self.saved.as_mut_ptr().add(saved), count);
            self.saved.set_len(saved + count);
        }
        self.heap_boundary = self.heap.top();
        self.stack_boundary = self.stack_boundary.max(self.frame);
        self.choices.push(Choice {
            alternative,
            continuation: self.continuation,
            frame: self.frame,
            heap_top: self.heap_boundary,
            trail_top: self.trail.len(),
            stack_top: self.stack_boundary,
            saved,
        });
    }

    /// Returns to the state of the newest choice point, removes it, and gives its alternative.
    #[inline(always)]
    pub(super) fn backtrack(&mut self) -> Address {
        self.undo_to(self.newest_choice().trail_top);
        let Choice { alternative, continuation, frame, heap_top, saved, .. } =
            *self.newest_choice();
        self.heap.truncate(heap_top.max(self.heap_floor));
        self.pending.clear();
        (self.frame, self.continuation) = (frame, continuation);
        let (count, level) = (self.saved.len() - saved, self.choices.len() - 1);
        // SAFETY: these cells came from the registers.
        unsafe { copy_few(self.saved.as_ptr().add(saved), self.registers.as_mut_ptr(), count) };
        self.cut_level = level;
        // The choice point that this would make is the same but for its alternative.
        if let Instr::Try { first, second, saved } = *fetch(&alternative)
            && usize::from(saved) == count
        {
            self.choices[level].alternative = alternative.jump(second);
            self.take_boundaries();
            return alternative.jump(first);
        }
        // SAFETY: both only get shorter.
        unsafe {
            self.saved.set_len(saved);
            self.choices.set_len(level);
        }
        self.take_boundaries();
        alternative
    }

    #[inline(always)]
    pub(super) fn take_boundaries(&mut self) {
        let Choice { heap_top, stack_top, .. } = *self.newest_choice();
        (self.heap_boundary, self.stack_boundary) = (heap_top.max(self.heap_floor), stack_top);
    }

    /// Removes the choice points from `level` on, none of which may be guarded.
    #[inline(always)]
    pub(super) fn drop_choices(&mut self, level: usize) {
        debug_assert!(level >= self.guarded_below.max(1));
        if let Some(oldest) = self.choices.get(level) {
            self.saved.truncate(oldest.saved);
            self.choices.truncate(level);
            self.take_boundaries();
        }
    }

    /// Makes a choice point that cuts must stop at.
    pub(super) fn push_guarded_choice(&mut self, alternative: Address, kept: Cell) {
        self.guarded_levels.push(self.choices.len());
        self.registers[0] = kept;
        self.push_choice(alternative, 1);
        self.guarded_below = self.choices.len();
    }

    /// Forgets the newest guarded choice point, which is gone or about to go.
    pub(super) fn unguard(&mut self) {
        self.guarded_levels.pop();
        self.guarded_below = self.guarded_levels.last().map_or(1, |level| level + 1);
    }

    /// Cuts to `level`, or to the running query if that is newer, and runs the cleanup goals that
    /// this passes before the code at `next`.
    #[cold]
    pub(super) fn cut_through_guards(&mut self, level: usize, next: Address) -> Address {
        while let Some(&guarded) = self.guarded_levels.last().filter(|&&guarded| guarded >= level) {
            let choice = self.choices[guarded];
            if *fetch(&choice.alternative) != Instr::CleanupPoint {
                break;
            }
            self.unguard();
            self.schedule(self.saved[choice.saved]);
        }
        self.drop_choices(level.max(self.guarded_below));
        self.wake(next)
    }

    #[inline(never)]
    pub fn soft_cut(&mut self, level: usize) {
        if level + 1 == self.choices.len() && level >= self.guarded_below {
            return self.drop_choices(level);
        }
        // A forged level may name a choice point that has to stay.
        let is_guarded = self.guarded_levels.binary_search(&level).is_ok();
        if let Some(choice) = self.choices.get_mut(level).filter(|_| !is_guarded) {
            choice.alternative = frames::BACKTRACK.address();
        }
    }
}
