//! Reading a comparison as a sum, where it is one.

use foldhash::fast::FixedState;
use indexmap::IndexMap;

use crate::fd::{Binary, Comparison, Condition, Constraint, Int, Relation, Token, Unary, Var};

/// No weight or constant is greater in magnitude.
const LARGEST: i64 = 1 << 48;

/// The weighted sum of distinct variables, compared with `constant`.
pub struct Linear {
    pub terms: Vec<(i64, Var)>,
    pub comparison: Comparison,
    pub constant: i64,
}

impl Linear {
    /// A variable that has a `value` counts as that.
    pub fn of(constraint: &Constraint, value: impl Fn(Var) -> Option<Int>) -> Option<Linear> {
        let Constraint::Compare(left, relation, right) = constraint else { return None };
        let (comparison, gap, sides) = match relation {
            Relation::Equal => (Comparison::Equal, 0, [left, right]),
            Relation::NotEqual => (Comparison::NotEqual, 0, [left, right]),
            Relation::LessEqual => (Comparison::AtMost, 0, [left, right]),
            Relation::Less => (Comparison::AtMost, 1, [left, right]),
            Relation::GreaterEqual => (Comparison::AtMost, 0, [right, left]),
            Relation::Greater => (Comparison::AtMost, 1, [right, left]),
        };
        let mut stack = Stack::default();
        for token in sides.into_iter().flatten().chain([&Token::Binary(Binary::Subtract)]) {
            stack.apply(token, &value)?;
        }
        let mut weights = IndexMap::<Var, i64, FixedState>::default();
        for (weight, x) in stack.terms {
            let sum = weights.entry(x).or_default();
            *sum = fitting(Some(*sum + weight))?;
        }
        let terms = weights.into_iter().filter(|it| it.1 != 0).map(|(x, weight)| (weight, x));
        Some(Linear {
            terms: terms.collect(),
            comparison,
            constant: -stack.operands.pop()?.1 - gap,
        })
    }

    pub fn into_condition(self) -> Condition {
        let Linear { terms, comparison, constant } = self;
        Condition::Linear { terms, comparison, constant }
    }
}

fn fitting(value: Option<i64>) -> Option<i64> {
    value.filter(|value| (-LARGEST..=LARGEST).contains(value))
}

/// The terms of each operand lie together, so that adding two costs nothing.
#[derive(Default)]
struct Stack {
    terms: Vec<(i64, Var)>,
    /// Where each operand's terms start, and its constant.
    operands: Vec<(usize, i64)>,
}

impl Stack {
    fn apply(&mut self, token: &Token, value: impl Fn(Var) -> Option<Int>) -> Option<()> {
        let end = self.terms.len();
        match token {
            Token::Int(value) => self.operands.push((end, fitting(value.to_i64())?)),
            Token::Var(x) => {
                let value = value(*x);
                self.terms.extend(value.is_none().then_some((1, *x)));
                self.operands.push((end, fitting(value.map_or(Some(0), |it| it.to_i64()))?));
            }
            Token::Unary(Unary::Negate) => self.scale(-1)?,
            Token::Binary(operation @ (Binary::Add | Binary::Subtract)) => {
                self.scale(if *operation == Binary::Add { 1 } else { -1 })?;
                let (right, left) = (self.operands.pop()?, self.operands.last_mut()?);
                left.1 = fitting(Some(left.1 + right.1))?;
            }
            Token::Binary(Binary::Multiply) => {
                let (right, left) = (self.operands.pop()?, self.operands.pop()?);
                let (factor, other) = if right.0 == end { (right, left) } else { (left, right) };
                (right.0 == end || left.0 == right.0).then_some(())?;
                self.operands.push((left.0, other.1));
                self.scale(factor.1)?;
            }
            Token::Unary(_) | Token::Binary(_) => return None,
        }
        Some(())
    }

    fn scale(&mut self, factor: i64) -> Option<()> {
        let (start, constant) = self.operands.last_mut()?;
        let terms = self.terms[*start..].iter_mut().take_while(|_| factor != 1);
        for number in terms.map(|term| &mut term.0).chain([constant]) {
            *number = fitting(number.checked_mul(factor))?;
        }
        Some(())
    }
}
