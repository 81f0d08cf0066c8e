//! The clauses of one predicate, with hash indexes that are built when a call could use them.
//!
//! A search keeps no pointer into the lists, only a [`Cursor`]: its generation and the ordinal
//! of the next clause. So clauses can come and go at either end while it waits. An erased clause
//! stays in the lists until no search can still see it.

use super::key::{Arguments, Neighbourly, Outline, Recipe};
use super::list::{Bucket, Cursor, End, Found, List, Readers, head};
use super::{Generation, StoredClause};
use crate::term::Cell;
use std::collections::hash_map::{Entry, HashMap};
use std::sync::Arc;

/// With no more clauses than this to look at, an index does not pay.
const FEW: usize = 8;
const MAX_INDEXES: usize = 64;
/// How many clauses an outline is drawn from.
const SAMPLES: usize = 64;
/// What a clause takes in one index, with the table's spare room.
const ENTRY_BYTES: usize = 32;

struct Index {
    recipe: Recipe,
    keyed: HashMap<u64, Bucket, Neighbourly>,
    /// The clauses that have a variable where the recipe looks.
    unkeyed: List,
}

impl Index {
    fn add(&mut self, clause: &Arc<StoredClause>, end: End, outline: &Outline) {
        match head(clause).key(self.recipe, outline).map(|key| self.keyed.entry(key)) {
            Some(Entry::Vacant(room)) => _ = room.insert(Bucket::One(clause.clone())),
            Some(Entry::Occupied(bucket)) => bucket.into_mut().add(clause.clone(), end),
            None => self.unkeyed.add(clause.clone(), end),
        }
    }

    /// As [`List::next_two`], if it is of use to `call`.
    #[inline(never)]
    fn next_two(&self, cursor: Cursor, call: Arguments, outline: &Outline) -> Option<Found<'_>> {
        let bucket = self.keyed.get(&call.key(self.recipe, outline)?);
        let keyed = bucket.map_or([None; 2], |bucket| bucket.next_two(cursor, call));
        if self.unkeyed.clauses.is_empty() {
            return Some(keyed);
        }
        let unkeyed = self.unkeyed.next_two(cursor, call);
        let place = |it: &Option<&Arc<StoredClause>>| it.map_or(i64::MAX, |clause| clause.ordinal);
        let [leading, other] =
            if place(&keyed[0]) < place(&unkeyed[0]) { [keyed, unkeyed] } else { [unkeyed, keyed] };
        Some([leading[0], std::cmp::min_by_key(leading[1], other[0], place)])
    }

    /// How many clauses it leaves for `call` to try, if it is of use to that.
    #[inline]
    fn candidates(&self, call: Arguments, outline: &Outline) -> usize {
        call.key(self.recipe, outline).map_or(usize::MAX, |key| {
            self.keyed.get(&key).map_or(0, Bucket::candidates) + self.unkeyed.candidates()
        })
    }
}

#[derive(Default)]
pub struct Clauses {
    all: List,
    indexes: Vec<Index>,
    outline: Outline,
    /// How many clauses must have been added in all before the outline is drawn again.
    outline_due: i64,
    count: usize,
    erased_since_purge: usize,
    /// The ordinals given out so far lie between these.
    ordinals: (i64, i64),
    /// The level of the main engine's oldest choice point that may be searching these clauses.
    pub oldest_reader: usize,
    /// Whether a choice point of another engine may be.
    pub is_read_by_engines: bool,
}

impl Clauses {
    pub fn count(&self) -> usize {
        self.count
    }

    /// What one clause takes in the indexes.
    pub(super) fn entry_bytes(&self) -> usize {
        self.indexes.len() * ENTRY_BYTES
    }

