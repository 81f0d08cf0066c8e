//! Wake-ups: running what waits on a variable, between any two instructions.

use super::frames::{self, WOKEN_SLOTS};
use super::{Goal, Machine};
use crate::compile::{Address, Loc, ModuleId};
use crate::error::Result;
use crate::term::{Atom, Cell, Tag};

enum Woken {
    Nothing,
    /// A conjunction.
    Goals(Cell),
    /// The solver objects to a binding.
    Conflict,
}

impl Machine {
    /// Has a goal run before the next step that could notice, or an attributed variable's hooks.
    /// The goal is looked up in `system` unless it is qualified.
    #[inline(never)]
    pub fn schedule(&mut self, goal: Cell) {
        self.pending.push(goal);
        self.request_safe_point();
    }

    /// Whether goals or hooks are waiting to run.
    pub fn has_pending(&self) -> bool {
        !self.pending.is_empty()
    }

    /// Runs all that is pending, then the instruction at `address`.
    #[cold]
    pub(super) fn wake(&mut self, address: Address) -> Address {
        let term = match self.take_pending() {
            Ok(Woken::Goals(term)) => term,
            Ok(Woken::Nothing) => return address,
            Ok(Woken::Conflict) => return frames::BACKTRACK.address(),
            Err(error) => return self.raise(error, address, None),
        };
        let liveness = self.liveness_at(address);
        // The list is empty now, and has room already.
        let mut slots = std::mem::take(&mut self.pending);
        slots.extend([address.to_cell(), Cell::size(self.cut_level)]);
        slots.extend(liveness.registers.iter().map(|&register| self.registers[register]));
        self.push_frame(&slots, frames::RESUME_WOKEN.address());
        slots.clear();
        self.pending = slots;
        self.start_call(Goal { module: ModuleId::SYSTEM, term })
    }

    /// Tells the solver of each binding, and gives the goals left to run.
    fn take_pending(&mut self) -> Result<Woken> {
        // The goals take the places of the entries. The solver may add more of those as we go.
        let (mut goals, mut next) = (0, 0);
        while let Some(&(mut entry)) = self.pending.get(next) {
            next += 1;
            if entry.tag() == Tag::Attributed {
                if self.solver_slot(entry) != Cell::NIL && !self.solver_variable_was_bound(entry)? {
                    return Ok(Woken::Conflict);
                }
                let attributes = self.attributes(entry);
                // A watcher may have taken the binding back.
                if attributes == Cell::NIL || self.heap.get(entry.index()) == entry {
                    continue;
                }
                entry = self.heap.compound(Atom::WAKE, &[attributes, self.heap.deref(entry)]);
            }
            self.pending[goals] = entry;
            goals += 1;
        }
        self.pending.truncate(goals);
        let conjoin = |rest, goal| self.heap.compound(Atom::COMMA, &[goal, rest]);
        Ok(self.pending.drain(..).rev().reduce(conjoin).map_or(Woken::Nothing, Woken::Goals))
    }

    #[inline(never)]
    pub(super) fn resume_woken(&mut self) -> Address {
        let address = Address::from_cell(self.slot(Loc::slot(0)));
        self.cut_level = self.slot(Loc::slot(1)).int_value() as usize;
        for (position, &register) in self.liveness_at(address).registers.iter().enumerate() {
            self.registers[register] = self.slot(Loc::slot(WOKEN_SLOTS + position));
        }
        self.pop_frame();
        address
    }
}
