//! Owns compiled code, which must outlive its predicate's changes for as long as it is running.

use super::StoredClause;
use crate::compile::{Address, Code, PredId};
use std::collections::BTreeMap;
use std::sync::Arc;

/// The code of a whole predicate, or of one of its clauses.
pub struct Block {
    pub code: Code,
    pub pred: PredId,
    pub clauses: Vec<Arc<StoredClause>>,
}

impl Block {
    /// Whether a new call could still lead here.
    pub(super) fn is_current(&self, entries: &[Address]) -> bool {
        let start = self.code.start();
        let is_entry_of =
            |clause: &Arc<StoredClause>| !clause.is_erased() && clause.entry() == Some(start);
        entries[self.pred.0 as usize] == start || self.clauses.first().is_some_and(is_entry_of)
    }

    fn detach(&self) {
        let is_entry_of = |clause: &&Arc<StoredClause>| clause.entry() == Some(self.code.start());
        self.clauses.iter().filter(is_entry_of).for_each(|clause| clause.set_entry(None));
    }
}

#[derive(Default)]
pub struct Blocks {
    by_start: BTreeMap<Address, Block>,
    obsolete_since_sweep: usize,
    bytes: usize,
}

impl Blocks {
    pub(super) fn add(&mut self, block: Block) -> Address {
        let start = block.code.start();
        self.bytes += block.code.memory_bytes();
        self.by_start.insert(start, block);
        start
    }

    /// The block that `address` is in, if it has not been freed.
    pub fn containing(&self, address: Address) -> Option<&Block> {
        let (_, block) = self.by_start.range(..=address).next_back()?;
        block.code.contains(address).then_some(block)
    }

    pub fn needs_sweep(&self) -> bool {
        self.obsolete_since_sweep > 1000 + self.by_start.len() / 2
    }

    pub(super) fn note_obsolete(&mut self) {
        self.obsolete_since_sweep += 1;
    }

    /// Makes the chosen predicates' clauses compile afresh, and names the predicates.
    pub(super) fn forget_compiled(&mut self, chosen: impl Fn(PredId) -> bool) -> Vec<PredId> {
        let blocks = self.by_start.values().filter(|block| chosen(block.pred));
        blocks.inspect(|block| block.detach()).map(|block| block.pred).collect()
    }

    pub(super) fn sweep(&mut self, entries: &[Address], in_use: &[Address]) {
        let running: crate::term::Set<Address> = in_use
            .iter()
            .filter_map(|&address| Some(self.containing(address)?.code.start()))
            .collect();
        self.by_start.retain(|start, block| {
            let keep = running.contains(start) || block.is_current(entries);
            if !keep {
                block.detach();
                self.bytes -= block.code.memory_bytes();
            }
            keep
        });
        self.obsolete_since_sweep = 0;
    }

    pub(super) fn clauses(&self) -> impl Iterator<Item = &Arc<StoredClause>> {
        self.by_start.values().flat_map(|block| &block.clauses)
    }

    pub(super) fn memory_bytes(&self) -> usize {
        self.bytes
    }
}
