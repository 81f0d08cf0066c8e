//! The finite-domain solver. It knows no Prolog: constraints come in as [`Constraint`]s through
//! [`Store::post`], and go back out as [`Primitive`]s.

mod agenda;
pub mod blame;
mod collect;
mod constraint;
mod domains;
mod edges;
mod global;
mod goal;
mod int;
pub mod learn;
mod number;
mod operation;
mod post;
mod primitive;
mod propagators;
mod queue;
mod search;
mod set;
mod snapshot;
mod store;
#[cfg(test)]
mod tests;

pub use constraint::{
    Connective, Constraint, Expression, Formula, Proposition, Relation, Task, Token,
};
pub use domains::Var;
pub use global::{Automaton, Global, Quota};
pub use goal::Goal;
pub use int::Int;
pub use operation::{Binary, Unary};
pub use primitive::{Condition, Primitive};
pub use propagators::{Comparison, Literal, Rows};
pub use search::{
    Branching, Choice, Event, Objective, Observer, Operand, Optimum, Order, Pace, Progress,
    Restriction, Search, Selection, Strategy, Waiting,
};
pub use set::IntSet;
pub use snapshot::Snapshot;
pub use store::{Store, Tally};

/// Why the solver gave up. Only `Conflict` says anything about the solutions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// The constraints have no solution.
    Conflict,
    /// The [`Poll`] asked to stop.
    Interrupted,
    /// An integer would be too large to hold.
    TooLarge,
}

pub type Outcome<T = ()> = Result<T, Stop>;

/// Asked now and then, during long work, whether to go on.
pub type Poll<'a> = &'a mut dyn FnMut(&Store) -> bool;

/// A conflict unless `condition` holds.
#[inline]
fn require(condition: bool) -> Outcome {
    if condition { Ok(()) } else { Err(Stop::Conflict) }
}
