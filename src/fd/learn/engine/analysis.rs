//! From a clash to a clause. Causes replace what they caused, newest first, until one literal of
//! the newest level is left: the first unique implication point. Each event is asked to explain
//! only as much of its bound as the conflict needs.

use super::trail::{Clash, ROOT, Reason};
use super::{Engine, Lit};

/// How deep minimisation follows causes, and the longest sum and clause that it asks for them.
const DEEPEST: usize = 30;
const LONGEST_SUM: usize = 32;
const LONGEST_CLAUSE: usize = 300;

/// What analysis knows of an event.
#[derive(Clone, Copy)]
struct Mark {
    /// How much of its bound the conflict needs.
    needed: Lit,
    /// How much of its bound the rest of the conflict implies.
    implied: Lit,
    is_essential: bool,
}

const UNMARKED: Mark = Mark { needed: Lit::NONE, implied: Lit::NONE, is_essential: false };

/// Scratch space.
#[derive(Clone, Default)]
pub struct Analysis {
    marks: Vec<Mark>,
    marked: Vec<usize>,
    causes: Vec<Lit>,
    /// The events of the conflict.
    members: Vec<usize>,
    /// For each side, its event among `members`.
    member_of: Vec<u32>,
    has_level: Vec<bool>,
}

pub struct Lesson {
    /// The first is the one to make true, and the second became false last of the others.
    pub clause: Vec<Lit>,
    /// The level at which all but the first are false.
    pub level: u32,
    pub level_count: usize,
}

impl Engine {
    /// Appends true literals that imply `lit`, for which `reason` was given at `place`.
    #[inline]
    pub(super) fn explain(&self, lit: Lit, reason: Reason, place: usize, causes: &mut Vec<Lit>) {
        #[cfg(test)]
        let first = causes.len();
        match reason {
            Reason::Given => {}
            Reason::Implied(cause) => causes.push(cause),
            Reason::Clause(clause) => {
                let others = self.clauses.lits(clause).iter().filter(|it| it.side() != lit.side());
                causes.extend(others.map(|&other| !other));
            }
            Reason::Edge(id) => self.edges.explain(id, lit, causes),
            Reason::Blocked(id) => self.edges.explain_block(id, place, &self.trail, causes),
            Reason::Sum { row, term } => {
                self.sums.explain((row, term), lit, place, &self.trail, causes)
            }
            Reason::Listed { start, end } => causes.extend(self.trail.listed(start, end)),
        }
        #[cfg(test)]
        if !matches!(reason, Reason::Given) {
            self.check_explanation(lit, place, &causes[first..]);
        }
    }

    /// Appends true literals that cannot all be.
    fn explain_clash(&self, Clash { lit, reason }: Clash, causes: &mut Vec<Lit>) {
        let opposed = match reason {
            Reason::Edge(_) | Reason::Sum { term: Some(_), .. } => self.trail.upper(lit.side()),
            _ => !lit,
        };
        causes.push(opposed);
        self.explain(!opposed, reason, self.trail.events.len(), causes);
    }

    /// There is no lesson if the clash needs no choice above the base.
    pub(super) fn analyse(&mut self, clash: Clash) -> Option<Lesson> {
        let mut work = std::mem::take(&mut self.analysis);
        work.marks.resize(work.marks.len().max(self.trail.events.len()), UNMARKED);
        work.member_of.resize(2 * self.trail.variables(), ROOT as u32);
        work.has_level.resize(work.has_level.len().max(self.trail.level() as usize + 1), false);
        self.explain_clash(clash, &mut work.causes);
        // A propagator that rested may find a clash some levels late.
        let newest = work.causes.iter().map(|&lit| self.trail.place_of(lit)).max().unwrap_or(ROOT);
        let lesson = (self.trail.events[newest].level > self.base).then(|| {
            self.resolve(&mut work, newest);
            self.minimise(&mut work)
        });
        work.causes.clear();
        work.marked.drain(..).for_each(|place| work.marks[place] = UNMARKED);
        self.analysis = work;
        lesson
    }

