//! The domains of all variables, and the quick operations on small values.
//!
//! A domain goes on the trail once a level. Bitsets and interval lists live in arenas and are
//! copied on their first change in a level, so restoring the domain and truncating the arenas
//! undoes all.

mod bitset;
mod domain;
mod exact;
mod journal;
mod trail;

use domain::{Domain, Shape, bits_through};
pub use domain::{Events, SMALL, ones, shifted};
pub use journal::Ranking;
pub use trail::Mark;

use super::{Int, IntSet, Outcome, Stop, require};

/// A solver variable. Constants are variables too, fixed from the start.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Var(u32);

impl Var {
    #[inline(always)]
    pub fn from_index(index: usize) -> Var {
        Var(index as u32)
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Default)]
pub struct Domains {
    domains: Vec<Domain>,
    words: Vec<u64>,
    sets: Vec<IntSet>,
    set_bytes: usize,
    trail: Vec<(Var, Domain)>,
    level: u32,
    /// Where the current level began.
    floor: Mark,
    /// The variables with pending events.
    changed: Vec<Var>,
    /// All that [`Domains::spend`] has been told. Backtracking leaves it alone.
    spent: u64,
    journal: journal::Journal,
}

/// For a `condition` that cannot be predicted, and so is better not branched on.
#[inline(always)]
fn push_if<T: Copy>(items: &mut Vec<T>, item: T, condition: bool) {
    let length = items.len() + usize::from(condition);
    items.push(item);
    items.truncate(length);
}

impl Domains {
    /// Accounts for work on domains, in steps of about 3 ns: a look at one variable.
    #[inline(always)]
    pub fn spend(&mut self, steps: usize) {
        self.spent += steps as u64;
    }

    #[inline(always)]
    pub fn spent(&self) -> u64 {
        self.spent
    }

    pub fn len(&self) -> usize {
        self.domains.len()
    }

    /// A new variable that may be any integer.
    pub fn add(&mut self) -> Var {
        self.domains.push(Domain {
            min: i64::MIN,
            max: i64::MAX,
            packed_shape: Shape::Range.pack(),
            level: self.level,
            watched: Events::FIXED,
            pending: Events::NONE,
        });
        Var::from_index(self.domains.len() - 1)
    }

    #[inline(always)]
    pub fn get(&self, x: Var) -> &Domain {
        &self.domains[x.index()]
    }

    #[inline(always)]
    pub fn is_fixed(&self, x: Var) -> bool {
        let domain = self.get(x);
        domain.min == domain.max
    }

    /// The number of values, or `u64::MAX` if there are as many or more.
    #[inline]
    pub fn size(&self, x: Var) -> u64 {
        match self.get(x).shape() {
            Shape::Mask(mask) => mask.count_ones().into(),
            _ => self.exact_size(x).to_i64().map_or(u64::MAX, |size| size as u64),
        }
    }

    #[inline]
    pub fn has_holes(&self, x: Var) -> bool {
        match self.get(x).shape() {
            Shape::Mask(mask) => mask & mask.wrapping_add(1) != 0,
            Shape::Range => false,
            Shape::Bitset(_) => true,
            Shape::Set(at) => self.sets[at].intervals().len() > 1,
        }
    }

    #[inline(always)]
    pub fn contains_small(&self, x: Var, value: i64) -> bool {
        let domain = self.get(x);
        match domain.shape() {
            Shape::Mask(mask) => {
                let offset = value.wrapping_sub(domain.min) as u64;
                (offset < 64) & (mask.wrapping_shr(offset as u32) & 1 == 1)
            }
            Shape::Range => domain.min <= value && value <= domain.max,
            _ => self.wide_window(x, value) & 1 == 1,
        }
    }

    /// Which of the 64 values from `start` on belong to the domain.
    #[inline(always)]
    pub fn window(&self, x: Var, start: i64) -> u64 {
        let domain = self.get(x);
        match domain.shape() {
            Shape::Mask(mask) => shifted(mask, domain.min - start),
            _ => self.wide_window(x, start),
        }
    }

    /// Appends the values of a finite domain with small bounds, rising.
    pub fn push_values(&self, x: Var, values: &mut Vec<i64>) {
        let domain = self.get(x);
        if let Shape::Set(at) = domain.shape() {
            let small = |(min, max): &(Int, Int)| Some(min.to_i64()?..=max.to_i64()?);
            return values.extend(self.sets[at].intervals().iter().filter_map(small).flatten());
        }
        for start in (domain.min..=domain.max).step_by(64) {
            values.extend(ones(self.window(x, start)).map(|offset| start + offset as i64));
        }
    }

