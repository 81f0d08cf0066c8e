//! A namespace of predicates, with the operators and the flags that its text is read under.

use super::Database;
use crate::compile::ModuleId;
use crate::syntax::{Declaration, Moment, OperatorTable, Operators, ReadOptions, SyntaxFlags};
use crate::term::{Atom, Functor};

pub struct Module {
    pub name: Atom,
    /// A library sees none of the program's definitions, and errors do not point into it.
    pub is_library: bool,
    /// Whether a file of the program has declared it.
    pub is_declared: bool,
    /// Whose predicates and operators it sees before those of `user`: for a unit of tests, the
    /// module around it.
    pub parent: ModuleId,
    pub exports: Vec<Functor>,
    pub exported_operators: Vec<Declaration>,
    operators: OperatorTable,
    /// Those of `system` are what a new module starts with.
    pub syntax: SyntaxFlags,
    /// Until it is set, that of the module's parent or of `user` holds.
    pub unknown: Option<Unknown>,
}

/// What a call to an unknown predicate does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Unknown {
    Error,
    Warning,
    Fail,
}

/// All that decides how a text is read.
#[derive(Clone, Copy, PartialEq)]
pub struct Dialect {
    pub module: ModuleId,
    moment: Moment,
    pub options: ReadOptions,
}

/// What the modules' operator tables have in common.
pub struct SharedOperators {
    standard: OperatorTable,
    moment: Moment,
    /// Whether a source remembers the present moment, which must then stay as it is.
    is_remembered: bool,
    shows_constraints: bool,
}

impl SharedOperators {
    pub(super) fn new(standard: OperatorTable) -> SharedOperators {
        SharedOperators { standard, moment: 0, is_remembered: false, shows_constraints: false }
    }

    pub(super) fn remember_moment(&mut self) {
        self.is_remembered = true;
    }
}

impl Module {
    pub(super) fn new(name: Atom, syntax: SyntaxFlags) -> Module {
        Module {
            name,
            is_library: false,
            is_declared: false,
            parent: ModuleId::USER,
            exports: Vec::new(),
            exported_operators: Vec::new(),
            operators: OperatorTable::default(),
            syntax,
            unknown: None,
        }
    }
}

impl Database {
    /// The modules whose predicates and operators `module` sees, itself first.
    pub fn visible_from(&self, module: ModuleId) -> [Option<ModuleId>; 3] {
        let outer = |outer| Some(outer).filter(|&it| it != module && !self[module].is_library);
        let parent = Some(self[module].parent).filter(|&parent| parent != ModuleId::USER);
        [Some(module), parent.and_then(outer), outer(ModuleId::USER)]
    }

    pub fn unknown(&self, module: ModuleId) -> Unknown {
        let modules = [module, self[module].parent, ModuleId::USER];
        modules.into_iter().find_map(|module| self[module].unknown).unwrap_or(Unknown::Error)
    }

    pub fn dialect(&self, module: ModuleId, iso: bool) -> Dialect {
        let options = ReadOptions { iso, flags: self[module].syntax, ..Default::default() };
        Dialect { module, moment: self.shared.moment, options }
    }

    pub fn operators(&self, module: ModuleId) -> Operators<'_> {
        self.operators_of(self.dialect(module, false))
    }

    pub fn operators_of(&self, Dialect { module, moment, .. }: Dialect) -> Operators<'_> {
        let [own, parent, user] =
            self.visible_from(module).map(|module| Some(&self[module?].operators));
        let tables = [own, parent, user, Some(&self.shared.standard)];
        Operators::new(tables, moment, self.shared.shows_constraints)
    }

    /// The name must be pinned. What is declared for `system` holds in all the program's modules.
    pub fn declare_operator(&mut self, module: ModuleId, declaration: Declaration) {
        self.shared.moment += Moment::from(std::mem::take(&mut self.shared.is_remembered));
        let (module, moment) =
            (if module == ModuleId::SYSTEM { ModuleId::USER } else { module }, self.shared.moment);
        self[module].operators.declare(declaration, moment);
    }

    /// Makes the constraint operators ordinary, so the writer uses and `current_op/3` lists them.
    pub fn show_constraint_operators(&mut self) {
        self.shared.shows_constraints = true;
    }
}
