//! Clauses, with two watched literals and a blocker, and groups of which at most one is true.
//!
//! All but the lasting pairs lie in one arena, each behind a header. A pair is only its watchers.

use std::ops::Range;

use super::literal::SIDE_BITS;
use super::trail::{ROOT, Reason, Step, Trail};
use super::watchers::{MOST_WORDS, Watcher, Watchers};
use super::{Lit, Side};

/// The place of a clause that has none in the arena.
const PAIR: usize = 0;
/// In literals.
const LONG: usize = 200;

/// Learned clauses over this few levels are kept for good, and over this few while they are used.
const CORE_LEVELS: u8 = 2;
const GOOD_LEVELS: u8 = 4;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Given,
    AtMostOne,
    /// With how many levels its literals had.
    Learned(u8),
}

#[derive(Clone, Copy)]
struct Header {
    length: usize,
    kind: Kind,
    /// The count of conflicts when it last took part in one.
    used: u32,
}

impl Header {
    #[inline(always)]
    fn pack(self) -> Lit {
        let kind = match self.kind {
            Kind::Given => 0,
            Kind::AtMostOne => 63,
            Kind::Learned(levels) => i64::from(levels.clamp(1, 62)),
        };
        Lit(i64::from(self.used) << 32 | kind << SIDE_BITS | self.length as i64)
    }

    #[inline(always)]
    fn unpack(Lit(word): Lit) -> Header {
        let kind = match (word >> SIDE_BITS & 63) as u8 {
            0 => Kind::Given,
            63 => Kind::AtMostOne,
            levels => Kind::Learned(levels),
        };
        Header { length: word as usize % MOST_WORDS, kind, used: (word >> 32) as u32 }
    }
}

#[derive(Clone)]
pub struct Clauses {
    arena: Vec<Lit>,
    watchers: Vec<Watchers>,
    /// Those of all lists, and their bins.
    watcher_count: usize,
    /// No learned clause lies before this place.
    first_learned: usize,
    pub(super) next_event: usize,
}

impl Default for Clauses {
    fn default() -> Clauses {
        Clauses {
            arena: vec![Lit::NONE],
            watchers: Vec::new(),
            watcher_count: 0,
            first_learned: usize::MAX,
            next_event: ROOT + 1,
        }
    }
}

impl Clauses {
    pub fn add_variable(&mut self) {
        self.watchers.extend([Watchers::NONE; 2]);
    }

    #[inline(always)]
    fn watch(&mut self, trigger: Lit, place: usize, blocker: Lit) {
        self.watchers[trigger.side().index()].add(Watcher::new(trigger, place, blocker));
    }

    /// A clause of two that is never dropped.
    pub fn add_pair(&mut self, a: Lit, b: Lit) {
        self.watch(!a, PAIR, b);
        self.watch(!b, PAIR, a);
        self.watcher_count += 2;
    }

    /// The first two literals of a clause are watched. Returns its place.
    pub fn add(&mut self, lits: &[Lit], kind: Kind, conflicts: u64) -> u32 {
        let place = self.arena.len();
        self.arena.push(Header { length: lits.len(), kind, used: conflicts as u32 }.pack());
        self.arena.extend_from_slice(lits);
        if kind == Kind::AtMostOne {
            lits.iter().for_each(|&lit| self.watch(lit, place, Lit::FALSE));
            self.watcher_count += lits.len();
        } else {
            self.watch(!lits[0], place, lits[1]);
            self.watch(!lits[1], place, lits[0]);
            self.watcher_count += 2;
        }
        if matches!(kind, Kind::Learned(_)) {
            self.first_learned = self.first_learned.min(place);
        }
        place as u32
    }

    #[inline(always)]
    pub fn lits(&self, place: u32) -> &[Lit] {
        let place = place as usize;
        &self.arena[place + 1..][..Header::unpack(self.arena[place]).length]
    }

    /// Notes that a clause has taken part in a conflict.
    #[inline]
    pub fn mark_used(&mut self, place: u32, conflicts: u64) {
        let word = &mut self.arena[place as usize];
        *word = Header { used: conflicts as u32, ..Header::unpack(*word) }.pack();
    }

    /// Works until nothing is left to do, or `trail.ticks` has reached `until`.
    pub fn propagate(&mut self, trail: &mut Trail, until: u64) -> Step {
        while let Some(event) = trail.events.get(self.next_event).filter(|_| trail.ticks < until) {
            self.next_event += 1;
            let (lit, old, side) = (event.lit, event.previous.bound(), event.lit.side());
            if self.watchers[side.index()].is_empty() {
                continue;
            }
            let mut watchers = std::mem::replace(&mut self.watchers[side.index()], Watchers::NONE);
            if watchers.is_crowded() && trail.root_max(side) - trail.root_min(side) > 2 {
                watchers.sort(trail.root_min(side) + 1..=trail.root_max(side));
                self.watcher_count += watchers.lists().len();
            }
            let mut lists = watchers.between(old + 1, lit.bound()).iter_mut();
            trail.ticks += 3;
            let step = lists.try_for_each(|list| self.wake(list, old, lit, trail));
            self.watchers[side.index()] = watchers;
            step?;
        }
        Ok(())
    }

