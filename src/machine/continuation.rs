//! Capturing the rest of a computation as a term, and running it later.

use super::builtin::Step;
use super::frames::{self, LiveSlots};
use super::{Flow, Machine};
use crate::compile::{Address, Loc};
use crate::term::{Atom, Cell};

/// Stands in a captured frame for a level to cut to, which will mean nothing when it is resumed.
const LEVEL: Cell = Cell::atom(Atom::CUT_TO);

impl Machine {
    /// Like [`Machine::then`], and `next` is as far as a capture goes. It must always fail.
    pub fn delimit(&mut self, next: Step, state: Cell) {
        self.then(next, state);
        self.continuation = frames::DELIMITER.address();
    }

    /// What the running builtin would go on with, up to the nearest delimiter: a list of frames,
    /// outermost first, each `[Address, Slots...]`, or for a `catch/3` its handler in the place of
    /// the slots. There is none if a builtin in between must see
    /// its goal end. No code may be freed while it is kept.
    pub fn capture(&mut self) -> Option<Cell> {
        let (mut position, mut captured) = (self.position(self.continuation), Cell::NIL);
        loop {
            let is_plain = position.address != Address::of(&frames::CUT_AND_RESUME)
                && position.address != frames::ANSWER.address();
            let (LiveSlots::Clause(live), next) = self.step_out(position) else { return None };
            let number = |slot: Loc| usize::from(slot.0.unsigned_abs()) - Loc::FRAME_HEADER;
            let mut frame = vec![Cell::NIL; 1 + live.slot_count];
            frame[0] = position.address.to_cell();
            for &slot in &live.slots {
                let value = self.stack[position.frame.wrapping_add_signed(slot.0.into())];
                frame[number(slot)] = if live.levels.contains(&slot) { LEVEL } else { value };
            }
            if position.address == frames::CATCH_EXIT.address() {
                let choice = self
                    .choices
                    .get(frame[2].int_value() as usize)
                    .filter(|choice| choice.alternative == frames::CATCH_POINT.address())?;
                frame.splice(1.., self.saved[choice.saved..][..3].iter().copied());
            }
            let frame = self.heap.list(frame);
            captured = self.heap.cons(frame, captured);
            match next {
                _ if !is_plain => return None,
                Some(next) if position.address != frames::DELIMITER.address() => position = next,
                _ => return Some(captured),
            }
        }
    }

    /// Goes on with a copy of what `capture` gave, and with nothing else: the caller must be
    /// prepared to fail. Its cuts remove only its own new choice points.
    pub fn resume(&mut self, captured: Cell) -> Flow {
        let mut level = Cell::size(self.choices.len());
        // For a soft cut to take away.
        self.push_choice(frames::BACKTRACK.address(), 0);
        for frame in self.heap.list_items(captured).0 {
            let mut cells = self.heap.list_items(frame).0;
            let address = Address::from_cell(cells[0]);
            if address == frames::CATCH_EXIT.address() {
                self.begin_catch([cells[1], cells[2], cells[3]]);
                level = Cell::size(self.choices.len());
                self.push_choice(frames::BACKTRACK.address(), 0);
                continue;
            }
            let levels = &self.liveness_at(address).levels;
            levels.iter().for_each(|slot| {
                cells[usize::from(slot.0.unsigned_abs()) - Loc::FRAME_HEADER] = level
            });
            self.push_frame(&cells[1..], address);
        }
        Flow::Succeed
    }
}
