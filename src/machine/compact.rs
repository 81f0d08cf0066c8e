//! Marking the heap and sliding it.
//!
//! Marking sets a bit for each live cell, so a variable inside a dead structure survives alone.
//! A cell's new index is the number of marked cells before it, which a running count for each
//! word of bits makes cheap. Order is kept, and with it the age of variables and the meaning of
//! the heap tops in choice points.

use crate::term::{Cell, Functor, Heap, Tag};

/// One bit for each cell of the heap.
pub struct Marks {
    pub words: Vec<u64>,
    pub unvisited: Vec<usize>,
}

impl Marks {
    #[inline(always)]
    pub fn contains(&self, index: usize) -> bool {
        self.words[index / 64] >> (index % 64) & 1 == 1
    }

    /// Marks a cell, and tells whether that is news.
    #[inline(always)]
    pub fn insert(&mut self, index: usize) -> bool {
        let is_new = !self.contains(index);
        self.words[index / 64] |= 1 << (index % 64);
        is_new
    }

    #[inline(always)]
    pub fn reach(&mut self, cells: &[Cell], index: usize) {
        if self.insert(index) && cells[index].is_pointer() {
            self.unvisited.push(index);
        }
    }

    /// Marks all that `term` leads to.
    pub fn mark(&mut self, cells: &[Cell], mut term: Cell) {
        loop {
            let index = term.index();
            match term.tag() {
                Tag::Ref => self.reach(cells, index),
                Tag::Attributed if cells[index] == term => self.reach_attributed(cells, index),
                Tag::Attributed => self.reach(cells, index),
                Tag::List => {
                    [index + 1, index].into_iter().for_each(|index| self.reach(cells, index))
                }
                Tag::Struct if self.insert(index) => {
                    let arity = Functor::from_cell(cells[index]).arity();
                    (index + 1..=index + arity).rev().for_each(|index| self.reach(cells, index));
                }
                Tag::Boxed if self.insert(index) => {
                    (index + 1..=index + cells[index].raw_words())
                        .for_each(|index| _ = self.insert(index));
                }
                _ => {}
            }
            let Some(next) = self.unvisited.pop() else { return };
            term = cells[next];
        }
    }

    pub fn reach_attributed(&mut self, cells: &[Cell], index: usize) {
        (index..index + Heap::ATTRIBUTED_CELLS).for_each(|index| self.reach(cells, index));
    }

    /// Marks a bound attributed variable whose attributes are still, or again, of use.
    pub fn mark_with_attributes(&mut self, cells: &[Cell], attributed: Cell) {
        self.reach_attributed(cells, attributed.index());
        self.mark(cells, Cell::NIL);
    }
}

/// Where each marked cell goes.
pub struct Moves {
    pub marks: Marks,
    pub marked_before: Vec<usize>,
    /// The cells below this are all live, and stay.
    pub first_gap: usize,
}

impl Moves {
    pub fn new(marks: Marks) -> Moves {
        let count = |total: &mut usize, word: &u64| {
            Some(std::mem::replace(total, *total + word.count_ones() as usize))
        };
        Moves {
            marked_before: marks.words.iter().scan(0, count).collect(),
            first_gap: 64 * marks.words.iter().take_while(|&&word| word == u64::MAX).count(),
            marks,
        }
    }

    #[inline(always)]
    pub fn index(&self, index: usize) -> usize {
        if index < self.first_gap {
            return index;
        }
        let earlier_bits = self.marks.words[index / 64] & !(u64::MAX << (index % 64));
        self.marked_before[index / 64] + earlier_bits.count_ones() as usize
    }

    #[inline(always)]
    pub fn cell(&self, cell: Cell) -> Cell {
        if cell.is_pointer() { cell.with_index(self.index(cell.index())) } else { cell }
    }

    /// Slides the marked cells down, and gives their number.
    pub fn slide(&self, cells: &mut [Cell]) -> usize {
        let (mut top, mut raw_words) = (0, 0);
        for (position, mut word) in self.marks.words.iter().copied().enumerate() {
            while word != 0 {
                let cell = cells[64 * position + word.trailing_zeros() as usize];
                word &= word - 1;
                cells[top] = if raw_words > 0 { cell } else { self.cell(cell) };
                raw_words = if raw_words > 0 { raw_words - 1 } else { cell.raw_words() };
                top += 1;
            }
        }
        top
    }
}
