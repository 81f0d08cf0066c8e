//! The changes that open transactions have made, so that they can be undone.

use super::{Database, End, StoredClause};
use crate::compile::PredId;
use std::sync::Arc;

#[derive(Clone, Copy, PartialEq)]
pub enum Change {
    Added(End),
    Erased,
}

#[derive(Default)]
pub struct Journal {
    /// Where the changes of each open transaction start, outermost first.
    pub starts: Vec<usize>,
    pub changes: Vec<(Change, PredId, Arc<StoredClause>)>,
    /// What the erased clauses among those take.
    erased_bytes: usize,
}

impl Journal {
    #[inline]
    pub fn is_open(&self) -> bool {
        !self.starts.is_empty()
    }

    /// Ends the innermost transaction. Its changes are now those of the one around it.
    pub fn close(&mut self) {
        self.starts.pop();
        if !self.is_open() {
            *self = Journal::default();
        }
    }

    pub(super) fn memory_bytes(&self) -> usize {
        size_of_val(&*self.changes) + size_of_val(&*self.starts) + self.erased_bytes
    }
}

impl Database {
    #[cold]
    pub(super) fn note_erasure(&mut self, pred: PredId, ordinal: i64) {
        if let Some(clause) = self[pred].clauses.with_ordinal(ordinal).cloned() {
            self.journal.erased_bytes += clause.memory_bytes();
            self.journal.changes.push((Change::Erased, pred, clause));
        }
    }

    /// Puts an erased clause back in its place, as if it had never gone.
    pub fn restore_clause(&mut self, pred: PredId, erased: &StoredClause) {
        self.generation += 1;
        self.changed(pred);
        let clause = erased.revived();
        self.clause_bytes += clause.memory_bytes() + self[pred].clauses.entry_bytes();
        self[pred].clauses.restore(clause);
    }
}
