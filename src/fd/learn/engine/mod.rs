//! Lazy clause generation: bounds that change for stated reasons, and clauses learned from those
//! reasons when they clash. It knows constraints only as clauses, edges, sums and propagators.

mod agenda;
mod analysis;
mod brancher;
#[cfg(test)]
mod check;
mod clauses;
mod edges;
mod guide;
mod heap;
mod literal;
mod restarts;
mod search;
mod sums;
mod trail;
mod watchers;

pub use agenda::{Propagator, Role};
pub use brancher::{Brancher, Standing};
pub use edges::Edge;
pub use guide::{Authority, Guide, Target};
pub use literal::{LARGEST, Lit, Side, View};
pub use restarts::Style;
pub use search::{Advice, Adviser};
pub use trail::{Clash, Step, Trail};

use self::clauses::Kind;
use self::trail::{ROOT, Reason};
use self::watchers::MOST_WORDS;
use super::{GoOn, ask};
use crate::fd::{Outcome, Stop};

/// How many ticks go by between two polls.
const POLL_INTERVAL: u64 = 1 << 15;
/// What every part keeps for a variable.
const BYTES_A_VARIABLE: usize = 400;
/// Up to this many literals, "at most one" is a clause for each two.
const FEW_LITS: usize = 4;

/// A search above a raised base, and the state to come back to.
struct Scope {
    first_clause: usize,
    first_edge: usize,
    conflicts: u64,
    restarts: restarts::Restarts,
}

#[derive(Default)]
pub struct Engine {
    pub trail: Trail,
    pub brancher: brancher::Brancher,
    pub guide: Guide,
    pub edges: edges::Edges,
    pub sums: sums::Sums,
    clauses: clauses::Clauses,
    agenda: agenda::Agenda,
    analysis: analysis::Analysis,
    restarts: restarts::Restarts,
    /// For each variable, whether any constraint has it.
    is_read: Vec<bool>,
    /// The level that search takes for the root.
    base: u32,
    scope: Option<Scope>,
    /// The assumptions of the last search. Each has a level, in order, from the base up.
    assumed: Vec<Lit>,
    /// The count of conflicts at the last reduction, and how many more until the next.
    reduction: (u64, u64),
    /// How many bytes it may use.
    pub room: usize,
    next_poll: u64,
    /// Whether there is no solution above the base, whatever is assumed.
    pub is_refuted: bool,
    pub core: Vec<Lit>,
    /// The value of each variable in the last solution.
    pub solution: Vec<i64>,
    /// What it has learned for other engines, if there are any, and they for it.
    pub outbox: Option<Vec<Vec<Lit>>>,
    pub inbox: Vec<Vec<Lit>>,
    style: Style,
    pub conflicts: u64,
    /// The sum over all learned clauses of how many levels each spanned.
    pub levels_learned: u64,
    pub decisions: u64,
    /// Solutions that no explanation may rule out.
    #[cfg(test)]
    pub known: Vec<Vec<i64>>,
}

impl Engine {
    pub fn new(room: usize) -> Engine {
        let mut engine = Engine { room, reduction: (0, search::FIRST_REDUCTION), ..<_>::default() };
        engine.forget_events();
        engine.add_variable(0, 0);
        engine
    }

    /// At the root, one with the same constraints and leanings. It is made a part at a time, so
    /// that an interrupt need not wait for the whole.
    pub fn copy(&self, go_on: GoOn) -> Outcome<Engine> {
        fn part<T: Clone>(part: &T, go_on: GoOn) -> Outcome<T> {
            ask(go_on).map(|()| part.clone())
        }
        debug_assert_eq!(self.trail.level(), 0);
        Ok(Engine {
            trail: part(&self.trail, go_on)?,
            brancher: part(&self.brancher, go_on)?,
            guide: part(&self.guide, go_on)?,
            edges: part(&self.edges, go_on)?,
            sums: part(&self.sums, go_on)?,
            clauses: part(&self.clauses, go_on)?,
            agenda: part(&self.agenda, go_on)?,
            is_read: part(&self.is_read, go_on)?,
            reduction: self.reduction,
            room: self.room,
            is_refuted: self.is_refuted,
            conflicts: self.conflicts,
            #[cfg(test)]
            known: self.known.clone(),
            ..Engine::default()
        })
    }

    /// Variables and constraints are added at the root.
    pub fn add_variable(&mut self, min: i64, max: i64) -> Side {
        debug_assert!(-LARGEST <= min && min <= max && max <= LARGEST);
        self.clauses.add_variable();
        self.edges.add_variable();
        self.sums.add_variable();
        self.agenda.add_variable();
        self.brancher.add_variable(min);
        self.is_read.push(false);
        self.trail.ticks += 64;
        self.trail.add_variable(min, max)
    }

