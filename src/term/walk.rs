//! Walks over terms that end on cycles and stay linear on shared subterms.

use super::{Cell, Heap, Set, Tag};
use std::hash::Hash;
use std::ops::{ControlFlow, Range};

/// Tells a walk which compound terms it has been to, at almost no cost for ordinary terms.
///
/// Nothing is remembered for the first steps, and after that only one step in `PERIOD`. Each
/// remembered step is a node that is never entered again, so a walk takes at most `PERIOD` steps
/// for each distinct node, and the table stays small enough for the cache.
pub struct Visited<Key> {
    steps: usize,
    remembered: Option<Set<Key>>,
}

impl<Key> Default for Visited<Key> {
    #[inline]
    fn default() -> Self {
        Visited { steps: 0, remembered: None }
    }
}

impl<Key: Hash + Eq> Visited<Key> {
    const FREE_STEPS: usize = 1024;
    const PERIOD: usize = 61;

    /// Takes a step, and tells whether it is known to repeat an earlier one.
    #[inline]
    pub fn again(&mut self, key: Key) -> bool {
        if self.steps < Self::FREE_STEPS {
            self.steps += 1;
            return false;
        }
        self.look_up(key)
    }

    #[inline(never)]
    fn look_up(&mut self, key: Key) -> bool {
        let remembered = self.remembered.get_or_insert_default();
        if remembered.contains(&key) {
            return true;
        }
        self.steps += 1;
        if self.steps.is_multiple_of(Self::PERIOD) {
            remembered.insert(key);
        }
        false
    }
}

/// Whether two dereferenced cells cannot unify, whatever they point to.
#[inline(always)]
pub fn words_clash(left: Cell, right: Cell) -> bool {
    let are_alike = (left.tag() == right.tag()) & left.is_pointer();
    !(are_alike | (left == right) | left.is_var() | right.is_var())
}

impl Heap {
    /// [`Heap::clash`] leaves further arguments to unification, which would go over them again.
    pub const CLASH_ARITY: usize = 16;

    /// Shows the dereferenced subterms of `term` from left to right, parents first, until `visit`
    /// breaks. A shared subterm may be shown once or several times.
    #[inline]
    pub fn walk<Found>(
        &self,
        term: Cell,
        mut visit: impl FnMut(Cell) -> ControlFlow<Found>,
    ) -> ControlFlow<Found> {
        let term = self.deref(term);
        visit(term)?;
        let (mut args, mut later) = (self.arg_range(term), Vec::<Range<usize>>::new());
        let mut visited = Visited::default();
        loop {
            let Some(index) = args.next() else {
                let Some(resumed) = later.pop() else { return ControlFlow::Continue(()) };
                args = resumed;
                continue;
            };
            let term = self.deref(self.get(index));
            visit(term)?;
            if term.is_compound() && !visited.again(term) {
                let rest = std::mem::replace(&mut args, self.arg_range(term));
                if !rest.is_empty() {
                    later.push(rest);
                }
            }
        }
    }

    /// Whether the roots of two dereferenced terms, or those of their arguments, show that they
    /// cannot unify.
    #[inline(always)]
    pub fn clash(&self, left: Cell, right: Cell) -> bool {
        if left.is_compound() && left.tag() == right.tag() {
            return self.compounds_clash(left, right);
        }
        words_clash(left, right)
    }

    /// Takes two with the same tag.
    #[inline(always)]
    fn compounds_clash(&self, left: Cell, right: Cell) -> bool {
        let differ = |tag, offset| {
            let own = self.deref(self.at(left, tag, offset));
            if own.is_var() {
                return false;
            }
            let theirs = self.deref(self.at(right, tag, offset));
            !theirs.is_var() && own != theirs && !(own.is_pointer() && own.tag() == theirs.tag())
        };
        if left.tag() == Tag::List {
            return differ(Tag::List, 0) || differ(Tag::List, 1);
        }
        let functor = self.struct_functor(left);
        functor != self.struct_functor(right)
            || (0..functor.arity().min(Heap::CLASH_ARITY))
                .any(|position| differ(Tag::Struct, 1 + position))
    }

    /// Whether any dereferenced subterm passes `test`.
    #[inline]
    pub fn contains(&self, term: Cell, mut test: impl FnMut(Cell) -> bool) -> bool {
        let found =
            |cell| if test(cell) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
        self.walk(term, found).is_break()
    }

    pub fn is_ground(&self, term: Cell) -> bool {
        !self.contains(term, Cell::is_var)
    }

