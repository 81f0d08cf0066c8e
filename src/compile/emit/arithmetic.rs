//! Arithmetic as three-address code, which builds no term.

use super::Emitter;
use crate::arithmetic::{Binary, Unary};
use crate::compile::clause::{Expr, Pattern};
use crate::compile::code::Label;
use crate::compile::{Instr, Loc, Orders, Site};

impl Emitter {
    pub(super) fn is(&mut self, result: Pattern, value: Expr, site: Site) {
        let value = match value {
            Expr::Term(Pattern::Const(number)) if number.is_int() => value,
            Expr::Term(_) => Expr::Unary(Unary::Plus, Box::new(value)),
            _ => value,
        };
        match self.as_new(&result).filter(|&var| !value.mentions(var)) {
            Some(var) => {
                let dst = self.introduce(var);
                self.evaluate_into(value, dst, site);
            }
            None => {
                let value = self.evaluate(value, site);
                self.get(result, value);
            }
        }
    }

    pub(super) fn compare(
        &mut self,
        orders: Orders,
        [left, right]: [Expr; 2],
        site: Site,
        otherwise: Label,
    ) {
        let (orders, left, right) = match left.as_immediate() {
            Some(_) => (orders.mirrored(), right, left),
            None => (orders, left, right),
        };
        let at = Site { operands: [left.as_var(), right.as_var()], ..site };
        let left = self.evaluate(left, site);
        let instr = match right.as_immediate() {
            Some(right) => Instr::CompareInt { orders, left, right, otherwise },
            None => Instr::Compare { orders, left, right: self.evaluate(right, site), otherwise },
        };
        self.push_at(instr, at);
    }

    /// A location that holds the value of `expr`, or for a mere term, the term.
    fn evaluate(&mut self, expr: Expr, site: Site) -> Loc {
        if let Expr::Term(term) = expr {
            return self.put(term);
        }
        let dst = self.temporary();
        self.evaluate_into(expr, dst, site);
        dst
    }

    fn evaluate_into(&mut self, expr: Expr, dst: Loc, site: Site) {
        let (function, left, right) = match expr {
            Expr::Term(term) => return self.put_into(term, dst),
            Expr::Unary(function, operand) => {
                let at = Site { operands: [operand.as_var(), None], ..site };
                let src = self.evaluate(*operand, site);
                return self.push_at(Instr::Apply1 { function, dst, src }, at);
            }
            Expr::Binary(function @ (Binary::Add | Binary::Multiply), left, right)
                if left.as_immediate().is_some() =>
            {
                (function, *right, *left)
            }
            Expr::Binary(function, left, right) => (function, *left, *right),
        };
        let at = Site { operands: [left.as_var(), right.as_var()], ..site };
        let left = self.evaluate(left, site);
        let instr = match (function, right.as_immediate()) {
            (Binary::Add, Some(right)) => Instr::AddInt { dst, left, right },
            (Binary::Subtract, Some(right @ 1..)) => Instr::AddInt { dst, left, right: -right },
            (_, Some(right)) => Instr::Apply2Int { function, dst, left, right },
            (_, None) => match (function, self.evaluate(right, site)) {
                (Binary::Add, right) => Instr::Add { dst, left, right },
                (Binary::Subtract, right) => Instr::Subtract { dst, left, right },
                (Binary::Multiply, right) => Instr::Multiply { dst, left, right },
                (_, right) => Instr::Apply2 { function, dst, left, right },
            },
        };
        self.push_at(instr, at);
    }
}
