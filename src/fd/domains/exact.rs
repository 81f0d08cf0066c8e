//! Operations on domains that take any integer, infinite or big, and whole sets.

use std::borrow::Cow;

use super::bitset::MAX_SPAN;
use super::domain::Shape;
use super::{Domains, Events, SMALL, Var};
use crate::fd::{Int, IntSet, Outcome, require};

#[inline]
fn small(value: &Int) -> Option<i64> {
    value.to_i64().filter(|value| (-SMALL..=SMALL).contains(value))
}

/// Bounds that compare with small values as the true ones do, and are equal only if those are.
fn stand_ins(min: &Int, max: &Int) -> (i64, i64) {
    let beyond = |value: &Int| value.signum() * (i64::MAX - 1);
    if min == max {
        let value = small(min).unwrap_or_else(|| beyond(min));
        return (value, value);
    }
    (
        small(min).unwrap_or_else(|| if min.signum() < 0 { i64::MIN } else { beyond(min) }),
        small(max).unwrap_or_else(|| if max.signum() > 0 { i64::MAX } else { beyond(max) }),
    )
}

impl Domains {
    #[inline]
    pub fn exact_min(&self, x: Var) -> Int {
        let domain = self.get(x);
        match domain.shape() {
            Shape::Set(at) => self.sets[at].min().clone(),
            _ if domain.min == i64::MIN => Int::NegativeInfinity,
            _ => Int::Small(domain.min),
        }
    }

    #[inline]
    pub fn exact_max(&self, x: Var) -> Int {
        let domain = self.get(x);
        match domain.shape() {
            Shape::Set(at) => self.sets[at].max().clone(),
            _ if domain.max == i64::MAX => Int::Infinity,
            _ => Int::Small(domain.max),
        }
    }

    pub fn is_finite(&self, x: Var) -> bool {
        self.get(x).is_within(SMALL)
            || self.exact_min(x).is_finite() && self.exact_max(x).is_finite()
    }

    pub fn exact_size(&self, x: Var) -> Int {
        let domain = self.get(x);
        match domain.shape() {
            Shape::Range => self.exact_max(x) - self.exact_min(x) + 1,
            Shape::Set(at) => self.sets[at].size(),
            _ => {
                let windows =
                    (domain.min..=domain.max).step_by(64).map(|start| self.window(x, start));
                Int::Small(windows.map(|bits| i64::from(bits.count_ones())).sum())
            }
        }
    }

