//! Conditions and connectives. A tree of disjunctions whose inner flags nothing else uses becomes
//! one clause, and two alternatives that exclude each other share one literal.

use foldhash::HashMap;

use super::super::engine::{LARGEST, Lit, View};
use super::schedule::Difference;
use super::{Encoder, Held, Inequality};
use crate::fd::{Comparison, Condition, Int, Literal, Primitive, Var};

/// The constraints that define flags.
pub struct Gates<'a> {
    definitions: HashMap<Var, (usize, &'a Condition, bool)>,
    /// For each constraint, whether it has been encoded, alone or as part of another.
    is_claimed: Vec<bool>,
    /// The flags that are parts of disjunctions.
    parts: foldhash::HashSet<Var>,
}

impl<'a> Gates<'a> {
    pub fn new(constraints: &'a [Primitive]) -> Gates<'a> {
        let (definitions, parts) = Default::default();
        let mut gates = Gates { definitions, is_claimed: vec![false; constraints.len()], parts };
        for (at, constraint) in constraints.iter().enumerate() {
            if let Primitive::Reified(condition, truth) = constraint {
                gates.definitions.insert(truth.var, (at, condition, truth.negated));
            }
            if let Primitive::Reified(Condition::Or(parts), _)
            | Primitive::Holds(Condition::Or(parts)) = constraint
            {
                gates.parts.extend(parts.iter().map(|part| part.var));
            }
        }
        gates
    }

    /// Whether the constraint at `at` was still to be encoded.
    pub fn claim(&mut self, at: usize) -> bool {
        !std::mem::replace(&mut self.is_claimed[at], true)
    }
}

pub enum Alternative {
    Lit(Lit),
    Inequality(Inequality),
}

impl Alternative {
    fn as_difference(&self) -> Option<Difference> {
        let Alternative::Inequality(inequality) = self else { return None };
        inequality.as_difference()
    }
}

/// A linear condition: terms, compared with a constant.
type Linear = (Vec<(i64, View)>, Comparison, i64);

impl<'a> Encoder<'a> {
    /// Whether `x` only carries a condition's truth into one disjunction.
    fn is_inner(&self, x: Var) -> bool {
        self.variables.uses(x) == 2
            && self.gates.parts.contains(&x)
            && self.variables.constant(x).is_none()
    }

    pub(super) fn is_part_of_gate(&self, constraint: &Primitive) -> bool {
        matches!(constraint, Primitive::Reified(_, truth) if self.is_inner(truth.var))
    }

    fn linear(&mut self, condition: &Condition) -> Held<Option<Linear>> {
        use Comparison::*;
        let (terms, comparison, constant) = match *condition {
            Condition::Linear { ref terms, comparison, constant } => {
                (&terms[..], comparison, constant)
            }
            Condition::LessEqual { x, offset, y } => (&[(1, x), (-1, y)][..], AtMost, -offset),
            Condition::NotEqual { x, y, offset } => (&[(1, x), (-1, y)][..], NotEqual, offset),
            Condition::Offset { x, mirrored, offset, y } => {
                (&[(if mirrored { 1 } else { -1 }, x), (1, y)][..], Equal, offset)
            }
            Condition::Equals(x, value) => (&[(1, x)][..], Equal, value),
            Condition::In(..) | Condition::Or(..) | Condition::Equivalent(..) => return Ok(None),
        };
        let terms = terms.iter().map(|&(weight, x)| Ok((weight, self.view(x)?)));
        Ok(Some((terms.collect::<Held<_>>()?, comparison, constant)))
    }

    pub(super) fn reify(&mut self, condition: &'a Condition, truth: Literal) -> Held {
        if let Some(value) = self.variables.constant(truth.var) {
            return self.require(condition, (value == 1) != truth.negated);
        }
        if let (Condition::Or(parts), true) = (condition, self.variables.is_made(truth.var)) {
            let (alternatives, truth) = (self.alternatives(parts)?, self.literal(truth)?);
            let lits = self.lits(alternatives);
            self.equate_with_any(truth, lits);
            return Ok(());
        }
        let lit = self.condition(condition)?;
        self.define(truth, lit)
    }

