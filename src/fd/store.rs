//! The store: variables, propagators, levels, and the loop that runs to a fixpoint.

use std::collections::BTreeMap;

use super::agenda::{self, Agenda, Id, Slot, State};
use super::domains::{self, Domains, Events, SMALL, Var};
use super::propagators::{Installed, Memo, Propagator, Status};
use super::{Goal, Int, IntSet, Outcome, Poll, Stop};

/// How many changes to one infinite domain are passed on in one propagation. Without a limit,
/// `X #> Y, Y #> X, X #> 0` would climb for ever; with it, the constraints stay pending.
const CLIMB_LIMIT: u32 = 16;
/// What a change to a big bound counts for, since each may multiply the number of digits.
const BIG_CLIMB: u32 = 6;
/// How many of the steps of [`Domains::spend`] make a unit of [`Store::work`].
const STEPS_A_UNIT: usize = 8;
/// What a run on unbounded integers takes on top, in those steps.
const WIDE_RUN: usize = 32;
/// How many units of work go by between two polls.
const POLL_INTERVAL: usize = 4096;

#[derive(Clone, Copy, Default)]
pub(super) struct Level {
    pub domains: domains::Mark,
    pub agenda: agenda::Mark,
}

/// How searching has gone. Backtracking leaves it alone.
#[derive(Clone, Default)]
pub struct Tally {
    /// How many choices labeling has made.
    pub nodes: u64,
    /// How often a propagator has run. Limits on inferences count these.
    pub runs: u64,
    /// The best value so far, while an optimisation is under way.
    pub best: Option<Int>,
    /// What it has proved that no value is better than.
    pub bound: Option<Int>,
}

#[derive(Default)]
pub struct Store {
    pub tally: Tally,
    pub(super) domains: Domains,
    pub(super) agenda: Agenda,
    pub(super) propagators: Vec<Box<dyn Installed>>,
    pub(super) levels: Vec<Level>,
    /// The variables that became fixed since [`Store::forget_fixed`], in order.
    pub(super) fixed: Vec<Var>,
    /// How many of `fixed` have run their disequalities.
    excluded: usize,
    climbs: BTreeMap<Var, u32>,
    /// What [`Domains::spent`] was at the last poll.
    polled_at: u64,
}

/// Polls now and then in a walk over the store, which has come to its `count`th item.
pub(super) fn poll_at(count: usize, store: &Store, poll: Poll) -> Outcome {
    if !count.is_multiple_of(POLL_INTERVAL / 4) || poll(store) {
        Ok(())
    } else {
        Err(Stop::Interrupted)
    }
}

impl Store {
    /// All the work done so far, which is the same on every run. A unit is one run of a cheap
    /// propagator, or about 25 ns.
    #[inline]
    pub fn work(&self) -> u64 {
        self.domains.spent() / STEPS_A_UNIT as u64
    }

    /// A new variable that may be any integer.
    pub fn new_var(&mut self) -> Var {
        self.agenda.add_var();
        self.domains.add()
    }

    pub fn constant(&mut self, value: Int) -> Var {
        let x = self.new_var();
        let fixed = self.domains.fix(x, value);
        debug_assert!(fixed.is_ok(), "a new variable takes any value");
        x
    }

    pub fn var_count(&self) -> usize {
        self.domains.len()
    }

    pub fn value(&self, x: Var) -> Option<Int> {
        self.domains.value(x)
    }

    pub fn bounds(&self, x: Var) -> (Int, Int) {
        self.domains.bounds(x)
    }

    pub fn is_finite(&self, x: Var) -> bool {
        self.domains.is_finite(x)
    }

    pub fn domain(&self, x: Var) -> IntSet {
        self.domains.set(x).into_owned()
    }

    /// The constraints on `x` that can still prune, oldest first, each under a number of its own.
    pub fn constraints_of(&self, x: Var) -> Vec<Id> {
        let mut ids = self.agenda.propagators_of(x);
        ids.retain(|&id| {
            let propagator = &self.propagators[id as usize];
            !propagator.is_silent() && !propagator.is_entailed(&self.domains)
        });
        ids
    }

    /// How many constraints have been posted on `x`, pending or not.
    pub fn degree(&self, x: Var) -> usize {
        self.agenda.degree(x)
    }