    pub fn add_boolean(&mut self) -> Lit {
        self.add_variable(0, 1).at_least(1)
    }

    pub fn is_read(&self, side: Side) -> bool {
        self.is_read[side.variable()]
    }

    fn note_read(&mut self, sides: impl IntoIterator<Item = Side>) {
        for side in sides {
            self.is_read[side.variable()] = true;
            self.trail.ticks += 16;
        }
    }

    pub fn add_clause(&mut self, lits: impl IntoIterator<Item = Lit>) {
        self.add_clause_of(Kind::Given, lits);
    }

    fn add_clause_of(&mut self, kind: Kind, lits: impl IntoIterator<Item = Lit>) {
        debug_assert_eq!(self.trail.level(), 0);
        let mut lits: Vec<Lit> = lits.into_iter().collect();
        self.trail.ticks += 16;
        lits.retain(|&lit| !self.trail.is_false(lit));
        lits.sort_unstable_by_key(|&lit| (lit.side(), lit));
        lits.dedup_by_key(|lit| lit.side());
        let covers = |pair: &[Lit]| pair[0].side() == -pair[1].side() && !pair[0] >= pair[1];
        if lits.iter().any(|&lit| self.trail.is_true(lit)) || lits.windows(2).any(covers) {
            return;
        }
        match lits[..] {
            [] => self.is_refuted = true,
            [lit] => return self.is_refuted |= self.trail.set(lit, Reason::Given).is_err(),
            [a, b] => self.clauses.add_pair(a, b),
            _ => _ = self.clauses.add(&lits, kind, self.conflicts),
        }
        self.note_read(lits.iter().map(|lit| lit.side()));
    }

    /// A literal that is given twice is false.
    pub fn add_at_most_one(&mut self, lits: impl IntoIterator<Item = Lit>) {
        let mut lits: Vec<Lit> =
            lits.into_iter().filter(|&lit| !self.trail.is_false(lit)).collect();
        lits.sort_unstable();
        if let Some(at) = lits.iter().position(|&lit| self.trail.is_true(lit)) {
            lits.remove(at);
            return lits.into_iter().for_each(|lit| self.add_clause([!lit]));
        }
        if lits.len() <= FEW_LITS {
            for (at, &lit) in lits.iter().enumerate() {
                lits[..at].iter().for_each(|&other| self.add_clause([!lit, !other]));
            }
            return;
        }
        let repeated = lits.windows(2).filter(|pair| pair[0] == pair[1]);
        repeated.for_each(|pair| self.add_clause([!pair[0]]));
        self.clauses.add(&lits, Kind::AtMostOne, 0);
        self.note_read(lits.iter().map(|lit| lit.side()));
    }

    pub fn add_edge(&mut self, edge: Edge) {
        self.note_read([edge.from, edge.to, edge.guard.side()]);
        self.edges.add(edge);
    }

    /// See [`sums::Sums::add`].
    pub fn add_sum(&mut self, terms: &[(i64, Side)], limit: i64, guard: Lit) -> u32 {
        self.note_read(terms.iter().map(|term| term.1).chain([guard.side()]));
        self.sums.add(terms, limit, guard, &mut self.trail)
    }

    /// It is woken whenever one of `sides` rises, and reads no other variables.
    pub fn add_propagator(
        &mut self,
        propagator: impl Propagator + 'static,
        role: Role,
        sides: &[Side],
    ) {
        self.note_read(sides.iter().copied());
        self.agenda.add(Box::new(propagator), role, sides);
    }

    /// Shows the clauses that were given, and all of two literals.
    pub fn each_clause(&self, mut see: impl FnMut(&[Lit])) {
        self.clauses.all(Kind::Given).for_each(&mut see);
        self.clauses.pairs().for_each(|pair| see(&pair));
    }

    /// What each propagator reads.
    pub fn scopes(&self) -> Vec<Vec<Side>> {
        self.agenda.scopes()
    }

    pub fn at_most_ones(&self) -> impl Iterator<Item = &[Lit]> {
        self.clauses.all(Kind::AtMostOne)
    }

    /// The value of `x` in the last solution.
    pub fn value(&self, x: impl Into<View>) -> i64 {
        value_in(&self.solution, x.into())
    }

    /// Whether `lit` is true in the last solution, which may be older than its variable.
    pub fn is_in_solution(&self, lit: Lit) -> bool {
        lit.side().variable() < self.solution.len() && self.value(lit.side()) >= lit.bound()
    }

