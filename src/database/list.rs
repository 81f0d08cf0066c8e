//! Clauses in order: all those of a predicate, or those that share a key in an index.

use super::key::Arguments;
use super::{Generation, StoredClause};
use std::collections::VecDeque;
use std::sync::Arc;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum End {
    Front,
    Back,
}

/// Whether searches may be waiting in choice points.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Readers {
    None,
    Some,
}

/// Where a search through the clauses stands.
#[derive(Clone, Copy)]
pub struct Cursor {
    pub generation: Generation,
    /// The least ordinal still to be looked at.
    pub next: i64,
    /// The index in use, counted from 1.
    pub index: u8,
}

/// A clause to try, and the one after it.
pub(super) type Found<'a> = [Option<&'a Arc<StoredClause>>; 2];

#[derive(Default)]
pub(super) struct List {
    pub clauses: VecDeque<Arc<StoredClause>>,
    /// How many at the front are erased, so that a queue is not searched from its old start.
    erased_prefix: usize,
}

impl List {
    pub fn add(&mut self, clause: Arc<StoredClause>, end: End) {
        match end {
            End::Back => self.clauses.push_back(clause),
            End::Front => {
                self.clauses.push_front(clause);
                self.erased_prefix = 0;
            }
        }
    }

    /// Puts `clause` where its ordinal belongs, in place of any that has the same.
    pub fn restore(&mut self, clause: Arc<StoredClause>) {
        let at = self.clauses.partition_point(|other| other.ordinal < clause.ordinal);
        self.erased_prefix = self.erased_prefix.min(at);
        match self.clauses.get_mut(at).filter(|other| other.ordinal == clause.ordinal) {
            Some(other) => *other = clause,
            None => self.clauses.insert(at, clause),
        }
    }

    pub fn tidy(&mut self, readers: Readers) {
        let is_erased =
            |clause: Option<&Arc<StoredClause>>| clause.is_some_and(|clause| clause.is_erased());
        if readers == Readers::None {
            while is_erased(self.clauses.front()) {
                self.clauses.pop_front();
            }
            while is_erased(self.clauses.back()) {
                self.clauses.pop_back();
            }
            self.erased_prefix = 0;
        }
        while is_erased(self.clauses.get(self.erased_prefix)) {
            self.erased_prefix += 1;
        }
    }

    /// Drops the erased clauses that none of the sorted generations of `readers` can see.
    pub fn purge(&mut self, readers: &[Generation]) {
        self.clauses.retain(|clause| is_needed(clause, readers));
        self.erased_prefix = 0;
        self.tidy(Readers::Some);
        if self.clauses.capacity() > 4 * self.clauses.len() + 64 {
            self.clauses.shrink_to_fit();
        }
    }

    /// How many clauses a new search would look at.
    pub fn candidates(&self) -> usize {
        self.clauses.len() - self.erased_prefix
    }

    #[inline]
    pub fn position_of(&self, ordinal: i64) -> usize {
        if ordinal == i64::MIN {
            return self.erased_prefix;
        }
        // Ordinals are consecutive until a clause is removed from the middle.
        let guess = self.clauses.front().map_or(0, |first| (ordinal - first.ordinal) as usize);
        match self.clauses.get(guess) {
            Some(clause) if clause.ordinal == ordinal => guess,
            _ => self.clauses.partition_point(|clause| clause.ordinal < ordinal),
        }
    }

    /// The first two clauses from the cursor on that `call` may match.
    #[inline(always)]
    pub fn next_two(&self, cursor: Cursor, call: Arguments) -> Found<'_> {
        let mut first = None;
        for position in self.position_of(cursor.next)..self.clauses.len() {
            let clause = &self.clauses[position];
            if clause.is_visible_at(cursor.generation) && call.may_match(head(clause)) {
                if first.is_some() {
                    return [first, Some(clause)];
                }
                first = Some(clause);
            }
        }
        [first, None]
    }
}

#[inline(always)]
pub(super) fn head(clause: &StoredClause) -> Arguments<'_> {
    Arguments { cells: clause.term.cells(), args: clause.arguments() }
}

fn is_needed(clause: &StoredClause, readers: &[Generation]) -> bool {
    !clause.is_erased() || clause.is_visible_to_any(readers)
}

/// The clauses with one key. Most keys have one, and a list for each would triple an index's size.
pub(super) enum Bucket {
    One(Arc<StoredClause>),
    Many(Box<List>),
}

impl Bucket {
    pub fn add(&mut self, clause: Arc<StoredClause>, end: End) {
        match self {
            Bucket::One(only) => {
                let mut list = Box::<List>::default();
                list.add(only.clone(), End::Back);
                list.add(clause, end);
                *self = Bucket::Many(list);
            }
            Bucket::Many(list) => list.add(clause, end),
        }
    }

    /// Like [`List::restore`].
    pub fn restore(&mut self, clause: Arc<StoredClause>) {
        match self {
            Bucket::One(only) if only.ordinal == clause.ordinal => *only = clause,
            Bucket::One(only) => {
                let end = if clause.ordinal < only.ordinal { End::Front } else { End::Back };
                self.add(clause, end);
            }
            Bucket::Many(list) => list.restore(clause),
        }
    }

    /// Like [`List::tidy`], and tells whether any clause is left.
    pub fn tidy(&mut self, readers: Readers) -> bool {
        match self {
            Bucket::One(only) => readers == Readers::Some || !only.is_erased(),
            Bucket::Many(list) => {
                list.tidy(readers);
                !list.clauses.is_empty()
            }
        }
    }

    /// Like [`List::purge`], and tells whether any clause is left.
    pub fn purge(&mut self, readers: &[Generation]) -> bool {
        match self {
            Bucket::One(only) => is_needed(only, readers),
            Bucket::Many(list) => {
                list.purge(readers);
                !list.clauses.is_empty()
            }
        }
    }

    pub fn candidates(&self) -> usize {
        match self {
            Bucket::One(_) => 1,
            Bucket::Many(list) => list.candidates(),
        }
    }

    #[inline(always)]
    pub fn next_two(&self, cursor: Cursor, call: Arguments) -> Found<'_> {
        match self {
            Bucket::One(only) => {
                let is_next = only.ordinal >= cursor.next
                    && only.is_visible_at(cursor.generation)
                    && call.may_match(head(only));
                [is_next.then_some(only), None]
            }
            Bucket::Many(list) => list.next_two(cursor, call),
        }
    }
}
