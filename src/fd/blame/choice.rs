//! Which rules to try doing without: a member of each known conflict, and as few as can be.

use crate::sort::LeanSort;
use std::cmp::Reverse;

use foldhash::HashSet;

use super::switches::{boolean, clause};
use super::{Findings, Inquest, RuleId, Rules, SECOND, unless_refuted};
use crate::fd::learn::{Answer, Assumption, Cut, Pick, Plan, Stage};
use crate::fd::{
    Comparison, Condition, Constraint, IntSet, Literal, Outcome, Primitive, Store, Var,
};

/// The work of a look for a smaller set.
const LOOK: u64 = SECOND / 100;

impl Inquest<'_> {
    /// Puts those last that are best given up: of a family that no relaxation has had, with few
    /// variables, and stated late.
    pub(super) fn sort_by_worth(&self, rules: &mut [RuleId], findings: &Findings) {
        let family = |rule: &RuleId| self.model.rules[*rule].family;
        let offered: HashSet<usize> = findings.relaxations.iter().flatten().map(family).collect();
        rules.lean_sort_by_key(|rule| {
            (!offered.contains(&family(rule)), Reverse(self.model.vars_of(&[*rule]).len()), *rule)
        });
    }

    /// A set that meets each conflict, has no member to spare, and includes no known relaxation.
    pub(super) fn choose(&mut self, findings: &Findings) -> Outcome<Option<Rules>> {
        let mut rules = findings.conflicts.concat();
        rules.lean_sort();
        rules.dedup();
        let mut store = Store::default();
        let flags: Vec<Var> = rules.iter().map(|_| boolean(&mut store)).collect();
        let flag = |rule: &RuleId| rules.binary_search(rule).ok().map(|at| flags[at]);
        let size = store.new_var();
        let sizes = IntSet::range(0.into(), (rules.len() as i64).into());
        self.post(&mut store, Constraint::In(vec![size], sizes))?;
        let kept = [&flags[..], &[size]].concat();
        let mut snapshot = self.snapshot(&store, &kept)?;
        for conflict in &findings.conflicts {
            snapshot.constraints.push(clause(conflict.iter().filter_map(flag).map(Literal::from)));
        }
        for relaxation in &findings.relaxations {
            let stays = relaxation.iter().map(|rule| Some(!Literal::from(flag(rule)?)));
            snapshot.constraints.extend(stays.collect::<Option<Vec<_>>>().map(clause));
        }
        let terms = flags.iter().map(|&x| (1, x)).chain([(-1, size)]).collect();
        let count = Condition::Linear { terms, comparison: Comparison::AtMost, constant: 0 };
        snapshot.constraints.push(Primitive::Holds(count));

        // The first solution in this order has no member to spare.
        let mut order = rules.clone();
        self.sort_by_worth(&mut order, findings);
        let vars = order.iter().filter_map(flag).collect();
        let plan = Plan::Strict(vec![Stage { vars, pick: Pick::InOrder, cut: Cut::Least }]);
        let Some(mut learner) = unless_refuted(self.learner(&snapshot, &kept, plan))? else {
            return Ok(None);
        };
        let mut best: Option<Rules> = None;
        loop {
            let (most, work) = match &best {
                None => (rules.len(), u64::MAX),
                Some(best) if best.len() > 1 => (best.len() - 1, LOOK),
                Some(_) => return Ok(best),
            };
            let smaller = [Assumption::AtMost(size, most as i64)];
            let answer = self.ask(&mut learner, |it, go_on| it.solve(&smaller, work, go_on));
            if unless_refuted(answer)? != Some(Answer::Solution) {
                return Ok(best);
            }
            let is_taken = |rule: &RuleId| flag(rule).and_then(|x| learner.value(x)) == Some(1);
            best = Some(rules.iter().copied().filter(is_taken).collect());
        }
    }
}
