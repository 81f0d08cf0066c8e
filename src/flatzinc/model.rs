//! What a file says: variables, constraints, a goal, and what to show.

use std::ops::Range;
use std::rc::Rc;

use foldhash::HashMap;

use super::Fault;
use super::output::Output;
use crate::fd::learn::Stage;
use crate::fd::{Int, IntSet, Primitive, Snapshot, Var};

/// What is kept for a variable and for a constraint, here and while the learner is built.
const BYTES_A_VARIABLE: usize = 400;
const BYTES_A_CONSTRAINT: usize = 300;

/// An expression, with its names looked up.
#[derive(Clone)]
pub enum Value<'a> {
    Bool(bool),
    Int(i64),
    Flag(Var),
    Var(Var),
    Range(i64, i64),
    Set(Rc<IntSet>),
    Array(Rc<[Value<'a>]>),
    Annotation(Rc<Call<'a>>),
    /// A float or a string.
    Other,
}

/// A constraint or an annotation, as it is written.
pub struct Call<'a> {
    pub name: &'a str,
    /// That of the name.
    pub span: Range<usize>,
    pub arguments: Vec<Value<'a>>,
}

impl Value<'_> {
    pub fn as_set(&self) -> Option<IntSet> {
        let end = |end: i64| match end {
            i64::MAX => Int::Infinity,
            _ if end == -i64::MAX => Int::NegativeInfinity,
            _ => end.into(),
        };
        match self {
            &Value::Range(min, max) => Some(IntSet::range(end(min), end(max))),
            Value::Set(set) => Some(IntSet::clone(set)),
            _ => None,
        }
    }
}

#[derive(Default)]
pub struct Model<'a> {
    /// Its variables are numbered in order.
    pub snapshot: Snapshot,
    /// Where each variable and each constraint comes from.
    pub variable_spans: Vec<Range<usize>>,
    pub constraint_spans: Vec<Range<usize>>,
    /// Where what is now added comes from.
    pub span: Range<usize>,
    constants: HashMap<i64, Var>,
    /// Whether a domain would be empty. It is then left as it was.
    pub is_refuted: bool,
    pub objective: Option<Objective>,
    pub outputs: Vec<Output<'a>>,
    pub stages: Vec<Stage>,
    pub suggestions: Vec<(Var, i64)>,
    /// The search annotations that are not followed.
    pub unfollowed: Vec<Fault>,
    /// About how much memory it takes.
    pub bytes: usize,
}

#[derive(Clone, Copy)]
pub struct Objective {
    /// It is to be least.
    pub cost: Var,
    /// It is the cost, or the cost's negative.
    pub stated: Var,
}

impl Model<'_> {
    pub fn domain(&self, x: Var) -> &IntSet {
        &self.snapshot.domains[x.index()]
    }

    pub fn variable(&mut self, mut domain: IntSet) -> Var {
        if domain.is_empty() {
            (self.is_refuted, domain) = (true, range(0, 0));
        }
        let x = Var::from_index(self.variable_spans.len());
        self.bytes += BYTES_A_VARIABLE + 2 * domain.memory_bytes();
        self.variable_spans.push(self.span.clone());
        self.snapshot.domains.insert(x, domain);
        x
    }

    /// One whose bounds are inferred once all constraints are there.
    pub fn unbounded(&mut self) -> Var {
        self.variable(IntSet::default().complement())
    }

    pub fn constant(&mut self, value: i64) -> Var {
        if let Some(&x) = self.constants.get(&value) {
            return x;
        }
        let x = self.variable(range(value, value));
        *self.constants.entry(value).or_insert(x)
    }

    pub fn value(&self, x: Var) -> Option<i64> {
        let domain = self.domain(x);
        domain.min().to_i64().filter(|_| domain.min() == domain.max())
    }

    pub fn restrict(&mut self, x: Var, allowed: &IntSet) {
        match self.domain(x).intersection(allowed) {
            domain if domain.is_empty() => self.is_refuted = true,
            domain => {
                self.bytes += domain.memory_bytes().saturating_sub(self.domain(x).memory_bytes());
                self.snapshot.domains[x.index()] = domain;
            }
        }
    }

    pub fn post(&mut self, constraint: Primitive) {
        self.bytes += BYTES_A_CONSTRAINT;
        self.constraint_spans.push(self.span.clone());
        self.snapshot.constraints.push(constraint);
    }
}

pub fn range(min: i64, max: i64) -> IntSet {
    IntSet::range(min.into(), max.into())
}
