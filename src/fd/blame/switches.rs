//! Putting a rule under a guard: it holds where the guard is true, and else says nothing.
//!
//! Comparisons and formulas are simply implied by the guard. A rule that the learner does best to
//! see whole, such as one with a global constraint, always holds of copies of its variables, and the
//! guard ties those to the originals.

use foldhash::{HashMap, HashSet};

use super::linear::Linear;
use super::model::{Part, Rule};
use super::{Inquest, unless_refuted};
use crate::fd::{
    Comparison, Condition, Connective, Constraint, Formula, Global, Int, IntSet, Literal, Outcome,
    Primitive, Proposition, Relation, Store, Token, Var,
};

/// A variable with up to this many values is tied and counted value by value.
const FEW_VALUES: i64 = 64;
/// With this many disequalities or pairs of tasks, a rule may have a clique in it.
const MANY_PAIRS: usize = 6;

/// A rule under its guard: partly in the store, and partly in `primitives`.
pub struct Switched {
    pub guard: Var,
    pub primitives: Vec<Primitive>,
    /// The variables that lead to all that it has in the store.
    pub roots: Vec<Var>,
    /// Those of which the rule holds whatever the guard, so that it must have a solution by itself.
    pub copies: Vec<Var>,
}

impl Switched {
    pub fn impossible(guard: Var) -> Switched {
        let never = Primitive::Holds(Condition::Equals(guard, 0));
        Switched { guard, primitives: vec![never], roots: Vec::new(), copies: Vec::new() }
    }
}

pub fn boolean(store: &mut Store) -> Var {
    store.new_boolean().var
}

pub fn clause(literals: impl IntoIterator<Item = Literal>) -> Primitive {
    Primitive::Holds(Condition::Or(literals.into_iter().collect()))
}

impl Inquest<'_> {
    /// A variable `is_local` if no other rule has it.
    pub(super) fn switch(
        &mut self,
        store: &mut Store,
        rule: &Rule,
        is_local: &dyn Fn(Var) -> bool,
    ) -> Outcome<Switched> {
        let guard = boolean(store);
        store.push_level();
        let roots = rule.parts.iter().flat_map(|part| &part.vars).copied().collect();
        let switched = Switched { guard, primitives: Vec::new(), roots, copies: Vec::new() };
        let is_copied = is_seen_whole(rule, store);
        let mut work = Work { inquest: self, store, is_local, switched, defined: <_>::default() };
        let outcome = match is_copied {
            true => work.copy(rule),
            false => rule.parts.iter().try_for_each(|part| work.guard(part)),
        };
        if unless_refuted(outcome)?.is_some() {
            return Ok(work.switched);
        }
        store.pop_level();
        Ok(Switched::impossible(guard))
    }
}

fn has_few_values(store: &Store, x: Var) -> bool {
    let domain = store.domain(x);
    domain.size() <= FEW_VALUES.into() && domain.min().to_i64().and(domain.max().to_i64()).is_some()
}

fn is_seen_whole(rule: &Rule, store: &Store) -> bool {
    let is_global = |part: &Part| match &part.constraint {
        Constraint::In(..) | Constraint::Compare(..) | Constraint::Holds(_) => false,
        Constraint::Cardinality { vars, .. } => !vars.iter().all(|&x| has_few_values(store, x)),
        _ => true,
    };
    let is_pair = |part: &&Part| match &part.constraint {
        Constraint::Compare(_, relation, _) => {
            *relation == Relation::NotEqual && part.vars.len() > 1
        }
        Constraint::Holds(formula) => {
            use Relation::*;
            let is_order = |it: &Proposition| {
                matches!(it, Proposition::Compare(_, Less | LessEqual | Greater | GreaterEqual, _))
            };
            matches!(formula[0], Proposition::Connect(_, Connective::Or, _))
                && formula.iter().filter(|it| is_order(it)).count() > 1
        }
        _ => false,
    };
    rule.parts.iter().any(is_global) || rule.parts.iter().filter(is_pair).count() >= MANY_PAIRS
}

struct Work<'a, 'b> {
    inquest: &'a mut Inquest<'b>,
    store: &'a mut Store,
    is_local: &'a dyn Fn(Var) -> bool,
    switched: Switched,
    /// The variables in definitions of flags, which hold whatever the guard.
    defined: HashSet<Var>,
}

impl Work<'_, '_> {
    fn post(&mut self, constraint: Constraint) -> Outcome {
        self.inquest.post(self.store, constraint)
    }

    fn imply(&mut self, condition: Condition) {
        let guard = self.switched.guard.into();
        self.switched.primitives.push(Primitive::Global(Global::Implied(condition, guard)));
    }

    /// Whether narrowing `x` for good takes nothing from other rules.
    fn is_free(&self, x: Var) -> bool {
        (self.is_local)(x) && !self.defined.contains(&x)
    }

    fn lies_in(&self, x: Var, set: &IntSet) -> bool {
        let domain = self.store.domain(x);
        domain.intersection(set) == domain
    }

    fn restrict(&mut self, x: Var, set: &IntSet) -> Outcome {
        if self.is_free(x) {
            return self.post(Constraint::In(vec![x], set.clone()));
        }
        if !self.lies_in(x, set) {
            self.imply(Condition::In(x, set.clone()));
        }
        Ok(())
    }

