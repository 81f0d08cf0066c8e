//! Who waits for which variable, and which propagators are due to run.

use std::collections::VecDeque;

use super::domains::{Domains, Events, SMALL, Var};
use super::edges::Edges;
use super::propagators::{Cost, Memo};
use super::queue::Queue;
use super::{Int, Outcome};

/// A propagator's place in the store.
pub type Id = u32;

/// Of so many, most are not due, and it pays to branch on that.
const MANY_WATCHES: usize = 48;

/// The part of a propagator that backtracking restores.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct State {
    pub memo: Memo,
    /// Whether it has been found safe to run in `i64`. Domains only shrink, so it stays so.
    pub narrow: bool,
}

#[derive(Clone, Copy)]
pub struct Slot {
    pub state: State,
    pub cost: Cost,
}

#[derive(Clone, Copy)]
struct Watch {
    id: Id,
    events: Events,
    cost: Cost,
}

/// Once the owner is fixed to `v`, `other` loses `v + offset + i` for each bit `i` of `pattern`.
#[derive(Clone, Copy)]
struct Exclusion {
    other: Var,
    id: Id,
    offset: i64,
    pattern: u64,
}

/// Once the owner, at `own` in the member arena, is fixed, the rest of `start..end` lose its value.
#[derive(Clone, Copy)]
struct Group {
    start: u32,
    own: u32,
    end: u32,
}

/// Disequalities are most of many models, so they run straight from these lists, with no queue.
#[derive(Clone, Default)]
struct Watchers {
    watches: Vec<Watch>,
    exclusions: Vec<Exclusion>,
    groups: Vec<Group>,
    /// The propagators that `exclusions` and `groups` work for.
    inlined: Vec<Id>,
}

#[derive(Clone, Copy)]
enum List {
    Watches,
    Exclusions,
    Groups,
    Inlined,
}

/// The sizes of the arenas when a level began.
#[derive(Clone, Copy, Default)]
pub struct Mark {
    pub propagators: usize,
    subscriptions: usize,
    members: usize,
    edges: usize,
    trail: usize,
}

#[derive(Clone, Default)]
pub struct Agenda {
    slots: Vec<Slot>,
    /// The events that would queue each propagator now: none while it is queued already.
    alert: Vec<Events>,
    watchers: Vec<Watchers>,
    members: Vec<Var>,
    pub edges: Edges,
    /// Every push onto a list of [`Watchers`], so that it can be undone.
    subscriptions: Vec<(Var, List)>,
    trail: Vec<(Id, State)>,
    floor: Mark,
    cheap: Queue,
    costly: VecDeque<Id>,
}

impl Agenda {
    pub fn add_var(&mut self) {
        self.watchers.push(Watchers::default());
    }

    pub fn add_propagator(&mut self, slot: Slot) {
        self.slots.push(slot);
        self.alert.push(slot.state.memo.listens);
        self.cheap.make_room(self.slots.len());
    }

    #[inline(always)]
    pub fn slot(&self, id: Id) -> &Slot {
        &self.slots[id as usize]
    }

    #[inline(always)]
    pub fn set_alert(&mut self, id: Id, events: Events) {
        self.alert[id as usize] = events;
    }

    pub fn watch(&mut self, x: Var, id: Id, events: Events) {
        if events.any() {
            let cost = self.slot(id).cost;
            self.subscribe(x, List::Watches).watches.push(Watch { id, events, cost });
        } else {
            self.subscribe(x, List::Inlined).inlined.push(id);
        }
    }

    /// Has `other` lose `x + offset` once `x` is fixed.
    pub fn exclude(&mut self, x: Var, id: Id, other: Var, offset: i64) {
        if let Some(last) = self.watchers[x.index()].exclusions.last_mut()
            && last.other == other
            && last.id as usize >= self.floor.propagators
        {
            let start = last.offset.min(offset);
            let end = (last.offset + i64::from(last.pattern.ilog2())).max(offset);
            if end - start < 64 {
                last.pattern = last.pattern << (last.offset - start) | 1 << (offset - start);
                last.offset = start;
                return;
            }
        }
        self.subscribe(x, List::Exclusions).exclusions.push(Exclusion {
            other,
            id,
            offset,
            pattern: 1,
        });
    }

