//! Counting the calls of each predicate, and the time between them.
//!
//! While a profile is taken, every call is a safe point and no builtin runs in line. So the
//! emulator has no test for it.

use super::Machine;
use super::steps::fetch;
use crate::compile::{Access, Address, Loc, PredId};
use crate::database::{Definition, Primitive};
use crate::host::Moment;
use crate::term::{Functor, OrderedMap};
use std::time::Duration;

#[derive(Default, Clone, Copy)]
pub struct Cost {
    pub calls: u64,
    /// In its own clauses, and not in what they call.
    pub time: Duration,
}

pub struct Profile {
    pub costs: OrderedMap<PredId, Cost>,
    /// The predicate that was last called, and when the machine went on.
    latest: Option<PredId>,
    pub(super) resumed: Moment,
    /// What it takes to read the clock.
    overhead: Duration,
}

impl Machine {
    /// Tells whether none was being taken.
    pub fn begin_profile(&mut self) -> bool {
        if self.profile.is_some() {
            return false;
        }
        let glance = |earlier| self.host.now() - earlier;
        let overhead = (0..100).map(|_| glance(self.host.now())).min().unwrap_or_default();
        let (costs, resumed) = (OrderedMap::default(), self.host.now());
        self.profile = Some(Box::new(Profile { costs, latest: None, resumed, overhead }));
        self.program.db.recompile(|_| true);
        self.request_safe_point();
        true
    }

    pub fn end_profile(&mut self) -> Option<Box<Profile>> {
        self.program.db.recompile(|_| true);
        self.profile.take()
    }

    /// A safe point has come at `address`.
    #[cold]
    pub(super) fn note_in_profile(&mut self, address: Address) {
        let Some(profile) = &self.profile else { return };
        let time = (self.host.now() - profile.resumed).saturating_sub(profile.overhead);
        // A call is met again after the wake-ups that come before it.
        let callee = if self.has_pending() { None } else { self.callee_at(address) };
        let (db, Some(profile)) = (&self.program.db, &mut self.profile) else { return };
        let caller = db.blocks.containing(address).map(|block| block.pred);
        // The last callee may have returned, and left part of the time to this caller.
        let is_builtin = |pred: PredId| matches!(db[pred].definition, Definition::Primitive(_));
        let caller = caller.filter(|_| !profile.latest.is_some_and(is_builtin));
        for pred in [profile.latest.or(caller), caller.or(profile.latest)].into_iter().flatten() {
            profile.costs.entry(pred).or_default().time += time / 2;
        }
        callee.into_iter().for_each(|pred| profile.costs.entry(pred).or_default().calls += 1);
        profile.latest = callee.or(profile.latest);
    }

    /// What the call at `address` will run, past any `call/N`.
    fn callee_at(&mut self, address: Address) -> Option<PredId> {
        let mut instr = *fetch(&address);
        let called = instr.callee()?;
        let pred = self.resolve(called);
        if self.program.db[pred].definition != Definition::Primitive(Primitive::Call) {
            return Some(pred);
        }
        // The goal may be still to be moved into the first register.
        let (mut source, mut read) = (Loc::register(0), Loc::register(0));
        instr.for_each_operand(|&mut loc, access| match access {
            Access::Write if loc == Loc::register(0) => source = read,
            Access::Write => {}
            Access::Read => read = loc,
        });
        let (goal, call) = (self.locations().get(source), &self.program.db[pred]);
        let extra = call.functor.arity() - 1;
        let goal = self.strip_module(call.module, goal).ok()?;
        let functor =
            self.heap.functor(goal.term).filter(|it| it.arity() <= crate::compile::MAX_ARITY)?;
        let pred = self
            .known_predicate(goal.module, Functor::new(functor.name(), functor.arity() + extra))?;
        Some(self.resolve(pred))
    }
}