    #[inline(always)]
    pub fn remove_small(&mut self, x: Var, value: i64) -> Outcome {
        if self.contains_small(x, value) { self.remove_member(x, value) } else { Ok(()) }
    }

    /// Removes `value` from all of `vars` but the one at `own`.
    #[inline(always)]
    pub fn remove_from_others(&mut self, vars: &[Var], own: usize, value: i64) -> Outcome {
        self.spend(vars.len());
        let (mut rest, mut own) = (vars, own);
        while rest.len() > 64 {
            let (chunk, later) = rest.split_at(64);
            self.remove_from_chunk(chunk, own, value)?;
            (rest, own) = (later, own.wrapping_sub(64));
        }
        self.remove_from_chunk(rest, own, value)
    }

    /// The same for at most 64, among which `own` need not be.
    #[inline(never)]
    fn remove_from_chunk(&mut self, vars: &[Var], own: usize, value: i64) -> Outcome {
        // Which of them hold it cannot be predicted, so that is first guessed without branching.
        let may_hold = |x: Var| {
            let Domain { min, packed_shape, .. } = *self.get(x);
            (packed_shape.wrapping_shr(value.wrapping_sub(min) as u32) | !packed_shape) & 1
        };
        let holders = vars.iter().rev().fold(0, |holders, &x| holders << 1 | may_hold(x));
        for at in ones(holders & !(u64::from(own < 64) << (own % 64))) {
            let (x, domain) = (vars[at], self.get(vars[at]));
            match (domain.shape(), value.wrapping_sub(domain.min)) {
                (Shape::Mask(mask), offset @ 0..64) => {
                    self.shrink_mask(x, mask & !(1 << offset))?
                }
                (Shape::Mask(_), _) => {}
                _ => self.remove_wide_pattern(x, value, 1)?,
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn remove_member(&mut self, x: Var, value: i64) -> Outcome {
        let domain = self.get(x);
        match domain.shape() {
            Shape::Mask(mask) => self.shrink_mask(x, mask & !(1 << (value - domain.min))),
            _ => self.remove_wide(x, value),
        }
    }

    /// Removes `start + i` for each bit `i` of `pattern`.
    #[inline(always)]
    pub fn remove_pattern(&mut self, x: Var, start: i64, pattern: u64) -> Outcome {
        let domain = self.get(x);
        let Shape::Mask(mask) = domain.shape() else {
            return self.remove_wide_pattern(x, start, pattern);
        };
        let doomed = mask & shifted(pattern, start - domain.min);
        if doomed == 0 { Ok(()) } else { self.shrink_mask(x, mask ^ doomed) }
    }

    /// Does [`Domains::remove_pattern`] for what `removal` makes of each of `items`.
    #[inline(always)]
    pub fn remove_patterns<T>(
        &mut self,
        items: &[T],
        removal: impl Fn(&T) -> (Var, i64, u64),
    ) -> Outcome {
        self.spend(items.len());
        for chunk in items.chunks(64) {
            // As in `remove_from_chunk`.
            let may_remove = |(x, start, pattern): (Var, i64, u64)| {
                let Domain { min, packed_shape, .. } = *self.get(x);
                let common = packed_shape & pattern.rotate_left(start.wrapping_sub(min) as u32);
                u64::from(common | !packed_shape & 1 != 0)
            };
            for at in ones(chunk.iter().rev().fold(0, |all, it| all << 1 | may_remove(removal(it))))
            {
                let (x, start, pattern) = removal(&chunk[at]);
                self.remove_pattern(x, start, pattern)?;
            }
        }
        Ok(())
    }

    #[inline(never)]
    fn remove_wide_pattern(&mut self, x: Var, start: i64, pattern: u64) -> Outcome {
        ones(pattern & self.wide_window(x, start))
            .try_for_each(|offset| self.remove_member(x, start + offset as i64))
    }

    /// Removes the values below `min`, which is above the minimum.
    pub fn cut_below(&mut self, x: Var, min: i64) -> Outcome {
        let domain = self.get(x);
        require(min <= domain.max)?;
        match domain.shape() {
            Shape::Mask(mask) => {
                let rest = mask >> (min - domain.min);
                let gap = rest.trailing_zeros();
                self.commit(
                    x,
                    min + i64::from(gap),
                    domain.max,
                    Shape::Mask(rest >> gap),
                    Events::MIN,
                );
            }
            Shape::Range => self.commit_range(x, min, domain.max, Events::MIN),
            Shape::Bitset(_) => {
                self.commit_bitset_bounds(x, self.next_member(x, min), domain.max, Events::MIN)
            }
            Shape::Set(_) => self.edit_set(x, |set| set.cut_below(min.into())),
        }
        Ok(())
    }

    /// Removes the values above `max`, which is below the maximum.
    pub fn cut_above(&mut self, x: Var, max: i64) -> Outcome {
        let domain = self.get(x);
        require(max >= domain.min)?;
        match domain.shape() {
            Shape::Mask(mask) => {
                let rest = mask & bits_through(max - domain.min);
                self.commit(
                    x,
                    domain.min,
                    domain.min + i64::from(rest.ilog2()),
                    Shape::Mask(rest),
                    Events::MAX,
                );
            }
            Shape::Range => self.commit_range(x, domain.min, max, Events::MAX),
            Shape::Bitset(_) => {
                self.commit_bitset_bounds(x, domain.min, self.previous_member(x, max), Events::MAX)
            }
            Shape::Set(_) => self.edit_set(x, |set| set.cut_above(max.into())),
        }
        Ok(())
    }

    #[inline]
    pub fn fix_small(&mut self, x: Var, value: i64) -> Outcome {
        require(self.contains_small(x, value))?;
        let domain = self.get(x);
        if domain.min != domain.max {
            let events =
                Events::MIN.when(value != domain.min) | Events::MAX.when(value != domain.max);
            self.commit(x, value, value, Shape::Mask(1), events);
        }
        Ok(())
    }

    /// Replaces a mask by a proper subset of it.
    #[inline(always)]
    fn shrink_mask(&mut self, x: Var, mask: u64) -> Outcome {
        if mask == 0 {
            return Err(Stop::Conflict);
        }
        let domain = self.get(x);
        let gap = mask.trailing_zeros();
        let max = domain.min + i64::from(mask.ilog2());
        let events =
            Events::HOLE | Events::MIN.when(gap != 0) | Events::MAX.when(max != domain.max);
        self.commit(x, domain.min + i64::from(gap), max, Shape::Mask(mask >> gap), events);
        Ok(())
    }

    #[inline]
    fn commit_range(&mut self, x: Var, min: i64, max: i64, events: Events) {
        let shape = if max.abs_diff(min) < 64 {
            Shape::Mask(bits_through(max - min))
        } else {
            Shape::Range
        };
        self.commit(x, min, max, shape, events);
    }

    /// The one place where a domain changes.
    #[inline(always)]
    fn commit(&mut self, x: Var, min: i64, max: i64, shape: Shape, events: Events) {
        let domain = &mut self.domains[x.index()];
        // Field by field, since a copy as a whole would go by way of the stack, and stall.
        let Domain { min: low, max: high, packed_shape, level, watched, pending } = *domain;
        let old = Domain { min: low, max: high, packed_shape, level, watched, pending };
        push_if(&mut self.trail, (x, old), level != self.level);
        (domain.min, domain.max, domain.packed_shape) = (min, max, shape.pack());
        let events = (events | Events::TOUCHED | Events::FIXED.when(min == max)) & watched;
        push_if(&mut self.changed, x, events.any() & !pending.any());
        (domain.level, domain.pending) = (self.level, pending | events);
    }

    /// Has `events` on `x` reported from now on.
    pub fn watch(&mut self, x: Var, events: Events) {
        let domain = *self.get(x);
        if domain.watched & events != events {
            self.commit(x, domain.min, domain.max, domain.shape(), Events::NONE);
            self.domains[x.index()].watched |= events;
        }
    }

    /// A changed variable, and what happened to it since it was last returned.
    #[inline(always)]
    pub fn next_change(&mut self) -> Option<(Var, Events)> {
        let x = self.changed.pop()?;
        let events = std::mem::take(&mut self.domains[x.index()].pending);
        if (events & Events::TOUCHED).any() {
            self.journal.record(x, self.domains.len());
            return Some((x, events & Events::DOMAIN));
        }
        Some((x, events))
    }
}
