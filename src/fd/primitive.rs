//! Live constraints as plain values: the one export that answers and the learner both read.

use std::sync::Arc;

use super::{Binary, Comparison, Global, Int, IntSet, Literal, Rows, Task, Unary, Var};

/// A constraint in the form that posting has brought it to. Each means what its [`Constraint`]
/// does, and relies on the domains that posting it leaves.
///
/// [`Constraint`]: super::Constraint
#[derive(Clone, Debug)]
pub enum Primitive {
    Holds(Condition),
    /// The literal is true exactly when the condition holds.
    Reified(Condition, Literal),
    /// `abs(x - y) >= least`.
    Distance {
        x: Var,
        y: Var,
        least: Int,
    },
    /// `z = operation(x)`.
    Unary {
        operation: Unary,
        x: Var,
        z: Var,
    },
    /// `z = x operation y`.
    Binary {
        operation: Binary,
        x: Var,
        y: Var,
        z: Var,
    },
    AllDifferent(Vec<Var>),
    AllDistinct(Vec<Var>),
    Element {
        index: Var,
        items: Vec<Var>,
        value: Var,
    },
    Table(Vec<Var>, Arc<Rows>),
    Cardinality {
        vars: Vec<Var>,
        counts: Vec<(Int, Var)>,
    },
    Circuit(Vec<Var>),
    /// The first list is at most the second in dictionary order.
    Lex(Vec<Var>, Vec<Var>),
    Serialized(Vec<(Var, Var)>),
    Cumulative {
        tasks: Vec<Task>,
        limit: Var,
    },
    Global(Global),
}

/// A constraint that can be negated.
#[derive(Clone, Debug)]
pub enum Condition {
    /// The weighted sum, compared with `constant`.
    Linear {
        terms: Vec<(i64, Var)>,
        comparison: Comparison,
        constant: i64,
    },
    /// `x + offset =< y`.
    LessEqual {
        x: Var,
        offset: i64,
        y: Var,
    },
    /// `x \= y + offset`.
    NotEqual {
        x: Var,
        y: Var,
        offset: i64,
    },
    /// `y = offset + x`, or if mirrored `y = offset - x`.
    Offset {
        x: Var,
        mirrored: bool,
        offset: i64,
        y: Var,
    },
    Equals(Var, i64),
    In(Var, IntSet),
    Or(Vec<Literal>),
    Equivalent(Literal, Literal),
}

impl Primitive {
    /// Its variables, each as often as it occurs.
    pub fn vars(&self) -> Vec<Var> {
        match self {
            Primitive::Holds(condition) => condition.vars(),
            Primitive::Reified(condition, truth) => [condition.vars(), vec![truth.var]].concat(),
            Primitive::Distance { x, y, .. } | Primitive::Unary { x, z: y, .. } => vec![*x, *y],
            Primitive::Binary { x, y, z, .. } => vec![*x, *y, *z],
            Primitive::AllDifferent(vars)
            | Primitive::AllDistinct(vars)
            | Primitive::Table(vars, _)
            | Primitive::Circuit(vars) => vars.clone(),
            Primitive::Element { index, items, value } => [&[*index, *value], &items[..]].concat(),
            Primitive::Cardinality { vars, counts } => {
                vars.iter().copied().chain(counts.iter().map(|&(_, count)| count)).collect()
            }
            Primitive::Lex(xs, ys) => [&xs[..], ys].concat(),
            Primitive::Serialized(tasks) => {
                tasks.iter().flat_map(|&(start, duration)| [start, duration]).collect()
            }
            Primitive::Cumulative { tasks, limit } => {
                tasks.iter().flat_map(Task::vars).chain([*limit]).collect()
            }
            Primitive::Global(global) => global.vars(),
        }
    }
}

impl Condition {
    pub fn vars(&self) -> Vec<Var> {
        match self {
            Condition::Linear { terms, .. } => terms.iter().map(|&(_, x)| x).collect(),
            Condition::LessEqual { x, y, .. }
            | Condition::NotEqual { x, y, .. }
            | Condition::Offset { x, y, .. } => vec![*x, *y],
            Condition::Equals(x, _) | Condition::In(x, _) => vec![*x],
            Condition::Or(literals) => literals.iter().map(|literal| literal.var).collect(),
            Condition::Equivalent(a, b) => vec![a.var, b.var],
        }
    }
}
