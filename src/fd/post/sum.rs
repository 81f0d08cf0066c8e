//! Linear constraints: simplifying a sum, and choosing the cheapest propagator for its shape.

use foldhash::HashMap;

use crate::fd::domains::Domains;
use crate::fd::propagators::{
    Application, Comparison, Equals, LessEqual, Linear, Literal, NARROW, NotEqual, Offset, Reified,
    Times,
};
use crate::fd::{Binary, Int, Outcome, Store, Var, require};

/// Larger coefficients and constants get a variable of their own.
const MAX_COEFFICIENT: i64 = 1 << 59;

/// Up to this many terms, repeated variables are found by looking back and not by hashing.
const FEW_TERMS: usize = 16;

/// Terms and a constant, to be compared with 0.
#[derive(Clone, Debug)]
pub struct Sum {
    pub terms: Vec<(Int, Var)>,
    pub constant: Int,
}

impl Sum {
    pub fn new<C: Into<Int>>(terms: impl IntoIterator<Item = (C, Var)>, constant: i64) -> Sum {
        Sum {
            terms: terms.into_iter().map(|(factor, x)| (factor.into(), x)).collect(),
            constant: constant.into(),
        }
    }

    pub fn negated(self) -> Sum {
        Sum {
            terms: self.terms.into_iter().map(|(factor, x)| (-factor, x)).collect(),
            constant: -self.constant,
        }
    }

    /// Folds fixed variables into the constant, and joins the terms of each other variable.
    pub fn simplify(&mut self, domains: &Domains) {
        let mut places = None::<HashMap<Var, usize>>;
        for at in 0..self.terms.len() {
            let x = self.terms[at].1;
            let first = if self.terms.len() <= FEW_TERMS {
                self.terms.iter().take_while(|term| term.1 != x).count()
            } else {
                *places.get_or_insert_default().entry(x).or_insert(at)
            };
            let factor = std::mem::replace(&mut self.terms[at].0, Int::ZERO);
            match domains.value::<Int>(x) {
                Some(value) => self.constant = factor * value + &self.constant,
                None => self.terms[first].0 = factor + &self.terms[first].0,
            }
        }
        self.terms.retain(|(factor, _)| *factor != Int::ZERO);
    }
}

/// A simplified sum in machine integers: `terms` compared with `constant`.
struct Shape {
    terms: Vec<(i64, Var)>,
    constant: i64,
}

impl Shape {
    /// `x - y` compared with the constant, as `(x, y, constant)`.
    fn difference(&self) -> Option<(Var, Var, i64)> {
        let (&[(1, x), (-1, y)] | &[(-1, y), (1, x)]) = &self.terms[..] else { return None };
        (self.constant.abs() <= NARROW).then_some((x, y, self.constant))
    }

    /// Whether no integers can make the two sides equal, by divisibility.
    fn never_equal(&self) -> bool {
        let gcd = |mut a: i64, &(mut b, _): &(i64, Var)| {
            while b != 0 && a != 1 {
                (a, b) = (b.abs(), a % b);
            }
            a
        };
        self.constant.checked_rem(self.terms.iter().fold(0, gcd)).unwrap_or(self.constant) != 0
    }

    /// Whether the comparison holds, if that does not depend on the variables.
    fn truth(&self, comparison: Comparison) -> Option<bool> {
        match comparison {
            Comparison::AtMost => self.terms.is_empty().then_some(0 <= self.constant),
            _ if self.never_equal() => Some(comparison == Comparison::NotEqual),
            _ => self.terms.is_empty().then_some(comparison == Comparison::Equal),
        }
    }
}

