//! FlatZinc's own constraints. Those that are conditions also come reified, with `_reif`, and
//! half-reified, with `_imp`.

use super::Fault;
use super::arguments::{Arguments, Read};
use super::globals::Shared;
use super::model::range;
use crate::fd::learn::Learner;
use crate::fd::{Binary, Comparison, Condition, Global, Literal, Primitive, Unary, Var};

/// How the last argument is tied to a condition on the others.
#[derive(Clone, Copy, PartialEq)]
enum Tie {
    None,
    Equivalent,
    Implies,
}

/// A condition, and the truth that it is said to have.
type Claim = (Condition, bool);

impl<'a> Arguments<'_, 'a> {
    /// Adds the call as a constraint. `is_on_values` asks for domain consistency.
    pub fn post(&mut self, is_on_values: bool, shared: &mut Shared<'a>) -> Read {
        let (name, count) = (self.call.name, self.count());
        let (stem, tie) = match (name.rsplit_once('_'), count) {
            (Some((stem, "reif")), 1..) => (stem, Tie::Equivalent),
            (Some((stem, "imp")), 1..) => (stem, Tie::Implies),
            (Some(("bool", "and" | "or" | "xor")), 3) | (Some(("array_bool", "and" | "or")), 2) => {
                (name, Tie::Equivalent)
            }
            _ => (name, Tie::None),
        };
        let constraint = match self.claim(stem, count - usize::from(tie != Tie::None))? {
            Some(claim) if tie == Tie::None => self.holding(claim, is_on_values),
            Some(claim) => {
                let truth = self.literal(count - 1)?;
                match (tie, self.model.value(truth.var)) {
                    (_, Some(1)) => self.holding(claim, is_on_values),
                    (Tie::Implies, _) => self.implied(claim, truth),
                    _ => Primitive::Reified(claim.0, Literal { negated: !claim.1, ..truth }),
                }
            }
            None => match self.function()? {
                Some(constraint) => constraint,
                None => self.global(shared)?.ok_or_else(|| self.unknown())?,
            },
        };
        self.model.post(constraint);
        Ok(())
    }

    fn unknown(&self) -> Fault {
        let (name, count) = (self.call.name, self.count());
        let plural = if count == 1 { "" } else { "s" };
        Fault::at(
            &self.call.span,
            format!("unknown constraint `{name}` with {count} argument{plural}"),
        )
    }

    fn holding(&mut self, (condition, truth): Claim, is_on_values: bool) -> Primitive {
        let twins = |x, mirrored, offset, y| Condition::Offset { x, mirrored, offset, y };
        Primitive::Holds(match condition {
            Condition::Equivalent(a, b) => {
                let differ = (a.negated != b.negated) == truth;
                twins(a.var, differ, differ.into(), b.var)
            }
            _ if !truth => return Primitive::Reified(condition, self.model.constant(0).into()),
            Condition::In(x, set) => {
                self.model.restrict(x, &set);
                Condition::In(x, set)
            }
            Condition::Linear { terms, comparison: Comparison::Equal, constant } => match terms[..]
            {
                [(a @ (1 | -1), x), (b @ (1 | -1), y)] if constant.abs() <= Learner::LARGEST => {
                    twins(x, a == b, constant * b, y)
                }
                _ if is_on_values => {
                    return Primitive::Global(Global::Supported { terms, constant });
                }
                _ => Condition::Linear { terms, comparison: Comparison::Equal, constant },
            },
            _ => condition,
        })
    }

    fn implied(&mut self, (condition, truth): Claim, guard: Literal) -> Primitive {
        if truth {
            return Primitive::Global(Global::Implied(condition, guard));
        }
        Primitive::Holds(Condition::Or(vec![!guard, !self.flag(condition)]))
    }

    fn flag(&mut self, condition: Condition) -> Literal {
        let flag = self.model.variable(range(0, 1)).into();
        self.model.post(Primitive::Reified(condition, flag));
        flag
    }

    /// What the first `count` arguments say, if that is a condition.
    fn claim(&mut self, name: &str, count: usize) -> Read<Option<Claim>> {
        use Comparison::*;
        use Condition::{Equivalent, Or};
        let negatives = |literals: Vec<Literal>| literals.into_iter().map(|literal| !literal);
        let condition = match (name, count) {
            ("int_eq", 2) => self.difference(Equal, 0)?,
            ("int_ne", 2) => self.difference(NotEqual, 0)?,
            ("int_le", 2) => self.difference(AtMost, 0)?,
            ("int_lt", 2) => self.difference(AtMost, -1)?,
            ("int_lin_eq" | "bool_lin_eq", 3) => self.weighted(Equal, 0)?,
            ("int_lin_ne" | "bool_lin_ne", 3) => self.weighted(NotEqual, 0)?,
            ("int_lin_le" | "bool_lin_le", 3) => self.weighted(AtMost, 0)?,
            ("int_lin_lt" | "bool_lin_lt", 3) => self.weighted(AtMost, -1)?,
            ("int_plus", 3) => self.sum(&[1, 1, -1], Vec::new(), 0, Equal, 0)?,
            ("set_in", 2) => Condition::In(self.var(0)?, self.set(1)?),
            ("bool2int", 2) => self.literal(0).and_then(|_| self.difference(Equal, 0))?,
            ("bool_eq", 2) => Equivalent(self.literal(0)?, self.literal(1)?),
            ("bool_not" | "bool_ne" | "bool_xor", 2) => {
                Equivalent(self.literal(0)?, !self.literal(1)?)
            }
            ("bool_le", 2) => Or(vec![!self.literal(0)?, self.literal(1)?]),
            ("bool_lt", 2) => {
                return Ok(Some((Or(vec![self.literal(0)?, !self.literal(1)?]), false)));
            }
            ("bool_or", 2) => Or(vec![self.literal(0)?, self.literal(1)?]),
            ("bool_and", 2) => {
                return Ok(Some((Or(vec![!self.literal(0)?, !self.literal(1)?]), false)));
            }
            ("bool_clause", 2) => {
                Or(self.literals(0)?.into_iter().chain(negatives(self.literals(1)?)).collect())
            }
            ("array_bool_or", 1) => Or(self.literals(0)?),
            ("array_bool_and", 1) => {
                return Ok(Some((Or(negatives(self.literals(0)?).collect()), false)));
            }
            ("array_bool_xor", 1) => {
                let (mut literals, zero) = (self.literals(0)?, self.model.constant(0).into());
                let last = literals.pop().unwrap_or(zero);
                let is_odd = literals.into_iter().reduce(|a, b| self.flag(Equivalent(a, !b)));
                Equivalent(is_odd.unwrap_or(zero), !last)
            }
            _ => return Ok(None),
        };
        Ok(Some((condition, true)))
    }

    fn difference(&mut self, comparison: Comparison, constant: i64) -> Read<Condition> {
        self.sum(&[1, -1], Vec::new(), 0, comparison, constant)
    }

    fn weighted(&mut self, comparison: Comparison, constant: i64) -> Read<Condition> {
        let (weights, vars) = (self.ints(0)?, self.vars(1)?);
        self.ensure_alike(&[weights.len(), vars.len()])?;
        self.sum(&[-1], weights.into_iter().zip(vars).collect(), 2, comparison, constant)
    }

    /// Compares with `constant` the `terms`, and the arguments from `first` on with their `weights`.
    fn sum(
        &mut self,
        weights: &[i64],
        mut terms: Vec<(i64, Var)>,
        first: usize,
        comparison: Comparison,
        constant: i64,
    ) -> Read<Condition> {
        let mut rest = i128::from(constant);
        for (&weight, at) in weights.iter().zip(first..) {
            match self.fixed(at) {
                Some(value) => rest -= i128::from(weight * value),
                None => terms.push((weight, self.var(at)?)),
            }
        }
        terms.retain(|&(weight, x)| {
            let value = self.model.value(x);
            rest = rest.saturating_sub(i128::from(weight) * i128::from(value.unwrap_or(0)));
            weight != 0 && value.is_none()
        });
        let constant = i64::try_from(rest).ok().filter(|&constant| constant != i64::MIN);
        let constant = constant.ok_or_else(|| self.fault("has numbers that are too large"))?;
        Ok(Condition::Linear { terms, comparison, constant })
    }

    /// The constraint, if one argument is worked out from the others.
    fn function(&mut self) -> Read<Option<Primitive>> {
        let extremum =
            |value, items, is_least| Primitive::Global(Global::Extremum { value, items, is_least });
        let name = self.call.name;
        Ok(Some(match (name, self.count()) {
            ("int_abs", 2) => {
                Primitive::Unary { operation: Unary::Abs, x: self.var(0)?, z: self.var(1)? }
            }
            ("int_times", 3) => self.binary(Binary::Multiply)?,
            ("int_div", 3) => self.binary(Binary::Quotient)?,
            ("int_mod", 3) => self.binary(Binary::Rem)?,
            ("int_pow" | "int_pow_fixed", 3) => Primitive::Global(Global::Power {
                x: self.var(0)?,
                y: self.var(1)?,
                z: self.var(2)?,
            }),
            ("int_max" | "int_min", 3) => {
                extremum(self.var(2)?, vec![self.var(0)?, self.var(1)?], name == "int_min")
            }
            ("array_int_maximum", 2) => extremum(self.var(0)?, self.vars(1)?, false),
            ("array_int_minimum", 2) => extremum(self.var(0)?, self.vars(1)?, true),
            (
                "array_int_element"
                | "array_bool_element"
                | "array_var_int_element"
                | "array_var_bool_element",
                3,
            ) => {
                let (index, items, value) = (self.var(0)?, self.vars(1)?, self.var(2)?);
                self.model.restrict(index, &range(1, items.len() as i64));
                Primitive::Element { index, items, value }
            }
            _ => return Ok(None),
        }))
    }

    fn binary(&mut self, operation: Binary) -> Read<Primitive> {
        let (x, y, z) = (self.var(0)?, self.var(1)?, self.var(2)?);
        if operation.divides() {
            self.model.restrict(y, &range(0, 0).complement());
        }
        Ok(Primitive::Binary { operation, x, y, z })
    }
}
