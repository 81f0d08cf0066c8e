//! The keys by which clauses are indexed. Calls and clauses get theirs in the same way, since the
//! heap and a record are both slices of cells.

use crate::term::{Cell, Functor, Tag};
use std::hash::{BuildHasher, Hasher};
use std::ops::Range;

/// Some arguments of a call or a head, and the cells that they point into.
#[derive(Clone, Copy)]
pub struct Arguments<'a> {
    pub cells: &'a [Cell],
    pub args: &'a [Cell],
}

/// What makes a key.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Recipe {
    /// The root of one argument.
    Root(usize),
    /// The roots of the parts of the predicate's [`Outline`] that are in this mask.
    Parts(u128),
}

/// The places in a predicate's heads, arguments and their parts, where next to no clause has a
/// variable. Each comes before its own parts.
#[derive(Default, PartialEq)]
pub struct Outline(Vec<Part>);

#[derive(Clone, Copy, PartialEq)]
struct Part {
    /// Among the arguments of the part above it, or of the head.
    position: u32,
    /// The index after the last of its own parts.
    end: u32,
}

impl Outline {
    const MOST_PARTS: usize = u128::BITS as usize;

    pub fn of(samples: &[Arguments]) -> Outline {
        let mut outline = Outline::default();
        outline.add_parts(samples, 1 + samples.len() / 48, Outline::MOST_PARTS);
        outline
    }

    /// Adds at most `room` parts within `terms`, of which only `allowed` may be variables.
    fn add_parts(&mut self, terms: &[Arguments], allowed: usize, room: usize) {
        let (arity, limit) =
            (terms.iter().map(|term| term.args.len()).max().unwrap_or(0), self.0.len() + room);
        for position in 0..arity.min(4 * Outline::MOST_PARTS) {
            let Some(left) = limit.checked_sub(self.0.len() + 1) else { return };
            let here = terms
                .iter()
                .filter_map(|&term| Some((term, term.deref(*term.args.get(position)?))));
            let Some(allowed) =
                allowed.checked_sub(here.clone().filter(|(_, arg)| arg.is_var()).count())
            else {
                continue;
            };
            let (inner, at): (Vec<_>, _) =
                (here.map(|(term, arg)| term.within(arg)).collect(), self.0.len());
            self.0.push(Part { position: position as u32, end: 0 });
            // Each later argument keeps a place for its root, and a share of half the rest.
            let later = arity - position - 1;
            let spare = left.saturating_sub(later);
            self.add_parts(&inner, allowed, spare - spare / 2 * later / (later + 1));
            self.0[at].end = self.0.len() as u32;
        }
    }

    /// The index of each part in `range` that is directly within one term.
    fn siblings(&self, range: Range<usize>) -> impl Iterator<Item = (usize, Part)> {
        let part = move |at: usize| (at < range.end).then(|| (at, self.0[at]));
        std::iter::successors(part(range.start), move |(_, last)| part(last.end as usize))
    }

