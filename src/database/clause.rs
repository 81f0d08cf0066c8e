//! A clause in the database.

use super::Origin;
use crate::compile::Address;
use crate::term::{Atom, Cell, Functor, Record, Tag};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// Counts the changes to the database. A call sees the clauses of the moment at which it began.
pub type Generation = u64;

/// The atomics only make a shared clause changeable: one thread uses a database at a time.
pub struct StoredClause {
    /// `Head :- Body`, or the head of a fact.
    pub term: Record,
    pub origin: Option<Origin>,
    /// Orders the clauses of a predicate, and never changes.
    pub ordinal: i64,
    pub is_fact: bool,
    pub shape: Shape,
    first_argument: u32,
    birth: Generation,
    death: AtomicU64,
    entry: AtomicU64,
}

/// How a clause's head is quickest to match.
#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    /// A fact whose arguments are all atoms or small integers.
    Flat,
    /// It has few cells, no box, and no part twice.
    SmallTree,
    Other,
}

impl Shape {
    pub const MOST_CELLS: usize = 32;

    fn of(cells: &[Cell], first_argument: usize, is_fact: bool) -> Shape {
        if is_fact && !cells[first_argument..].iter().any(|cell| cell.is_pointer()) {
            return Shape::Flat;
        }
        // A tree is laid out breadth first.
        let is_tree = cells.len() <= Shape::MOST_CELLS
            && cells.iter().all(|cell| cell.tag() != Tag::Boxed)
            && cells
                .iter()
                .filter(|it| it.is_compound())
                .is_sorted_by(|a, b| a.index() < b.index());
        if is_tree { Shape::SmallTree } else { Shape::Other }
    }
}

impl StoredClause {
    pub(super) fn new(
        term: Record,
        origin: Option<Origin>,
        ordinal: i64,
        birth: Generation,
    ) -> StoredClause {
        let cells = term.cells();
        let is_fact =
            cells[0].tag() != Tag::Struct || cells[1] != Functor::new(Atom::NECK, 2).cell();
        let head = if is_fact { cells[0] } else { cells[2] };
        let first_argument = match head.tag() {
            Tag::Struct => head.index() + 1,
            Tag::List => head.index(),
            _ => cells.len(),
        };
        StoredClause {
            shape: Shape::of(cells, first_argument, is_fact),
            first_argument: first_argument as u32,
            death: AtomicU64::new(Generation::MAX),
            entry: AtomicU64::new(0),
            term,
            origin,
            ordinal,
            is_fact,
            birth,
        }
    }

    /// A copy that is not erased. It has no place in a source, as that may have been freed.
    pub(super) fn revived(&self) -> StoredClause {
        StoredClause::new(self.term.clone(), None, self.ordinal, self.birth)
    }

    /// The head's arguments, as cells of the record, and whatever follows them there.
    #[inline]
    pub fn arguments(&self) -> &[Cell] {
        &self.term.cells()[self.first_argument as usize..]
    }

    #[inline]
    pub fn is_visible_at(&self, generation: Generation) -> bool {
        self.birth <= generation && generation < self.death.load(Relaxed)
    }

    /// Whether any of the sorted `generations` sees the clause.
    pub(super) fn is_visible_to_any(&self, generations: &[Generation]) -> bool {
        let first_since_birth = generations.partition_point(|&generation| generation < self.birth);
        generations.get(first_since_birth).is_some_and(|&generation| self.is_visible_at(generation))
    }

    #[inline]
    pub fn is_erased(&self) -> bool {
        self.death.load(Relaxed) != Generation::MAX
    }

    pub(super) fn erase(&self, generation: Generation) {
        self.death.store(generation, Relaxed);
    }

    /// The code of this clause alone, if it has been compiled.
    #[inline]
    pub fn entry(&self) -> Option<Address> {
        let bits = self.entry.load(Relaxed);
        (bits != 0).then(|| Address::from_cell(Cell::from_bits(bits)))
    }

    pub(super) fn set_entry(&self, entry: Option<Address>) {
        self.entry.store(entry.map_or(0, |entry| entry.to_cell().bits()), Relaxed);
    }

    pub(super) fn memory_bytes(&self) -> usize {
        /// For the allocator's headers, and the clause's place in its predicate's list.
        const OVERHEAD: usize = 48;
        size_of::<StoredClause>() + self.term.memory_bytes() + OVERHEAD
    }
}
