//! The clauses that wait for a side to rise. A wide variable is watched at many bounds, of which a
//! rise passes few, so its watchers are sorted into bins by their bounds.

use std::ops::RangeInclusive;

use super::Lit;
use super::literal::SIDE_BITS;

/// A watcher has room for no greater place.
pub const MOST_WORDS: usize = 1 << SIDE_BITS;
/// A longer list is worth sorting into bins.
const LONG: usize = 16;
const MOST_BINS: usize = 128;

#[derive(Clone, Copy)]
pub struct Watcher {
    /// The literal that wakes it. Its list knows the side, so the clause's place takes those bits.
    trigger: i64,
    /// While this is true, there is nothing to do.
    pub blocker: Lit,
}

impl Watcher {
    #[inline(always)]
    pub fn new(trigger: Lit, place: usize, blocker: Lit) -> Watcher {
        Watcher { trigger: trigger.0 & !(MOST_WORDS as i64 - 1) | place as i64, blocker }
    }

    #[inline(always)]
    pub fn place(self) -> usize {
        self.trigger as usize % MOST_WORDS
    }

    #[inline(always)]
    pub fn bound(self) -> i64 {
        Lit(self.trigger).bound()
    }
}

#[derive(Clone)]
pub enum Watchers {
    List(Vec<Watcher>),
    Sorted(Box<Bins>),
}

/// Each is for `1 << shift` bounds, from `least` up.
#[derive(Clone)]
pub struct Bins {
    lists: Vec<Vec<Watcher>>,
    least: i64,
    shift: u32,
}

impl Bins {
    #[inline(always)]
    fn place_of(&self, bound: i64) -> usize {
        ((bound - self.least) >> self.shift).clamp(0, self.lists.len() as i64 - 1) as usize
    }
}

impl Watchers {
    pub const NONE: Watchers = Watchers::List(Vec::new());

    #[inline(always)]
    pub fn add(&mut self, watcher: Watcher) {
        match self {
            Watchers::List(list) => list.push(watcher),
            Watchers::Sorted(bins) => {
                let at = bins.place_of(watcher.bound());
                bins.lists[at].push(watcher);
            }
        }
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        matches!(self, Watchers::List(list) if list.is_empty())
    }

    #[inline(always)]
    pub fn is_crowded(&self) -> bool {
        match self {
            Watchers::List(list) => list.len() > LONG,
            Watchers::Sorted(_) => false,
        }
    }

    /// Makes bins for the `bounds` that the side can still rise to.
    #[cold]
    pub fn sort(&mut self, bounds: RangeInclusive<i64>) {
        let (least, width) = (*bounds.start(), bounds.end() - bounds.start());
        let shift = (width / MOST_BINS as i64).checked_ilog2().map_or(0, |bits| bits + 1);
        let bins = Bins { lists: vec![Vec::new(); (width >> shift) as usize + 1], least, shift };
        let old = std::mem::replace(self, Watchers::Sorted(Box::new(bins)));
        old.iter().for_each(|&watcher| self.add(watcher));
    }

    /// The lists that have all watchers from the bound `first` to `last`.
    #[inline(always)]
    pub fn between(&mut self, first: i64, last: i64) -> &mut [Vec<Watcher>] {
        match self {
            Watchers::List(list) => std::slice::from_mut(list),
            Watchers::Sorted(bins) => {
                let (first, last) = (bins.place_of(first), bins.place_of(last));
                &mut bins.lists[first..=last]
            }
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Watcher> {
        let lists = match self {
            Watchers::List(list) => std::slice::from_ref(list),
            Watchers::Sorted(bins) => &bins.lists,
        };
        lists.iter().flatten()
    }

    pub fn lists(&mut self) -> &mut [Vec<Watcher>] {
        match self {
            Watchers::List(list) => std::slice::from_mut(list),
            Watchers::Sorted(bins) => &mut bins.lists,
        }
    }
}
