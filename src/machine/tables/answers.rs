//! The answers of one table, side by side in one vector.

use super::TableId;
use crate::machine::Stored;
use crate::term::{Atom, AtomMarks, Cell, Map};
use hashbrown::HashTable;
use std::hash::BuildHasher;

/// With no more answers than this, an index does not pay.
const FEW: usize = 8;

/// What an answer rests on that is neither true nor false so far.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Delay {
    /// The answer at a position of a table.
    Answer(TableId, usize),
    /// That a table has no answer.
    Negation(TableId),
    /// `undefined/0` or its kin.
    Undefined(Atom),
}

/// A conjunction.
pub type Condition = Vec<Delay>;

#[derive(Default)]
pub struct Answers {
    /// Each is the image of a template, or of `[Template|Constraints]`.
    cells: Vec<Cell>,
    ends: Vec<usize>,
    index: HashTable<u32>,
    /// For a table with modes, the values that each answer has now.
    pub values: Vec<Stored>,
    /// An answer that is listed here holds if one of its conditions does. With none, it is false.
    pub doubts: Map<usize, Vec<Condition>>,
}

pub fn hash_of(image: &[Cell]) -> u64 {
    let mix = |hash: u64, cell: &Cell| (hash.rotate_left(23) ^ cell.bits()).wrapping_mul(GOLDEN);
    const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;
    foldhash::fast::FixedState::default().hash_one(image.iter().fold(0, mix))
}

fn image_at<'a>(cells: &'a [Cell], ends: &[usize], position: usize) -> &'a [Cell] {
    &cells[position.checked_sub(1).map_or(0, |before| ends[before])..ends[position]]
}

impl Answers {
    /// With those that have turned out false.
    pub fn count(&self) -> usize {
        self.ends.len()
    }

    #[inline]
    pub fn image(&self, position: usize) -> &[Cell] {
        image_at(&self.cells, &self.ends, position)
    }

    #[inline]
    pub fn find(&self, image: &[Cell]) -> Option<usize> {
        // Most images are a few words, for which a call of `memcmp` would be most of the work.
        let is_it = |position: usize| self.image(position).iter().eq(image);
        if self.index.is_empty() {
            return (0..self.count()).find(|&position| is_it(position));
        }
        self.index.find(hash_of(image), |&it| is_it(it as usize)).map(|&it| it as usize)
    }

    /// Adds an answer that is new.
    pub fn push(&mut self, image: &[Cell]) {
        self.cells.extend_from_slice(image);
        self.ends.push(self.cells.len());
        if self.count() > FEW {
            let Answers { cells, ends, index, .. } = self;
            let hash = |&position: &u32| hash_of(image_at(cells, ends, position as usize));
            for position in index.len() as u32..ends.len() as u32 {
                index.insert_unique(hash(&position), position, hash);
            }
        }
    }

    /// Notes one more way in which the answer at `position`, which may be `new`, holds.
    pub fn support(&mut self, position: usize, is_new: bool, condition: Condition) {
        if condition.is_empty() {
            if !self.doubts.is_empty() {
                self.doubts.remove(&position);
            }
        } else if is_new {
            self.doubts.insert(position, vec![condition]);
        } else if let Some(conditions) = self.doubts.get_mut(&position) {
            conditions.push(condition);
        }
    }

    #[inline]
    pub fn conditions(&self, position: usize) -> Option<&[Condition]> {
        if self.doubts.is_empty() { None } else { self.doubts.get(&position).map(Vec::as_slice) }
    }

    pub fn has_true_answer(&self) -> bool {
        self.count() > self.doubts.len()
    }

    /// The first position from `start` on whose answer is not false.
    #[inline]
    pub fn next_from(&self, start: usize) -> Option<usize> {
        (start..self.count()).find(|&it| self.conditions(it).is_none_or(|ways| !ways.is_empty()))
    }

    /// Whether a caller would get the same from `old` as from these, which still have their index.
    pub fn are_same_as(&self, old: &Answers) -> bool {
        let is_kept = |position| {
            self.find(old.image(position))
                .is_some_and(|now| self.values.get(now) == old.values.get(position))
        };
        self.doubts.is_empty()
            && old.doubts.is_empty()
            && self.count() == old.count()
            && (0..old.count()).all(is_kept)
    }

    /// Frees what only adding needs.
    pub fn seal(&mut self) {
        self.index = HashTable::new();
        self.cells.shrink_to_fit();
        self.ends.shrink_to_fit();
    }

    pub fn mark_atoms(&self, marks: &mut AtomMarks) {
        marks.mark(&self.cells);
        self.values.iter().for_each(|values| marks.mark(values.record.cells()));
    }
}