    /// Visits the watchers of the bounds above `old`, up to `new`.
    #[inline(always)]
    fn wake(&mut self, watchers: &mut Vec<Watcher>, old: i64, new: Lit, trail: &mut Trail) -> Step {
        trail.ticks += 1 + watchers.len() as u64 / 2;
        let (side, rise, mut at) = (new.side(), (new.bound() - old) as u64, 0);
        while let Some(&watcher) = watchers.get(at) {
            at += 1;
            if (watcher.bound() - old - 1) as u64 >= rise || trail.is_true(watcher.blocker) {
                continue;
            }
            let (place, trigger) = (watcher.place(), side.at_least(watcher.bound()));
            if place == PAIR {
                trail.set(watcher.blocker, Reason::Implied(trigger))?;
                continue;
            }
            let Header { length, kind, .. } = Header::unpack(self.arena[place]);
            let lits = &mut self.arena[place + 1..][..length];
            if kind == Kind::AtMostOne {
                trail.ticks += length as u64;
                let mut others = lits.iter().filter(|&&lit| lit != trigger);
                others.try_for_each(|&lit| trail.set(!lit, Reason::Implied(trigger)))?;
                continue;
            }
            trail.ticks += 4;
            let other = Lit(lits[0].0 ^ lits[1].0 ^ (!trigger).0);
            watchers[at - 1].blocker = other;
            if trail.is_true(other) {
                continue;
            }
            match open_place(lits, trail).map(|found| (found, lits[found])) {
                None => trail.set(other, Reason::Clause(place as u32))?,
                Some((_, lit)) if trail.is_true(lit) => watchers[at - 1].blocker = lit,
                Some((found, lit)) => {
                    (lits[0], lits[1], lits[found]) = (other, lit, !trigger);
                    self.watch(!lit, place, other);
                    at -= 1;
                    watchers.swap_remove(at);
                }
            }
        }
        Ok(())
    }

    /// Those of the given kind that lie in the arena.
    pub fn all(&self, kind: Kind) -> impl Iterator<Item = &[Lit]> {
        entries(&self.arena[PAIR + 1..]).filter(move |it| it.0.kind == kind).map(|it| it.1)
    }

    pub fn pairs(&self) -> impl Iterator<Item = [Lit; 2]> {
        let sides = (0..self.watchers.len() / 2).map(Side::of).flat_map(|side| [side, -side]);
        sides.zip(&self.watchers).flat_map(|(side, watchers)| {
            let pairs = watchers.iter().filter(|it| it.place() == PAIR);
            pairs.map(move |it| [!side.at_least(it.bound()), it.blocker]).filter(|it| it[0] < it[1])
        })
    }

    /// Where the next clause will lie.
    pub fn end(&self) -> usize {
        self.arena.len()
    }

    /// Takes out all that lie from `start` on.
    pub fn split_off(&mut self, start: usize) -> Vec<Lit> {
        let tail = self.arena.split_off(start);
        let mut is_swept = vec![false; self.watchers.len()];
        for (header, lits) in entries(&tail) {
            let is_group = header.kind == Kind::AtMostOne;
            for lit in if is_group { lits } else { &lits[..2] } {
                let side = lit.negated_if(!is_group).side().index();
                self.watcher_count -= 1;
                if !std::mem::replace(&mut is_swept[side], true) {
                    for list in self.watchers[side].lists() {
                        list.retain(|watcher| watcher.place() < start);
                    }
                }
            }
        }
        if self.first_learned >= start {
            self.first_learned = usize::MAX;
        }
        tail
    }

    /// At the settled root, drops the staler half of the learned clauses. Those over few levels
    /// are spared if they were used `since` that count of conflicts, unless memory is short.
    pub fn reduce(&mut self, trail: &Trail, since: u64, is_short_of_memory: bool) {
        let tail = self.split_off(self.first_learned.min(self.end()));
        let is_spared = |header: Header| match header.kind {
            Kind::Learned(_) if is_short_of_memory => false,
            Kind::Learned(levels) if levels > CORE_LEVELS => {
                levels <= GOOD_LEVELS && u64::from(header.used) >= since
            }
            _ => true,
        };
        let at_risk = entries(&tail).filter(|&(header, _)| !is_spared(header));
        let mut stamps: Vec<u32> = at_risk.map(|(header, _)| header.used).collect();
        stamps.sort_unstable();
        let median = stamps.get(stamps.len() / 2).copied().unwrap_or(0);
        let mut open = Vec::new();
        for (header, lits) in entries(&tail) {
            if header.kind == Kind::AtMostOne {
                self.add(lits, header.kind, 0);
            } else if (is_spared(header) || header.used > median)
                && !lits.iter().any(|&lit| trail.is_true(lit))
            {
                open.clear();
                open.extend(lits.iter().filter(|&&lit| !trail.is_false(lit)));
                self.add(&open, header.kind, header.used.into());
            }
        }
        if is_short_of_memory {
            self.arena.shrink_to_fit();
            self.watchers.iter_mut().flat_map(Watchers::lists).for_each(Vec::shrink_to_fit);
        }
    }

    /// Watchers move between lists, which keep the room that they once needed.
    pub fn memory_bytes(&self) -> usize {
        2 * size_of_val(&*self.arena) + 3 * self.watcher_count * size_of::<Watcher>()
    }
}

/// The place of a literal that is neither watched nor false. A long clause is read from a changing
/// place, or its false beginning would be read again each time that it grows.
#[inline(always)]
fn open_place(lits: &[Lit], trail: &mut Trail) -> Option<usize> {
    let mut find = |places: Range<usize>| {
        let skipped = lits[places.clone()].iter().position(|&lit| !trail.is_false(lit));
        trail.ticks += 1 + skipped.unwrap_or(places.len()) as u64 / 2;
        Some(places.start + skipped?)
    };
    if lits.len() <= LONG {
        return find(2..lits.len());
    }
    let first = fastrand::Rng::with_seed((lits[0].0 ^ lits[1].0) as u64).usize(2..lits.len());
    find(first..lits.len()).or_else(|| find(2..first))
}

fn entries(mut words: &[Lit]) -> impl Iterator<Item = (Header, &[Lit])> {
    std::iter::from_fn(move || {
        let header = Header::unpack(*words.split_off_first()?);
        Some((header, words.split_off(..header.length)?))
    })
}
