//! One variable's domain: 32 bytes that are copied whole onto the trail.

use std::hint::select_unpredictable;
use std::ops::{BitAnd, BitOr, BitOrAssign};

/// Bounds up to this magnitude are held in place, so that a sum of two never overflows.
pub const SMALL: i64 = (1 << 62) - 1;

/// Kinds of change to a domain.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Events(u8);

impl Events {
    pub const NONE: Events = Events(0);
    pub const FIXED: Events = Events(1);
    pub const MIN: Events = Events(2);
    pub const MAX: Events = Events(4);
    /// A value between the bounds went.
    pub const HOLE: Events = Events(8);
    /// Any change at all, for the journal.
    pub(super) const TOUCHED: Events = Events(16);
    pub const BOUNDS: Events = Events(1 | 2 | 4);
    pub const DOMAIN: Events = Events(1 | 2 | 4 | 8);

    #[inline(always)]
    pub fn any(self) -> bool {
        self.0 != 0
    }

    #[inline(always)]
    pub fn when(self, condition: bool) -> Events {
        Events(self.0 * u8::from(condition))
    }
}

impl BitOr for Events {
    type Output = Events;

    #[inline(always)]
    fn bitor(self, other: Events) -> Events {
        Events(self.0 | other.0)
    }
}

impl BitOrAssign for Events {
    #[inline(always)]
    fn bitor_assign(&mut self, other: Events) {
        self.0 |= other.0;
    }
}

impl BitAnd for Events {
    type Output = Events;

    #[inline(always)]
    fn bitand(self, other: Events) -> Events {
        Events(self.0 & other.0)
    }
}

/// Which values between the bounds belong.
#[derive(Clone, Copy)]
pub enum Shape {
    /// Bit `i` stands for `min + i`. Every small domain that spans at most 64 values is a mask.
    Mask(u64),
    /// All of them. `i64::MIN` and `i64::MAX` stand for the infinities.
    Range,
    /// The bitset at this index of the word arena.
    Bitset(usize),
    /// The set at this index of the set arena. A bound beyond [`SMALL`] is only a stand-in.
    Set(usize),
}

impl Shape {
    /// A mask holds its minimum and so is odd, which leaves the even numbers for the rest.
    #[inline(always)]
    pub fn pack(self) -> u64 {
        match self {
            Shape::Mask(mask) => mask,
            Shape::Range => 0,
            Shape::Bitset(at) => (at as u64) << 3 | 2,
            Shape::Set(at) => (at as u64) << 3 | 4,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Domain {
    pub min: i64,
    pub max: i64,
    pub(super) packed_shape: u64,
    /// The level at which this state may be overwritten without going on the trail.
    pub(super) level: u32,
    /// The events that some constraint waits for.
    pub(super) watched: Events,
    /// The events that have not yet been passed on.
    pub(super) pending: Events,
}

impl Domain {
    #[inline(always)]
    pub fn shape(&self) -> Shape {
        match self.packed_shape {
            mask if mask & 1 == 1 => Shape::Mask(mask),
            0 => Shape::Range,
            packed if packed & 2 != 0 => Shape::Bitset((packed >> 3) as usize),
            packed => Shape::Set((packed >> 3) as usize),
        }
    }

    /// Whether both bounds are exact and at most `limit` in magnitude.
    #[inline(always)]
    pub fn is_within(&self, limit: i64) -> bool {
        self.min >= -limit && self.max <= limit
    }
}

/// The bits `0..=last`, for `last` under 64.
#[inline(always)]
pub fn bits_through(last: i64) -> u64 {
    u64::MAX >> (63 - last)
}

/// `bits` moved up by `distance`, or down if that is negative.
#[inline(always)]
pub fn shifted(bits: u64, distance: i64) -> u64 {
    // Which way it goes cannot be predicted.
    let far = distance.unsigned_abs();
    if far < 64 { select_unpredictable(distance < 0, bits >> far, bits << far) } else { 0 }
}

/// The positions of the set bits, rising.
pub fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let position = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        position
    })
}
