//! The constraints that clauses, edges and sums would say poorly. Each explains what it prunes.

mod circuit;
mod energy;
mod function;
mod hull;
mod matching;
mod maximum;
mod no_overlap;
mod product;
mod subcircuit;
mod timetable;

pub use self::{
    circuit::Reach, circuit::Subtours, energy::Energy, function::Function, hull::Hull,
    matching::Matching, maximum::Maximum, no_overlap::NoOverlap, product::Product,
    subcircuit::Subcircuit, timetable::Timetable,
};

use super::engine::{Lit, View};

/// It uses a resource from `start` up to, but not at, `end`, which is `duration` later.
#[derive(Clone, Copy)]
pub struct Activity {
    pub start: View,
    pub duration: View,
    pub end: View,
    pub usage: View,
}

impl Activity {
    pub fn fixed(start: View, duration: i64, usage: i64) -> Activity {
        let (end, usage) = (start + duration, View::constant(usage));
        Activity { start, duration: View::constant(duration), end, usage }
    }

    /// With time running backwards, so that a rule for earliest starts also gives latest ends.
    pub fn mirrored(self) -> Activity {
        Activity { start: -self.end, end: -self.start, ..self }
    }
}

/// For each variable of a list, the values that it can take, by number, and the literal for each.
pub type Options = Vec<Vec<(usize, Lit)>>;

/// What every propagator's file needs.
mod prelude {
    pub(super) use super::super::engine::{Lit, Propagator, Step, Trail, View};
}
