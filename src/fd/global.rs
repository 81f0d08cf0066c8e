//! Constraints that the learner holds and the store does not. They come from FlatZinc.

use std::sync::Arc;

use super::{Condition, IntSet, Literal, Task, Var};

/// Like a [`Primitive`](super::Primitive), each relies on its domains: positions are counted from
/// 1 and lie within their lists, and only a rectangle can have a negative size.
#[derive(Clone, Debug)]
pub enum Global {
    /// The condition holds if the literal is true.
    Implied(Condition, Literal),
    /// The weighted sum is `constant`, and each value that is left has a solution to that.
    Supported {
        terms: Vec<(i64, Var)>,
        constant: i64,
    },
    /// `value` is the greatest of `items`, or the least.
    Extremum {
        value: Var,
        items: Vec<Var>,
        is_least: bool,
    },
    /// `z = x ^ y`, rounded towards zero if `y` is negative.
    Power {
        x: Var,
        y: Var,
        z: Var,
    },
    /// Two permutations, each of which undoes the other.
    Inverse(Vec<Var>, Vec<Var>),
    /// The nodes that are not their own successors form one cycle, if there are any.
    Subcircuit(Vec<Var>),
    Quotas(Vec<Var>, Vec<Quota>),
    /// The variables spell a word that it accepts.
    Regular(Vec<Var>, Arc<Automaton>),
    /// No two tasks overlap. Unless it is strict, one of no duration may lie inside another.
    Disjunctive {
        tasks: Vec<Task>,
        is_strict: bool,
    },
    /// A cumulative in which any task may have no duration or no usage.
    Resource {
        tasks: Vec<Task>,
        limit: Var,
    },
    /// No two overlap. Unless it is strict, one of no area may lie anywhere. Each is a task along
    /// either axis, whose usage is its size along the other.
    Rectangles {
        rectangles: Vec<[Task; 2]>,
        is_strict: bool,
    },
}

/// How often a value may be taken.
#[derive(Clone, Copy, Debug)]
pub struct Quota {
    pub value: i64,
    pub least: i64,
    pub most: i64,
}

/// A deterministic one. States are counted from 1, and 0 is failure.
#[derive(Debug)]
pub struct Automaton {
    /// In rising order.
    pub symbols: Vec<i64>,
    /// For each state, the next one after each symbol.
    pub transitions: Vec<usize>,
    pub start: usize,
    pub accepting: IntSet,
}

impl Automaton {
    /// The symbols that can be read in `state`, each with the state that it leads to.
    pub fn moves(&self, state: usize) -> impl Iterator<Item = (i64, usize)> {
        let row = &self.transitions[(state - 1) * self.symbols.len()..];
        self.symbols.iter().copied().zip(row.iter().copied()).filter(|&(_, next)| next != 0)
    }

    pub fn accepts_in(&self, state: usize) -> bool {
        self.accepting.contains(&(state as i64).into())
    }
}

impl Global {
    /// Its variables, each at least as often as it occurs.
    pub(super) fn vars(&self) -> Vec<Var> {
        match self {
            Global::Implied(condition, guard) => [condition.vars(), vec![guard.var]].concat(),
            Global::Supported { terms, .. } => terms.iter().map(|&(_, x)| x).collect(),
            Global::Extremum { value, items, .. } => [&[*value], &items[..]].concat(),
            Global::Power { x, y, z } => vec![*x, *y, *z],
            Global::Inverse(xs, ys) => [&xs[..], ys].concat(),
            Global::Subcircuit(vars) | Global::Quotas(vars, _) | Global::Regular(vars, _) => {
                vars.clone()
            }
            Global::Disjunctive { tasks, .. } => tasks.iter().flat_map(Task::vars).collect(),
            Global::Resource { tasks, limit } => {
                tasks.iter().flat_map(Task::vars).chain([*limit]).collect()
            }
            Global::Rectangles { rectangles, .. } => {
                rectangles.iter().flatten().flat_map(Task::vars).collect()
            }
        }
    }
}
