//! Building lists and taking them apart.

use super::{Cell, Heap, Tag};

impl Heap {
    #[inline]
    pub fn cons(&mut self, head: Cell, tail: Cell) -> Cell {
        let index = self.allocate(2);
        self.set(index, head);
        self.set(index + 1, tail);
        Cell::pointer(Tag::List, index)
    }

    pub fn list(&mut self, items: impl IntoIterator<Item = Cell>) -> Cell {
        self.list_with_tail(items, Cell::NIL)
    }

    #[inline]
    pub fn list_with_tail(&mut self, items: impl IntoIterator<Item = Cell>, tail: Cell) -> Cell {
        let start = self.top();
        for item in items {
            let index = self.allocate(2);
            self.set(index, item);
            self.set(index + 1, Cell::pointer(Tag::List, index + 2));
        }
        if self.top() == start {
            return tail;
        }
        self.set(self.top() - 1, tail);
        Cell::pointer(Tag::List, start)
    }

    /// The head and tail of a list that is not empty.
    #[inline(always)]
    pub fn uncons(&self, list: Cell) -> Option<(Cell, Cell)> {
        let list = self.deref(list);
        (list.tag() == Tag::List)
            .then(|| (self.at(list, Tag::List, 0), self.at(list, Tag::List, 1)))
    }

    /// Shows each item of a list, dereferenced, and gives what the list ends in: `[]` for a
    /// proper list, a variable for a partial one, and a list cell for a cyclic one.
    #[inline]
    pub fn walk_list(&self, list: Cell, mut visit: impl FnMut(Cell)) -> Cell {
        self.walk_spine(list, |head| visit(self.deref(head)))
    }

    #[inline(always)]
    fn walk_spine(&self, list: Cell, mut visit: impl FnMut(Cell)) -> Cell {
        // Brent's method: a cycle comes back to the cell noted at the last power of two.
        let (mut rest, mut noted, mut steps) = (self.deref(list), Cell::NIL, 0_usize);
        while rest.tag() == Tag::List && rest != noted {
            visit(self.at(rest, Tag::List, 0));
            steps += 1;
            if steps & (steps - 1) == 0 {
                noted = rest;
            }
            rest = self.deref(self.at(rest, Tag::List, 1));
        }
        rest
    }

    /// A list's length, and what it ends in, as for [`Heap::walk_list`].
    #[inline]
    pub fn skip_list(&self, list: Cell) -> (usize, Cell) {
        let mut length = 0;
        let end = self.walk_spine(list, |_| length += 1);
        (length, end)
    }

    /// A list's items, dereferenced, and what it ends in, as for [`Heap::walk_list`].
    pub fn list_items(&self, list: Cell) -> (Vec<Cell>, Cell) {
        let mut items = Vec::with_capacity(16);
        let end = self.walk_list(list, |item| items.push(item));
        (items, end)
    }
}
