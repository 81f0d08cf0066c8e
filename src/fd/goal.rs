//! How a constraint is written: the goal that would post it again.

use super::domains::Domains;
use super::post::Sum;
use super::{Binary, Comparison, Condition, Int, IntSet, Literal, Primitive, Relation, Task, Var};

/// A shallow tree, named as in library(clpfd).
#[derive(Clone, Debug, PartialEq)]
pub enum Goal {
    Var(Var),
    Int(Int),
    /// Written as in `X in 1..3\/5`.
    Set(IntSet),
    List(Vec<Goal>),
    Compare(Relation, Box<[Goal; 2]>),
    Apply(&'static str, Vec<Goal>),
    /// Operands joined by `+`, kept flat because sums are long.
    Sum(Vec<Goal>),
}

impl Goal {
    pub fn membership(x: Var, set: IntSet) -> Goal {
        infix(x, "in", Goal::Set(set))
    }

    fn negated(self) -> Goal {
        match self {
            Goal::Compare(relation, sides) => Goal::Compare(relation.negated(), sides),
            other => Goal::Apply("#\\", vec![other]),
        }
    }

    /// The goal that this one has the truth value of `truth`.
    fn having(self, truth: Literal, domains: &Domains) -> Goal {
        match truth.value(domains) {
            Some(true) => self,
            Some(false) => self.negated(),
            None if truth.negated => infix(self.negated(), "#<==>", truth.var),
            None => infix(self, "#<==>", truth.var),
        }
    }
}

fn infix(left: impl Into<Goal>, name: &'static str, right: impl Into<Goal>) -> Goal {
    Goal::Apply(name, vec![left.into(), right.into()])
}

fn compare(left: impl Into<Goal>, relation: Relation, right: impl Into<Goal>) -> Goal {
    Goal::Compare(relation, Box::new([left.into(), right.into()]))
}

fn list<T: Into<Goal>>(items: impl IntoIterator<Item = T>) -> Goal {
    Goal::List(items.into_iter().map(Into::into).collect())
}

/// `x + offset`, or plain `x`.
fn shifted(x: Var, offset: i64) -> Goal {
    if offset == 0 { x.into() } else { infix(x, "+", offset) }
}

impl Primitive {
    pub(super) fn into_goal(self, domains: &Domains) -> Goal {
        let apply = Goal::Apply;
        match self {
            Primitive::Holds(condition) => condition.into_goal(domains),
            Primitive::Reified(Condition::Or(parts), truth)
                if let [a, b] = parts[..]
                    && a.negated
                    && b.negated =>
            {
                infix(!a, "#/\\", !b).having(!truth, domains)
            }
            Primitive::Reified(condition, truth) => {
                condition.into_goal(domains).having(truth, domains)
            }
            Primitive::Distance { x, y, least } => {
                compare(apply("abs", vec![infix(x, "-", y)]), Relation::GreaterEqual, least)
            }
            Primitive::Unary { operation, x, z } => {
                compare(z, Relation::Equal, apply(operation.name(), vec![x.into()]))
            }
            Primitive::Binary { operation, x, y, z } => {
                let term = infix(x, operation.name(), y);
                if operation.divides() || matches!(operation, Binary::Multiply | Binary::Power) {
                    compare(term, Relation::Equal, z)
                } else {
                    compare(z, Relation::Equal, term)
                }
            }
            Primitive::AllDifferent(vars) => apply("all_different", vec![list(vars)]),
            Primitive::AllDistinct(vars) => apply("all_distinct", vec![list(vars)]),
            Primitive::Element { index, items, value } => {
                apply("element", vec![index.into(), list(items), value.into()])
            }
            Primitive::Table(vars, rows) => {
                let fitting = rows.iter().filter(|row| {
                    row.clone().zip(&vars).all(|(value, &x)| domains.contains(x, value))
                });
                let fitting = list(fitting.map(|row| list(row.cloned())));
                apply("tuples_in", vec![list([list(vars)]), fitting])
            }
            Primitive::Cardinality { vars, counts } => {
                let pairs = counts.into_iter().map(|(key, count)| infix(key, "-", count));
                apply("global_cardinality", vec![list(vars), list(pairs)])
            }
            Primitive::Circuit(successors) => apply("circuit", vec![list(successors)]),
            Primitive::Lex(xs, ys) => apply("lex_chain", vec![list([list(xs), list(ys)])]),
            Primitive::Serialized(tasks) => {
                let (starts, durations): (Vec<Var>, Vec<Var>) = tasks.into_iter().unzip();
                apply("serialized", vec![list(starts), list(durations)])
            }
            Primitive::Cumulative { tasks, limit } => {
                let task = |(task, number): (&Task, i64)| {
                    let parts = task.vars().map(Goal::from).into_iter().chain([number.into()]);
                    apply("task", parts.collect())
                };
                let options = list([apply("limit", vec![limit.into()])]);
                apply("cumulative", vec![list(tasks.iter().zip(1..).map(task)), options])
            }
            Primitive::Global(_) => unreachable!("the store has none"),
        }
    }
}

impl Condition {
    fn into_goal(self, domains: &Domains) -> Goal {
        use Relation::*;
        match self {
            Condition::Linear { terms, comparison, constant } => {
                linear(Sum::new(terms, -constant), comparison, domains)
            }
            Condition::LessEqual { x, offset: 0, y } => compare(y, GreaterEqual, x),
            Condition::LessEqual { x, offset, y } => compare(x, LessEqual, shifted(y, -offset)),
            Condition::NotEqual { x, y, offset: offset @ 0.. } => {
                compare(x, NotEqual, shifted(y, offset))
            }
            Condition::NotEqual { x, y, offset } => compare(y, NotEqual, shifted(x, -offset)),
            Condition::Offset { x, mirrored, offset, y } => match (mirrored, offset) {
                (true, _) => compare(infix(x, "+", y), Equal, offset),
                (false, 0..) => compare(shifted(x, offset), Equal, y),
                (false, _) => compare(shifted(y, -offset), Equal, x),
            },
            Condition::Equals(x, value) => compare(x, Equal, value),
            Condition::In(x, set) => Goal::membership(x, set),
            Condition::Or(parts) => match parts[..] {
                [a, b] if a.negated => infix(!a, "#==>", b),
                _ => {
                    let either = |a, b| infix(a, "#\\/", b);
                    parts.into_iter().map(Goal::from).reduce(either).unwrap_or(0.into())
                }
            },
            Condition::Equivalent(a, b) => infix(a, "#<==>", b),
        }
    }
}

/// The comparison of `sum` with 0, written with positive coefficients on both sides.
fn linear(mut sum: Sum, comparison: Comparison, domains: &Domains) -> Goal {
    sum.simplify(domains);
    let side = |sign: i64| {
        let terms = sum.terms.iter().filter(|(factor, _)| factor.signum() == sign);
        let terms = terms.map(|(factor, x)| {
            let weight = factor.clone().abs();
            if weight == Int::ONE { (*x).into() } else { infix(weight, "*", *x) }
        });
        let constant = (sum.constant.signum() == sign).then(|| sum.constant.clone().abs().into());
        terms.chain(constant).collect::<Vec<_>>()
    };
    let (left, right) = (side(1), side(-1));
    let is_lone = |side: &[Goal]| matches!(side, [] | [Goal::Var(_) | Goal::Int(_)]);
    let (left, relation, right) = match comparison {
        Comparison::Equal if is_lone(&left) && !is_lone(&right) => (right, Relation::Equal, left),
        Comparison::Equal => (left, Relation::Equal, right),
        Comparison::NotEqual => (left, Relation::NotEqual, right),
        Comparison::AtMost if matches!(left[..], [] | [Goal::Int(_)]) => {
            (right, Relation::GreaterEqual, left)
        }
        Comparison::AtMost => (left, Relation::LessEqual, right),
    };
    compare(Goal::Sum(left), relation, Goal::Sum(right))
}

impl From<Var> for Goal {
    fn from(x: Var) -> Goal {
        Goal::Var(x)
    }
}

impl From<Literal> for Goal {
    fn from(literal: Literal) -> Goal {
        let plain = Goal::Var(literal.var);
        if literal.negated { plain.negated() } else { plain }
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
