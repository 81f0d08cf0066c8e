//! Operations that are not linear: as tables where they are small, and otherwise by parts.

use super::super::engine::{Lit, Role, View};
use super::super::propagators::{Function, Hull, Maximum, Product};
use super::variables::small;
use super::{Encoder, Held};
use crate::fd::{Binary, Unary, Var};
use crate::sort::LeanSort;

/// An operation with up to this many pairs of arguments becomes a table.
const FEW_PAIRS: i64 = 256;
/// A maximum with up to this many values is a clause for each.
const FEW_LEVELS: i64 = 16;
/// A greater exponent or shift gives what this does, or one more, as far as the engine can hold.
const FARTHEST: i64 = 64;

fn apply(operation: Binary, x: i64, mut y: i64) -> Option<i64> {
    if matches!(operation, Binary::Power | Binary::ShiftLeft | Binary::ShiftRight) {
        y = y.clamp(-FARTHEST - (y & 1), FARTHEST + (y & 1));
    }
    operation.apply(x.into(), y.into()).ok()?.to_i64()
}

impl Encoder<'_> {
    pub(super) fn add_unary(&mut self, operation: Unary, x: Var, z: Var) -> Held {
        let (x, z) = (self.view(x)?, self.view(z)?);
        let function = move |x: i64, _| operation.apply(x.into()).ok()?.to_i64();
        let has_values = self.model.value_lits(z.side).next().is_some();
        if operation == Unary::Abs && !(has_values && self.model.size(x) <= FEW_PAIRS) {
            self.clause([z.at_least(0)]);
            self.add_maximum(x, -x, z)
        } else {
            self.add_function(function, x, View::constant(0), z)
        }
    }

    pub(super) fn add_binary(&mut self, operation: Binary, x: Var, y: Var, z: Var) -> Held {
        let (x, y, z) = (self.view(x)?, self.view(y)?, self.view(z)?);
        match operation {
            Binary::Max => self.add_maximum(x, y, z),
            Binary::Min => self.add_maximum(-x, -y, -z),
            Binary::Multiply => self.add_product(x, y, z),
            Binary::Power if self.model.bounds(y) == (2, 2) => self.add_product(x, x, z),
            _ if operation.divides() && !self.are_few_pairs(x, y) => {
                self.add_division(operation, x, y, z)
            }
            _ => self.add_function(move |x, y| apply(operation, x, y), x, y, z),
        }
    }

    pub(super) fn add_rounded_power(&mut self, x: Var, y: Var, z: Var) -> Held {
        let exponent = self.view(y)?;
        if self.model.bounds(exponent).0 >= 0 {
            return self.add_binary(Binary::Power, x, y, z);
        }
        let power =
            |x: i64, y| if y < 0 && x.abs() > 1 { Some(0) } else { apply(Binary::Power, x, y) };
        let (x, z) = (self.view(x)?, self.view(z)?);
        self.add_function(power, x, exponent, z)
    }

    pub(super) fn add_greatest(&mut self, value: View, mut items: Vec<View>) -> Held {
        for &item in &items {
            self.enforce_order(Lit::TRUE, item, value)?;
        }
        let (least, most) = self.model.bounds(value);
        items.retain(|&item| self.model.bounds(item).1 >= least);
        items.lean_sort();
        items.dedup();
        if most - least < FEW_LEVELS {
            for level in least..=most {
                let reaching = items.iter().map(|item| item.at_least(level));
                self.clause(reaching.chain([value.at_most(level - 1)]));
            }
        } else {
            let reads: Vec<View> = items.iter().map(|&item| -item).chain([value]).collect();
            self.propagator(Maximum { value, items }, Role::Cheap, reads);
        }
        Ok(())
    }

    fn are_few_pairs(&self, x: View, y: View) -> bool {
        self.model.size(x).saturating_mul(self.model.size(y)) <= FEW_PAIRS
    }

    fn add_function(
        &mut self,
        function: impl Fn(i64, i64) -> Option<i64> + Send + Clone + 'static,
        x: View,
        y: View,
        z: View,
    ) -> Held {
        if !self.are_few_pairs(x, y) {
            self.split.extend([x, y].map(|view| view.side.variable()));
            self.propagator(Function { function, x, y, z }, Role::Cheap, [x, -x, y, -y, z]);
            return Ok(());
        }
        let (xs, ys) = (self.model.values(x), self.model.values(y));
        let pairs = xs.iter().flat_map(|&x| ys.iter().map(move |&y| (x, y)));
        let rows = pairs.filter_map(|(x, y)| Some(vec![x, y, function(x, y)?]));
        self.add_table(&[x, y, z], rows.collect())
    }

    fn add_maximum(&mut self, x: View, y: View, z: View) -> Held {
        let x_is_greatest = self.no_greater(y, x)?;
        let is_x = self.truth(&x_is_greatest);
        let options = vec![(is_x, -x), (!is_x, -y)];
        for (guard, argument) in [(is_x, x), (!is_x, y)] {
            self.enforce_order(Lit::TRUE, argument, z)?;
            self.enforce_order(guard, z, argument)?;
        }
        self.propagator(Hull { value: -z, options }, Role::Cheap, [-x, -y, -z]);
        Ok(())
    }

    fn magnitude(&mut self, x: View) -> Held<View> {
        match self.model.bounds(x) {
            (0.., _) => Ok(x),
            (_, ..=0) => Ok(-x),
            (min, max) => {
                let magnitude = self.integer(0, max.max(-min))?;
                self.add_maximum(x, -x, magnitude)?;
                Ok(magnitude)
            }
        }
    }

    fn add_product(&mut self, x: View, y: View, z: View) -> Held {
        let (x, y) = if self.model.size(x) <= self.model.size(y) { (x, y) } else { (y, x) };
        let (min, max) = self.model.bounds(x);
        if min == max {
            return self.equate(Lit::TRUE, &[(min, y), (-1, z)], 0);
        }
        if (min, max) == (0, 1) && self.model.bounds(y) == (0, 1) {
            let [x, y, z] = [x, y, z].map(|view| view.at_least(1));
            [vec![!z, x], vec![!z, y], vec![z, !x, !y]].into_iter().for_each(|it| self.clause(it));
        } else if min + 1 == max {
            self.equate(x.at_most(min), &[(min, y), (-1, z)], 0)?;
            self.equate(x.at_least(max), &[(max, y), (-1, z)], 0)?;
        }
        for (x, y, z) in [(x, y, z), (-x, -y, z), (x, -y, -z), (-x, y, -z)] {
            self.clause([x.at_most(-1), y.at_most(-1), z.at_least(0)]);
        }
        let (is_square, x) = (x == y, self.magnitude(x)?);
        if is_square {
            self.clause([z.at_least(0)]);
        }
        let (y, z) = (if is_square { x } else { self.magnitude(y)? }, self.magnitude(z)?);
        self.split.extend([x, y].map(|view| view.side.variable()));
        self.propagator(Product { x, y, z }, Role::Cheap, [x, -x, y, -y, z, -z]);
        Ok(())
    }

    /// `x = quotient * y + remainder`, where `z` is one of those two.
    fn add_division(&mut self, operation: Binary, x: View, y: View, z: View) -> Held {
        let ((low, high), divisor) = (self.model.bounds(x), self.model.bounds(y));
        let (most, widest) = (high.max(-low), divisor.1.max(-divisor.0));
        let sign = if low >= 0 && divisor.0 >= 0 { 0 } else { -1 };
        let (quotient, remainder) = if matches!(operation, Binary::Quotient | Binary::Div) {
            (z, self.integer(sign * widest, widest)?)
        } else {
            (self.integer(sign * most, most)?, z)
        };
        let multiple = if divisor.0 == divisor.1 {
            (divisor.0, quotient)
        } else {
            let reach = small(&(most + widest).into())?;
            let product = self.integer(sign * reach, reach)?;
            self.add_product(quotient, y, product)?;
            (1, product)
        };
        self.equate(Lit::TRUE, &[multiple, (1, remainder), (-1, x)], 0)?;
        let magnitude = self.magnitude(y)?;
        self.enforce_order(Lit::TRUE, remainder + 1, magnitude)?;
        self.enforce_order(Lit::TRUE, -remainder + 1, magnitude)?;
        let leader = if matches!(operation, Binary::Quotient | Binary::Rem) { x } else { y };
        self.clause([leader.at_most(-1), remainder.at_least(0)]);
        self.clause([leader.at_least(1), remainder.at_most(0)]);
        Ok(())
    }
}