    pub fn memory_bytes(&self) -> usize {
        self.trail.variables() * BYTES_A_VARIABLE
            + self.trail.memory_bytes()
            + self.clauses.memory_bytes()
            + self.edges.memory_bytes()
            + self.sums.memory_bytes()
            + self.agenda.memory_bytes()
    }

    /// Refuses `words` more of variables or literals unless they fit with plenty to spare.
    pub fn ensure_room(&self, words: usize) -> Outcome {
        let count = words.saturating_add(self.clauses.end().max(2 * self.trail.variables()));
        let bytes = words.saturating_mul(16).saturating_add(self.memory_bytes());
        if count < MOST_WORDS / 8 * 7 && bytes <= self.room { Ok(()) } else { Err(Stop::TooLarge) }
    }

    /// To be called often during any long work.
    #[inline]
    pub fn poll(&mut self, go_on: GoOn) -> Outcome {
        if self.trail.ticks < self.next_poll {
            return Ok(());
        }
        self.next_poll = self.trail.ticks + POLL_INTERVAL;
        self.ensure_room(0)?;
        ask(go_on)
    }

    /// Runs all that can prune, the cheapest first, to a fixpoint or a clash.
    pub fn propagate(&mut self, go_on: GoOn) -> Outcome<Step> {
        loop {
            self.poll(go_on)?;
            match self.propagate_some() {
                Ok(false) => {}
                Ok(true) => break,
                Err(clash) => return Ok(Err(clash)),
            }
        }
        #[cfg(test)]
        self.check_newest_level();
        if self.trail.level() == 0 {
            self.trail.settle();
            self.forget_events();
        }
        Ok(Ok(()))
    }

    /// Returns whether the fixpoint is reached.
    #[inline]
    fn propagate_some(&mut self) -> Result<bool, Clash> {
        self.clauses.propagate(&mut self.trail, self.next_poll)?;
        let count = self.trail.events.len();
        if self.clauses.next_event < count {
            return Ok(false);
        }
        self.edges.propagate(&mut self.trail, self.next_poll)?;
        if self.trail.events.len() == count && self.edges.next_event == count {
            self.sums.propagate(&mut self.trail)?;
            if self.trail.events.len() == count {
                return self.agenda.propagate(&mut self.trail, self.next_poll);
            }
        }
        Ok(false)
    }

    fn forget_events(&mut self) {
        self.clauses.next_event = ROOT + 1;
        self.edges.next_event = ROOT + 1;
        self.sums.next_event = ROOT + 1;
        self.agenda.next_event = ROOT + 1;
    }

    pub fn backtrack(&mut self, level: u32) {
        if level < self.trail.level() {
            let place = self.trail.end_of(level);
            self.brancher.undo(place, &mut self.trail);
            self.sums.undo(place, &self.trail);
            self.agenda.undo(place);
            self.clauses.next_event = self.clauses.next_event.min(place);
            self.edges.next_event = self.edges.next_event.min(place);
            self.guide.undo(level);
            self.trail.undo(level);
        }
    }

    /// Goes back to the root and propagates. Returns whether there may be a solution.
    pub fn settle(&mut self, go_on: GoOn) -> Outcome<bool> {
        self.backtrack(0);
        self.is_refuted = self.is_refuted || self.propagate(go_on)?.is_err();
        Ok(!self.is_refuted)
    }

    /// From the settled root, takes `lits` and `edges` for facts until [`Engine::return_to_root`].
    pub fn enter_scope(&mut self, lits: &[Lit], edges: &[Edge]) {
        let (conflicts, restarts) = (self.conflicts, std::mem::take(&mut self.restarts));
        let (first_clause, first_edge) = (self.clauses.end(), self.edges.end());
        self.scope = Some(Scope { first_clause, first_edge, conflicts, restarts });
        self.choose(Lit::TRUE);
        self.base = self.trail.level();
        edges.iter().for_each(|&edge| self.edges.add(edge));
        self.is_refuted |= lits.iter().any(|&lit| self.trail.set(lit, Reason::Given).is_err());
    }

    pub fn backtrack_to_base(&mut self) {
        self.backtrack(self.base);
    }

    /// Undoes all choices, and forgets what was learned in a scope.
    pub fn return_to_root(&mut self) {
        self.backtrack(0);
        if let Some(Scope { first_clause, first_edge, conflicts, restarts }) = self.scope.take() {
            self.edges.truncate(first_edge);
            self.clauses.split_off(first_clause);
            self.reduction.0 += self.conflicts - conflicts;
            (self.base, self.is_refuted, self.restarts) = (0, false, restarts);
        }
    }
}

pub fn value_in(solution: &[i64], x: View) -> i64 {
    let value = solution[x.side.variable()];
    x.offset + if x.side.is_negative() { -value } else { value }
}
