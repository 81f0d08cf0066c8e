//! The bounds of all variables, and each change to them in order, with its reason.

use super::{Lit, Side, View};

/// Why a bound changed. Edges and sums work theirs out only when asked.
#[derive(Clone, Copy, Debug)]
pub enum Reason {
    /// A choice or an assumption, or at the root a fact.
    Given,
    Implied(Lit),
    Clause(u32),
    /// The edge moved its far end.
    Edge(u32),
    /// The edge cannot hold, so its guard is false.
    Blocked(u32),
    /// The sum bounded this term, or with none made its guard false.
    Sum {
        row: u32,
        term: Option<u32>,
    },
    /// What was handed to [`Trail::because`].
    Listed {
        start: u32,
        end: u32,
    },
}

#[derive(Clone, Copy)]
pub struct Event {
    pub lit: Lit,
    /// The bound that it replaced, and the event that had set that one.
    pub previous: Lit,
    pub before: u32,
    pub level: u32,
    pub reason: Reason,
}

/// A literal that has a reason to be true, and is false.
#[derive(Clone, Copy, Debug)]
pub struct Clash {
    pub lit: Lit,
    pub reason: Reason,
}

pub type Step = Result<(), Clash>;

/// The place of the event that stands for all that holds at the root.
pub const ROOT: usize = 0;

#[derive(Clone)]
pub struct Trail {
    /// The strongest true literal of each side: now, and at the root.
    bounds: Vec<Lit>,
    root: Vec<Lit>,
    /// The newest event of each side.
    latest: Vec<u32>,
    pub(super) events: Vec<Event>,
    /// Where each level begins in `events` and in `listed`.
    levels: Vec<(usize, usize)>,
    listed: Vec<Lit>,
    /// The effort so far, in reads of memory, roughly.
    pub ticks: u64,
}

impl Default for Trail {
    fn default() -> Trail {
        let (lit, previous) = (Lit::TRUE, Lit::NONE);
        Trail {
            bounds: Vec::new(),
            root: Vec::new(),
            latest: Vec::new(),
            events: vec![Event { lit, previous, before: 0, level: 0, reason: Reason::Given }],
            levels: Vec::new(),
            listed: Vec::new(),
            ticks: 0,
        }
    }
}

impl Trail {
    pub(super) fn add_variable(&mut self, min: i64, max: i64) -> Side {
        let side = Side::of(self.variables());
        let bounds = [side.at_least(min), side.at_most(max)];
        self.bounds.extend(bounds);
        self.root.extend(bounds);
        self.latest.extend([ROOT as u32; 2]);
        side
    }

    pub fn variables(&self) -> usize {
        self.bounds.len() / 2
    }

    #[inline(always)]
    pub fn is_true(&self, lit: Lit) -> bool {
        self.bounds[lit.side().index()] >= lit
    }

    #[inline(always)]
    pub fn is_false(&self, lit: Lit) -> bool {
        self.is_true(!lit)
    }

    /// The strongest literal that is true of `x` from below.
    #[inline(always)]
    pub fn lower(&self, x: impl Into<View>) -> Lit {
        self.bounds[x.into().side.index()]
    }

    #[inline(always)]
    pub fn upper(&self, x: impl Into<View>) -> Lit {
        self.lower(-x.into())
    }

    #[inline(always)]
    pub fn min(&self, x: impl Into<View>) -> i64 {
        let x = x.into();
        self.lower(x).bound() + x.offset
    }

    #[inline(always)]
    pub fn max(&self, x: impl Into<View>) -> i64 {
        -self.min(-x.into())
    }

    #[inline(always)]
    pub fn value(&self, x: impl Into<View>) -> Option<i64> {
        let x = x.into();
        (self.min(x) == self.max(x)).then(|| self.min(x))
    }

    #[inline(always)]
    pub fn root_min(&self, x: impl Into<View>) -> i64 {
        let x = x.into();
        self.root[x.side.index()].bound() + x.offset
    }

