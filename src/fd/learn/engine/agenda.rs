//! The propagators that are neither clauses, edges nor sums, and when they run.

use std::collections::VecDeque;

use super::Side;
use super::trail::{Step, Trail};

pub trait Propagator: Send + dyn_clone::DynClone {
    /// Prunes, and says why. With all variables fixed it finds a clash unless its constraint holds.
    fn propagate(&mut self, trail: &mut Trail) -> Step;
}

dyn_clone::clone_trait_object!(Propagator);

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Cheap,
    Costly,
    /// Other constraints imply it. It runs last, and the less often the less it finds.
    Redundant,
}

/// How many of its turns a redundant propagator that finds nothing misses, at most.
const LONGEST_REST: u64 = 256;
/// How many idle runs lengthen its rest by a turn.
const IDLE_RUNS_A_TURN: u64 = 16;
/// A run that takes longer counts as several.
const TICKS_A_RUN: u64 = 4000;

#[derive(Clone)]
struct Slot {
    propagator: Box<dyn Propagator>,
    role: Role,
    is_queued: bool,
    /// Grows with each run that finds nothing. It shrinks with one that prunes, and most with a clash.
    idleness: u64,
    turns_missed: u64,
}

#[derive(Clone, Default)]
pub struct Agenda {
    slots: Vec<Slot>,
    listeners: Vec<Vec<u32>>,
    listener_count: usize,
    queues: [VecDeque<u32>; 3],
    pub(super) next_event: usize,
}

impl Agenda {
    pub fn add_variable(&mut self) {
        self.listeners.extend([Vec::new(), Vec::new()]);
    }

    /// It is woken whenever one of `sides` rises.
    pub fn add(&mut self, propagator: Box<dyn Propagator>, role: Role, sides: &[Side]) {
        let id = self.slots.len() as u32;
        for side in sides {
            let listeners = &mut self.listeners[side.index()];
            if listeners.last() != Some(&id) {
                listeners.push(id);
            }
        }
        self.listener_count += sides.len() + 4;
        self.slots.push(Slot { propagator, role, is_queued: true, idleness: 0, turns_missed: 0 });
        self.queues[role as usize].push_back(id);
    }

    /// Runs propagators until one has changed a bound, or `trail.ticks` has reached `until`.
    /// Returns whether none is left to run.
    pub fn propagate(&mut self, trail: &mut Trail, until: u64) -> Result<bool, super::Clash> {
        for event in &trail.events[self.next_event..] {
            for &id in &self.listeners[event.lit.side().index()] {
                let slot = &mut self.slots[id as usize];
                if !std::mem::replace(&mut slot.is_queued, true) {
                    self.queues[slot.role as usize].push_back(id);
                }
            }
        }
        self.next_event = trail.events.len();
        while self.next_event == trail.events.len() && trail.ticks < until {
            let Some(id) = self.queues.iter_mut().find_map(VecDeque::pop_front) else {
                return Ok(true);
            };
            let slot = &mut self.slots[id as usize];
            slot.is_queued = false;
            let is_resting = slot.turns_missed < slot.idleness / IDLE_RUNS_A_TURN;
            if slot.role == Role::Redundant && is_resting && trail.level() > 0 {
                slot.turns_missed += 1;
                continue;
            }
            let start = trail.ticks;
            trail.ticks += 8;
            let step = slot.propagator.propagate(trail);
            let waste = 1 + (trail.ticks - start) / TICKS_A_RUN;
            slot.turns_missed = 0;
            let idleness = match step {
                Err(_) => slot.idleness / 2,
                Ok(()) if self.next_event < trail.events.len() => slot.idleness * 6 / 7 + waste - 1,
                Ok(()) => slot.idleness + waste,
            };
            slot.idleness = idleness.min(LONGEST_REST * IDLE_RUNS_A_TURN);
            step?;
        }
        Ok(false)
    }

    pub fn scopes(&self) -> Vec<Vec<Side>> {
        let mut scopes = vec![Vec::new(); self.slots.len()];
        for (side, listeners) in self.listeners.iter().enumerate() {
            listeners.iter().for_each(|&id| scopes[id as usize].push(Side::of(side / 2)));
        }
        scopes
    }

    /// Forgets the events from `place` on.
    pub fn undo(&mut self, place: usize) {
        for id in self.queues.iter_mut().flat_map(|queue| queue.drain(..)) {
            self.slots[id as usize].is_queued = false;
        }
        self.next_event = self.next_event.min(place);
    }

    /// What a propagator holds grows with what it listens to.
    pub fn memory_bytes(&self) -> usize {
        48 * self.listener_count
    }
}
