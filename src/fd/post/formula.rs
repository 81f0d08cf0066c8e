//! Boolean combinations of constraints. Each proposition is tied to a literal for its truth, from
//! the whole down to the parts, so that what is known to hold needs no reification.

use super::Sum;
use crate::fd::propagators::{Comparison, Equivalence, Literal, Membership, Or, Reified};
use crate::fd::{Connective, Int, Outcome, Poll, Proposition, Relation, Store, Token, Var};

/// The truth value that a proposition is to have.
#[derive(Clone, Copy)]
enum Truth {
    Known(bool),
    Of(Literal),
}

impl Truth {
    fn negated_if(self, negate: bool) -> Truth {
        match self {
            Truth::Known(truth) => Truth::Known(truth != negate),
            Truth::Of(literal) => Truth::Of(if negate { !literal } else { literal }),
        }
    }
}

/// Positions in a formula, with the truth that each is to have.
type Pending = Vec<(usize, Truth)>;

impl Store {
    pub(in crate::fd) fn new_boolean(&mut self) -> Literal {
        let x = self.new_var();
        let bounded = self.domains.clamp::<i64>(x, 0, 1);
        debug_assert!(bounded.is_ok(), "a new variable takes any value");
        x.into()
    }

    pub(super) fn truth(&mut self, truth: bool) -> Literal {
        self.constant(i64::from(truth).into()).into()
    }

    /// A new variable for whether the comparison of `sum` with 0 holds.
    pub(super) fn condition(&mut self, sum: Sum, comparison: Comparison) -> Outcome<Literal> {
        let truth = self.new_boolean();
        self.reify_linear(sum, comparison, truth)?;
        Ok(truth)
    }

    pub(super) fn post_formula(&mut self, formula: &[Proposition], poll: Poll) -> Outcome {
        for proposition in formula {
            if let Proposition::Boolean(x) = proposition {
                self.domains.clamp::<i64>(*x, 0, 1)?;
            }
        }
        let mut pending: Pending = vec![(0, Truth::Known(true))];
        while let Some((at, truth)) = pending.pop() {
            match (&formula[at], truth) {
                (&Proposition::Not(part), _) => pending.push((part, truth.negated_if(true))),
                (&Proposition::Connect(a, connective, b), _) => {
                    self.connect(formula, (a, connective, b), truth, &mut pending);
                }
                (&Proposition::Boolean(x), Truth::Known(truth)) => {
                    Literal::from(x).set(&mut self.domains, truth)?
                }
                (&Proposition::Boolean(x), Truth::Of(literal)) => {
                    let sum = if literal.negated {
                        Sum::new([(1, x), (1, literal.var)], -1)
                    } else {
                        Sum::new([(1, x), (-1, literal.var)], 0)
                    };
                    self.post_linear(sum, Comparison::Equal)?;
                }
                (Proposition::In(x, set), _) => {
                    let truth = self.literal_of(truth);
                    self.install(Reified {
                        condition: Membership { x: *x, set: set.clone() },
                        truth,
                    });
                }
                (Proposition::Compare(left, relation, right), _) => {
                    let truth = self.literal_of(truth);
                    self.reify_comparison((left, *relation, right), truth, poll)?;
                }
            }
        }
        Ok(())
    }

    fn literal_of(&mut self, truth: Truth) -> Literal {
        match truth {
            Truth::Known(truth) => self.truth(truth),
            Truth::Of(literal) => literal,
        }
    }

    fn connect(
        &mut self,
        formula: &[Proposition],
        (a, connective, b): (usize, Connective, usize),
        truth: Truth,
        pending: &mut Pending,
    ) {
        // Each connective is "or" or "equivalent", with some of its parts and its result negated.
        let (negate_a, negate_b, negate_result) = match connective {
            Connective::Or | Connective::Equivalent => (false, false, false),
            Connective::And => (true, true, true),
            Connective::Implies => (true, false, false),
            Connective::Xor => (false, false, true),
        };
        match (
            matches!(connective, Connective::Equivalent | Connective::Xor),
            truth.negated_if(negate_result),
        ) {
            (false, Truth::Known(false)) => {
                pending.extend([(b, Truth::Known(negate_b)), (a, Truth::Known(negate_a))])
            }
            (true, Truth::Known(same)) => {
                let (first, second) =
                    if self.existing_literal(&formula[b]).is_some() { (b, a) } else { (a, b) };
                let literal = self.literal_for(formula, first, false, pending);
                pending.push((second, Truth::Of(literal).negated_if(!same)));
            }
            (is_equivalence, truth) => {
                let (b, a) = (
                    self.literal_for(formula, b, negate_b, pending),
                    self.literal_for(formula, a, negate_a, pending),
                );
                let truth = self.literal_of(truth);
                if is_equivalence {
                    self.install(Equivalence { a, b, truth })
                } else {
                    self.install(Or { a, b, truth })
                }
            }
        }
    }

    fn literal_for(
        &mut self,
        formula: &[Proposition],
        at: usize,
        negate: bool,
        pending: &mut Pending,
    ) -> Literal {
        let literal = self.existing_literal(&formula[at]).unwrap_or_else(|| {
            let literal = self.new_boolean();
            pending.push((at, Truth::Of(literal)));
            literal
        });
        if negate { !literal } else { literal }
    }

    /// The literal that `B`, `B #= 1` or `B #= 0` already is, for a `B` that is 0 or 1.
    fn existing_literal(&self, proposition: &Proposition) -> Option<Literal> {
        let is_boolean = |x: Var| self.domains.get(x).min >= 0 && self.domains.get(x).max <= 1;
        match proposition {
            Proposition::Boolean(x) => Some((*x).into()),
            Proposition::Compare(left, Relation::Equal, right) => match (&left[..], &right[..]) {
                (&[Token::Var(var)], &[Token::Int(Int::Small(value @ (0 | 1)))])
                    if is_boolean(var) =>
                {
                    Some(Literal { var, negated: value == 0 })
                }
                _ => None,
            },
            _ => None,
        }
    }
}
