//! Dicts. One is `'$dict'(Tag, Key, Value, ...)` with its keys in the standard order, so two with
//! the same keys unify as any terms do. A key is an atom or a small integer.

use super::{Atom, Atoms, Cell, Functor, Heap, Tag};
use std::cmp::Ordering;

/// A key and its value.
pub type Pair = [Cell; 2];

#[derive(Clone, Copy)]
pub struct Dict<'heap> {
    heap: &'heap Heap,
    /// Dereferenced, as the pairs are not.
    pub tag: Cell,
    pub pairs: &'heap [Pair],
}

impl Cell {
    #[inline]
    pub fn is_key(self) -> bool {
        self.is_int() || self.as_atom().is_some()
    }
}

impl Atoms {
    /// The order of two dereferenced keys.
    #[inline]
    pub fn compare_keys(&self, left: Cell, right: Cell) -> Ordering {
        match (left.as_atom(), right.as_atom()) {
            _ if left == right => Ordering::Equal,
            (Some(left), Some(right)) => self.text(left).cmp(self.text(right)),
            (None, None) => left.as_int().cmp(&right.as_int()),
            (left, right) => left.cmp(&right),
        }
    }

    /// Puts pairs in order of their dereferenced keys, and gives a key that is there twice.
    pub fn sort_pairs(&self, pairs: &mut [Pair]) -> Option<Cell> {
        pairs.sort_by(|left, right| self.compare_keys(left[0], right[0]));
        pairs.windows(2).find(|two| two[0][0] == two[1][0]).map(|two| two[0][0])
    }
}

impl Heap {
    #[inline]
    pub fn as_dict(&self, term: Cell) -> Option<Dict<'_>> {
        let term = self.deref(term);
        if term.tag() != Tag::Struct || self.struct_functor(term).name() != Atom::DICT {
            return None;
        }
        let (&tag, rest) = self.args(term).split_first()?;
        let (pairs, []) = rest.as_chunks() else { return None };
        Some(Dict { heap: self, tag: self.deref(tag), pairs })
    }

    /// `pairs` are in order, with no key twice.
    pub fn dict(&mut self, tag: Cell, pairs: &[Pair]) -> Cell {
        let dict = self.begin_compound(Functor::new(Atom::DICT, 1 + 2 * pairs.len()));
        self.push(tag);
        self.extend(pairs.as_flattened());
        dict
    }
}

impl Dict<'_> {
    /// Up to here it is quicker to compare cells than texts.
    const FEW: usize = 16;

    /// Which pair has `key`, or else where that would go.
    pub fn search(self, atoms: &Atoms, key: Cell) -> Result<usize, usize> {
        self.pairs.binary_search_by(|pair| atoms.compare_keys(self.heap.deref(pair[0]), key))
    }

    #[inline]
    pub fn get(self, atoms: &Atoms, key: Cell) -> Option<Cell> {
        let at = match self.pairs.len() {
            ..=Dict::FEW => self.pairs.iter().position(|pair| self.heap.deref(pair[0]) == key),
            _ => self.search(atoms, key).ok(),
        };
        Some(self.heap.deref(self.pairs[at?][1]))
    }

    /// Its pairs, dereferenced.
    pub fn to_vec(self) -> Vec<Pair> {
        self.pairs.iter().map(|pair| pair.map(|cell| self.heap.deref(cell))).collect()
    }
}
