//! Sets of rules that cannot hold together, and from which none can be left out.

use super::bench::Bench;
use super::{Findings, GLANCE, Inquest, RuleId, Rules, Totals, Verdict, joined, without};
use crate::fd::Outcome;

/// With more members, a search for each would take too long.
const LONG: usize = 50;

#[derive(Clone)]
pub struct Conflict {
    /// It is empty if the kept rules conflict by themselves.
    pub rules: Rules,
    /// Whether it is known that none can be left out, totals aside.
    pub is_least: bool,
    pub totals: Option<Totals>,
}

impl Conflict {
    fn of(rules: Rules, is_least: bool) -> Conflict {
        Conflict { rules, is_least, totals: None }
    }
}

impl Inquest<'_> {
    /// A conflict among `doubted` that has none of the `findings`' conflicts in it, if there is one.
    pub fn conflict(
        &mut self,
        kept: &[RuleId],
        doubted: &[RuleId],
        findings: &mut Findings,
    ) -> Outcome<Option<Conflict>> {
        self.suspects = doubted.to_vec();
        if findings.conflicts.iter().any(Vec::is_empty) {
            return Ok(None);
        }
        let Some(mut bench) = self.bench(kept, doubted)? else {
            return Ok(Some(Conflict::of(Vec::new(), true)));
        };
        while let Some(dropped) = self.choose(findings)? {
            match self.conflict_among(&mut bench, &without(doubted, &dropped))? {
                None => findings.relaxations.push(dropped),
                found => return Ok(found),
            }
        }
        Ok(None)
    }

    /// Like [`Inquest::conflict`], where the rules of each of the `tiers` are doubted in turn, and
    /// those of later ones kept until then. So the conflict has few of the first.
    pub fn conflict_by_tiers(
        &mut self,
        kept: &[RuleId],
        tiers: &[Rules],
    ) -> Outcome<Option<Conflict>> {
        let mut whole = Conflict::of(Vec::new(), true);
        for (at, tier) in tiers.iter().enumerate().filter(|it| it.0 == 0 || !it.1.is_empty()) {
            let kept = joined(&joined(kept, &whole.rules), &tiers[at + 1..].concat());
            let is_alone = whole.rules.is_empty();
            let near = if is_alone { tier.clone() } else { self.with_neighbours(&kept, tier) };
            let tier = without(&near, &kept);
            if tier.is_empty() && at > 0 {
                continue;
            }
            let found = self.conflict(&kept, &tier, &mut Findings::default());
            if found.is_err() {
                let later = tiers[at + 1..].concat();
                self.suspects = self.with_neighbours(&joined(&self.suspects, &whole.rules), &later);
            }
            let found = match found? {
                None if at == 0 => return Ok(None),
                None => Conflict::of(tier, false),
                Some(found) if found.totals.is_some() && is_alone => return Ok(Some(found)),
                Some(found) => found,
            };
            whole =
                Conflict::of(joined(&whole.rules, &found.rules), whole.is_least && found.is_least);
        }
        Ok(Some(whole))
    }

    /// The `rules`, and those of the `others` that share a variable with them.
    fn with_neighbours(&self, rules: &[RuleId], others: &[RuleId]) -> Rules {
        let vars = self.model.vars_of(rules);
        let is_near = |&rule: &RuleId| {
            self.model.vars_of(&[rule]).iter().any(|x| vars.binary_search(x).is_ok())
        };
        joined(rules, &others.iter().copied().filter(is_near).collect::<Rules>())
    }

    /// What a short search shows, and the totals to blame if there are any.
    pub(super) fn glance(
        &mut self,
        bench: &mut Bench,
        active: &[RuleId],
    ) -> Outcome<(Verdict, Option<Totals>)> {
        let verdict = self.solve(bench, active, GLANCE)?;
        let suspects = match &verdict {
            Verdict::Refuted(core) => core,
            Verdict::Undecided => active,
            Verdict::Solvable | Verdict::Unknowable => return Ok((verdict, None)),
        };
        self.suspects = suspects.to_vec();
        let totals = self.totals(&bench.kept, active, suspects)?;
        Ok((verdict, totals))
    }

    fn conflict_among(
        &mut self,
        bench: &mut Bench,
        active: &[RuleId],
    ) -> Outcome<Option<Conflict>> {
        let (mut verdict, totals) = self.glance(bench, active)?;
        if let Some(totals) = totals {
            return Ok(Some(Conflict {
                rules: totals.rules(),
                is_least: true,
                totals: Some(totals),
            }));
        }
        if matches!(verdict, Verdict::Undecided) {
            verdict = self.solve(bench, active, self.work_left())?;
        }
        match verdict {
            Verdict::Refuted(core) => self.shrink(bench, core, self.work_left()).map(Some),
            Verdict::Undecided => Ok(Some(Conflict::of(active.to_vec(), false))),
            Verdict::Solvable | Verdict::Unknowable => Ok(None),
        }
    }

    /// Leaves out each member in turn, or several while that goes well, within the `budget`. Those
    /// that take long wait until the rest have had their turn.
    pub(super) fn shrink(
        &mut self,
        bench: &mut Bench,
        core: Rules,
        budget: u64,
    ) -> Outcome<Conflict> {
        let end = self.spent.saturating_add(budget);
        self.suspects = core.clone();
        let needed = if core.len() > LONG { self.rotate(&bench.kept, &core)? } else { Vec::new() };
        let (mut untried, mut waiting) = (without(&core, &needed), Vec::new());
        let (mut work, mut span, mut is_least, mut smaller) = (GLANCE, 1, true, None::<Bench>);
        loop {
            for rules in [&mut untried, &mut waiting] {
                rules.retain(|rule| self.suspects.binary_search(rule).is_ok());
            }
            if untried.is_empty() {
                (untried, work) = (std::mem::take(&mut waiting), work.saturating_mul(4));
            }
            if untried.is_empty() || self.spent >= end {
                return Ok(Conflict::of(self.suspects.clone(), is_least && untried.is_empty()));
            }
            if smaller.as_ref().unwrap_or(bench).doubted.len() > 3 * self.suspects.len() {
                drop(smaller.take());
                smaller = self.bench(&bench.kept, &self.suspects.clone())?;
            }
            span = span.min(untried.len());
            let others = without(&self.suspects, &untried[..span]);
            let work = work.min(end.saturating_sub(self.spent));
            match self.solve(smaller.as_mut().unwrap_or(bench), &others, work)? {
                Verdict::Refuted(core) => {
                    span = if core.len() == others.len() { 2 * span } else { 1 };
                    self.suspects = core;
                }
                _ if span > 1 => span /= 2,
                verdict => {
                    let rule = untried.remove(0);
                    waiting.extend(matches!(verdict, Verdict::Undecided).then_some(rule));
                    is_least &= !matches!(verdict, Verdict::Unknowable);
                }
            }
        }
    }
}