    /// The goal that would post one of [`Store::constraints_of`] again.
    pub fn goal(&self, id: Id) -> Goal {
        self.propagators[id as usize].export().into_goal(&self.domains)
    }

    /// The variables that became fixed since [`Store::forget_fixed`], in order.
    pub fn newly_fixed(&self) -> &[Var] {
        &self.fixed
    }

    pub fn forget_fixed(&mut self) {
        self.truncate_fixed(0);
    }

    #[inline]
    pub(super) fn truncate_fixed(&mut self, count: usize) {
        self.fixed.truncate(count);
        self.excluded = self.fixed.len();
    }

    #[inline]
    pub fn push_level(&mut self) {
        self.levels
            .push(Level { domains: self.domains.push_level(), agenda: self.agenda.push_level() });
    }

    /// Undoes everything since the matching [`Store::push_level`].
    pub fn pop_level(&mut self) {
        self.undo_level();
        self.forget_fixed();
    }

    #[inline]
    pub(super) fn undo_level(&mut self) {
        self.abandon_propagation();
        let Some(level) = self.levels.pop() else { return };
        let previous = self.newest_level();
        self.domains.pop_level(previous.domains);
        self.agenda.pop_level(previous.agenda, level.domains.vars);
        self.propagators.truncate(level.agenda.propagators);
    }

    #[inline]
    pub(super) fn newest_level(&self) -> Level {
        self.levels.last().copied().unwrap_or_default()
    }

    /// A copy of the store as it was when it had fewer `levels`.
    pub(super) fn copy_at(&self, levels: usize, poll: Poll) -> Outcome<Store> {
        let duplicates = (self.propagators.iter().zip(1..))
            .map(|(it, count)| poll_at(count, self, poll).map(|()| it.duplicate()));
        let mut copy = Store {
            propagators: duplicates.collect::<Outcome<_>>()?,
            domains: self.domains.clone(),
            agenda: self.agenda.clone(),
            levels: self.levels.clone(),
            polled_at: self.polled_at,
            ..Store::default()
        };
        while copy.levels.len() > levels {
            poll_at(copy.levels.len(), self, poll)?;
            copy.pop_level();
        }
        Ok(copy)
    }

    /// Does `work` on a copy, and counts it in the tally of the `original`.
    pub(super) fn on_account_of<T>(
        &mut self,
        original: &mut Store,
        work: impl FnOnce(&mut Store) -> T,
    ) -> T {
        std::mem::swap(&mut self.tally, &mut original.tally);
        let result = work(self);
        std::mem::swap(&mut self.tally, &mut original.tally);
        result
    }

    /// An estimate of the memory in use. What a propagator holds grows with its subscriptions.
    pub fn memory_bytes(&self) -> usize {
        const BYTES_A_PROPAGATOR: usize = 64;
        let own = self.propagators.len() * BYTES_A_PROPAGATOR + size_of_val(&*self.levels);
        own + self.domains.memory_bytes() + self.agenda.memory_bytes()
    }

    /// Adds a propagator, to be run at the next propagation.
    pub(super) fn install<P: Propagator>(&mut self, propagator: P) {
        let state = State { memo: Memo { progress: 0, listens: Events::DOMAIN }, narrow: false };
        let id = self.attach(Box::new(propagator), Slot { state, cost: P::COST });
        self.agenda.schedule(id);
    }

    pub(super) fn attach(&mut self, mut propagator: Box<dyn Installed>, slot: Slot) -> Id {
        let id = self.propagators.len() as Id;
        self.agenda.add_propagator(slot);
        let is_inlined = propagator.inline(id, &mut self.agenda, &self.domains);
        propagator.visit(&mut |&mut x, events| {
            if !self.domains.is_fixed(x) {
                self.domains.watch(x, events);
                // Edges leave it only the moment at which a guard is decided.
                self.agenda.watch(x, id, events.when(!is_inlined || events == Events::FIXED));
            }
        });
        self.propagators.push(propagator);
        id
    }