    /// Has the condition hold where `guard` is true.
    pub(super) fn imply(&mut self, guard: Literal, condition: &'a Condition) -> Held {
        let guard = self.literal(guard)?;
        match (self.linear(condition)?, condition) {
            (Some((terms, Comparison::AtMost, limit)), _) => {
                let inequality = self.inequality(&terms, limit)?;
                self.enforce(guard, &inequality);
            }
            (Some((terms, Comparison::Equal, constant)), _) => {
                self.equate(guard, &terms, constant)?
            }
            (None, Condition::Or(parts)) => {
                let mut alternatives = self.alternatives(parts)?;
                alternatives.push(Alternative::Lit(!guard));
                self.require_one(alternatives);
            }
            _ => {
                let lit = self.condition(condition)?;
                self.clause([!guard, lit]);
            }
        }
        Ok(())
    }

    /// Gives the condition that truth value.
    pub(super) fn require(&mut self, condition: &'a Condition, truth: bool) -> Held {
        if let (&Condition::Offset { x, mirrored, offset, y }, true) = (condition, truth)
            && self.variables.are_twins(x, mirrored, offset, y)
        {
            return Ok(());
        }
        match (self.linear(condition)?, condition) {
            (Some((terms, Comparison::AtMost, limit)), _) => {
                let holding = self.inequality(&terms, limit)?;
                self.enforce(Lit::TRUE, &if truth { holding } else { holding.negated() });
            }
            (Some((terms, comparison, constant)), _) => {
                if truth == (comparison == Comparison::Equal) {
                    self.equate(Lit::TRUE, &terms, constant)?;
                } else {
                    self.differ(&terms, constant)?;
                }
            }
            (None, Condition::Or(parts)) => {
                let alternatives = self.alternatives(parts)?;
                if truth {
                    self.require_any(alternatives);
                } else {
                    self.lits(alternatives).into_iter().for_each(|lit| self.clause([!lit]));
                }
            }
            _ => {
                let lit = self.condition(condition)?;
                self.clause([lit.negated_if(!truth)]);
            }
        }
        Ok(())
    }

    fn require_any(&mut self, alternatives: Vec<Alternative>) {
        if let Some(differences) = alternatives.iter().map(Alternative::as_difference).collect() {
            self.disjunctions.note_clause(differences);
        }
        if let [Alternative::Inequality(first), Alternative::Inequality(second)] = &alternatives[..]
            && first.excludes(second)
        {
            self.order(first, second);
        } else {
            self.require_one(alternatives);
        }
    }

    pub(super) fn require_one(&mut self, alternatives: Vec<Alternative>) {
        let differences: Vec<_> =
            alternatives.iter().filter_map(Alternative::as_difference).collect();
        self.disjunctions.note_alternatives(&differences);
        let lits = self.lits(alternatives);
        self.clause(lits);
    }

    /// A literal that is true exactly when the condition holds.
    fn condition(&mut self, condition: &'a Condition) -> Held<Lit> {
        Ok(match (self.linear(condition)?, condition) {
            (Some((terms, Comparison::AtMost, limit)), _) => {
                let inequality = self.inequality(&terms, limit)?;
                self.truth(&inequality)
            }
            (Some((terms, comparison, constant)), _) => {
                self.equality(&terms, constant)?.negated_if(comparison == Comparison::NotEqual)
            }
            (None, Condition::Or(parts)) => {
                let alternatives = self.alternatives(parts)?;
                let lits = self.lits(alternatives);
                self.any(lits)
            }
            (None, &Condition::Equivalent(a, b)) => {
                let (a, b) = (self.literal(a)?, self.literal(b)?);
                let differ = self.exclusive_or(a, b);
                self.note_exclusive_or([a, b, differ]);
                !differ
            }
            (None, Condition::In(x, set)) => {
                let (x, mut lits) = (self.view(*x)?, Vec::new());
                let (floor, ceiling) = (Int::from(-LARGEST - 1), Int::from(LARGEST + 1));
                let near = |end: &Int| end.clamp(&floor, &ceiling).to_i64().unwrap_or_default();
                for (min, max) in set.intervals().iter().map(|(min, max)| (near(min), near(max))) {
                    lits.push(if min == max {
                        self.model.equal(x, min)
                    } else {
                        !self.any(vec![!x.at_least(min), !x.at_most(max)])
                    });
                    self.poll()?;
                }
                self.any(lits)
            }
            (None, _) => unreachable!("the other conditions are linear"),
        })
    }