    pub fn set(&self, x: Var) -> Cow<'_, IntSet> {
        let domain = self.get(x);
        match domain.shape() {
            Shape::Range => Cow::Owned(IntSet::range(self.exact_min(x), self.exact_max(x))),
            Shape::Set(at) => Cow::Borrowed(&self.sets[at]),
            _ => {
                let mut runs = Vec::new();
                for start in (domain.min..=domain.max).step_by(64) {
                    let mut bits = self.window(x, start);
                    while bits != 0 {
                        let first = bits.trailing_zeros();
                        let last = first + (bits >> first).trailing_ones() - 1;
                        runs.push((
                            Int::from(start + i64::from(first)),
                            Int::from(start + i64::from(last)),
                        ));
                        bits &= u64::MAX << last << 1;
                    }
                }
                Cow::Owned(IntSet::from_intervals(runs))
            }
        }
    }

    pub fn contains_exact(&self, x: Var, value: &Int) -> bool {
        match small(value) {
            Some(value) => self.contains_small(x, value),
            None => value.is_finite() && self.set(x).contains(value),
        }
    }

    #[inline]
    pub fn raise_min_exact(&mut self, x: Var, min: Int) -> Outcome {
        if let Some(min) = small(&min) {
            return self.raise_min(x, min);
        }
        if min > self.exact_min(x) {
            require(min.is_finite() && min <= self.exact_max(x))?;
            self.edit_set(x, |set| set.cut_below(min));
        }
        Ok(())
    }

    #[inline]
    pub fn lower_max_exact(&mut self, x: Var, max: Int) -> Outcome {
        if let Some(max) = small(&max) {
            return self.lower_max(x, max);
        }
        if max < self.exact_max(x) {
            require(max.is_finite() && max >= self.exact_min(x))?;
            self.edit_set(x, |set| set.cut_above(max));
        }
        Ok(())
    }

    #[inline]
    pub fn remove_exact(&mut self, x: Var, value: Int) -> Outcome {
        match small(&value) {
            Some(value) => self.remove_small(x, value),
            None if self.contains_exact(x, &value) => self.remove_from_set(x, &value),
            None => Ok(()),
        }
    }

    #[inline]
    pub fn fix_exact(&mut self, x: Var, value: Int) -> Outcome {
        match small(&value) {
            Some(value) => self.fix_small(x, value),
            None => self.restrict(x, &IntSet::from_values([value])),
        }
    }

    /// Removes the values that are not in `allowed`.
    pub fn restrict(&mut self, x: Var, allowed: &IntSet) -> Outcome {
        if let [(min, max)] = allowed.intervals() {
            return self.clamp(x, min.clone(), max.clone());
        }
        let current = self.set(x);
        let kept = current.intersection(allowed);
        require(!kept.is_empty())?;
        if kept != *current {
            self.edit_set(x, |set| *set = kept);
        }
        Ok(())
    }

    /// Removes the values in `min..=max`.
    pub fn remove_range(&mut self, x: Var, min: Int, max: Int) -> Outcome {
        match (small(&min), small(&max)) {
            _ if min > max => Ok(()),
            (Some(min), Some(max)) if max - min < 64 => {
                self.remove_pattern(x, min, u64::MAX >> (63 - (max - min)))
            }
            _ if min <= self.exact_min(x) => self.raise_min(x, max + 1),
            _ if max >= self.exact_max(x) => self.lower_max(x, min - 1),
            _ => self.restrict(x, &IntSet::range(min, max).complement()),
        }
    }

    pub(super) fn remove_from_set(&mut self, x: Var, member: &Int) -> Outcome {
        require(!self.is_fixed(x))?;
        if *member == self.exact_min(x) {
            return self.raise_min(x, member.clone() + 1);
        }
        self.edit_set(x, |set| set.remove(member));
        Ok(())
    }

    /// Applies an edit that removes some values and leaves some.
    pub(super) fn edit_set(&mut self, x: Var, edit: impl FnOnce(&mut IntSet)) {
        let (old_min, old_max) = (self.exact_min(x), self.exact_max(x));
        let (mut set, slot) = match self.get(x).shape() {
            Shape::Set(at) if at >= self.floor.sets => {
                (self.replace_set(at, IntSet::default()), Some(at))
            }
            _ => (self.set(x).into_owned(), None),
        };
        edit(&mut set);
        let events = Events::HOLE
            | Events::MIN.when(*set.min() != old_min)
            | Events::MAX.when(*set.max() != old_max);
        let (min, max, shape) = self.lay_out(set, slot);
        self.commit(x, min, max, shape, events);
    }

    /// The most compact form of a set that is not empty. `slot` is free in the set arena.
    pub(super) fn lay_out(&mut self, set: IntSet, slot: Option<usize>) -> (i64, i64, Shape) {
        let (min, max) = stand_ins(set.min(), set.max());
        let is_big = |bound: &Int| bound.is_finite() && small(bound).is_none();
        let in_place = !is_big(set.min()) && !is_big(set.max());
        let span = max.abs_diff(min);
        let shape = if in_place && span >= 64 && set.intervals().len() == 1 {
            Shape::Range
        } else if in_place && span < MAX_SPAN {
            self.pack_intervals(min, max, set.intervals())
        } else {
            let at = slot.unwrap_or_else(|| {
                self.sets.push(IntSet::default());
                self.set_bytes += size_of::<IntSet>();
                self.sets.len() - 1
            });
            self.replace_set(at, set);
            Shape::Set(at)
        };
        (min, max, shape)
    }

    fn replace_set(&mut self, at: usize, set: IntSet) -> IntSet {
        self.set_bytes = self.set_bytes + set.memory_bytes() - self.sets[at].memory_bytes();
        std::mem::replace(&mut self.sets[at], set)
    }
}