impl Store {
    pub(in crate::fd) fn post_linear(&mut self, mut sum: Sum, comparison: Comparison) -> Outcome {
        sum.simplify(&self.domains);
        if let [(factor, x)] = &sum.terms[..] {
            return self.post_single_term(factor, *x, comparison, -sum.constant);
        }
        let shape = self.shape(sum);
        if let Some(truth) = shape.truth(comparison) {
            return require(truth);
        }
        match (comparison, shape.difference(), &shape.terms[..]) {
            (Comparison::Equal, Some((y, x, offset)), _) => {
                self.install(Offset { x, mirrored: false, offset, y })
            }
            (Comparison::NotEqual, Some((x, y, offset)), _) => {
                self.install(NotEqual { x, y, offset })
            }
            (Comparison::AtMost, Some((x, y, limit)), _) => {
                self.install(LessEqual { x, offset: -limit, y })
            }
            (Comparison::Equal, _, &[(a @ (1 | -1), x), (b, y)])
                if a == b && shape.constant.abs() <= NARROW =>
            {
                self.install(Offset { x, mirrored: true, offset: a * shape.constant, y });
            }
            (
                Comparison::Equal,
                _,
                &[(unit @ (1 | -1), z), (factor, y)] | &[(factor, y), (unit @ (1 | -1), z)],
            ) if shape.constant == 0 => {
                let x = self.constant((-unit * factor).into());
                self.install(Times(Application { operation: Binary::Multiply, x, y, z }));
            }
            _ => self.install(Linear::new(&shape.terms, comparison, shape.constant)),
        }
        Ok(())
    }

    fn post_single_term(
        &mut self,
        factor: &Int,
        x: Var,
        comparison: Comparison,
        constant: Int,
    ) -> Outcome {
        let quotient = constant.floor_div(factor);
        let exact = quotient.clone() * factor == constant;
        match comparison {
            Comparison::Equal => require(exact).and_then(|()| self.domains.fix(x, quotient)),
            Comparison::NotEqual if exact => self.domains.remove(x, quotient),
            Comparison::NotEqual => Ok(()),
            Comparison::AtMost if *factor > Int::ZERO => self.domains.lower_max(x, quotient),
            Comparison::AtMost => self.domains.raise_min(x, constant.ceil_div(factor)),
        }
    }

    pub(in crate::fd) fn reify_linear(
        &mut self,
        mut sum: Sum,
        comparison: Comparison,
        truth: Literal,
    ) -> Outcome {
        match (truth.value(&self.domains), comparison) {
            (Some(true), _) => return self.post_linear(sum, comparison),
            (Some(false), Comparison::Equal) => return self.post_linear(sum, Comparison::NotEqual),
            (Some(false), Comparison::NotEqual) => return self.post_linear(sum, Comparison::Equal),
            (Some(false), Comparison::AtMost) => {
                sum.constant = sum.constant - 1;
                return self.post_linear(sum.negated(), comparison);
            }
            (None, _) => sum.simplify(&self.domains),
        }
        let shape = self.shape(sum);
        if let Some(holds) = shape.truth(comparison) {
            return truth.set(&mut self.domains, holds);
        }
        match (comparison, shape.difference(), &shape.terms[..]) {
            (Comparison::AtMost, Some((x, y, limit)), _) => {
                self.install(Reified { condition: LessEqual { x, offset: -limit, y }, truth });
            }
            (Comparison::Equal | Comparison::NotEqual, _, &[(factor, x)]) => {
                let truth = if comparison == Comparison::Equal { truth } else { !truth };
                self.install(Reified {
                    condition: Equals { x, value: shape.constant / factor },
                    truth,
                });
            }
            _ => self.install(Reified {
                condition: Linear::new(&shape.terms, comparison, shape.constant),
                truth,
            }),
        }
        Ok(())
    }

    fn shape(&mut self, sum: Sum) -> Shape {
        let fitting = |value: &Int| {
            value.to_i64().filter(|value| (-MAX_COEFFICIENT..=MAX_COEFFICIENT).contains(value))
        };
        let mut terms = Vec::with_capacity(sum.terms.len());
        for (factor, y) in sum.terms {
            terms.push(fitting(&factor).map(|factor| (factor, y)).unwrap_or_else(|| {
                let (x, z) = (self.constant(factor), self.new_var());
                self.install(Times(Application { operation: Binary::Multiply, x, y, z }));
                (1, z)
            }));
        }
        let constant = fitting(&sum.constant).unwrap_or_else(|| {
            terms.push((1, self.constant(sum.constant)));
            0
        });
        Shape { terms, constant: -constant }
    }
}
