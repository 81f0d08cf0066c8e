//! Comparisons of expressions. The linear parts become one sum; each other operation gets a
//! propagator and a variable for its result.

use super::Sum;
use crate::fd::propagators::{
    Abs, Application, Comparison, Distance, Divide, Equals, Extremum, Literal, NARROW, Or, Power,
    Reified, Remainder, Times, UnaryFunction,
};
use crate::fd::{Binary, Int, Outcome, Poll, Relation, Stop, Store, Token, Unary, Var};

/// A stack machine over postfix tokens. Each operand is a sum whose terms lie together in `terms`,
/// so that adding two costs nothing.
struct Flattener<'a, 'p> {
    store: &'a mut Store,
    poll: Poll<'p>,
    terms: Vec<(Int, Var)>,
    /// Where each operand's terms start, and its constant.
    operands: Vec<(usize, Int)>,
    /// Under reification, the conditions for all operations to be defined. Otherwise they must be.
    definedness: Option<Vec<Literal>>,
}

fn is_nonlinear(token: &Token) -> bool {
    match token {
        Token::Unary(operation) => !matches!(operation, Unary::Negate | Unary::Complement),
        Token::Binary(operation) => !matches!(operation, Binary::Add | Binary::Subtract),
        _ => false,
    }
}

impl<'a, 'p> Flattener<'a, 'p> {
    fn new(store: &'a mut Store, definedness: Option<Vec<Literal>>, poll: Poll<'p>) -> Self {
        Flattener { store, poll, terms: Vec::new(), operands: Vec::new(), definedness }
    }

    /// `left - right`, or the reverse, as a sum to compare with 0.
    fn difference(
        &mut self,
        left: &[Token],
        relation: Relation,
        right: &[Token],
    ) -> Outcome<(Sum, Comparison)> {
        let (comparison, gap, swapped) = match relation {
            Relation::Equal => (Comparison::Equal, 0, false),
            Relation::NotEqual => (Comparison::NotEqual, 0, false),
            Relation::LessEqual => (Comparison::AtMost, 0, false),
            Relation::Less => (Comparison::AtMost, 1, false),
            Relation::GreaterEqual => (Comparison::AtMost, 0, true),
            Relation::Greater => (Comparison::AtMost, 1, true),
        };
        let (left, right) = if swapped { (right, left) } else { (left, right) };
        self.push(left, None)?;
        self.push(right, None)?;
        self.apply_binary(Binary::Subtract, None)?;
        let mut sum = self.pop();
        sum.constant = sum.constant + gap;
        Ok((sum, comparison))
    }

    /// Pushes the value of an expression. Its last operation may use `result` for its own.
    fn push(&mut self, tokens: &[Token], result: Option<Var>) -> Outcome {
        for (at, token) in tokens.iter().enumerate() {
            let result = result.filter(|_| at + 1 == tokens.len());
            match token {
                Token::Int(value) => self.push_constant(value.clone()),
                Token::Var(x) => self.push_var(*x),
                Token::Unary(operation) => self.apply_unary(*operation, result)?,
                Token::Binary(operation) => self.apply_binary(*operation, result)?,
            }
        }
        Ok(())
    }

    fn push_constant(&mut self, value: Int) {
        self.operands.push((self.terms.len(), value));
    }

    fn push_var(&mut self, x: Var) {
        let value = self.store.value(x);
        self.push_constant(value.clone().unwrap_or(Int::ZERO));
        if value.is_none() {
            self.terms.push((Int::ONE, x));
        }
    }

    fn pop_operand(&mut self) -> (usize, Int) {
        self.operands.pop().expect("an operation follows its operands")
    }

    fn pop(&mut self) -> Sum {
        let (start, constant) = self.pop_operand();
        let terms =
            if start == 0 { std::mem::take(&mut self.terms) } else { self.terms.split_off(start) };
        Sum { terms, constant }
    }

    /// The value of the operand `depth` below the top, if it is a constant.
    fn constant(&self, depth: usize) -> Option<Int> {
        let at = self.operands.len() - 1 - depth;
        let end = self.operands.get(at + 1).map_or(self.terms.len(), |next| next.0);
        (self.operands[at].0 == end).then(|| self.operands[at].1.clone())
    }

    /// Replaces the top operand `x` by `factor * x + offset`.
    fn scale(&mut self, factor: &Int, offset: i64) {
        let (start, constant) = self.pop_operand();
        self.terms[start..].iter_mut().for_each(|term| term.0 = factor.clone() * &term.0);
        self.operands.push((start, constant * factor + offset));
    }