    /// Leaves in `members` the events of older levels, and the implication point.
    fn resolve(&mut self, work: &mut Analysis, newest: usize) {
        let (level, mut place, mut pending) = (self.trail.events[newest].level, newest + 1, 0);
        work.members.clear();
        loop {
            self.trail.ticks += 8 + 2 * work.causes.len() as u64;
            for lit in work.causes.drain(..).filter(|&lit| !self.trail.is_fact(lit)) {
                let at = self.trail.place_of(lit);
                let (its_level, mark) = (self.trail.events[at].level, &mut work.marks[at]);
                if its_level <= self.base {
                    continue;
                }
                if mark.needed == Lit::NONE {
                    work.marked.push(at);
                    self.brancher.bump(lit);
                    if its_level == level {
                        pending += 1;
                    } else {
                        work.members.push(at);
                    }
                }
                mark.needed = mark.needed.max(lit);
            }
            place -= 1;
            while work.marks[place].needed == Lit::NONE {
                place -= 1;
            }
            pending -= 1;
            if pending == 0 {
                return work.members.push(place);
            }
            let reason = self.trail.events[place].reason;
            if let Reason::Clause(clause) = reason {
                self.clauses.mark_used(clause, self.conflicts);
            }
            self.explain(work.marks[place].needed, reason, place, &mut work.causes);
        }
    }

    /// Leaves out each member that a stronger one on its side, or some older ones, imply.
    fn minimise(&mut self, work: &mut Analysis) -> Lesson {
        let mut members = std::mem::take(&mut work.members);
        members.sort_unstable();
        let side = |engine: &Engine, place: usize| engine.trail.events[place].lit.side().index();
        let level = |engine: &Engine, place: usize| engine.trail.events[place].level as usize;
        for &place in &members {
            work.member_of[side(self, place)] = place as u32;
            work.has_level[level(self, place)] = true;
        }
        let mut kept = Vec::with_capacity(members.len());
        for &place in &members {
            let is_last = Some(&place) == members.last();
            if work.member_of[side(self, place)] == place as u32
                && (is_last || !self.is_implied(work, work.marks[place].needed, place, place, 0))
            {
                kept.push(place);
            }
        }
        for &place in &members {
            work.member_of[side(self, place)] = ROOT as u32;
            work.has_level[level(self, place)] = false;
        }
        work.members = members;
        kept.reverse();
        Lesson {
            clause: kept.iter().map(|&place| !work.marks[place].needed).collect(),
            level: kept.get(1).map_or(self.base, |&place| level(self, place) as u32),
            level_count: kept.chunk_by(|&a, &b| level(self, a) == level(self, b)).count(),
        }
    }

    /// Whether the members older than `member` imply the causes of `lit`, which came at `place`.
    fn is_implied(
        &mut self,
        work: &mut Analysis,
        lit: Lit,
        place: usize,
        member: usize,
        depth: usize,
    ) -> bool {
        let reason = self.trail.events[place].reason;
        let is_hopeless = match reason {
            Reason::Given => true,
            Reason::Sum { row, .. } => self.sums.rows[row as usize].terms.len() > LONGEST_SUM,
            Reason::Clause(clause) => self.clauses.lits(clause).len() > LONGEST_CLAUSE,
            Reason::Listed { start, end } => (end - start) as usize > LONGEST_CLAUSE,
            _ => false,
        };
        if is_hopeless {
            return false;
        }
        let first = work.causes.len();
        self.explain(lit, reason, place, &mut work.causes);
        self.trail.ticks += 6 + (work.causes.len() - first) as u64;
        let is_implied = (first..work.causes.len()).all(|at| {
            let cause = work.causes[at];
            let stronger = work.member_of[cause.side().index()] as usize;
            if self.trail.is_fact(cause)
                || stronger < member && work.marks[stronger].needed >= cause
            {
                return true;
            }
            let place = self.trail.place_of(cause);
            let (level, mark) = (self.trail.events[place].level, work.marks[place]);
            level <= self.base
                || mark.implied >= cause
                || (!mark.is_essential
                    && work.has_level[level as usize]
                    && depth < DEEPEST
                    && self.is_implied(work, cause, place, member, depth + 1))
        });
        work.causes.truncate(first);
        work.marked.push(place);
        if is_implied {
            work.marks[place].implied = lit;
        } else {
            work.marks[place].is_essential = true;
        }
        is_implied
    }

    /// The assumptions that together made `failed`, another, false. It comes first.
    pub(super) fn assumptions_against(&mut self, failed: Lit) -> Vec<Lit> {
        let mut needed = std::collections::BTreeMap::new();
        let (mut core, mut causes) = (vec![failed], vec![!failed]);
        loop {
            self.trail.ticks += 16 + 8 * causes.len() as u64;
            for lit in causes.drain(..) {
                let strongest = needed.entry(self.trail.place_of(lit)).or_insert(lit);
                *strongest = lit.max(*strongest);
            }
            let Some((place, lit)) = needed.pop_last() else { return core };
            match self.trail.events[place] {
                event if event.level <= self.base => return core,
                event if matches!(event.reason, Reason::Given) => core.push(event.lit),
                event => self.explain(lit, event.reason, place, &mut causes),
            }
        }
    }
}
