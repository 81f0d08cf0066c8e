//! The texts that programs were loaded from, kept for error messages.

use super::{Database, Dialect};
use crate::compile::ModuleId;
use crate::term::Set;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::time::SystemTime;

/// A text that was loaded.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct SourceId(pub u32);

/// Where a clause was written.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Origin {
    pub source: SourceId,
    /// In bytes.
    pub offset: u32,
}

pub struct Source {
    /// What messages call it.
    pub name: String,
    /// The file's full name, if it is a file.
    pub path: Option<PathBuf>,
    /// Whether it is a query, which nothing is loaded from.
    pub is_query: bool,
    pub modified: Option<SystemTime>,
    /// Empty once the source has been freed.
    pub text: Arc<str>,
    /// The source that included it, or else itself. Reloading that replaces what both defined.
    pub owner: SourceId,
    /// The module that it declares.
    pub module: Option<ModuleId>,
    /// Whether its file has been loaded again since.
    pub is_superseded: bool,
    /// Where each line but the first starts.
    line_starts: OnceLock<Box<[u32]>>,
    /// The offsets from which on it was read in another way.
    dialects: Vec<(usize, Dialect)>,
    /// How many of its clauses are not erased.
    clauses: usize,
}

#[derive(Default)]
pub(super) struct Sources {
    all: Vec<Source>,
    pub bytes: usize,
    bytes_after_freeing: usize,
}

impl Source {
    /// The line, counted from 1, that the byte at `offset` is on.
    pub fn line_at(&self, offset: usize) -> usize {
        let starts = self
            .line_starts
            .get_or_init(|| self.text.match_indices('\n').map(|(at, _)| at as u32 + 1).collect());
        1 + starts.partition_point(|&start| start as usize <= offset)
    }

    /// How the text at `offset` was read, if loading has begun.
    pub fn dialect_at(&self, offset: usize) -> Option<Dialect> {
        let count = self.dialects.partition_point(|(start, _)| *start <= offset);
        self.dialects[..count].last().map(|(_, dialect)| *dialect)
    }
}

impl Database {
    /// The id that the next source will get.
    pub fn next_source(&self) -> SourceId {
        SourceId(self.sources.all.len() as u32)
    }

    pub fn add_source(&mut self, name: String, text: &str) -> SourceId {
        let owner = self.next_source();
        self.sources.bytes += size_of::<Source>() + name.len() + text.len();
        self.sources.all.push(Source {
            name,
            path: None,
            is_query: false,
            modified: None,
            text: text.into(),
            owner,
            module: None,
            is_superseded: false,
            line_starts: OnceLock::new(),
            dialects: Vec::new(),
            clauses: 0,
        });
        owner
    }

    pub fn add_query(&mut self, name: &str, text: &str) -> SourceId {
        let id = self.add_source(name.into(), text);
        self.source_mut(id).is_query = true;
        id
    }

    pub fn source(&self, id: SourceId) -> &Source {
        &self.sources.all[id.0 as usize]
    }

    pub fn source_mut(&mut self, id: SourceId) -> &mut Source {
        &mut self.sources.all[id.0 as usize]
    }

    /// Records how `source` is read from `offset` on.
    pub fn note_dialect(&mut self, source: SourceId, offset: usize, dialect: Dialect) {
        self.shared.remember_moment();
        let dialects = &mut self.source_mut(source).dialects;
        if dialects.last().is_none_or(|&(start, last)| start <= offset && last != dialect) {
            dialects.push((offset, dialect));
        }
    }

    #[inline]
    pub(super) fn count_clause(&mut self, origin: Option<Origin>, change: isize) {
        if let Some(origin) = origin {
            let count = &mut self.source_mut(origin.source).clauses;
            *count = count.strict_add_signed(change);
        }
    }

    /// Whether they have grown enough to pay for [`Database::free_sources`].
    pub fn has_sources_to_free(&self) -> bool {
        self.sources.bytes > self.sources.bytes_after_freeing * 3 / 2 + (1 << 16)
    }

    /// Drops each text that is no file's latest and has no clause left, unless it is `in_use`.
    pub fn free_sources(&mut self, in_use: &Set<SourceId>) {
        let Sources { all, bytes, bytes_after_freeing } = &mut self.sources;
        for (source, id) in all.iter_mut().zip(0..) {
            let is_spent = source.clauses == 0 && (source.is_superseded || source.path.is_none());
            if is_spent && !in_use.contains(&SourceId(id)) {
                *bytes -= std::mem::take(&mut source.text).len();
                (source.line_starts, source.dialects) = Default::default();
            }
        }
        *bytes_after_freeing = *bytes;
    }

    /// Oldest first. A file that was loaded again is there again.
    pub fn sources(&self) -> impl DoubleEndedIterator<Item = (SourceId, &Source)> {
        self.sources.all.iter().enumerate().map(|(index, source)| (SourceId(index as u32), source))
    }
}
