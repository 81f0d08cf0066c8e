//! A learner that holds the kept rules, and has a switch for each doubted one.

use super::switches::{Switched, boolean, clause};
use super::{GLANCE, Inquest, RuleId, Rules, Verdict, joined, unless_refuted};
use crate::fd::learn::{Answer, Assumption, Learner, Plan};
use crate::fd::{Literal, Outcome, Snapshot, Store, Var, require};
use crate::sort::LeanSort;

pub struct Bench {
    pub kept: Rules,
    pub doubted: Rules,
    /// There is none if it has no solution with all switches off.
    learner: Option<Learner>,
    /// A guard is true once its selector and the master are. With the master assumed last, all rules
    /// come on at once, and bounds do not pass along a chain again for each link.
    selectors: Vec<Var>,
    master: Var,
    store: Store,
    switched: Vec<Switched>,
    /// Whether all the rules on copies are known to have solutions by themselves.
    is_vetted: bool,
    /// Whether a question has been too hard for it, and easy with no switches.
    is_outdone: bool,
}

impl Inquest<'_> {
    /// There is none if propagation refutes the kept rules.
    pub(super) fn bench(&mut self, kept: &[RuleId], doubted: &[RuleId]) -> Outcome<Option<Bench>> {
        let Some(mut store) = unless_refuted(self.store_with(kept))? else { return Ok(None) };
        let (model, all) = (self.model, joined(kept, doubted));
        if unless_refuted(self.bound(&mut store, &model.vars_of(&all)))?.is_none() {
            return Ok(None);
        }
        let mut users = vec![0_usize; model.var_count()];
        for &rule in &all {
            model.vars_of(&[rule]).iter().for_each(|x| users[x.index()] += 1);
        }
        let is_local = |x: Var| users[x.index()] == 1;
        let switch = |&rule: &RuleId| self.switch(&mut store, &model.rules[rule], &is_local);
        let switched = doubted.iter().map(switch).collect::<Outcome<_>>()?;
        let mut bench = Bench {
            kept: kept.to_vec(),
            doubted: doubted.to_vec(),
            learner: None,
            selectors: doubted.iter().map(|_| boolean(&mut store)).collect(),
            master: boolean(&mut store),
            store,
            switched,
            is_vetted: false,
            is_outdone: false,
        };
        bench.learner = self.wire(&bench)?;
        Ok(Some(bench))
    }

    fn wire(&mut self, bench: &Bench) -> Outcome<Option<Learner>> {
        let (mut primitives, mut roots) = (Vec::new(), self.model.vars_of(&bench.kept));
        let mut switches = vec![bench.master];
        for (rule, &selector) in bench.switched.iter().zip(&bench.selectors) {
            let off = [selector, bench.master].map(|x| !Literal::from(x));
            primitives.push(clause(off.into_iter().chain([rule.guard.into()])));
            primitives.extend(rule.primitives.iter().cloned());
            roots.extend(rule.roots.iter().chain(&rule.copies));
            switches.extend([selector, rule.guard]);
        }
        let decisions = decisions(&bench.store, &roots);
        roots.extend(primitives.iter().flat_map(|primitive| primitive.vars()));
        roots.push(bench.master);
        let mut snapshot = self.snapshot(&bench.store, &roots)?;
        snapshot.constraints.extend(primitives);
        unless_refuted(self.learner(&snapshot, &[decisions, switches].concat(), Plan::None))
    }

    /// Whether the kept rules can hold with the `active` ones.
    pub(super) fn solve(
        &mut self,
        bench: &mut Bench,
        active: &[RuleId],
        work: u64,
    ) -> Outcome<Verdict> {
        let first = if bench.is_outdone { GLANCE / 16 } else { GLANCE };
        let verdict = self.solve_switched(bench, active, work.min(first))?;
        if !matches!(verdict, Verdict::Undecided) {
            return Ok(verdict);
        }
        match unless_refuted(self.has_plain_solution(&joined(&bench.kept, active)))? {
            Some(true) => Ok(Verdict::Solvable),
            Some(false) => self.solve_switched(bench, active, work.saturating_sub(first)),
            None => {
                bench.is_outdone = true;
                Ok(Verdict::Refuted(active.to_vec()))
            }
        }
    }

    /// A glance with no switches. They hide from presolve what several rules make together, such as a
    /// clique of disequalities, which no search would refute in good time.
    fn has_plain_solution(&mut self, rules: &[RuleId]) -> Outcome<bool> {
        let (mut store, vars) = (self.store_with(rules)?, self.model.vars_of(rules));
        self.bound(&mut store, &vars)?;
        let snapshot = self.snapshot(&store, &vars)?;
        let mut learner = self.learner(&snapshot, &decisions(&store, &vars), Plan::None)?;
        let answer = self.ask(&mut learner, |it, go_on| it.solve(&[], GLANCE / 4, go_on))?;
        require(answer != Answer::Refuted)?;
        Ok(answer == Answer::Solution && learner.is_exact())
    }

    fn solve_switched(
        &mut self,
        bench: &mut Bench,
        active: &[RuleId],
        work: u64,
    ) -> Outcome<Verdict> {
        loop {
            let verdict = self.ask_bench(bench, active, work)?;
            if !matches!(&verdict, Verdict::Refuted(core) if core.is_empty()) || !self.vet(bench)? {
                return Ok(verdict);
            }
        }
    }

    fn ask_bench(&mut self, bench: &mut Bench, active: &[RuleId], work: u64) -> Outcome<Verdict> {
        let Some(learner) = &mut bench.learner else { return Ok(Verdict::Refuted(Vec::new())) };
        let is_active = |rule: &RuleId| active.binary_search(rule).is_ok();
        let setting = |(at, rule): (usize, _)| match is_active(rule) {
            true => Assumption::Equal(bench.selectors[at], 1),
            false => Assumption::Equal(bench.switched[at].guard, 0),
        };
        let settings = bench.doubted.iter().enumerate().map(setting);
        let assumed: Vec<_> = settings.chain([Assumption::Equal(bench.master, 1)]).collect();
        let answer = self.ask(learner, |it, go_on| it.solve(&assumed, work, go_on));
        Ok(match unless_refuted(answer)?.unwrap_or(Answer::Refuted) {
            Answer::Undecided => Verdict::Undecided,
            Answer::Solution if learner.is_exact() => Verdict::Solvable,
            Answer::Solution => self.try_directly(&bench.kept, active)?,
            Answer::Refuted => {
                let blamed = bench.doubted.iter().zip(learner.core(&assumed)).filter(|it| it.1);
                Verdict::Refuted(blamed.map(|it| *it.0).filter(is_active).collect())
            }
        })
    }

    /// Takes out the copies that have no solution, and tells whether there were any.
    fn vet(&mut self, bench: &mut Bench) -> Outcome<bool> {
        let mut has_changed = false;
        if std::mem::replace(&mut bench.is_vetted, true) {
            return Ok(false);
        }
        for rule in bench.switched.iter_mut().filter(|rule| !rule.copies.is_empty()) {
            let snapshot = self.snapshot(&bench.store, &rule.copies)?;
            if unless_refuted(self.refute(&snapshot, &rule.copies))?.unwrap_or(true) {
                (*rule, has_changed) = (Switched::impossible(rule.guard), true);
            }
        }
        if has_changed {
            bench.learner = None;
            bench.learner = self.wire(bench)?;
        }
        Ok(has_changed)
    }

    fn refute(&mut self, snapshot: &Snapshot, vars: &[Var]) -> Outcome<bool> {
        let mut learner = self.learner(snapshot, vars, Plan::None)?;
        Ok(self.ask(&mut learner, |it, go_on| it.solve(&[], u64::MAX, go_on))? == Answer::Refuted)
    }
}

/// What the learner's own order goes by: the variables that are not flags, once each.
fn decisions(store: &Store, vars: &[Var]) -> Vec<Var> {
    let mut vars = vars.to_vec();
    vars.lean_sort();
    vars.dedup();
    vars.retain(|&x| store.domain(x).size() > 2.into());
    vars
}
