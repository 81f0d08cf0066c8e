//! Going through a predicate's stored clauses: to call it, for `clause/2` or for `retract/1`.
//!
//! The head's arguments are in the first registers. After them come the body to match and two
//! cells for the cursor, and a choice point saves them all.

use super::choices::Choice;
use super::steps::copy_few;
use super::{Flow, Jump, Machine, frames};
use crate::compile::{Address, PredId};
use crate::database::{Cursor, End, Generation, Origin, Predicate, Readers, StoredClause};
use crate::sort::LeanSort;
use crate::term::{Cell, Record};
use std::sync::Arc;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Call,
    Inspect,
    /// Matches `[Body|Ordinal]`.
    Refer,
    Retract,
    /// Matches no head, and gives `'$clause'(Term, Source, Offset)` for each that might match. A
    /// clause that was asserted has `[]` for its source.
    Fetch,
}

fn pack(cursor: Cursor, purpose: Purpose) -> [Cell; 2] {
    let state = cursor.generation << 11 | u64::from(cursor.index) << 3 | purpose as u64;
    [Cell::int(cursor.next), Cell::int(state as i64)]
}

fn unpack([next, state]: [Cell; 2]) -> (Cursor, Purpose) {
    let state = state.int_value() as u64;
    use Purpose::*;
    let purpose = [Call, Inspect, Refer, Retract, Fetch][state as usize & 7];
    (Cursor { generation: state >> 11, index: (state >> 3) as u8, next: next.int_value() }, purpose)
}

impl Machine {
    /// Starts a search for the clauses of `pred` that unify with `head` and `body`.
    #[inline]
    pub fn search_clauses(
        &mut self,
        pred: PredId,
        head: Cell,
        body: Cell,
        purpose: Purpose,
    ) -> Flow {
        self.load_arguments(head);
        Flow::Jump(Jump(self.start_search(pred, body, purpose)))
    }

    #[inline(always)]
    pub(super) fn load_arguments(&mut self, goal: Cell) {
        let args = self.heap.arg_range(self.heap.deref(goal));
        let count = args.len().min(self.registers.len());
        // SAFETY: both are that long.
        unsafe {
            copy_few(self.heap.cells().as_ptr().add(args.start), self.registers.as_mut_ptr(), count)
        };
    }

    #[inline(never)]
    pub(super) fn start_search(&mut self, pred: PredId, body: Cell, purpose: Purpose) -> Address {
        let arity = self.program.db[pred].functor.arity();
        if self.program.db[pred].is_incremental() {
            self.note_search(pred, arity);
        }
        self.registers[arity] = body;
        let cursor =
            self.program.db.start_search(pred, self.heap.cells(), &self.registers[..arity]);
        self.search(pred, cursor, purpose)
    }

    #[inline(never)]
    pub(super) fn resume_search(&mut self, pred: PredId, saved: usize) -> Address {
        let (cursor, purpose) = unpack([self.registers[saved - 2], self.registers[saved - 1]]);
        self.search(pred, cursor, purpose)
    }

    #[inline(always)]
    fn search(&mut self, pred: PredId, cursor: Cursor, purpose: Purpose) -> Address {
        let predicate = &self.program.db[pred];
        let arity = predicate.functor.arity();
        let Some((clause, following)) =
            predicate.clauses.next(cursor, self.heap.cells(), &self.registers[..arity])
        else {
            return frames::BACKTRACK.address();
        };
        // SAFETY: the database keeps the clause until it is erased, and that is done on a clone.
        // Counting a reference here would cost two locked instructions a call.
        let clause = unsafe { &*std::ptr::from_ref(clause) };
        let own_level = self.choices.len();
        if let Some(next) = following {
            if self.engines.parked_main().is_some() {
                self.program.db[pred].clauses.is_read_by_engines = true;
            } else if !has_readers(&self.choices, &self.program.db[pred]) {
                self.program.db[pred].clauses.oldest_reader = own_level;
            }
            self.registers[arity + 1..][..2]
                .copy_from_slice(&pack(Cursor { next, ..cursor }, purpose));
            self.push_choice(
                self.program.db[pred].retry_address(),
                arity + Predicate::SEARCH_REGISTERS,
            );
        }
        if purpose == Purpose::Call && !clause.is_fact {
            self.cut_level = own_level;
            return clause.entry().unwrap_or_else(|| self.compile_clause(pred, clause.clone()));
        }
        let wanted = self.registers[arity];
        if purpose == Purpose::Fetch {
            return self.hand_over(clause, wanted);
        }
        let Some(body) = self.unify_head(clause, arity) else { return frames::BACKTRACK.address() };
        let matches = match purpose {
            Purpose::Call | Purpose::Fetch => true,
            Purpose::Inspect | Purpose::Retract => self.unify(wanted, body),
            Purpose::Refer => {
                let found = self.heap.cons(body, Cell::int(clause.ordinal));
                self.unify(wanted, found)
            }
        };
        if matches && purpose == Purpose::Retract {
            // This search is past the clause, so it is no reason to keep it.
            self.erase_below(pred, &clause.clone(), own_level);
        }
        if matches { self.continuation } else { frames::BACKTRACK.address() }
    }