    fn var_for(&mut self, mut sum: Sum) -> Outcome<Var> {
        sum.simplify(&self.store.domains);
        match (&sum.terms[..], &sum.constant) {
            ([], _) => Ok(self.store.constant(sum.constant)),
            ([(Int::Small(1), x)], Int::Small(0)) => Ok(*x),
            _ => {
                let x = self.store.new_var();
                sum.terms.push((Int::from(-1), x));
                self.store.post_linear(sum, Comparison::Equal)?;
                self.store.propagate(self.poll)?;
                Ok(x)
            }
        }
    }

    fn pop_var(&mut self) -> Outcome<Var> {
        let sum = self.pop();
        self.var_for(sum)
    }

    /// Pushes the value of an operation on constants, which may be undefined.
    fn push_outcome(&mut self, value: Outcome<Int>) -> Outcome {
        if let (Err(Stop::Conflict), Some(conditions)) = (&value, &mut self.definedness) {
            conditions.push(self.store.truth(false));
            self.push_constant(Int::ZERO);
        } else {
            self.push_constant(value?);
        }
        Ok(())
    }

    fn apply_unary(&mut self, operation: Unary, result: Option<Var>) -> Outcome {
        if let Some(value) = self.constant(0) {
            self.pop_operand();
            return self.push_outcome(operation.apply(value));
        }
        if let Unary::Negate | Unary::Complement = operation {
            self.scale(&Int::from(-1), -i64::from(operation == Unary::Complement));
            return Ok(());
        }
        let mut x = self.pop_var()?;
        let least = operation.least_argument();
        if self.definedness.is_some() && self.store.bounds(x).0 < least {
            let shortfall = Sum { terms: vec![(Int::from(-1), x)], constant: least.clone() };
            let defined = self.store.condition(shortfall, Comparison::AtMost)?;
            self.definedness.iter_mut().for_each(|conditions| conditions.push(defined));
            let floor = self.store.constant(least.clone());
            x = self.define(Binary::Max, x, floor)?;
        }
        self.store.domains.raise_min(x, least)?;
        let z = result.unwrap_or_else(|| self.store.new_var());
        if operation == Unary::Abs {
            self.store.install(Abs { x, z });
        } else {
            self.store.install(UnaryFunction { operation, x, z });
        }
        self.store.propagate(self.poll)?;
        self.push_var(z);
        Ok(())
    }

    fn apply_binary(&mut self, operation: Binary, result: Option<Var>) -> Outcome {
        match (operation, self.constant(1), self.constant(0)) {
            (Binary::Add | Binary::Subtract, ..) => {
                if operation == Binary::Subtract {
                    self.scale(&Int::from(-1), 0);
                }
                let ((_, right), (start, left)) = (self.pop_operand(), self.pop_operand());
                self.operands.push((start, left + right));
            }
            (_, Some(x), Some(y)) => {
                self.operands.truncate(self.operands.len() - 2);
                self.push_outcome(operation.apply(x, y))?;
            }
            (Binary::Multiply, Some(factor), _) => {
                self.operands.remove(self.operands.len() - 2);
                self.scale(&factor, 0);
            }
            (Binary::Multiply, _, Some(factor)) => {
                self.pop_operand();
                self.scale(&factor, 0);
            }
            (Binary::ShiftLeft | Binary::ShiftRight, _, Some(distance @ Int::Small(0..1024))) => {
                self.pop_operand();
                self.push_constant(Binary::ShiftLeft.apply(Int::ONE, distance)?);
                self.apply_binary(
                    if operation == Binary::ShiftLeft { Binary::Multiply } else { Binary::Div },
                    result,
                )?;
            }
            _ => {
                let (y, x) = (self.pop_var()?, self.pop_var()?);
                let y = self.make_total(operation, x, y)?;
                let z = result.unwrap_or_else(|| self.store.new_var());
                self.store.post_binary(operation, x, y, z)?;
                self.store.propagate(self.poll)?;
                self.push_var(z);
            }
        }
        Ok(())
    }

    fn define(&mut self, operation: Binary, x: Var, y: Var) -> Outcome<Var> {
        let z = self.store.new_var();
        self.store.post_binary(operation, x, y, z)?;
        Ok(z)
    }

    /// Under reification, notes when the operation is defined, and returns a second argument that
    /// equals `y` then and is harmless otherwise.
    fn make_total(&mut self, operation: Binary, x: Var, y: Var) -> Outcome<Var> {
        let Some(conditions) = &mut self.definedness else { return Ok(y) };
        let store = &mut *self.store;
        if operation.divides() && store.domains.contains_small(y, 0) {
            let zero = store.condition(Sum::new([(1, y)], 0), Comparison::Equal)?;
            conditions.push(!zero);
            self.var_for(Sum::new([(1, y), (1, zero.var)], 0))
        } else if operation == Binary::Power && store.bounds(y).0 < Int::ZERO {
            let natural = store.condition(Sum::new([(-1, y)], 0), Comparison::AtMost)?;
            let magnitude = store.new_var();
            store.install(Abs { x, z: magnitude });
            let unit = store.condition(Sum::new([(1, magnitude)], -1), Comparison::Equal)?;
            let defined = store.new_boolean();
            store.install(Or { a: natural, b: unit, truth: defined });
            conditions.push(defined);
            self.define(Binary::Multiply, y, defined.var)
        } else {
            Ok(y)
        }
    }
}