    fn guard(&mut self, part: &Part) -> Outcome {
        self.inquest.tick()?;
        match &part.constraint {
            Constraint::In(vars, set) => vars.iter().try_for_each(|&x| self.restrict(x, set)),
            Constraint::Holds(formula) => self.guard_formula(formula.clone(), &part.vars),
            Constraint::Cardinality { vars, counts, .. } => self.guard_counts(vars, counts),
            Constraint::Compare(left, relation, right) => {
                let Some(linear) = Linear::of(&part.constraint, |x| self.store.value(x)) else {
                    let comparison = Proposition::Compare(left.clone(), *relation, right.clone());
                    return self.guard_formula(vec![comparison], &part.vars);
                };
                self.imply(linear.into_condition());
                Ok(())
            }
            _ => unreachable!("a rule with any other is copied"),
        }
    }

    fn guard_formula(&mut self, mut formula: Formula, vars: &[Var]) -> Outcome {
        let truths = IntSet::range(Int::ZERO, Int::ONE);
        for part in &mut formula {
            let Proposition::Boolean(x) = *part else { continue };
            self.restrict(x, &truths)?;
            // Posting a Boolean would narrow it for good.
            if !self.lies_in(x, &truths) {
                let one = vec![Token::Int(Int::ONE)];
                *part = Proposition::Compare(vec![Token::Var(x)], Relation::Equal, one);
            }
        }
        if self.is_definition(&formula) {
            self.defined.extend(vars);
        } else {
            let whole = Proposition::Connect(formula.len(), Connective::Implies, formula.len() + 1);
            let condition = std::mem::replace(&mut formula[0], whole);
            formula.extend([Proposition::Boolean(self.switched.guard), condition]);
        }
        self.post(Constraint::Holds(formula))
    }

    /// Whether it only gives a flag of the rule's own the truth of a condition.
    fn is_definition(&self, formula: &Formula) -> bool {
        let Proposition::Connect(a, Connective::Equivalent, b) = formula[0] else { return false };
        [a, b].into_iter().any(|side| {
            let Proposition::Boolean(flag) = formula[side] else { return false };
            let mut uses = 0;
            Constraint::Holds(formula.clone()).visit(&mut |x| uses += usize::from(*x == flag));
            uses == 1 && self.is_free(flag) && self.store.value(flag).is_none()
        })
    }

    /// The values are always counted, and the guard says what the counts are.
    fn guard_counts(&mut self, vars: &[Var], counts: &[(Int, Var)]) -> Outcome {
        let keys = IntSet::from_values(counts.iter().map(|it| it.0.clone()));
        vars.iter().try_for_each(|&x| self.restrict(x, &keys))?;
        let (total, mut tallies) = (vars.len() as i64, Vec::new());
        for (key, count) in counts {
            let tally = self.store.new_var();
            self.post(Constraint::In(vec![tally], IntSet::range(Int::ZERO, total.into())))?;
            self.imply(Condition::Offset { x: tally, mirrored: false, offset: 0, y: *count });
            tallies.push((key.clone(), tally));
        }
        let terms = tallies.iter().map(|it| (1, it.1)).collect();
        self.imply(Condition::Linear { terms, comparison: Comparison::Equal, constant: total });
        let counting = Primitive::Cardinality { vars: vars.to_vec(), counts: tallies };
        self.switched.primitives.push(counting);
        Ok(())
    }

    fn copy(&mut self, rule: &Rule) -> Outcome {
        let mut copies = HashMap::default();
        for &x in rule.parts.iter().flat_map(|part| &part.vars) {
            if copies.contains_key(&x) {
                continue;
            }
            let is_own = (self.is_local)(x) || self.store.value(x).is_some();
            let copy = if is_own { x } else { self.store.new_var() };
            self.post(Constraint::In(vec![copy], self.store.domain(x)))?;
            copies.insert(x, copy);
            self.switched.copies.push(copy);
            if !is_own {
                self.tie(x, copy);
            }
        }
        rule.parts.iter().try_for_each(|part| {
            let mut constraint = part.constraint.clone();
            constraint.visit(&mut |x| *x = copies.get(x).copied().unwrap_or(*x));
            self.post(constraint)
        })
    }

    fn tie(&mut self, x: Var, copy: Var) {
        if !has_few_values(self.store, x) {
            return self.imply(Condition::Offset { x, mirrored: false, offset: 0, y: copy });
        }
        let (domain, guard) = (self.store.domain(x), Literal::from(self.switched.guard));
        let ends = domain.intervals().iter().filter_map(|it| it.0.to_i64().zip(it.1.to_i64()));
        for value in ends.flat_map(|(min, max)| min..=max) {
            let [a, b] = [x, copy].map(|x| {
                let is_taken = self.store.new_boolean();
                let definition = Primitive::Reified(Condition::Equals(x, value), is_taken);
                self.switched.primitives.push(definition);
                is_taken
            });
            self.switched.primitives.extend([clause([!guard, !a, b]), clause([!guard, a, !b])]);
        }
    }
}
