//! Sets of rules without which there is a solution.
//!
//! Such a set meets every conflict. So the smallest set that meets the known ones is tried: it is
//! either the answer, or shows a new conflict. If that goes on too long, the set is grown until it
//! serves, and then rid of what it can spare.

use super::bench::Bench;
use super::{Findings, Inquest, RuleId, Rules, SECOND, Totals, Verdict, joined, without};
use crate::fd::Outcome;
use crate::sort::LeanSort;

/// How long it looks for the very smallest, with and without a limit to its patience.
const EXACT: [u64; 2] = [SECOND / 3, 3 * SECOND];
/// With a limit, a set that takes longer to try is passed over. Each that is raises it by half.
const TRY: u64 = SECOND / 4;

/// With up to this many rules, even a conflict of totals is quick to search through.
const FEW: usize = 24;
/// A longer conflict is likely a chain, along which the learner's bounds move a step at a time.
const VERY_LONG: usize = 500;

impl Inquest<'_> {
    /// Adds to the `findings` up to `count` relaxations that they lack.
    pub fn relax(
        &mut self,
        kept: &[RuleId],
        doubted: &[RuleId],
        findings: &mut Findings,
        count: usize,
    ) -> Outcome {
        let Some(mut bench) = self.bench(kept, doubted)? else { return Ok(()) };
        if findings.conflicts.is_empty() && doubted.len() > FEW {
            findings.totals = self.glance(&mut bench, doubted)?.1;
            findings.conflicts.extend(findings.totals.iter().map(Totals::rules));
        }
        let totals = findings.totals.take().filter(|_| doubted.len() > FEW);
        let remedies = totals.map(|it| self.remedies(kept, &it)).transpose()?.unwrap_or_default();
        let mut work = if self.patience.is_some() { TRY } else { u64::MAX };
        let (start, exact) = (self.spent, EXACT[usize::from(self.patience.is_none())]);
        let exact_until = if remedies.is_empty() { start + exact } else { 0 };
        for turn in 0..count {
            let remedy = remedies.get(turn).filter(|it| is_new(it, findings)).cloned();
            let found = self.relaxation(&mut bench, findings, remedy, exact_until, &mut work)?;
            let Some(found) = found else { break };
            findings.relaxations.push(found);
            // Other choices are worth less of a wait.
            let end = self.spent + (self.spent - start).max(SECOND / 2);
            self.patience = self.patience.map(|it| if turn == 0 { it.min(end) } else { it });
        }
        Ok(())
    }

    /// Starts from the `remedy` for a conflict of totals, if there is one.
    fn relaxation(
        &mut self,
        bench: &mut Bench,
        findings: &mut Findings,
        remedy: Option<Rules>,
        exact_until: u64,
        work: &mut u64,
    ) -> Outcome<Option<Rules>> {
        let mut grown = remedy.clone();
        while self.work_left() > 0 {
            let is_grown = grown.is_some();
            let dropped = if is_grown { grown.take() } else { self.choose(findings)? };
            let Some(dropped) = dropped else { break };
            let active = without(&bench.doubted, &dropped);
            let is_chain = findings.conflicts.first().is_some_and(|it| it.len() > VERY_LONG);
            if is_chain
                && !is_grown
                && matches!(self.try_directly(&bench.kept, &active)?, Verdict::Solvable)
            {
                return Ok(Some(dropped));
            }
            let conflict = match self.solve(bench, &active, *work)? {
                Verdict::Solvable
                    if self.patience.is_some() && remedy.as_ref() == Some(&dropped) =>
                {
                    return Ok(Some(dropped));
                }
                Verdict::Solvable if is_grown => return self.trim(bench, dropped, *work).map(Some),
                Verdict::Solvable => return Ok(Some(dropped)),
                Verdict::Refuted(core) if core == active => self.shrink(bench, core, TRY)?.rules,
                Verdict::Refuted(core) => core,
                Verdict::Undecided | Verdict::Unknowable => {
                    *work = work.saturating_add(*work / 2);
                    active
                }
            };
            findings.conflicts.push(conflict);
            if self.spent > exact_until {
                grown = self.grow(&dropped, findings);
            }
        }
        Ok(None)
    }

    /// Adds the member of the newest conflict that is in most others.
    fn grow(&self, dropped: &[RuleId], findings: &Findings) -> Option<Rules> {
        let mut members = findings.conflicts.last()?.clone();
        self.sort_by_worth(&mut members, findings);
        let has = |set: &Rules, rule: &RuleId| set.binary_search(rule).is_ok();
        members.lean_sort_by_key(|it| findings.conflicts.iter().filter(|set| has(set, it)).count());

        members.iter().rev().map(|&rule| joined(dropped, &[rule])).find(|set| is_new(set, findings))
    }

    fn trim(&mut self, bench: &mut Bench, mut dropped: Rules, work: u64) -> Outcome<Rules> {
        for rule in dropped.clone() {
            let fewer = without(&dropped, &[rule]);
            let (active, work) = (without(&bench.doubted, &fewer), work.min(self.work_left()));
            if matches!(self.solve(bench, &active, work)?, Verdict::Solvable) {
                dropped = fewer;
            }
        }
        Ok(dropped)
    }
}

/// Whether it includes no known relaxation.
fn is_new(set: &[RuleId], findings: &Findings) -> bool {
    findings.relaxations.iter().all(|known| !without(known, set).is_empty())
}