impl Store {
    /// Posts `z = x op y`, for an operation that is not linear.
    pub(in crate::fd) fn post_binary(
        &mut self,
        operation: Binary,
        x: Var,
        y: Var,
        z: Var,
    ) -> Outcome {
        let application = Application { operation, x, y, z };
        if operation.divides() {
            self.domains.remove_small(y, 0)?;
        }
        match operation {
            Binary::Multiply if x == y => {
                let y = self.constant(2.into());
                self.install(Power(Application { operation: Binary::Power, x, y, z }));
            }
            Binary::Multiply => self.install(Times(application)),
            Binary::Quotient | Binary::Div => self.install(Divide(application)),
            Binary::Mod | Binary::Rem => self.install(Remainder(application)),
            Binary::Power => self.install(Power(application)),
            Binary::Min | Binary::Max => self.install(Extremum(application)),
            _ => self.install(application),
        }
        Ok(())
    }

    pub(super) fn post_comparison(
        &mut self,
        left: &[Token],
        relation: Relation,
        right: &[Token],
        poll: Poll,
    ) -> Outcome {
        let mut flattener = Flattener::new(self, None, poll);
        match (left, relation, right) {
            // The variable itself can hold the result of the last operation.
            (&[Token::Var(z)], Relation::Equal, tokens)
            | (tokens, Relation::Equal, &[Token::Var(z)])
                if tokens.last().is_some_and(is_nonlinear) =>
            {
                flattener.push(tokens, Some(z))?;
                let mut sum = flattener.pop();
                sum.terms.push((Int::from(-1), z));
                self.post_linear(sum, Comparison::Equal)
            }
            (
                &[
                    Token::Var(x),
                    Token::Var(y),
                    Token::Binary(Binary::Subtract),
                    Token::Unary(Unary::Abs),
                ],
                Relation::Greater | Relation::GreaterEqual,
                [Token::Int(distance)],
            ) if *distance > Int::ZERO => {
                self.install(Distance {
                    x,
                    y,
                    least: distance.clone() + i64::from(relation == Relation::Greater),
                });
                Ok(())
            }
            // Two disequalities prune as much, and run inline.
            (
                [inner @ .., Token::Unary(Unary::Abs)],
                Relation::NotEqual,
                [Token::Int(distance)],
            )
            | (
                [Token::Int(distance)],
                Relation::NotEqual,
                [inner @ .., Token::Unary(Unary::Abs)],
            ) if *distance >= Int::ZERO => {
                flattener.push(inner, None)?;
                let Sum { terms, constant } = flattener.pop();
                self.post_linear(
                    Sum { terms: terms.clone(), constant: constant.clone() - distance },
                    Comparison::NotEqual,
                )?;
                self.post_linear(Sum { terms, constant: constant + distance }, Comparison::NotEqual)
            }
            _ => {
                let (sum, comparison) = flattener.difference(left, relation, right)?;
                self.post_linear(sum, comparison)
            }
        }
    }

    pub(super) fn reify_comparison(
        &mut self,
        (left, relation, right): (&[Token], Relation, &[Token]),
        mut truth: Literal,
        poll: Poll,
    ) -> Outcome {
        if truth.value(&self.domains) == Some(true) {
            return self.post_comparison(left, relation, right, poll);
        }
        // The commonest condition is spared the work of making a sum.
        if let (&[Token::Var(x)], &[Token::Int(Int::Small(value))]) = (left, right)
            && matches!(relation, Relation::Equal | Relation::NotEqual)
            && value.unsigned_abs() <= NARROW as u64
            && !self.domains.is_fixed(x)
            && !self.domains.is_fixed(truth.var)
        {
            let truth = if relation == Relation::Equal { truth } else { !truth };
            self.install(Reified { condition: Equals { x, value }, truth });
            return Ok(());
        }
        let mut flattener = Flattener::new(self, Some(Vec::new()), poll);
        let (sum, comparison) = flattener.difference(left, relation, right)?;
        for defined in flattener.definedness.unwrap_or_default() {
            let rest = self.new_boolean();
            self.install(Or { a: !defined, b: !rest, truth: !truth });
            truth = rest;
        }
        self.reify_linear(sum, comparison, truth)
    }
}
