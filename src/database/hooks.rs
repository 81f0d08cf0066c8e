//! The predicates that the system calls if the program defines them.

use super::Database;
use crate::compile::{ModuleId, PredId};
use crate::term::{Atoms, Functor};

pub fn is_expansion(name: &str, arity: usize) -> bool {
    matches!((name, arity), ("term_expansion" | "goal_expansion", 2 | 4))
}

impl Database {
    /// Whether any file may add clauses to this predicate with no declaration, and any goal too.
    pub fn is_hook(&self, atoms: &Atoms, module: ModuleId, functor: Functor) -> bool {
        let (name, arity) = (atoms.text(functor.name()), functor.arity());
        let is_the_users = matches!(
            (name, arity),
            ("file_search_path", 2) | ("library_directory", 1) | ("message_hook", 3)
        );
        match module {
            ModuleId::USER => is_the_users || is_expansion(name, arity),
            ModuleId::SYSTEM => is_expansion(name, arity),
            _ => false,
        }
    }

    /// The predicate that `module` itself has clauses for under this name.
    pub fn with_clauses(&self, module: ModuleId, functor: Functor) -> Option<PredId> {
        let pred = self.find(module, functor)?;
        (self[pred].procedure().is_some() && self[pred].clauses.count() > 0).then_some(pred)
    }
}
