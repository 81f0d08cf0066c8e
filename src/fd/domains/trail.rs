//! Levels of domains: going back to one, merging them, and compacting the newest.

use super::domain::{Domain, Shape};
use super::{Domains, Var};
use crate::fd::IntSet;

/// The sizes of the arenas when a level began.
#[derive(Clone, Copy, Default)]
pub struct Mark {
    pub vars: usize,
    pub(super) words: usize,
    pub(super) sets: usize,
    pub(super) trail: usize,
}

impl Domains {
    #[inline]
    pub fn push_level(&mut self) -> Mark {
        self.level += 1;
        self.floor = Mark {
            vars: self.domains.len(),
            words: self.words.len(),
            sets: self.sets.len(),
            trail: self.trail.len(),
        };
        self.floor
    }

    /// Undoes the newest level; `previous` began the one before it.
    #[inline]
    pub fn pop_level(&mut self, previous: Mark) {
        if self.journal.is_on {
            self.record_undoing();
        }
        for (x, saved) in self.trail.drain(self.floor.trail..) {
            self.domains[x.index()] = saved;
        }
        self.domains.truncate(self.floor.vars);
        self.truncate_arenas();
        self.level -= 1;
        self.floor = previous;
    }

    #[inline]
    fn truncate_arenas(&mut self) {
        self.words.truncate(self.floor.words);
        if self.sets.len() > self.floor.sets {
            self.set_bytes -=
                self.sets.drain(self.floor.sets..).map(|set| set.memory_bytes()).sum::<usize>();
        }
    }

    /// Joins each level that is not kept to the one before it, and corrects the marks of the
    /// others.
    pub fn merge_levels(&mut self, marks: &mut [&mut Mark], keep: &[bool]) {
        let mut renumbered = vec![0];
        for &kept in keep {
            renumbered.push(renumbered[renumbered.len() - 1] + u32::from(kept));
        }
        for domain in &mut self.domains {
            domain.level = renumbered[domain.level as usize];
        }
        let old_trail = std::mem::take(&mut self.trail);
        self.floor = Mark::default();
        for level in 0..marks.len() {
            let end = marks.get(level + 1).map_or(old_trail.len(), |next| next.trail);
            let start = std::mem::replace(&mut marks[level].trail, self.trail.len());
            if keep[level] {
                self.floor = *marks[level];
            }
            for &(x, mut saved) in &old_trail[start..end] {
                saved.level = renumbered[saved.level as usize];
                if saved.level != renumbered[level + 1] {
                    self.trail.push((x, saved));
                }
            }
        }
        self.level = renumbered[keep.len()];
    }

    /// Drops the variables of the newest level that are not `live`, closing the gaps.
    pub fn compact(&mut self, live: &[bool]) {
        let mut flags = live.iter();
        self.domains.retain(|_| flags.next() == Some(&true));
        let in_newest_level = |domain: &Domain| match domain.shape() {
            Shape::Bitset(at) => at >= self.floor.words,
            Shape::Set(at) => at >= self.floor.sets,
            _ => false,
        };
        let moved: Vec<(Var, IntSet)> = (0..self.len())
            .map(Var::from_index)
            .filter(|&x| in_newest_level(self.get(x)))
            .map(|x| (x, self.set(x).into_owned()))
            .collect();
        self.truncate_arenas();
        for (x, set) in moved {
            self.domains[x.index()].packed_shape = self.lay_out(set, None).2.pack();
        }
    }

    pub fn memory_bytes(&self) -> usize {
        size_of_val(&*self.domains)
            + size_of_val(&*self.words)
            + size_of_val(&*self.trail)
            + self.set_bytes
    }
}
