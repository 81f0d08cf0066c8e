//! Safe points, where the machine looks up from its work, and the limits that it checks there.

use super::Machine;
use crate::compile::Address;
use crate::error::{Abort, Error, Result};
use crate::fd::Tally;
use crate::host::{Host, Moment};
use crate::term::Cell;
use std::num::NonZeroUsize;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

/// Inferences between safe points.
const FULL_TANK: i64 = 4096;
/// The same under a time limit, since one inference can walk a huge term.
const TIMED_TANK: i64 = 256;

#[derive(Default)]
pub struct Limits {
    /// Set from any thread or a signal handler, to abort the running query.
    pub interrupt: Arc<AtomicBool>,
    /// When the running query is aborted.
    pub deadline: Option<Moment>,
    /// The count of inferences at which the running query is aborted.
    pub last_inference: Option<u64>,
    /// The catchable limits that the program has set on its own goals, innermost last.
    pub alarms: Vec<Alarm>,
    /// When the next goal of `alarm/3` is to run.
    pub next_ring: Option<Moment>,
    /// Is told how the work stands, many times a second.
    pub onlooker: Option<Onlooker>,
    /// How often the running query has been told to stop.
    pub(super) aborts: usize,
    /// The most threads that a search may run on, if the host has said.
    pub most_threads: Option<NonZeroUsize>,
    /// The most that the heap and the stacks may take, if the program has said.
    pub stacks: Option<usize>,
    memory: usize,
    /// What stayed in use after the last error for lack of memory, and a little to recover with.
    tolerated: usize,
    /// The count of inferences once the fuel is used up.
    inferences_when_empty: u64,
}

type Onlooker = Box<dyn FnMut(Status) + Send>;

/// What a machine has done since it was made.
pub struct Status<'a> {
    pub inferences: u64,
    pub search: &'a Tally,
}

/// The times, in milliseconds, that `statistics/2` last gave.
#[derive(Default)]
pub struct Reported {
    pub cpu: i64,
    pub wall: i64,
}

#[derive(Clone, Copy)]
pub enum Alarm {
    Time(Moment),
    Inferences(u64),
    /// It has gone off, and its goal is unwinding.
    Rung,
}

impl Limits {
    pub const DEFAULT_MEMORY: usize = 2 << 30;

    pub fn memory(&self) -> usize {
        self.memory
    }

    pub fn stack_limit(&self) -> usize {
        self.stacks.map_or(self.memory, |bytes| bytes.min(self.memory))
    }

    pub fn threads(&self) -> usize {
        self.most_threads.map_or(usize::MAX, usize::from)
    }

    /// Whether an interrupt or a time limit is waiting for [`Machine::check_interrupts`].
    pub fn is_time_to_stop(&self, host: &dyn Host) -> bool {
        self.interrupt.load(Relaxed) || self.nearest_deadline().is_some_and(|due| host.now() >= due)
    }

    /// When a time limit next runs out.
    pub fn nearest_deadline(&self) -> Option<Moment> {
        self.timers().chain(self.deadline).min()
    }

    /// Whether the running query has been told to stop more than once.
    pub fn is_insistent(&self) -> bool {
        self.aborts > 1
    }

    fn abort(&mut self, abort: Abort) -> Error {
        self.aborts += 1;
        abort.into()
    }

    /// Whether cleanup goals have overrun so often that the rest are skipped. Each could otherwise
    /// start another, and the query would never end.
    pub(super) fn is_out_of_patience(&self) -> bool {
        self.aborts > 3
    }

    /// The alarm of each kind that is due first.
    pub(super) fn nearest_alarms(&self) -> [Alarm; 2] {
        [self.timers().min().map(Alarm::Time), self.counts().min().map(Alarm::Inferences)]
            .map(|alarm| alarm.unwrap_or(Alarm::Rung))
    }

    fn counts(&self) -> impl Iterator<Item = u64> {
        self.alarms.iter().filter_map(|alarm| match alarm {
            Alarm::Inferences(last) => Some(*last),
            _ => None,
        })
    }

    fn timers(&self) -> impl Iterator<Item = Moment> {
        self.alarms.iter().filter_map(|alarm| match alarm {
            Alarm::Time(due) => Some(*due),
            _ => None,
        })
    }
}