    #[inline(always)]
    pub fn root_max(&self, x: impl Into<View>) -> i64 {
        -self.root_min(-x.into())
    }

    #[inline(always)]
    pub fn is_fact(&self, lit: Lit) -> bool {
        self.root[lit.side().index()] >= lit
    }

    /// The least value that `side` had just before the event at `place`.
    #[inline(always)]
    pub(super) fn min_before(&self, side: Side, place: usize) -> i64 {
        let (mut lit, mut at) = (self.bounds[side.index()], self.latest(side));
        while at >= place {
            (lit, at) = (self.events[at].previous, self.events[at].before as usize);
        }
        lit.bound()
    }

    #[inline(always)]
    pub(super) fn latest(&self, side: Side) -> usize {
        self.latest[side.index()] as usize
    }

    /// The place of the event that first made a true literal so.
    #[inline(always)]
    pub(super) fn place_of(&self, lit: Lit) -> usize {
        debug_assert!(self.is_true(lit), "{lit:?} is given as a reason, and is not true");
        let mut at = self.latest(lit.side());
        while self.events[at].previous >= lit {
            at = self.events[at].before as usize;
        }
        at
    }

    #[inline(always)]
    pub fn set(&mut self, lit: Lit, reason: Reason) -> Step {
        if self.is_false(lit) {
            return Err(Clash { lit, reason });
        }
        let side = lit.side().index();
        let previous = self.bounds[side];
        if lit > previous {
            let before = std::mem::replace(&mut self.latest[side], self.events.len() as u32);
            self.bounds[side] = lit;
            self.events.push(Event { lit, previous, before, level: self.level(), reason });
        }
        Ok(())
    }

    /// A reason made of true literals.
    #[inline]
    pub fn because(&mut self, lits: impl IntoIterator<Item = Lit>) -> Reason {
        let (start, root) = (self.listed.len(), &self.root);
        self.listed.extend(lits.into_iter().filter(|lit| root[lit.side().index()] < *lit));
        self.ticks += 4 + (self.listed.len() - start) as u64;
        Reason::Listed { start: start as u32, end: self.listed.len() as u32 }
    }

    /// Makes `lit` true because `causes` are.
    #[inline]
    pub fn infer(&mut self, lit: Lit, causes: impl IntoIterator<Item = Lit>) -> Step {
        if self.is_true(lit) {
            return Ok(());
        }
        let reason = self.because(causes);
        self.set(lit, reason)
    }

    pub(super) fn listed(&self, start: u32, end: u32) -> &[Lit] {
        &self.listed[start as usize..end as usize]
    }

    #[inline(always)]
    pub fn level(&self) -> u32 {
        self.levels.len() as u32
    }

    /// How many bounds have changed since the root was settled.
    pub fn changes(&self) -> usize {
        self.events.len()
    }

    pub(super) fn push_level(&mut self) {
        self.levels.push((self.events.len(), self.listed.len()));
    }

    /// The place of the first event above `level`, which is not the newest.
    pub(super) fn end_of(&self, level: u32) -> usize {
        self.levels[level as usize].0
    }

    /// Undoes the levels above `level`, which is not the newest.
    pub(super) fn undo(&mut self, level: u32) {
        let (events, listed) = self.levels[level as usize];
        for event in self.events.drain(events..).rev() {
            let side = event.lit.side().index();
            (self.bounds[side], self.latest[side]) = (event.previous, event.before);
        }
        self.listed.truncate(listed);
        self.levels.truncate(level as usize);
    }

    /// At the root, turns all that has happened into facts.
    pub(super) fn settle(&mut self) {
        for event in self.events.drain(ROOT + 1..) {
            let side = event.lit.side().index();
            (self.root[side], self.latest[side]) = (event.lit, ROOT as u32);
        }
        self.listed.clear();
    }

    pub(super) fn memory_bytes(&self) -> usize {
        self.events.capacity() * size_of::<Event>() + self.listed.capacity() * size_of::<Lit>()
    }
}
