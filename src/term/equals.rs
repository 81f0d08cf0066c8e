//! Finding the parts of a term that are equal, though they lie apart on the heap.

use super::{Cell, Heap, Map, Tag};
use hashbrown::HashTable;
use std::hash::{BuildHasher, Hash, Hasher};

impl Heap {
    /// For each compound term and box within `term`, the first that is identical to it. There is
    /// no answer for a cyclic term.
    pub(super) fn first_equals(&self, term: Cell) -> Option<Map<Cell, Cell>> {
        /// Stands for the answer while a term's arguments are being looked at.
        const OPEN: Cell = Cell::NIL;
        let has_parts = |part: Cell| part.is_pointer() && !part.is_var();
        let (mut equals, mut distinct) =
            (Map::<Cell, Cell>::default(), HashTable::<(Cell, u64)>::new());
        let hashing = foldhash::fast::RandomState::default();
        let term = self.deref(term);
        let mut path = Vec::from_iter(has_parts(term).then(|| (term, self.arg_range(term))));
        equals.insert(term, OPEN);
        while let Some((parent, args)) = path.last_mut() {
            if let Some(index) = args.next() {
                let child = self.deref(self.get(index));
                match has_parts(child).then(|| equals.get(&child)) {
                    Some(Some(&OPEN)) => return None,
                    Some(None) => {
                        equals.insert(child, OPEN);
                        path.push((child, self.arg_range(child)));
                    }
                    _ => {}
                }
                continue;
            }
            let parent = *parent;
            path.pop();
            let arguments = |term| {
                let args = self.args(term).iter().map(|&arg| self.deref(arg));
                args.map(|arg| if has_parts(arg) { equals[&arg] } else { arg })
            };
            let mut hasher = hashing.build_hasher();
            match parent.tag() {
                Tag::Boxed => self.box_cells(parent).hash(&mut hasher),
                _ => self.functor(parent).hash(&mut hasher),
            }
            arguments(parent).for_each(|arg| arg.hash(&mut hasher));
            let hash = hasher.finish();
            let is_equal = |&(other, _): &(Cell, u64)| {
                self.same_root(parent, other) && arguments(parent).eq(arguments(other))
            };
            let first =
                distinct.entry(hash, is_equal, |entry| entry.1).or_insert((parent, hash)).get().0;
            equals.insert(parent, first);
        }
        Some(equals)
    }
}
