//! The keys by which clauses are indexed. Calls and clauses get theirs in the same way, since the
//! heap and a record are both slices of cells.

use crate::term::{Cell, Functor, Tag};
use std::hash::{BuildHasher, Hasher};

/// Only this many arguments, from the first, are indexed.
pub const INDEXED_ARGUMENTS: usize = 8;
/// How many parts of an argument go into a deep key.
const DEEP_PARTS: usize = 48;

/// Some arguments of a call or a head, and the cells that they point into.
#[derive(Clone, Copy)]
pub struct Arguments<'a> {
    pub cells: &'a [Cell],
    pub args: &'a [Cell],
}

/// Which arguments make a key, as masks: by their roots alone, or by their first parts.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Recipe {
    pub roots: u8,
    pub deep: u8,
}

fn mix(hash: u64, word: u64) -> u64 {
    hash.wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(23) ^ word
}

/// Hashes keys so that each run of eight integers, or of atoms made one after another, lies side
/// by side in a table. Programs go through their facts in order, and once an index has outgrown
/// the processor's cache, a scattered one costs a miss for each.
#[derive(Clone, Default)]
pub struct Neighbourly {
    scatter: foldhash::fast::RandomState,
    hash: u64,
}

impl BuildHasher for Neighbourly {
    type Hasher = Neighbourly;

    fn build_hasher(&self) -> Neighbourly {
        self.clone()
    }
}

impl Hasher for Neighbourly {
    #[inline]
    fn write_u64(&mut self, key: u64) {
        /// The lowest bits of an integer's value, and of an atom's number.
        const RUNS: u64 = Cell::int(7).bits() & !Cell::int(0).bits() | 7 << 32;
        let place = (key >> 3 ^ key >> 32) & 7;
        // The table tells neighbours apart by their top bits.
        self.hash = self.scatter.hash_one(key & !RUNS).wrapping_add(place | place << 57);
    }

    fn write(&mut self, _: &[u8]) {
        unreachable!("a key is one word")
    }

    fn finish(&self) -> u64 {
        self.hash
    }
}

impl Arguments<'_> {
    #[inline(always)]
    fn deref(self, mut cell: Cell) -> Cell {
        while cell.is_var() && self.cells[cell.index()] != cell {
            cell = self.cells[cell.index()];
        }
        cell
    }

    /// A word that is the same for any two terms whose roots unify. None for a variable.
    #[inline(always)]
    pub fn root(self, term: Cell) -> Option<u64> {
        let term = self.deref(term);
        match term.tag() {
            Tag::Ref | Tag::Attributed => None,
            Tag::Struct => Some(self.cells[term.index()].bits()),
            Tag::List => Some(Functor::LIST.cell().bits()),
            Tag::Boxed => Some(self.box_hash(term)),
            _ => Some(term.bits()),
        }
    }

    fn box_hash(self, boxed: Cell) -> u64 {
        let words =
            &self.cells[boxed.index()..=boxed.index() + self.cells[boxed.index()].raw_words()];
        words.iter().fold(0, |hash, word| mix(hash, word.bits()))
    }

    /// A hash of the first parts of a term, unless one of them is a variable.
    fn deep(self, term: Cell, hash: u64, parts_left: &mut usize) -> Option<u64> {
        let term = self.deref(term);
        let mut hash = mix(hash, self.root(term)?);
        let args = match term.tag() {
            Tag::Struct => {
                &self.cells[term.index() + 1..]
                    [..Functor::from_cell(self.cells[term.index()]).arity()]
            }
            Tag::List => &self.cells[term.index()..][..2],
            _ => &[],
        };
        for &arg in args {
            let Some(left) = parts_left.checked_sub(1) else { break };
            *parts_left = left;
            hash = self.deep(arg, hash, parts_left)?;
        }
        Some(hash)
    }

    /// The key, unless a variable stands where the recipe looks.
    #[inline]
    pub fn key(self, recipe: Recipe) -> Option<u64> {
        let (mut hash, mut positions) = (0, recipe.roots | recipe.deep);
        while positions != 0 {
            let position = positions.trailing_zeros();
            positions &= positions - 1;
            let arg = self.args[position as usize];
            hash = match recipe.deep >> position & 1 {
                0 => mix(hash, self.root(arg)?),
                _ => self.deep(arg, hash, &mut { DEEP_PARTS })?,
            };
        }
        Some(hash)
    }

    /// The recipe that uses the root of the first bound argument.
    #[inline]
    pub fn first_bound(self) -> Option<Recipe> {
        let position =
            self.args.iter().take(INDEXED_ARGUMENTS).position(|&arg| !self.deref(arg).is_var())?;
        Some(Recipe { roots: 1 << position, deep: 0 })
    }

    /// The recipe that uses all that is bound.
    pub fn all_bound(self) -> Recipe {
        let mut recipe = Recipe { roots: 0, deep: 0 };
        for (position, &arg) in self.args.iter().enumerate().take(INDEXED_ARGUMENTS) {
            if self.deref(arg).is_compound() && self.deep(arg, 0, &mut { DEEP_PARTS }).is_some() {
                recipe.deep |= 1 << position;
            } else if self.root(arg).is_some() {
                recipe.roots |= 1 << position;
            }
        }
        recipe
    }

    /// False if the roots of some argument show that the call cannot match `head`.
    #[inline(always)]
    pub fn may_match(self, head: Arguments) -> bool {
        for position in 0..self.args.len().min(INDEXED_ARGUMENTS) {
            let wanted = head.args[position];
            if !wanted.is_var()
                && self
                    .root(self.args[position])
                    .is_some_and(|root| head.root(wanted) != Some(root))
            {
                return false;
            }
        }
        true
    }
}
