//! What a name and an arity mean in one module.

use super::{Clauses, SourceId};
use crate::compile::{Address, BuiltinId, Instr, MetaSpec, ModuleId, PredId};
use crate::term::Functor;

pub struct Predicate {
    pub module: ModuleId,
    pub functor: Functor,
    pub definition: Definition,
    /// Outlive the definition, for the calls that are still going through them.
    pub clauses: Clauses,
    /// Its `meta_predicate` declaration.
    pub meta: Option<MetaSpec>,
    /// The entry, while there is no compiled code.
    pub(super) stub: Box<[Instr]>,
    /// Where the choice point of a search through the clauses leads.
    retry: Box<[Instr]>,
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Definition {
    Unknown,
    Clauses(Procedure),
    /// Another module's predicate. The program's own definition takes an import's place.
    Imported {
        target: PredId,
    },
    Primitive(Primitive),
}

/// How a predicate that has clauses was declared.
#[derive(Clone, Copy, PartialEq, Debug, Default)]
pub struct Procedure {
    pub dynamic: bool,
    pub discontiguous: bool,
    pub multifile: bool,
    /// Its clauses are `Head => Body` rules, and a last one that raises the error for no match.
    pub single_sided: bool,
    /// Its tables follow the changes to what they use, or tables follow the changes to its clauses.
    pub incremental: bool,
    /// Where its own clauses are, when it is only a wrapper that tables them or is coinductive.
    pub tabled: Option<PredId>,
    pub tabling: Option<Tabling>,
    /// Each call is checked to succeed once and leave no choice point.
    pub det: bool,
    /// The goals that it hands on belong to its caller's module.
    pub transparent: bool,
    /// It has no clauses, and runs those of this predicate: unchecked, and for its own module.
    pub copy_of: Option<PredId>,
    /// The file that defines it.
    pub source: Option<SourceId>,
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Tabling {
    pub has_modes: bool,
    pub max_answers: Option<u32>,
}

impl Procedure {
    /// Ends the name of the predicate that holds a tabled one's clauses.
    pub const TABLED_SUFFIX: &str = " tabled";
}

/// A predicate that is not written in Prolog.
#[derive(Clone, Copy, PartialEq, Debug)]
pub enum Primitive {
    Builtin(BuiltinId),
    /// `call/N`.
    Call,
    /// A construct whose arguments are part of the same body, such as `;/2`.
    Control,
    /// The compiler has instructions for it.
    Inline,
}

impl Predicate {
    /// A search saves the arguments, a body to match and its cursor's two cells.
    pub const SEARCH_REGISTERS: usize = 3;

    pub(super) fn new(pred: PredId, module: ModuleId, functor: Functor) -> Predicate {
        let saved = (functor.arity() + Predicate::SEARCH_REGISTERS) as u16;
        Predicate {
            module,
            functor,
            definition: Definition::Unknown,
            clauses: Clauses::default(),
            meta: None,
            stub: Box::new([Instr::Link { pred }]),
            retry: Box::new([Instr::RetryClauses { pred, saved }]),
        }
    }

    pub(super) fn stub_address(&self) -> Address {
        Address::of(&self.stub)
    }

    /// The arguments that are qualified with the caller's module, as a mask.
    pub fn meta_arguments(&self) -> u32 {
        self.meta.as_ref().map_or(0, MetaSpec::qualified)
    }

    pub fn retry_address(&self) -> Address {
        Address::of(&self.retry)
    }

    #[inline]
    pub fn procedure(&self) -> Option<Procedure> {
        if let Definition::Clauses(procedure) = self.definition { Some(procedure) } else { None }
    }

    #[inline]
    pub fn is_incremental(&self) -> bool {
        matches!(self.definition, Definition::Clauses(Procedure { incremental: true, .. }))
    }

    #[inline]
    pub fn is_dynamic(&self) -> bool {
        matches!(self.definition, Definition::Clauses(Procedure { dynamic: true, .. }))
    }
}