    /// Makes `kept` stand for `dropped` as well: it takes over its domain and its constraints.
    pub(super) fn alias(&mut self, kept: Var, dropped: Var) -> Outcome {
        if kept == dropped {
            return Ok(());
        }
        self.domains.restrict(kept, &self.domain(dropped))?;
        for id in self.agenda.propagators_of(dropped) {
            self.agenda.retire(id);
            let mut copy = self.propagators[id as usize].duplicate();
            copy.visit(&mut |x, _| *x = if *x == dropped { kept } else { *x });
            copy.post_again(self)?;
        }
        Ok(())
    }

    /// Runs propagators until none has more to do.
    pub(super) fn propagate(&mut self, poll: Poll) -> Outcome {
        let outcome = self.run_to_fixpoint(poll);
        if outcome.is_err() {
            self.abandon_propagation();
        }
        if !self.climbs.is_empty() {
            self.climbs.clear();
        }
        outcome
    }

    #[inline]
    pub(super) fn abandon_propagation(&mut self) {
        while self.domains.next_change().is_some() {}
        self.agenda.clear_queues();
        self.excluded = self.fixed.len();
    }

    #[inline(always)]
    fn run_to_fixpoint(&mut self, poll: Poll) -> Outcome {
        self.step(poll)?;
        loop {
            self.pass_on_changes();
            if let Some(&x) = self.fixed.get(self.excluded) {
                self.excluded += 1;
                self.agenda.exclude_value(x, &mut self.domains)?;
            } else if self.agenda.edges.are_due() {
                self.agenda.edges.run_next(&mut self.domains)?;
                self.step(poll)?;
            } else {
                let Some(id) = self.agenda.next() else { return Ok(()) };
                self.run(id)?;
                self.step(poll)?;
            }
        }
    }

    #[inline(always)]
    fn step(&mut self, poll: Poll) -> Outcome {
        self.tally.runs += 1;
        self.domains.spend(STEPS_A_UNIT);
        if self.domains.spent() - self.polled_at < (POLL_INTERVAL * STEPS_A_UNIT) as u64 {
            return Ok(());
        }
        self.polled_at = self.domains.spent();
        if poll(self) { Ok(()) } else { Err(Stop::Interrupted) }
    }

    #[inline(always)]
    fn run(&mut self, id: Id) -> Outcome {
        let State { memo: Memo { progress, listens }, narrow } = self.agenda.slot(id).state;
        let mut memo = Memo { progress, listens };
        let propagator = &mut self.propagators[id as usize];
        let is_narrow = narrow || {
            self.domains.spend(WIDE_RUN);
            propagator.is_narrow(&self.domains)
        };
        let status = match is_narrow {
            true => propagator.run_narrow(&mut self.domains, &mut memo),
            false => propagator.run_wide(&mut self.domains, &mut memo),
        };
        // The level is about to be undone, so nothing need be kept.
        let status = status.inspect_err(|_| self.agenda.set_alert(id, listens))?;
        let memo = Memo {
            progress: memo.progress,
            listens: memo.listens.when(status != Status::Entailed),
        };
        if memo.progress != progress || memo.listens != listens || is_narrow != narrow {
            self.agenda.set_state(id, State { memo, narrow: is_narrow });
        }
        // Until it is alert again, its own changes do not wake it.
        if status == Status::AtFixpoint {
            self.pass_on_changes();
        }
        self.agenda.set_alert(id, memo.listens);
        if status == Status::Unfinished {
            self.agenda.schedule(id);
        }
        Ok(())
    }

    #[inline(always)]
    fn pass_on_changes(&mut self) {
        while let Some((x, events)) = self.domains.next_change() {
            if (events & Events::FIXED).any() {
                self.fixed.push(x);
            } else if !self.domains.get(x).is_within(SMALL) && self.has_climbed_too_far(x) {
                continue;
            }
            self.agenda.wake(x, events);
        }
    }

    #[cold]
    fn has_climbed_too_far(&mut self, x: Var) -> bool {
        let (min, max) = self.bounds(x);
        if min.is_finite() && max.is_finite() {
            return false;
        }
        let climbs = self.climbs.entry(x).or_default();
        *climbs +=
            if matches!(min, Int::Big(_)) || matches!(max, Int::Big(_)) { BIG_CLIMB } else { 1 };
        *climbs > CLIMB_LIMIT
    }
}