    pub fn has_argument(&self, position: usize) -> bool {
        self.siblings(0..self.0.len()).any(|(_, part)| part.position as usize == position)
    }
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
        if !term.is_pointer() {
            return Some(term.bits());
        }
        match term.tag() {
            Tag::Struct => Some(self.cells[term.index()].bits()),
            Tag::List => Some(Functor::LIST.cell().bits()),
            _ => (!term.is_var()).then(|| box_hash(self.cells, term)),
        }
    }

    /// The arguments of a dereferenced term.
    #[inline]
    fn within(self, term: Cell) -> Self {
        let args = match term.tag() {
            Tag::Struct => {
                &self.cells[term.index() + 1..]
                    [..Functor::from_cell(self.cells[term.index()]).arity()]
            }
            Tag::List => &self.cells[term.index()..][..2],
            _ => &[],
        };
        Arguments { args, ..self }
    }

    /// The key, unless a variable stands where the recipe looks. Terms that unify have one key.
    #[inline(always)]
    pub fn key(self, recipe: Recipe, outline: &Outline) -> Option<u64> {
        match recipe {
            Recipe::Root(position) => self.root(self.args[position]),
            Recipe::Parts(mask) => self.hash_parts(outline, 0..outline.0.len(), mask, 0),
        }
    }

    fn hash_parts(
        self,
        outline: &Outline,
        range: Range<usize>,
        mask: u128,
        mut hash: u64,
    ) -> Option<u64> {
        for (at, part) in outline.siblings(range).filter(|(at, _)| mask >> at & 1 == 1) {
            let Some(&arg) = self.args.get(part.position as usize) else { break };
            let (arg, inner) = (self.deref(arg), at + 1..part.end as usize);
            hash = mix(hash, self.root(arg)?);
            if !inner.is_empty() {
                hash = self.within(arg).hash_parts(outline, inner, mask, hash)?;
            }
        }
        Some(hash)
    }

    #[inline]
    pub fn first_bound(self) -> Option<usize> {
        self.args.iter().position(|&arg| !self.deref(arg).is_var())
    }

    /// The recipe that uses all of `outline` but where there is a variable, and how many of those
    /// parts are there.
    pub fn all_bound(self, outline: &Outline) -> (Recipe, usize) {
        let mut mask = u128::MAX;
        let count = self.unmask_variables(outline, 0..outline.0.len(), &mut mask);
        (Recipe::Parts(mask), count)
    }

    fn unmask_variables(self, outline: &Outline, range: Range<usize>, mask: &mut u128) -> usize {
        let mut count = 0;
        for (at, part) in outline.siblings(range) {
            let Some(&arg) = self.args.get(part.position as usize) else { break };
            let (arg, inner) = (self.deref(arg), at + 1..part.end as usize);
            if arg.is_var() {
                *mask &= !(1 << at);
            } else {
                count += 1 + if inner.is_empty() {
                    0
                } else {
                    self.within(arg).unmask_variables(outline, inner, mask)
                };
            }
        }
        count
    }

    /// False if these cannot unify with `other`, whichever of their variables are the same.
    pub fn may_unify(self, other: Arguments) -> bool {
        let mut pairs: Vec<_> = self.args.iter().zip(other.args).map(|(&a, &b)| (a, b)).collect();
        // Only a cyclic or much shared term has more parts than cells.
        for _ in 0..self.cells.len() {
            let Some((own, theirs)) = pairs.pop() else { break };
            let Some((one, another)) = self.root(own).zip(other.root(theirs)) else { continue };
            if one != another {
                return false;
            }
            let (own, theirs) = (self.within(self.deref(own)), other.within(other.deref(theirs)));
            pairs.extend(own.args.iter().zip(theirs.args).map(|(&a, &b)| (a, b)));
        }
        true
    }

    /// False if the roots of some argument show that the call cannot match `head`.
    #[inline(always)]
    pub fn may_match(self, head: Arguments) -> bool {
        for (&given, &wanted) in self.args.iter().zip(&head.args[..self.args.len()]) {
            if wanted.is_var() {
                continue;
            }
            let given = self.deref(given);
            let may_match = match wanted.tag() {
                _ if given.is_var() => true,
                tag if tag != given.tag() => false,
                Tag::Struct => self.cells[given.index()] == head.cells[wanted.index()],
                _ if wanted.is_compound() => true,
                Tag::Boxed => box_hash(self.cells, given) == box_hash(head.cells, wanted),
                _ => given == wanted,
            };
            if !may_match {
                return false;
            }
        }
        true
    }
}

#[inline(never)]
fn box_hash(cells: &[Cell], boxed: Cell) -> u64 {
    let words = &cells[boxed.index()..=boxed.index() + cells[boxed.index()].raw_words()];
    words.iter().fold(0, |hash, word| mix(hash, word.bits()))
}
