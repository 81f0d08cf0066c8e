//! The texts that programs were loaded from, kept for error messages.

use super::Database;
use crate::compile::ModuleId;
use std::path::PathBuf;
use std::sync::Arc;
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
    pub text: Arc<str>,
    /// The source that included it, or else itself. Reloading that replaces what both defined.
    pub owner: SourceId,
    /// The module that it declares.
    pub module: Option<ModuleId>,
}

impl Source {
    /// The line, counted from 1, that the byte at `offset` is on.
    pub fn line_at(&self, offset: usize) -> usize {
        1 + self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
    }
}

impl Database {
    /// The id that the next source will get.
    pub fn next_source(&self) -> SourceId {
        SourceId(self.sources.len() as u32)
    }

    pub fn add_source(&mut self, name: String, text: &str) -> SourceId {
        let owner = self.next_source();
        self.sources.push(Source {
            name,
            path: None,
            is_query: false,
            modified: None,
            text: text.into(),
            owner,
            module: None,
        });
        owner
    }

    pub fn add_query(&mut self, name: &str, text: &str) -> SourceId {
        let id = self.add_source(name.into(), text);
        self.source_mut(id).is_query = true;
        id
    }

    pub fn source(&self, id: SourceId) -> &Source {
        &self.sources[id.0 as usize]
    }

    pub fn source_mut(&mut self, id: SourceId) -> &mut Source {
        &mut self.sources[id.0 as usize]
    }

    /// Oldest first. A file that was loaded again is there again.
    pub fn sources(&self) -> impl DoubleEndedIterator<Item = (SourceId, &Source)> {
        self.sources.iter().enumerate().map(|(index, source)| (SourceId(index as u32), source))
    }
}
