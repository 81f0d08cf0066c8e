//! What can be posted. Expressions and formulas are flat, so that no depth of nesting recurses.

use std::sync::Arc;

use super::{Binary, Int, IntSet, Rows, Unary, Var};

#[derive(Clone, Debug)]
pub enum Constraint {
    In(Vec<Var>, IntSet),
    Fix(Var, Int),
    /// The two are one variable from now on, known as `kept`.
    Alias {
        kept: Var,
        dropped: Var,
    },
    Compare(Expression, Relation, Expression),
    Holds(Formula),
    AllDifferent(Vec<Var>),
    AllDistinct(Vec<Var>),
    /// `value` is the item at `index`, counting from 1.
    Element {
        index: Var,
        items: Vec<Var>,
        value: Var,
    },
    Table(Vec<Var>, Arc<Rows>),
    /// Each of `vars` is one of the keys, and each key occurs as often as its count says.
    Cardinality {
        vars: Vec<Var>,
        counts: Vec<(Int, Var)>,
        by_matching: bool,
    },
    /// The successors, counting from 1, form one cycle.
    Circuit(Vec<Var>),
    /// Lists of one length, each at most the next in dictionary order.
    LexChain(Vec<Vec<Var>>),
    /// Tasks, each a start and a fixed duration, that do not overlap.
    Serialized(Vec<(Var, Var)>),
    /// Tasks that together never use more than the fixed `limit`.
    Cumulative {
        tasks: Vec<Task>,
        limit: Var,
    },
    /// `flag` becomes 1 when `x` next loses a value. It rules nothing out.
    Watch {
        x: Var,
        flag: Var,
    },
}

impl Constraint {
    /// Shows each variable, as often as it occurs, and lets it be renamed.
    pub fn visit(&mut self, see: &mut impl FnMut(&mut Var)) {
        fn in_tokens(sides: [&mut Expression; 2], see: &mut impl FnMut(&mut Var)) {
            for token in sides.into_iter().flatten() {
                if let Token::Var(x) = token {
                    see(x);
                }
            }
        }
        use Constraint::*;
        match self {
            In(vars, _)
            | AllDifferent(vars)
            | AllDistinct(vars)
            | Table(vars, _)
            | Circuit(vars) => vars.iter_mut().for_each(see),
            Fix(x, _) => see(x),
            Alias { kept: x, dropped: y } | Watch { x, flag: y } => {
                [x, y].into_iter().for_each(see)
            }
            Compare(left, _, right) => in_tokens([left, right], see),
            Holds(formula) => formula.iter_mut().for_each(|part| match part {
                Proposition::Boolean(x) | Proposition::In(x, _) => see(x),
                Proposition::Compare(left, _, right) => in_tokens([left, right], see),
                Proposition::Not(_) | Proposition::Connect(..) => {}
            }),
            Element { index, items, value } => items.iter_mut().chain([index, value]).for_each(see),
            Cardinality { vars, counts, .. } => {
                vars.iter_mut().chain(counts.iter_mut().map(|it| &mut it.1)).for_each(see)
            }
            LexChain(lists) => lists.iter_mut().flatten().for_each(see),
            Serialized(tasks) => {
                tasks.iter_mut().flat_map(|it| [&mut it.0, &mut it.1]).for_each(see)
            }
            Cumulative { tasks, limit } => {
                for Task { start, duration, end, usage } in tasks {
                    [start, duration, end, usage].into_iter().for_each(&mut *see);
                }
                see(limit);
            }
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Task {
    pub start: Var,
    pub duration: Var,
    pub end: Var,
    pub usage: Var,
}

impl Task {
    pub fn vars(&self) -> [Var; 4] {
        [self.start, self.duration, self.end, self.usage]
    }
}

/// Tokens in postfix order.
pub type Expression = Vec<Token>;

#[derive(Clone, Debug)]
pub enum Token {
    Int(Int),
    Var(Var),
    Unary(Unary),
    Binary(Binary),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Equal,
    NotEqual,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
}

impl Relation {
    pub const ALL: [Relation; 6] = {
        use Relation::*;
        [Equal, NotEqual, Less, LessEqual, Greater, GreaterEqual]
    };

    pub fn name(self) -> &'static str {
        match self {
            Relation::Equal => "#=",
            Relation::NotEqual => "#\\=",
            Relation::Less => "#<",
            Relation::LessEqual => "#=<",
            Relation::Greater => "#>",
            Relation::GreaterEqual => "#>=",
        }
    }

    pub fn negated(self) -> Relation {
        match self {
            Relation::Equal => Relation::NotEqual,
            Relation::NotEqual => Relation::Equal,
            Relation::Less => Relation::GreaterEqual,
            Relation::LessEqual => Relation::Greater,
            Relation::Greater => Relation::LessEqual,
            Relation::GreaterEqual => Relation::Less,
        }
    }

    pub fn holds<T: Ord>(self, left: &T, right: &T) -> bool {
        match self {
            Relation::Equal => left == right,
            Relation::NotEqual => left != right,
            Relation::Less => left < right,
            Relation::LessEqual => left <= right,
            Relation::Greater => left > right,
            Relation::GreaterEqual => left >= right,
        }
    }
}

/// Propositions that refer to later ones by position. The first is the whole.
pub type Formula = Vec<Proposition>;

#[derive(Clone, Debug)]
pub enum Proposition {
    /// A variable that is 0 or 1.
    Boolean(Var),
    In(Var, IntSet),
    /// False where either side is undefined, as in a division by zero.
    Compare(Expression, Relation, Expression),
    Not(usize),
    Connect(usize, Connective, usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Connective {
    And,
    Or,
    Xor,
    Implies,
    Equivalent,
}
