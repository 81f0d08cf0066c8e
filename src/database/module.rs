//! A namespace of predicates.

use crate::compile::ModuleId;
use crate::term::{Atom, Functor, Record};

pub struct Module {
    pub name: Atom,
    /// A library sees none of the program's definitions, and errors do not point into it.
    pub is_library: bool,
    /// Whether a file of the program has declared it.
    pub is_declared: bool,
    /// Whose predicates it sees before those of `user`: for a unit of tests, the module around it.
    pub parent: ModuleId,
    pub exports: Vec<Functor>,
    /// The `op/3` terms of the export list.
    pub exported_operators: Vec<Record>,
}

impl Module {
    pub(super) fn new(name: Atom) -> Module {
        Module {
            name,
            is_library: false,
            is_declared: false,
            parent: ModuleId::USER,
            exports: Vec::new(),
            exported_operators: Vec::new(),
        }
    }
}