    /// A quick hash of a ground term, which holds for as long as its atoms live. Integers that are
    /// near have hashes that are near.
    #[inline]
    pub fn ground_hash(&self, term: Cell) -> Option<u32> {
        let mix = |hash: u64, word: u64| {
            (hash.rotate_left(29) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        };
        if let Some(value) = self.deref(term).as_int() {
            return Some((mix(0, value as u64 >> 6) >> 33) as u32 + (value & 63) as u32);
        }
        let (mut hash, mut parts) = (0, 0);
        let is_open = self.contains(term, |part| {
            parts += 1;
            // Past these, how a term is shared would make a difference.
            hash = match part.tag() {
                _ if parts > Visited::<Cell>::FREE_STEPS => hash,
                Tag::Struct => mix(hash, self.struct_functor(part).cell().bits()),
                Tag::List => mix(hash, Tag::List as u64),
                Tag::Boxed => self.box_cells(part).iter().map(|word| word.bits()).fold(hash, mix),
                _ => mix(hash, part.bits()),
            };
            part.is_var()
        });
        (!is_open).then_some((mix(hash, 0) >> 32) as u32)
    }

    /// Adds to the count of each variable in `term`, once for each time that a walk meets it.
    pub fn count_variables(&self, term: Cell, counts: &mut super::OrderedMap<Cell, usize>) {
        self.contains(term, |part| {
            if part.is_var() {
                *counts.entry(part).or_default() += 1;
            }
            false
        });
    }

    /// The distinct variables of `term`, in order of first appearance.
    pub fn variables(&self, term: Cell) -> Vec<Cell> {
        let (mut vars, mut seen) = (Vec::new(), None::<Set<Cell>>);
        self.contains(term, |cell| {
            // Most terms have too few to be worth a table.
            if cell.is_var()
                && !vars[..vars.len().min(8)].contains(&cell)
                && (vars.len() < 8 || seen.get_or_insert_default().insert(cell))
            {
                vars.push(cell);
            }
            false
        });
        vars
    }

    /// The compound subterms of `term` that contain themselves, one for each cycle that a walk
    /// from left to right runs into. Cutting the term at these leaves it finite.
    pub fn cycle_entries(&self, term: Cell) -> Vec<Cell> {
        let mut visited = Visited::default();
        if !self.contains(term, |cell| cell.is_compound() && visited.again(cell)) {
            return Vec::new();
        }
        let term = self.deref(term);
        let (mut open, mut closed) = (Set::from_iter([term]), Set::default());
        let (mut path, mut entries) = (vec![(term, self.arg_range(term))], Vec::new());
        while let Some((parent, args)) = path.last_mut() {
            let Some(index) = args.next() else {
                closed.insert(*parent);
                path.pop();
                continue;
            };
            let child = self.deref(self.get(index));
            if !child.is_compound() || closed.contains(&child) {
                continue;
            }
            if open.insert(child) {
                path.push((child, self.arg_range(child)));
            } else {
                closed.insert(child);
                entries.push(child);
            }
        }
        entries
    }

    pub fn is_cyclic(&self, term: Cell) -> bool {
        !self.cycle_entries(term).is_empty()
    }

    /// Walks two terms in step. `compare` sees each pair of dereferenced subterms, and must break
    /// unless they are leaves or have the same functor.
    #[inline]
    pub fn walk_pair<Found>(
        &self,
        terms: (Cell, Cell),
        skip_identical: bool,
        mut compare: impl FnMut(Cell, Cell) -> ControlFlow<Found>,
    ) -> ControlFlow<Found> {
        let (mut left, mut right) = terms;
        let (mut args, mut later) = ((0..0).zip(0..0), Vec::new());
        let mut visited = Visited::default();
        loop {
            (left, right) = (self.deref(left), self.deref(right));
            if !(skip_identical && left == right) {
                compare(left, right)?;
                if left.is_compound() && right.is_compound() && !visited.again((left, right)) {
                    let inner = self.arg_range(left).zip(self.arg_range(right));
                    let rest = std::mem::replace(&mut args, inner);
                    if rest.len() > 0 {
                        later.push(rest);
                    }
                }
            }
            let next = args.next().or_else(|| {
                args = later.pop()?;
                args.next()
            });
            let Some(next) = next else { return ControlFlow::Continue(()) };
            (left, right) = (self.get(next.0), self.get(next.1));
        }
    }
}