    /// Has the others lose the value of each of `vars` once it is fixed.
    pub fn add_group(&mut self, vars: &[Var]) {
        let start = self.members.len() as u32;
        self.members.extend(vars);
        let end = self.members.len() as u32;
        for (&x, own) in vars.iter().zip(start..) {
            self.subscribe(x, List::Groups).groups.push(Group { start, own, end });
        }
    }

    fn subscribe(&mut self, x: Var, list: List) -> &mut Watchers {
        self.subscriptions.push((x, list));
        &mut self.watchers[x.index()]
    }

    /// The propagators on `x` that have not retired, oldest first.
    pub fn propagators_of(&self, x: Var) -> Vec<Id> {
        let watchers = &self.watchers[x.index()];
        let all =
            watchers.watches.iter().map(|watch| watch.id).chain(watchers.inlined.iter().copied());
        let mut ids: Vec<Id> = all.filter(|&id| !self.is_retired(id)).collect();
        ids.sort_unstable();
        ids.dedup();
        ids
    }

    pub fn degree(&self, x: Var) -> usize {
        let watchers = &self.watchers[x.index()];
        watchers.watches.len() + watchers.inlined.len()
    }

    pub fn is_retired(&self, id: Id) -> bool {
        !self.slots[id as usize].state.memo.listens.any()
    }

    pub fn retire(&mut self, id: Id) {
        let mut state = self.slots[id as usize].state;
        state.memo.listens = Events::NONE;
        self.set_state(id, state);
        self.set_alert(id, Events::NONE);
    }

    #[inline(always)]
    pub fn set_state(&mut self, id: Id, state: State) {
        // Field by field: to copy them as one would stall the processor after a write to one.
        let own = &mut self.slots[id as usize].state;
        let State { memo: Memo { progress, listens }, narrow } = *own;
        (own.memo.progress, own.memo.listens) = (state.memo.progress, state.memo.listens);
        own.narrow = state.narrow;
        if (id as usize) < self.floor.propagators {
            self.trail.push((id, State { memo: Memo { progress, listens }, narrow }));
        }
    }

    #[inline(always)]
    pub fn wake(&mut self, x: Var, events: Events) {
        self.edges.wake(x, events);
        let watches = &self.watchers[x.index()].watches;
        match watches.len() {
            0 => return,
            MANY_WATCHES.. => return self.wake_among_many(x, events),
            _ => {}
        }
        let (alert, costly) = (&mut self.alert[..], &mut self.costly);
        self.cheap.push_if(watches.iter().map(|watch| {
            let alert = &mut alert[watch.id as usize];
            let is_due = (watch.events & events & *alert).any();
            *alert = alert.when(!is_due);
            if watch.cost == Cost::Costly {
                costly.extend(is_due.then_some(watch.id));
                return (watch.id, false);
            }
            (watch.id, is_due)
        }));
    }

    #[inline(never)]
    fn wake_among_many(&mut self, x: Var, events: Events) {
        let watches = std::mem::take(&mut self.watchers[x.index()].watches);
        for watch in &watches {
            if (watch.events & events & self.alert[watch.id as usize]).any() {
                self.schedule(watch.id);
            }
        }
        self.watchers[x.index()].watches = watches;
    }

    pub fn schedule(&mut self, id: Id) {
        self.set_alert(id, Events::NONE);
        match self.slot(id).cost {
            Cost::Cheap => self.cheap.push_if([(id, true)].into_iter()),
            Cost::Costly => self.costly.push_back(id),
        }
    }

    /// The next propagator to run, which still counts as queued.
    #[inline(always)]
    pub fn next(&mut self) -> Option<Id> {
        self.cheap.pop().or_else(|| self.costly.pop_front())
    }

    #[inline]
    pub fn clear_queues(&mut self) {
        self.edges.clear_queue();
        while let Some(id) = self.next() {
            self.set_alert(id, self.slot(id).state.memo.listens);
        }
    }

