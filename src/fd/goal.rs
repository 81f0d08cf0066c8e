//! How a constraint describes itself: the goal that would post it again.

use super::{Int, IntSet, Var};

/// A shallow tree, named as in library(clpfd).
#[derive(Clone, Debug, PartialEq)]
pub enum Goal {
    Var(Var),
    Int(Int),
    /// Written as in `X in 1..3\/5`.
    Set(IntSet),
    List(Vec<Goal>),
    Apply(&'static str, Vec<Goal>),
    /// Operands joined by `+`, kept flat because sums are long.
    Sum(Vec<Goal>),
}

impl Goal {
    pub fn infix(left: impl Into<Goal>, name: &'static str, right: impl Into<Goal>) -> Goal {
        Goal::Apply(name, vec![left.into(), right.into()])
    }

    pub fn list<T: Into<Goal> + Clone>(items: &[T]) -> Goal {
        Goal::List(items.iter().cloned().map(Into::into).collect())
    }

    /// `x + offset`, or plain `x`.
    pub fn shifted(x: Var, offset: i64) -> Goal {
        if offset == 0 { x.into() } else { Goal::infix(x, "+", offset) }
    }
}

impl From<Var> for Goal {
    fn from(x: Var) -> Goal {
        Goal::Var(x)
    }
}

impl From<i64> for Goal {
    fn from(value: i64) -> Goal {
        Goal::Int(value.into())
    }
}

impl From<Int> for Goal {
    fn from(value: Int) -> Goal {
        Goal::Int(value)
    }
}