impl Machine {
    pub fn set_memory_limit(&mut self, bytes: usize) {
        self.limits.memory = bytes;
        // A product needs its operands, its result and working space, and then a copy.
        self.arithmetic.max_bits = bytes as u64;
    }

    /// Has the running query, or the next, aborted after so long.
    pub fn set_time_limit(&mut self, limit: Option<Duration>) {
        self.limits.deadline = limit.map(|limit| self.host.now() + limit);
    }

    pub fn time_left(&self) -> Option<Duration> {
        self.limits.deadline.map(|deadline| deadline - self.host.now())
    }

    pub fn has_come(&self, due: Option<Moment>) -> bool {
        due.is_some_and(|due| self.host.now() >= due)
    }

    pub fn inferences(&self) -> u64 {
        self.limits.inferences_when_empty.wrapping_add_signed(-self.fuel)
    }

    /// Counts a builtin's own steps, so that limits on inferences bound it too.
    pub(super) fn count_inferences(&mut self, count: u64) {
        self.fuel -= count as i64;
    }

    /// Makes the next call a safe point.
    #[inline]
    pub fn request_safe_point(&mut self) {
        self.set_fuel(0);
    }

    fn set_fuel(&mut self, fuel: i64) {
        self.limits.inferences_when_empty = self.inferences().wrapping_add_signed(fuel);
        self.fuel = fuel;
    }

    /// Asks for a safe point if a builtin has filled the heap, or was interrupted while it ran.
    #[inline(always)]
    pub(super) fn notice_growth_or_interrupt(&mut self) {
        if self.heap.top() > self.collector.next_at || self.limits.interrupt.load(Relaxed) {
            self.request_safe_point();
        }
    }

    pub fn memory_in_use(&self) -> usize {
        self.engine_bytes()
            + self.engines.bytes
            + self.native.memory_bytes()
            + self.program.memory_bytes()
            + self.streams.memory_bytes()
            + self.watch.state.as_ref().map_or(0, |state| state.memory_bytes())
    }

    /// What the running engine takes.
    pub(super) fn engine_bytes(&self) -> usize {
        (self.heap.top() + self.control_cells()) * size_of::<Cell>()
            + self.tables.memory_bytes()
            + self.bags.memory_bytes()
            + self.solver.memory_bytes()
            + self.globals.capacity() * 4 * size_of::<Cell>()
    }

    /// The cells of the stack, the choice points and the trail.
    pub(super) fn control_cells(&self) -> usize {
        self.stack_cells() + self.trail.len() + self.old_values.len()
    }

    fn stack_cells(&self) -> usize {
        let choices = size_of_val(&*self.choices) / size_of::<Cell>() + self.saved.len();
        self.frame.max(self.stack_boundary) + choices
    }

    /// Refuses a request for `bytes` more that cannot fit, before anything is allocated.
    #[inline]
    pub fn ensure_room(&self, bytes: usize) -> Result<()> {
        // Garbage counts as free: a request that only might not fit is found out at a safe point.
        let held = || self.memory_in_use() - self.heap.top() * size_of::<Cell>();
        if bytes > 1 << 16 && bytes.saturating_add(held()) > self.limits.memory {
            return Err(Error::out_of_memory());
        }
        Ok(())
    }

    /// Like [`Machine::ensure_room`], for `cells` on the heap.
    #[inline]
    pub fn ensure_cells(&self, cells: usize) -> Result<()> {
        self.ensure_room(cells.saturating_mul(size_of::<Cell>()))
    }

    /// Raises what an interrupt or a time limit asks for. A builtin that can run long calls it.
    pub fn check_interrupts(&mut self) -> Result<()> {
        if self.limits.interrupt.load(Relaxed) {
            self.limits.interrupt.store(false, Relaxed);
            return Err(self.limits.abort(Abort::Interrupt));
        }
        self.streams.user_output().flush_if_stale(&*self.host);
        let inferences = self.inferences();
        if let Some(onlooker) = &mut self.limits.onlooker {
            onlooker(Status { inferences, search: &self.solver.store.tally });
        }
        if self.has_come(self.limits.deadline) {
            // Cleanup goals get a moment, and then the same treatment.
            self.set_time_limit(Some(Duration::from_millis(250)));
            return Err(self.limits.abort(Abort::TimeLimit));
        }
        if self.limits.last_inference.is_some_and(|last| inferences >= last) {
            self.limits.last_inference = Some(inferences + 100_000);
            return Err(self.limits.abort(Abort::InferenceLimit));
        }
        for position in 0..self.limits.alarms.len() {
            let ball = match self.limits.alarms[position] {
                Alarm::Time(due) if self.host.now() >= due => "time_limit_exceeded",
                Alarm::Inferences(last) if inferences >= last => "inference_limit_exceeded",
                _ => continue,
            };
            self.limits.alarms[position] = Alarm::Rung;
            return Err(Error::ball(self.atom(ball)));
        }
        Ok(())
    }

