//! Answers that take no learner: from a store, and by changing a solution.

use foldhash::HashSet;

use super::linear::Linear;
use super::model::Model;
use super::{Inquest, RuleId, Rules, Verdict, joined, unless_refuted};
use crate::fd::{Comparison, Constraint, Int, IntSet, Outcome, Store, Var};

impl Inquest<'_> {
    /// For integers that are too large for the learner.
    pub(super) fn try_directly(&mut self, kept: &[RuleId], active: &[RuleId]) -> Outcome<Verdict> {
        let rules = joined(kept, active);
        let Some(mut store) = unless_refuted(self.store_with(&rules))? else {
            return Ok(Verdict::Refuted(active.to_vec()));
        };
        Ok(if self.guess(&mut store, &rules)? { Verdict::Solvable } else { Verdict::Unknowable })
    }

    /// Fixes each variable at a bound, with no going back. Tells whether that was a solution.
    fn guess(&mut self, store: &mut Store, rules: &[RuleId]) -> Outcome<bool> {
        for x in self.model.vars_of(rules) {
            let (min, max) = store.bounds(x);
            let beyond_holes = store.domain(x).intervals().last().map(|last| last.0.clone());
            let values = [min, max].into_iter().chain(beyond_holes).chain([Int::ZERO]);
            let value = values.into_iter().find(Int::is_finite).unwrap_or(Int::ZERO);
            if unless_refuted(self.post(store, Constraint::Fix(x, value)))?.is_none() {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Members of a `conflict` that it cannot do without, found in time that grows only as it does.
    ///
    /// A solution of all but one shows that this one is needed. If a change to one variable mends
    /// that and breaks just one other, so is the other, and so on: this is model rotation.
    pub(super) fn rotate(&mut self, kept: &[RuleId], conflict: &[RuleId]) -> Outcome<Rules> {
        let Some((&last, others)) = conflict.split_last() else { return Ok(Vec::new()) };
        let Some(mut store) = unless_refuted(self.store_with(&joined(kept, others)))? else {
            return Ok(Vec::new());
        };
        let all = joined(kept, conflict);
        if !self.guess(&mut store, &all)? {
            return Ok(Vec::new());
        }
        let mut rotation = Rotation::new(self.model, &all, &store);
        let (mut needed, mut steps) = (HashSet::from_iter([last]), Vec::new());
        steps.extend(rotation.mends(last));
        while let Some(Step { x, value, mended }) = steps.pop() {
            self.tick()?;
            let before = std::mem::replace(&mut rotation.values[x.index()], value);
            let Some(mended) = mended else { continue };
            steps.push(Step { x, value: before, mended: None });
            if let Some(broken) = rotation.sole_broken(x, mended)
                && conflict.binary_search(&broken).is_ok()
                && needed.insert(broken)
            {
                steps.extend(rotation.mends(broken));
            }
        }
        Ok(conflict.iter().copied().filter(|rule| needed.contains(rule)).collect())
    }
}

/// A change that mends a rule, or else one that takes a change back.
struct Step {
    x: Var,
    value: i64,
    mended: Option<RuleId>,
}

enum Check<'a> {
    Sum(Linear),
    In(Var, &'a IntSet),
    /// What cannot be evaluated here.
    Opaque,
}

struct Rotation<'a> {
    values: Vec<i64>,
    checks: Vec<(RuleId, Check<'a>)>,
    /// For each rule, and for each variable, its places among `checks`.
    by_rule: Vec<Vec<usize>>,
    by_var: Vec<Vec<usize>>,
}

impl<'a> Rotation<'a> {
    fn new(model: &'a Model, rules: &[RuleId], store: &Store) -> Rotation<'a> {
        let value = |x: Var| i32::try_from(store.value(x)?.to_i64()?).ok().map(i64::from);
        let vars = (0..model.var_count()).map(Var::from_index);
        let mut rotation = Rotation {
            values: vars.map(|x| value(x).unwrap_or(0)).collect(),
            checks: Vec::new(),
            by_rule: vec![Vec::new(); model.rules.len()],
            by_var: vec![Vec::new(); model.var_count()],
        };
        for &rule in rules {
            for part in &model.rules[rule].parts {
                let mut add = |check, vars: &[Var]| {
                    let is_small = vars.iter().all(|&x| value(x).is_some());
                    rotation.add(rule, if is_small { check } else { Check::Opaque }, vars);
                };
                if let Constraint::In(vars, set) = &part.constraint {
                    for &x in vars {
                        let is_open = model.constant(x).is_none();
                        add(if is_open { Check::In(x, set) } else { Check::Opaque }, &[x]);
                    }
                } else {
                    let linear = Linear::of(&part.constraint, |x| model.constant(x));
                    add(linear.map_or(Check::Opaque, Check::Sum), &part.vars);
                }
            }
        }
        rotation
    }

    fn add(&mut self, rule: RuleId, check: Check<'a>, vars: &[Var]) {
        self.by_rule[rule].push(self.checks.len());
        vars.iter().for_each(|x| self.by_var[x.index()].push(self.checks.len()));
        self.checks.push((rule, check));
    }

    fn excess(&self, linear: &Linear) -> i128 {
        let term = |it: &(i64, Var)| i128::from(it.0) * i128::from(self.values[it.1.index()]);
        linear.terms.iter().map(term).sum::<i128>() - i128::from(linear.constant)
    }

    fn holds(&self, at: usize) -> Option<bool> {
        Some(match &self.checks[at].1 {
            Check::Sum(linear) => match (linear.comparison, self.excess(linear)) {
                (Comparison::Equal, excess) => excess == 0,
                (Comparison::NotEqual, excess) => excess != 0,
                (Comparison::AtMost, excess) => excess <= 0,
            },
            Check::In(x, set) => set.contains(&self.values[x.index()].into()),
            Check::Opaque => return None,
        })
    }

    /// The least changes to each variable that may mend the first broken part of `rule`.
    fn mends(&self, rule: RuleId) -> Vec<Step> {
        let broken = self.by_rule[rule].iter().find(|&&at| self.holds(at) == Some(false));
        let changes: Vec<(Var, Option<i64>)> = match broken.map(|&at| &self.checks[at].1) {
            Some(Check::Sum(linear)) => {
                let excess = self.excess(linear);
                let change = |&(weight, x): &(i64, Var)| {
                    let steps = excess.unsigned_abs().div_ceil(weight.unsigned_abs().into()).max(1);
                    let value = i128::from(self.values[x.index()]);
                    [value - steps as i128, value + steps as i128].map(|it| (x, it.try_into().ok()))
                };
                linear.terms.iter().flat_map(change).collect()
            }
            Some(Check::In(x, set)) if !set.is_empty() => {
                vec![(*x, set.min().to_i64()), (*x, set.max().to_i64())]
            }
            _ => Vec::new(),
        };
        let step = |(x, value): (Var, Option<i64>)| {
            Some(Step { x, value: i32::try_from(value?).ok()?.into(), mended: Some(rule) })
        };
        changes.into_iter().filter_map(step).collect()
    }

    /// The one rule that is broken, now that `x` has changed, if that is known and not `mended`.
    fn sole_broken(&self, x: Var, mended: RuleId) -> Option<RuleId> {
        let mut broken = None;
        for &at in self.by_var[x.index()].iter().chain(&self.by_rule[mended]) {
            let rule = self.checks[at].0;
            if !self.holds(at)?
                && (rule == mended || broken.replace(rule).is_some_and(|it| it != rule))
            {
                return None;
            }
        }
        broken
    }
}
