//! The loop: propagate, then learn from the clash or decide.

use super::clauses::Kind;
use super::trail::{Clash, Reason};
use super::watchers::MOST_WORDS;
use super::{Authority, Brancher, Engine, Lit, Side, Style, Trail};
use crate::fd::learn::{Answer, GoOn};
use crate::fd::{Outcome, Stop};

/// Conflicts until learned clauses are first reduced, and how many more each later wait has.
pub const FIRST_REDUCTION: u64 = 2000;
const REDUCTION_STEP: u64 = 50;
/// Other engines are given the clauses over this few levels, and of this few literals.
const SHARED_LEVELS: usize = 3;
const SHARED_LENGTH: usize = 12;

/// What looks at a node once it is propagated, and may prune it or say how to branch.
pub trait Adviser {
    /// Works until `trail.ticks` has reached `until`, at most.
    fn advise(
        &mut self,
        trail: &mut Trail,
        brancher: &mut Brancher,
        until: u64,
    ) -> Result<Advice, Clash>;
}

pub enum Advice {
    /// It has pruned, or has not finished, and wants to be asked again.
    Wait,
    Decide(Lit),
    Pass,
}

impl Engine {
    /// Looks for a solution in which the `assumptions` hold, until `trail.ticks` reaches `until`.
    /// Asked again, it goes on where it was. After `Refuted`, `core` has the assumptions to blame.
    pub fn search(&mut self, assumptions: &[Lit], until: u64, go_on: GoOn) -> Outcome<Answer> {
        self.search_with(None, assumptions, until, go_on)
    }

    pub fn search_with(
        &mut self,
        mut adviser: Option<&mut dyn Adviser>,
        assumptions: &[Lit],
        until: u64,
        go_on: GoOn,
    ) -> Outcome<Answer> {
        if self.assumed != assumptions {
            let shared = self.assumed.iter().zip(assumptions).take_while(|(a, b)| a == b).count();
            self.backtrack(self.base + shared as u32);
            assumptions.clone_into(&mut self.assumed);
        }
        self.core.clear();
        while !self.is_refuted {
            if let Err(clash) = self.propagate(go_on)? {
                self.learn(clash);
                continue;
            }
            let depth = (self.trail.level() - self.base) as usize;
            if self.is_reduction_due() {
                self.reduce(go_on)?;
            } else if let Some(&lit) = assumptions.get(depth) {
                if self.trail.is_false(lit) {
                    self.core = self.assumptions_against(lit);
                    break;
                }
                self.choose(lit);
            } else if self.trail.ticks >= until {
                return Ok(Answer::Undecided);
            } else if !self.is_strict() && self.restarts.take(self.style) {
                self.backtrack(self.base + assumptions.len() as u32);
                self.brancher.after_restart();
                self.read_inbox();
            } else {
                let (trail, brancher, until) =
                    (&mut self.trail, &mut self.brancher, self.next_poll);
                let advice = adviser.as_mut().map(|it| it.advise(trail, brancher, until));
                match advice.unwrap_or(Ok(Advice::Pass)) {
                    Err(clash) => self.learn(clash),
                    Ok(Advice::Wait) => {}
                    Ok(Advice::Decide(lit)) => self.branch(lit),
                    Ok(Advice::Pass) if let Some(lit) = self.decide() => self.branch(lit),
                    Ok(Advice::Pass) => {
                        let all = (0..self.trail.variables()).map(Side::of);
                        self.solution = all.map(|x| self.trail.min(x)).collect();
                        return Ok(Answer::Solution);
                    }
                }
            }
        }
        Ok(Answer::Refuted)
    }

    pub fn style(&self) -> Style {
        self.style
    }

    /// A new style starts from the top.
    pub fn set_style(&mut self, style: Style) {
        if std::mem::replace(&mut self.style, style) != style {
            self.backtrack(self.base);
        }
    }

    pub fn is_strict(&self) -> bool {
        self.guide.authority == Authority::Strict
    }

    fn decide(&mut self) -> Option<Lit> {
        let guide = Some(&mut self.guide).filter(|_| self.style == Style::Planned);
        let planned = guide.and_then(|guide| guide.decide(&mut self.trail, &self.brancher));
        planned.or_else(|| self.brancher.decide(&mut self.trail, self.style))
    }

    fn branch(&mut self, lit: Lit) {
        self.decisions += 1;
        self.choose(lit);
    }

    pub fn read_inbox(&mut self) {
        if self.scope.is_none() && !self.inbox.is_empty() {
            self.backtrack(0);
            for clause in std::mem::take(&mut self.inbox) {
                self.add_clause_of(Kind::Learned(SHARED_LEVELS as u8), clause);
            }
        }
    }

    /// Opens a level with a literal that is not false.
    pub fn choose(&mut self, lit: Lit) {
        self.trail.push_level();
        let step = self.trail.set(lit, Reason::Given);
        debug_assert!(step.is_ok(), "a choice is not false");
    }

    pub fn learn(&mut self, clash: Clash) {
        self.conflicts += 1;
        let Some(lesson) = self.analyse(clash) else {
            self.is_refuted = true;
            return;
        };
        self.levels_learned += lesson.level_count as u64;
        if self.style == Style::Steady && self.trail.level() > 0 {
            let end = self.trail.end_of(self.trail.level() - 1);
            self.brancher.note_reach(end, &mut self.trail);
        }
        self.backtrack(lesson.level);
        let is_short = lesson.level_count <= SHARED_LEVELS && lesson.clause.len() <= SHARED_LENGTH;
        if let Some(outbox) = self.outbox.as_mut().filter(|_| is_short && self.scope.is_none()) {
            outbox.push(lesson.clause.clone());
        }
        let reason = match lesson.clause[..] {
            [_] => Reason::Given,
            [a, b] if self.scope.is_none() => {
                self.clauses.add_pair(a, b);
                Reason::Implied(!b)
            }
            _ => {
                let kind = Kind::Learned(lesson.level_count.min(u8::MAX.into()) as u8);
                Reason::Clause(self.clauses.add(&lesson.clause, kind, self.conflicts))
            }
        };
        let step = self.trail.set(lesson.clause[0], reason);
        debug_assert!(step.is_ok(), "it was open at that level");
        self.brancher.after_conflict();
        self.restarts.after_conflict(lesson.level_count);
    }

    fn is_short_of_memory(&self) -> bool {
        self.memory_bytes() > self.room - self.room / 8 || self.clauses.end() > MOST_WORDS / 4 * 3
    }

    fn is_reduction_due(&self) -> bool {
        let (last, wait) = self.reduction;
        self.scope.is_none() && (self.conflicts >= last + wait || self.is_short_of_memory())
    }

    fn reduce(&mut self, go_on: GoOn) -> Outcome {
        self.read_inbox();
        if !self.settle(go_on)? {
            return Ok(());
        }
        let (last, wait) = self.reduction;
        self.trail.ticks += self.clauses.end() as u64 / 4;
        self.clauses.reduce(&self.trail, last.saturating_sub(2 * wait), false);
        self.reduction = (self.conflicts, wait + REDUCTION_STEP);
        while self.is_short_of_memory() {
            let before = self.clauses.end();
            self.clauses.reduce(&self.trail, last, true);
            if self.clauses.end() == before {
                return Err(Stop::TooLarge);
            }
        }
        Ok(())
    }
}