    #[cold]
    fn hand_over(&mut self, clause: &StoredClause, wanted: Cell) -> Address {
        let place = |origin: Origin| [origin.source.0, origin.offset].map(|n| Cell::int(n.into()));
        let [source, offset] = clause.origin.map_or([Cell::NIL; 2], place);
        let parts = [self.heap.restore(&clause.term), source, offset];
        let found = self.term("$clause", &parts);
        if self.unify(wanted, found) { self.continuation } else { frames::BACKTRACK.address() }
    }

    #[cold]
    fn compile_clause(&mut self, pred: PredId, clause: Arc<StoredClause>) -> Address {
        let block = self.compile_clauses(pred, vec![clause]).expect("one clause always fits");
        self.program.db.install_clause(block)
    }

    /// Adds a clause that a table may have searched for, and gives its ordinal.
    pub fn add_clause(
        &mut self,
        pred: PredId,
        term: Record,
        origin: Option<Origin>,
        end: End,
    ) -> i64 {
        let is_incremental = self.program.db[pred].is_incremental();
        let clause = self.program.db.add_clause(pred, term, origin, end);
        let ordinal = clause.ordinal;
        if is_incremental {
            let clause = clause.clone();
            self.note_changed_clause(pred, &clause);
        }
        ordinal
    }

    /// Puts an erased clause back in its place.
    pub fn restore_clause(&mut self, pred: PredId, erased: &StoredClause) {
        self.program.db.restore_clause(pred, erased);
        if self.program.db[pred].is_incremental() {
            self.note_changed_clause(pred, erased);
        }
    }

    pub fn erase(&mut self, pred: PredId, clause: &Arc<StoredClause>) {
        self.erase_below(pred, clause, self.choices.len());
    }

    /// Erases the clauses of `pred` that pass `test`.
    pub fn erase_all(&mut self, pred: PredId, test: impl Fn(&StoredClause) -> bool) {
        let doomed: Vec<_> =
            self.program.db[pred].clauses.iter().filter(|clause| test(clause)).cloned().collect();
        doomed.iter().for_each(|clause| self.erase(pred, clause));
    }

    /// Erases the clauses of `pred` whose heads unify with `head`.
    pub fn erase_matching(&mut self, pred: PredId, head: Cell) {
        let args = self.heap.args(head).to_vec();
        let mut cursor = Some(self.program.db.start_search(pred, self.heap.cells(), &args));
        let matches_all = self.heap.variables(head).len() == args.len()
            && args.iter().all(|&arg| self.heap.deref(arg).is_var());
        while let Some(now) = cursor {
            let Some((clause, following)) =
                self.program.db[pred].clauses.next(now, self.heap.cells(), &args)
            else {
                break;
            };
            let (clause, top) = (clause.clone(), self.heap.top());
            cursor = following.map(|next| Cursor { next, ..now });
            if matches_all || {
                let term = self.heap.restore(&clause.term);
                self.can_unify(head, if clause.is_fact { term } else { self.heap.args(term)[0] })
            } {
                self.erase(pred, &clause);
            }
            self.release_heap(top);
        }
    }

    /// The choice points from `level` on are past the clause.
    fn erase_below(&mut self, pred: PredId, clause: &Arc<StoredClause>, level: usize) {
        if self.program.db[pred].is_incremental() {
            self.note_changed_clause(pred, clause);
        }
        let (choices, saved, level) = match self.engines.parked_main() {
            Some(main) => (&main.state.choices, &main.state.saved, main.state.choices.len()),
            None => (&self.choices, &self.saved, level),
        };
        let predicate = &self.program.db[pred];
        let is_shared = predicate.clauses.is_read_by_engines;
        let (readers, waiting) = match has_readers(&choices[..level], predicate) {
            true => (Readers::Some, &choices[predicate.clauses.oldest_reader..]),
            false => (if is_shared { Readers::Some } else { Readers::None }, &choices[level..]),
        };
        self.program.db.erase_clause(pred, clause, readers);
        let others = if is_shared { self.choices.len() + self.engines.bytes / 256 } else { 0 };
        let predicate = &mut self.program.db[pred];
        if !predicate.clauses.needs_purge((waiting.len() + others) / 4) {
            return;
        }
        let mut generations: Vec<_> = generations_in(waiting, saved, predicate).collect();
        if is_shared {
            let in_main = generations.len();
            let parked = self.engines.parked().map(|it| (&it.state.choices, &it.state.saved));
            let others = parked.chain([(&self.choices, &self.saved)]);
            for (choices, saved) in others.filter(|other| !std::ptr::eq(other.0, choices)) {
                generations.extend(generations_in(choices, saved, predicate));
            }
            predicate.clauses.is_read_by_engines = generations.len() > in_main;
            generations.lean_sort();
        }
        predicate.clauses.purge(&generations);
    }
}

/// Whether one of the main engine's `choices` is searching the clauses of `predicate`.
#[inline]
fn has_readers(choices: &[Choice], predicate: &Predicate) -> bool {
    let oldest = choices.get(predicate.clauses.oldest_reader);
    oldest.is_some_and(|choice| choice.alternative == predicate.retry_address())
}

/// When the searches of `predicate` began that wait in `choices`.
fn generations_in(
    choices: &[Choice],
    saved: &[Cell],
    predicate: &Predicate,
) -> impl Iterator<Item = Generation> {
    let searches = choices.iter().filter(|it| it.alternative == predicate.retry_address());
    let cursors = searches.map(|choice| choice.saved + predicate.functor.arity() + 1);
    cursors.map(|at| unpack([saved[at], saved[at + 1]]).0.generation)
}