    /// The fuel has run out at the instruction at `address`, which will be run again.
    #[cold]
    #[inline(never)]
    pub(super) fn safe_point(&mut self, address: Address) -> Address {
        self.fuel += 1;
        if self.profile.is_some() {
            self.note_in_profile(address);
        }
        if let Err(error) = self.check_interrupts().and_then(|()| self.check_memory(address)) {
            self.refuel();
            return self.raise(error, address, None);
        }
        if self.has_come(self.limits.next_ring) {
            self.ring_alarms();
        }
        if self.profile.is_none() {
            self.notice_hot_code(address);
        }
        let next = if self.has_pending() { self.wake(address) } else { address };
        self.refuel();
        self.profile.iter_mut().for_each(|profile| profile.resumed = self.host.now());
        next
    }

    /// Has the library run the goals of `alarm/3` that are due. That sets the next time; until it
    /// has, the ring is repeated, as backtracking may drop a goal that waits.
    pub fn ring_alarms(&mut self) {
        self.limits.next_ring = Some(self.host.now() + Duration::from_millis(50));
        let goal = self.atom("$ring_alarms");
        self.schedule(goal);
    }

    /// Tells arithmetic when to give up a long step.
    pub(super) fn pass_on_limits(&mut self) {
        let patience = &mut self.arithmetic.patience;
        patience.deadline = self.limits.nearest_deadline();
        if !Arc::ptr_eq(&patience.interrupt, &self.limits.interrupt) {
            patience.interrupt = self.limits.interrupt.clone();
        }
    }

    fn refuel(&mut self) {
        let until_limit = (self.limits.counts())
            .chain(self.limits.last_inference)
            .min()
            .map(|last| last.saturating_sub(self.inferences()));
        self.pass_on_limits();
        let full = match self.arithmetic.patience.deadline {
            _ if self.collector.stress || self.profile.is_some() => 1,
            Some(_) => TIMED_TANK,
            None => FULL_TANK,
        };
        self.set_fuel(until_limit.map_or(full, |left| left.clamp(1, full as u64) as i64));
    }

    fn check_memory(&mut self, address: Address) -> Result<()> {
        let mut limit = self.limits.memory.max(self.limits.tolerated);
        if let Some(stacks) = self.limits.stacks {
            let rest =
                self.memory_in_use() - (self.heap.top() + self.control_cells()) * size_of::<Cell>();
            limit = limit.min(rest.saturating_add(stacks.max(1 << 20)));
        }
        let is_over = self.memory_in_use() > limit;
        if !is_over && !self.is_collection_due() {
            return Ok(());
        }
        // No collection frees frames or choice points, and going over so many takes seconds.
        let is_hopeless = is_over && self.stack_cells() * size_of::<Cell>() > limit - limit / 4;
        if !is_hopeless {
            self.collect_garbage(address, is_over);
        }
        // Going on with next to no room would only collect again and again.
        if self.memory_in_use() > limit - if is_over { limit / 8 } else { 0 } {
            self.collector.after_shortage = true;
            return Err(Error::out_of_memory());
        }
        Ok(())
    }

    /// Gives back what a runaway had taken, once its exception has been caught.
    pub(super) fn recover_memory(&mut self) {
        self.collector = self.collector.restarted(self.heap.top());
        self.heap.shrink_to(2 * self.heap.top());
        self.stack.truncate(self.frame.max(self.stack_boundary) + 1024);
        self.stack.shrink_to_fit();
        self.choices.shrink_to_fit();
        self.saved.shrink_to_fit();
        self.trail.shrink_to_fit();
        self.old_values.shrink_to_fit();
        self.recorder = Default::default();
        // A full database must still let the program run that empties it.
        let slack = self.limits.memory / 64 + (1 << 20);
        self.limits.tolerated = (self.memory_in_use() + slack).min(self.limits.memory + 4 * slack);
    }
}