    /// The clauses that are not erased.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Arc<StoredClause>> {
        self.retained().filter(|clause| !clause.is_erased())
    }

    pub fn with_ordinal(&self, ordinal: i64) -> Option<&Arc<StoredClause>> {
        let clause = self.all.clauses.get(self.all.position_of(ordinal))?;
        (clause.ordinal == ordinal && !clause.is_erased()).then_some(clause)
    }

    pub(super) fn retained(&self) -> impl DoubleEndedIterator<Item = &Arc<StoredClause>> {
        self.all.clauses.iter()
    }

    pub(super) fn next_ordinal(&mut self, end: End) -> i64 {
        match end {
            End::Front => {
                self.ordinals.0 -= 1;
                self.ordinals.0
            }
            End::Back => {
                self.ordinals.1 += 1;
                self.ordinals.1 - 1
            }
        }
    }

    pub(super) fn add(&mut self, clause: StoredClause, end: End) -> &Arc<StoredClause> {
        let clause = Arc::new(clause);
        self.count += 1;
        self.indexes.iter_mut().for_each(|index| index.add(&clause, end, &self.outline));
        self.all.add(clause, end);
        &self.all.clauses[if end == End::Front { 0 } else { self.all.clauses.len() - 1 }]
    }

    pub(super) fn restore(&mut self, clause: StoredClause) {
        let clause = Arc::new(clause);
        self.count += 1;
        for index in &mut self.indexes {
            match head(&clause).key(index.recipe, &self.outline).map(|key| index.keyed.entry(key)) {
                Some(Entry::Vacant(room)) => _ = room.insert(Bucket::One(clause.clone())),
                Some(Entry::Occupied(bucket)) => bucket.into_mut().restore(clause.clone()),
                None => index.unkeyed.restore(clause.clone()),
            }
        }
        self.all.restore(clause);
    }

    pub(super) fn erase(
        &mut self,
        clause: &StoredClause,
        generation: Generation,
        readers: Readers,
    ) {
        clause.erase(generation);
        self.count -= 1;
        self.erased_since_purge += 1;
        self.all.tidy(readers);
        for index in &mut self.indexes {
            let Some(key) = head(clause).key(index.recipe, &self.outline) else {
                index.unkeyed.tidy(readers);
                continue;
            };
            if let Entry::Occupied(mut bucket) = index.keyed.entry(key)
                && !bucket.get_mut().tidy(readers)
            {
                bucket.remove();
            }
        }
    }

    /// Whether enough was erased to pay for a purge, and for `extra_cost` more steps.
    pub fn needs_purge(&self, extra_cost: usize) -> bool {
        self.erased_since_purge > self.all.clauses.len() / 2 + extra_cost + 32
    }

    /// Drops the erased clauses that none of the sorted generations of `readers` can see.
    pub fn purge(&mut self, readers: &[Generation]) {
        self.all.purge(readers);
        for index in &mut self.indexes {
            index.unkeyed.purge(readers);
            index.keyed.retain(|_, bucket| bucket.purge(readers));
            index.keyed.shrink_to(2 * index.keyed.len() + 64);
        }
        self.erased_since_purge = 0;
    }

    /// Starts a search for the clauses that `call` may match. It keeps `bytes` up to date with the
    /// indexes that it makes or drops.
    #[inline]
    pub(super) fn start(
        &mut self,
        call: Arguments,
        generation: Generation,
        bytes: &mut usize,
    ) -> Cursor {
        let index = if self.all.clauses.len() > FEW { self.best_index(call, bytes) } else { None };
        Cursor { generation, next: i64::MIN, index: index.map_or(0, |position| position as u8 + 1) }
    }

    fn best_index(&mut self, call: Arguments, bytes: &mut usize) -> Option<usize> {
        let position = call.first_bound()?;
        let first = self.index_for(Recipe::Root(position), call, bytes)?;
        let candidates = self.indexes[first].candidates(call, &self.outline);
        if candidates <= FEW {
            return Some(first);
        }
        if self.ordinals.1 - self.ordinals.0 >= self.outline_due {
            self.draw_outline(call.args.len(), bytes);
            return self.best_index(call, bytes);
        }
        let (recipe, parts) = call.all_bound(&self.outline);
        if parts <= usize::from(self.outline.has_argument(position)) {
            return Some(first);
        }
        let finer = self.index_for(recipe, call, bytes);
        finer
            .filter(|&finer| self.indexes[finer].candidates(call, &self.outline) < candidates)
            .or(Some(first))
    }

    #[cold]
    fn draw_outline(&mut self, arity: usize, bytes: &mut usize) {
        let (clauses, count) = (&self.all.clauses, self.all.clauses.len().min(SAMPLES));
        let heads = (0..count).map(|sample| head(&clauses[sample * clauses.len() / count]));
        let samples: Vec<_> =
            heads.map(|head| Arguments { args: &head.args[..arity], ..head }).collect();
        let outline = Outline::of(&samples);
        self.outline_due = self.ordinals.1 - self.ordinals.0 + self.count.max(4 * SAMPLES) as i64;
        if outline != self.outline {
            *bytes -= self.count * self.entry_bytes();
            self.indexes.retain(|index| matches!(index.recipe, Recipe::Root(_)));
            *bytes += self.count * self.entry_bytes();
            self.outline = outline;
        }
    }

    #[inline]
    fn index_for(&mut self, recipe: Recipe, call: Arguments, bytes: &mut usize) -> Option<usize> {
        let known = self.indexes.iter().position(|index| index.recipe == recipe);
        known.or_else(|| self.make_index(recipe, call, bytes))
    }

    /// One that there is already takes the place of a new one, if it serves as well or there is no
    /// room.
    #[cold]
    fn make_index(&mut self, recipe: Recipe, call: Arguments, bytes: &mut usize) -> Option<usize> {
        let known =
            self.indexes.iter().map(|index| index.candidates(call, &self.outline)).zip(0..).min();
        let is_full = self.indexes.len() == MAX_INDEXES;
        let is_spared = matches!(recipe, Recipe::Parts(_)) && known.is_some_and(|it| it.0 <= FEW);
        if is_full || is_spared {
            return known.map(|(_, position)| position);
        }
        let mut index = Index { recipe, keyed: HashMap::default(), unkeyed: List::default() };
        // With the erased clauses that a search still sees, so that any index serves any cursor.
        self.retained().for_each(|clause| index.add(clause, End::Back, &self.outline));
        *bytes += self.count * ENTRY_BYTES;
        self.indexes.push(index);
        Some(self.indexes.len() - 1)
    }

    /// The next clause that may match, and the ordinal of the one after it, if there is one.
    #[inline(always)]
    pub fn next(
        &self,
        cursor: Cursor,
        cells: &[Cell],
        args: &[Cell],
    ) -> Option<(&Arc<StoredClause>, Option<i64>)> {
        let call = Arguments { cells, args };
        let index = self.indexes.get(usize::from(cursor.index).wrapping_sub(1));
        let [first, second] =
            match index.and_then(|index| index.next_two(cursor, call, &self.outline)) {
                Some(found) => found,
                None => self.all.next_two(cursor, call),
            };
        Some((first?, second.map(|clause| clause.ordinal)))
    }
}
