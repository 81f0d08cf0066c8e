//! Domains with holes that span more than a mask, but not much more.
//!
//! A bitset is a word with the value of its first bit, then the bits, then a spare word so that
//! every window can read two. Bits outside the domain's bounds are stale and ignored.

use super::domain::{Shape, bits_through};
use super::{Domains, Events, SMALL, Var, shifted};
use crate::fd::{Int, Outcome};

/// Wider domains are interval lists, since a bitset is copied once a level.
pub const MAX_SPAN: u64 = 4096;

/// Which of the 64 values from `start` on lie in `min..=max`.
fn range_window(min: i64, max: i64, start: i64) -> u64 {
    let (first, last) = (min.saturating_sub(start).max(0), max.saturating_sub(start).min(63));
    if first > last { 0 } else { bits_through(last) >> first << first }
}

impl Domains {
    #[inline(never)]
    pub(super) fn wide_window(&self, x: Var, start: i64) -> u64 {
        let domain = self.get(x);
        match domain.shape() {
            Shape::Mask(mask) => shifted(mask, domain.min - start),
            Shape::Range => range_window(domain.min, domain.max, start),
            Shape::Bitset(at) => {
                let within = range_window(domain.min, domain.max, start);
                if within == 0 {
                    return 0;
                }
                let offset = start - self.words[at] as i64;
                if offset < 0 {
                    return within & self.words[at + 1] << -offset;
                }
                let word = at + 1 + offset as usize / 64;
                let pair = u128::from(self.words[word + 1]) << 64 | u128::from(self.words[word]);
                within & (pair >> (offset % 64)) as u64
            }
            Shape::Set(at) => {
                let (first, last) = (Int::from(start), Int::from(start) + 63);
                let near =
                    self.sets[at].intervals_from(&first).iter().take_while(|(min, _)| *min <= last);
                near.fold(0, |bits, (min, max)| {
                    bits | range_window(
                        min.to_i64().unwrap_or(i64::MIN),
                        max.to_i64().unwrap_or(i64::MAX),
                        start,
                    )
                })
            }
        }
    }

    /// The least member from `start` on; there is one.
    pub(super) fn next_member(&self, x: Var, mut start: i64) -> i64 {
        loop {
            match self.wide_window(x, start) {
                0 => start += 64,
                bits => return start + i64::from(bits.trailing_zeros()),
            }
        }
    }

    /// The greatest member up to `end`; there is one.
    pub(super) fn previous_member(&self, x: Var, mut end: i64) -> i64 {
        loop {
            match self.wide_window(x, end - 63) {
                0 => end -= 64,
                bits => return end - i64::from(bits.leading_zeros()),
            }
        }
    }

    pub(super) fn commit_bitset_bounds(&mut self, x: Var, min: i64, max: i64, events: Events) {
        let shape = if max - min < 64 {
            Shape::Mask(self.wide_window(x, min) & bits_through(max - min))
        } else {
            self.get(x).shape()
        };
        self.commit(x, min, max, shape, events);
    }

    /// Removes a member of a domain that is not a mask.
    #[inline(never)]
    pub(super) fn remove_wide(&mut self, x: Var, value: i64) -> Outcome {
        let domain = *self.get(x);
        if !domain.is_within(SMALL) || domain.max.abs_diff(domain.min) >= MAX_SPAN {
            return self.remove_from_set(x, &value.into());
        }
        let at = match domain.shape() {
            _ if value == domain.min => return self.cut_below(x, value + 1),
            _ if value == domain.max => return self.cut_above(x, value - 1),
            Shape::Bitset(at) if at >= self.floor.words => at,
            _ => self.copy_to_bitset(x),
        };
        let offset = (value - self.words[at] as i64) as usize;
        self.words[at + 1 + offset / 64] &= !(1 << (offset % 64));
        self.commit(x, domain.min, domain.max, Shape::Bitset(at), Events::HOLE);
        Ok(())
    }

    fn copy_to_bitset(&mut self, x: Var) -> usize {
        let (at, domain) = (self.words.len(), *self.get(x));
        self.words.push(domain.min as u64);
        for start in (domain.min..=domain.max).step_by(64) {
            self.words.push(self.wide_window(x, start));
        }
        self.words.push(0);
        at
    }

    /// Lays out intervals with small bounds that span less than [`MAX_SPAN`].
    pub(super) fn pack_intervals(&mut self, min: i64, max: i64, intervals: &[(Int, Int)]) -> Shape {
        let ranges =
            intervals.iter().filter_map(|(low, high)| Some((low.to_i64()?, high.to_i64()?)));
        if max - min < 64 {
            return Shape::Mask(
                ranges.fold(0, |mask, (low, high)| mask | range_window(low, high, min)),
            );
        }
        let at = self.words.len();
        self.words.push(min as u64);
        self.words.resize(at + 3 + (max - min) as usize / 64, 0);
        for (low, high) in ranges {
            for word in (low - min) / 64..=(high - min) / 64 {
                self.words[at + 1 + word as usize] |= range_window(low, high, min + 64 * word);
            }
        }
        Shape::Bitset(at)
    }
}
