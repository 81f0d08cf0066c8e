//! Constraints as arithmetic. Programs write `M #= N - 1` where `N` is nearly always known, so such
//! a goal gets a guard: with integers for its variables it runs in line, as `is/2` or a comparison.

use super::{Lowered, Lowering};
use crate::compile::clause::{Goal, Pattern};
use crate::compile::{Linker, Orders, Site, TypeTest};
use crate::fd::Relation;
use crate::term::{Cell, Term};

/// A longer expression is mostly a real constraint, which a guard would only slow down.
const MAX_PARTS: usize = 12;

impl<L: Linker> Lowering<'_, L> {
    /// Puts arithmetic in front of `builtin`, if it is a constraint that can have a guard.
    /// `new_side` is the first of its sides that is certainly unbound.
    pub(super) fn moded(
        &mut self,
        builtin: Goal,
        site: Site,
        [left, right]: [Cell; 2],
        new_side: Option<usize>,
    ) -> Lowered<Goal> {
        let Some(orders) = comparison(self.linker.atoms().text(site.goal.name())) else {
            return Ok(builtin);
        };
        let [Some(left_inputs), Some(right_inputs)] =
            [left, right].map(|side| inputs(self.linker, side))
        else {
            return Ok(builtin);
        };
        let heap = self.linker.heap();
        let output = [(left, right, &right_inputs), (right, left, &left_inputs)]
            .into_iter()
            .skip(new_side.unwrap_or(0))
            .find(|(side, ..)| orders == Orders::EQUAL && heap.deref(*side).is_var());
        let (guard, arithmetic) = match output {
            Some((result, value, inputs)) => {
                let mut guard = self.are_integers(inputs);
                if new_side.is_none() {
                    guard.push(Goal::Test(TypeTest::Var, self.pattern(result)?));
                }
                (guard, Goal::Is(self.pattern(result)?, self.expr(value)?, site))
            }
            None => (
                self.are_integers(&[left_inputs, right_inputs].concat()),
                Goal::Compare(orders, self.expr(left)?, self.expr(right)?, site),
            ),
        };
        Ok(Goal::if_then_else(guard, vec![arithmetic], vec![builtin]))
    }

    fn are_integers(&self, vars: &[Cell]) -> Vec<Goal> {
        vars.iter().map(|var| Goal::Test(TypeTest::Integer, Pattern::Var(self.vars[var]))).collect()
    }
}

/// The comparison that a constraint with this name is on integers.
fn comparison(name: &str) -> Option<Orders> {
    Some(match Relation::ALL.into_iter().find(|relation| relation.name() == name)? {
        Relation::Equal => Orders::EQUAL,
        Relation::NotEqual => Orders::UNEQUAL,
        Relation::Less => Orders::LESS,
        Relation::LessEqual => Orders::LESS_OR_EQUAL,
        Relation::Greater => Orders::GREATER,
        Relation::GreaterEqual => Orders::GREATER_OR_EQUAL,
    })
}

/// The variables of a short expression that means the same to `is/2` and to the solver, whatever
/// integers they are.
fn inputs(linker: &mut impl Linker, expression: Cell) -> Option<Vec<Cell>> {
    let mut atom = |name| linker.atoms().intern(name);
    let binary = ["+", "-", "*", "min", "max"].map(&mut atom);
    let (unary, dividing) =
        (["-", "abs"].map(&mut atom), ["//", "div", "mod", "rem"].map(&mut atom));
    let (heap, mut parts) = (linker.heap(), 0);
    let is_unfit = heap.contains(expression, |part| {
        parts += 1;
        let is_total = match heap.view(part) {
            Term::Compound(name, &[_, divisor]) if dividing.contains(&name) => {
                heap.deref(divisor).as_int().is_some_and(|divisor| divisor != 0)
            }
            Term::Compound(name, [_, _]) => binary.contains(&name),
            Term::Compound(name, [_]) => unary.contains(&name),
            Term::Var => true,
            _ => part.is_int(),
        };
        !is_total || parts > MAX_PARTS
    });
    (!is_unfit).then(|| heap.variables(expression))
}