    /// Runs the disequalities of `x`, which has just been fixed.
    #[inline(always)]
    pub fn exclude_value(&self, x: Var, domains: &mut Domains) -> Outcome {
        let watchers = &self.watchers[x.index()];
        if watchers.exclusions.is_empty() && watchers.groups.is_empty() {
            return Ok(());
        }
        if !domains.get(x).is_within(SMALL / 2) {
            return self.exclude_large_value(watchers, &domains.min(x), domains);
        }
        let value: i64 = domains.min(x);
        domains.remove_patterns(&watchers.exclusions, |it| {
            (it.other, value + it.offset, it.pattern)
        })?;
        for group in &watchers.groups {
            domains.remove_from_others(
                &self.members[group.start as usize..group.end as usize],
                (group.own - group.start) as usize,
                value,
            )?;
        }
        Ok(())
    }

    #[cold]
    fn exclude_large_value(
        &self,
        watchers: &Watchers,
        value: &Int,
        domains: &mut Domains,
    ) -> Outcome {
        for exclusion in &watchers.exclusions {
            for bit in super::domains::ones(exclusion.pattern) {
                domains.remove(exclusion.other, value.clone() + (exclusion.offset + bit as i64))?;
            }
        }
        let mut peers = watchers.groups.iter().flat_map(|group| self.peers(group)).flatten();
        peers.try_for_each(|&peer| domains.remove(peer, value.clone()))
    }

    fn peers(&self, group: &Group) -> [&[Var]; 2] {
        let own = group.own as usize;
        [&self.members[group.start as usize..own], &self.members[own + 1..group.end as usize]]
    }

    #[inline]
    pub fn push_level(&mut self) -> Mark {
        self.floor = Mark {
            propagators: self.slots.len(),
            subscriptions: self.subscriptions.len(),
            members: self.members.len(),
            edges: self.edges.len(),
            trail: self.trail.len(),
        };
        self.floor
    }

    /// Undoes the newest level, leaving `vars` variables; `previous` began the level before it.
    #[inline]
    pub fn pop_level(&mut self, previous: Mark, vars: usize) {
        for (id, state) in self.trail.drain(self.floor.trail..).rev() {
            self.slots[id as usize].state = state;
            self.alert[id as usize] = state.memo.listens;
        }
        if self.slots.len() > self.floor.propagators || self.watchers.len() > vars {
            self.drop_newest_propagators(vars);
        }
        self.floor = previous;
    }

    /// Forgets the propagators of the newest level, and leaves `vars` variables.
    pub fn drop_newest_propagators(&mut self, vars: usize) {
        for (x, list) in self.subscriptions.drain(self.floor.subscriptions..) {
            let watchers = &mut self.watchers[x.index()];
            match list {
                List::Watches => _ = watchers.watches.pop(),
                List::Exclusions => _ = watchers.exclusions.pop(),
                List::Groups => _ = watchers.groups.pop(),
                List::Inlined => _ = watchers.inlined.pop(),
            }
        }
        self.slots.truncate(self.floor.propagators);
        self.alert.truncate(self.floor.propagators);
        self.members.truncate(self.floor.members);
        self.edges.truncate(self.floor.edges);
        self.watchers.truncate(vars);
    }

    /// Joins each level that is not kept to the one before it, and corrects the marks of the
    /// others.
    pub fn merge_levels(&mut self, marks: &mut [&mut Mark], keep: &[bool]) {
        let old_trail = std::mem::take(&mut self.trail);
        self.floor = Mark::default();
        for level in 0..marks.len() {
            let end = marks.get(level + 1).map_or(old_trail.len(), |next| next.trail);
            let start = std::mem::replace(&mut marks[level].trail, self.trail.len());
            if keep[level] {
                self.floor = *marks[level];
            }
            let older = self.floor.propagators;
            self.trail
                .extend(old_trail[start..end].iter().filter(|(id, _)| (*id as usize) < older));
        }
    }

    pub fn memory_bytes(&self) -> usize {
        let subscriptions =
            self.subscriptions.len() * (size_of::<(Var, List)>() + size_of::<Exclusion>());
        size_of_val(&*self.slots)
            + size_of_val(&*self.watchers)
            + size_of_val(&*self.trail)
            + subscriptions
            + self.edges.memory_bytes()
    }
}
