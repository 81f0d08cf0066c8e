//! The solutions that `findall/3` gathers, off the heap. Nested bags share one stack.

use super::{Machine, Packed};
use crate::error::{Error, Result};
use crate::term::{AtomMarks, Cell, Layout};

#[derive(Default)]
pub struct Bags {
    /// Each solution is a cell with its length, negative if it has constraints, then its image.
    cells: Vec<Cell>,
    open: Vec<Bag>,
}

struct Bag {
    start: usize,
    /// The number of choice points when it was opened.
    level: usize,
}

impl Bags {
    /// Drops the bags that an exception has left behind on its way to `level`.
    pub fn abandon_above(&mut self, level: usize) {
        while let Some(bag) = self.open.pop_if(|bag| bag.level > level) {
            self.cells.truncate(bag.start);
        }
        self.give_back();
    }

    fn give_back(&mut self) {
        if self.cells.capacity() > 4 * self.cells.len() + (1 << 16) {
            self.cells.shrink_to(2 * self.cells.len());
        }
    }

    pub fn mark_atoms(&self, marks: &mut AtomMarks) {
        marks.mark(&self.cells);
    }

    pub fn memory_bytes(&self) -> usize {
        size_of_val(&*self.cells) + size_of_val(&*self.open)
    }
}

impl Machine {
    pub fn open_bags(&self) -> usize {
        self.bags.open.len()
    }

    pub fn open_bag(&mut self) {
        self.bags.open.push(Bag { start: self.bags.cells.len(), level: self.choices.len() });
    }

    pub fn add_to_bag(&mut self, solution: Cell) -> Result<()> {
        if !solution.is_pointer() {
            self.bags.cells.extend([Cell::int(1), solution]);
            return Ok(());
        }
        let sign = if self.copy_whole(solution, Layout::Any)? { -1 } else { 1 };
        let image = self.recorder.image();
        self.bags.cells.push(Cell::int(sign * image.len() as i64));
        self.bags.cells.extend_from_slice(image);
        Ok(())
    }

    /// The newest bag's solutions, as a list that ends in `tail`.
    pub fn close_bag(&mut self, tail: Cell) -> Result<Cell> {
        let Bag { start, .. } =
            self.bags.open.pop().ok_or_else(|| Error::existence("bag", tail))?;
        let (mut solutions, mut next) = (Vec::new(), start);
        while let Some(length) = self.bags.cells.get(next).map(|header| header.int_value()) {
            let image = &self.bags.cells[next + 1..][..length.unsigned_abs() as usize];
            next += 1 + image.len();
            let copy =
                if image[0].is_pointer() { self.heap.restore_image(image) } else { image[0] };
            solutions.push(self.unpack(Packed::of(&self.heap, copy, length < 0)));
        }
        self.bags.cells.truncate(start);
        self.bags.give_back();
        Ok(self.heap.list_with_tail(solutions, tail))
    }
}
