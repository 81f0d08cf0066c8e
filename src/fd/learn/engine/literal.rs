//! What the learner reasons in. Every fact is a lower bound: `x =< 4` is `-x >= -4`, and a Boolean
//! is an integer from 0 to 1.

use std::ops::{Add, Neg, Not, Sub};

/// A variable or its negative.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Side(u32);

/// How many bits of a [`Lit`] name its side. The others hold its bound.
pub const SIDE_BITS: u32 = 26;
const SIDE_MASK: i64 = (1 << SIDE_BITS) - 1;

/// No variable has a value of greater magnitude.
pub const LARGEST: i64 = 1 << 36;

impl Side {
    /// The variable that is always 0.
    pub const ZERO: Side = Side(0);

    #[inline(always)]
    pub fn of(variable: usize) -> Side {
        Side(2 * variable as u32)
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        self.0 as usize
    }

    #[inline(always)]
    pub fn variable(self) -> usize {
        self.index() / 2
    }

    #[inline(always)]
    pub fn is_negative(self) -> bool {
        self.0 & 1 == 1
    }

    /// A bound far outside every domain is moved nearer, which changes no truth.
    #[inline(always)]
    pub fn at_least(self, bound: i64) -> Lit {
        let above = bound.clamp(-LARGEST - 1, LARGEST + 2) - 1;
        Lit(above << SIDE_BITS | i64::from(self.0))
    }

    #[inline(always)]
    pub fn at_most(self, bound: i64) -> Lit {
        (-self).at_least(-bound)
    }
}

impl Neg for Side {
    type Output = Side;

    #[inline(always)]
    fn neg(self) -> Side {
        Side(self.0 ^ 1)
    }
}

/// `side >= bound`, packed so that of two on one side the stronger is the greater.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Lit(pub(super) i64);

impl Lit {
    pub const TRUE: Lit = Lit(-1 << SIDE_BITS);
    pub const FALSE: Lit = Lit(1);
    /// Weaker than any, on whichever side.
    pub(super) const NONE: Lit = Lit(i64::MIN);

    pub fn constant(truth: bool) -> Lit {
        if truth { Lit::TRUE } else { Lit::FALSE }
    }

    #[inline(always)]
    pub fn side(self) -> Side {
        Side((self.0 & SIDE_MASK) as u32)
    }

    #[inline(always)]
    pub fn bound(self) -> i64 {
        (self.0 >> SIDE_BITS) + 1
    }

    pub fn negated_if(self, negate: bool) -> Lit {
        if negate { !self } else { self }
    }
}

impl Not for Lit {
    type Output = Lit;

    #[inline(always)]
    fn not(self) -> Lit {
        Lit(self.0 ^ (!SIDE_MASK | 1))
    }
}

impl std::fmt::Debug for Lit {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let (variable, bound) = (self.side().variable(), self.bound());
        if self.side().is_negative() {
            write!(out, "x{variable} =< {}", -bound)
        } else {
            write!(out, "x{variable} >= {bound}")
        }
    }
}

/// `side + offset`, which needs no variable of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct View {
    pub side: Side,
    pub offset: i64,
}

impl View {
    pub fn constant(value: i64) -> View {
        View { side: Side::ZERO, offset: value }
    }

    #[inline(always)]
    pub fn at_least(self, bound: i64) -> Lit {
        self.side.at_least(bound.saturating_sub(self.offset))
    }

    #[inline(always)]
    pub fn at_most(self, bound: i64) -> Lit {
        (-self).at_least(bound.saturating_neg())
    }
}

impl From<Side> for View {
    #[inline(always)]
    fn from(side: Side) -> View {
        View { side, offset: 0 }
    }
}

impl Neg for View {
    type Output = View;

    #[inline(always)]
    fn neg(self) -> View {
        View { side: -self.side, offset: -self.offset }
    }
}

impl Add<i64> for View {
    type Output = View;

    #[inline(always)]
    fn add(self, shift: i64) -> View {
        View { offset: self.offset + shift, ..self }
    }
}

impl Sub<i64> for View {
    type Output = View;

    #[inline(always)]
    fn sub(self, shift: i64) -> View {
        self + -shift
    }
}