    /// The leaves of a tree of disjunctions, in order, less those that are false.
    fn alternatives(&mut self, parts: &[Literal]) -> Held<Vec<Alternative>> {
        let (mut pending, mut leaves): (Vec<_>, _) = (parts.iter().rev().collect(), Vec::new());
        while let Some(&part) = pending.pop() {
            self.poll()?;
            let definition = self.gates.definitions.get(&part.var).copied();
            let inner = definition.filter(|_| self.is_inner(part.var));
            match inner.map(|(at, condition, negated)| (at, condition, negated != part.negated)) {
                Some((at, Condition::Or(parts), false)) if self.gates.claim(at) => {
                    pending.extend(parts.iter().rev());
                }
                Some((at, condition, negated))
                    if !self.gates.is_claimed[at]
                        && let Some((terms, comparison, limit)) = self.linear(condition)? =>
                {
                    self.gates.claim(at);
                    leaves.push(if comparison == Comparison::AtMost {
                        let holding = self.inequality(&terms, limit)?;
                        Alternative::Inequality(if negated { holding.negated() } else { holding })
                    } else {
                        Alternative::Lit(self.condition(condition)?.negated_if(negated))
                    });
                }
                _ => leaves.push(Alternative::Lit(self.literal(part)?)),
            }
        }
        self.drop_false(&mut leaves);
        Ok(leaves)
    }

    pub(super) fn drop_false(&self, alternatives: &mut Vec<Alternative>) {
        alternatives.retain(|alternative| match alternative {
            Alternative::Lit(lit) => !self.model.engine.trail.is_false(*lit),
            Alternative::Inequality(inequality) => self.decided(inequality) != Some(false),
        });
    }

    fn lits(&mut self, alternatives: Vec<Alternative>) -> Vec<Lit> {
        let lit = |alternative| match alternative {
            Alternative::Lit(lit) => lit,
            Alternative::Inequality(inequality) => self.truth(&inequality),
        };
        alternatives.into_iter().map(lit).collect()
    }

    /// A literal that is true exactly when one of `lits` is.
    pub(super) fn any(&mut self, mut lits: Vec<Lit>) -> Lit {
        let trail = &self.model.engine.trail;
        lits.retain(|&lit| !trail.is_false(lit));
        match lits[..] {
            [] => Lit::FALSE,
            [only] => only,
            _ if lits.iter().any(|&lit| trail.is_true(lit)) => Lit::TRUE,
            _ => {
                let any = self.engine().add_boolean();
                self.equate_with_any(any, lits);
                any
            }
        }
    }

    fn equate_with_any(&mut self, truth: Lit, lits: Vec<Lit>) {
        lits.iter().for_each(|&lit| self.clause([!lit, truth]));
        self.clause(lits.into_iter().chain([!truth]));
    }

    pub(super) fn exclusive_or(&mut self, a: Lit, b: Lit) -> Lit {
        let differ = self.engine().add_boolean();
        for lits in [[!a, !b, !differ], [a, b, !differ], [a, !b, differ], [!a, b, differ]] {
            self.clause(lits);
        }
        differ
    }

    pub(super) fn add_lex(&mut self, xs: &[Var], ys: &[Var]) -> Held {
        let mut is_tied = Lit::TRUE;
        for (x, y) in self.views(xs)?.into_iter().zip(self.views(ys)?) {
            self.enforce_order(is_tied, x, y)?;
            let less = self.no_greater(x + 1, y)?;
            let is_less = self.truth(&less);
            is_tied = !self.any(vec![!is_tied, is_less]);
            self.poll()?;
        }
        Ok(())
    }
}
