//! Finding what a name means, and compiling a predicate when it is first called.
//!
//! A module's own definition comes first. Then, for the program's modules, that of `user`; then
//! the primitives; and last the libraries, which are loaded on demand.

use super::{Machine, Run, frames};
use crate::arithmetic::Function;
use crate::compile::{self, Address, Callee, Instr, Linker, ModuleId, PredId};
use crate::database::{Block, Definition, Primitive, StoredClause, Unknown};
use crate::embedded::Export;
use crate::error::Error;
use crate::term::{Atom, Atoms, Cell, Functor, Heap, Record};
use std::sync::Arc;

/// A predicate with more clauses than this is searched through hash indexes, like a dynamic one.
pub(super) const MAX_COMPILED_CLAUSES: usize = 100;

impl Machine {
    #[inline(always)]
    pub fn predicate(&mut self, module: ModuleId, functor: Functor) -> PredId {
        self.program.db.predicate(&mut self.program.atoms, module, functor)
    }

    /// Like [`Machine::predicate`], but a name that means nothing gets no entry, which would stay.
    #[inline(always)]
    pub fn known_predicate(&mut self, module: ModuleId, functor: Functor) -> Option<PredId> {
        self.program.db.find_again(module, functor).or_else(|| self.enter_if_known(module, functor))
    }

    #[cold]
    fn enter_if_known(&mut self, module: ModuleId, functor: Functor) -> Option<PredId> {
        let db = &self.program.db;
        let is_known =
            db.visible_from(module).into_iter().flatten().any(|it| db.find(it, functor).is_some())
                || self.primitive(functor).is_some()
                || Export::find(self.program.atoms.text(functor.name()), functor.arity()).is_some();
        if is_known {
            return Some(self.predicate(module, functor));
        }
        (self.program.hooks.finish_library)(self, module);
        self.program.db.find(module, functor)
    }

    /// Whether the program has clauses for this predicate of `user`.
    pub fn has_hook(&mut self, name: &str, arity: usize) -> bool {
        let (functor, db) =
            (Functor::new(self.program.atoms.intern(name), arity), &self.program.db);
        let target = db.find(ModuleId::USER, functor).map(|pred| db.follow_imports(pred));
        target.is_some_and(|pred| db.with_clauses(db[pred].module, db[pred].functor).is_some())
    }

    /// The primitive that `functor` names wherever nothing hides it.
    pub fn primitive(&self, functor: Functor) -> Option<Primitive> {
        match self.program.builtins_by_name.get(&functor) {
            Some(&builtin) => Some(Primitive::Builtin(builtin)),
            None if functor.name() == Atom::CALL && functor.arity() > 0 => Some(Primitive::Call),
            None if compile::is_control(functor) => Some(Primitive::Control),
            None => compile::is_inline(functor).then_some(Primitive::Inline),
        }
    }

    /// Settles what `pred` means as far as that takes no loading.
    pub fn resolve_at_hand(&mut self, pred: PredId) -> Definition {
        let (module, functor) = (self.program.db[pred].module, self.program.db[pred].functor);
        if self.program.db[pred].definition == Definition::Unknown {
            let is_the_programs = |&target: &PredId| {
                let defined = &self.program.db[self.program.db.follow_imports(target)];
                defined.procedure().is_some() && !self.program.db[defined.module].is_library
            };
            let inherited = [self.program.db[module].parent, ModuleId::USER]
                .into_iter()
                .find_map(|outer| self.program.db.find(outer, functor).filter(is_the_programs));
            let definition = match inherited.filter(|_| !self.program.db[module].is_library) {
                Some(target) => Some(Definition::Imported { target }),
                None => self.primitive(functor).map(Definition::Primitive),
            };
            definition.into_iter().for_each(|definition| self.program.db.define(pred, definition));
        }
        self.program.db[pred].definition
    }

    /// The predicate that a call to `pred` would run, which is unknown if there is none.
    #[inline(always)]
    pub fn resolve(&mut self, pred: PredId) -> PredId {
        match self.program.db[pred].definition {
            Definition::Clauses(_) => pred,
            _ => self.resolve_elsewhere(pred),
        }
    }

    fn resolve_elsewhere(&mut self, pred: PredId) -> PredId {
        if self.program.db[pred].definition == Definition::Unknown
            && self.resolve_at_hand(pred) == Definition::Unknown
        {
            match (self.program.hooks.autoload)(self, self.program.db[pred].functor) {
                Some(target) if target == pred => {}
                Some(target) => self.program.db.define(pred, Definition::Imported { target }),
                None => (self.program.hooks.finish_library)(self, self.program.db[pred].module),
            }
        }
        self.program.db.follow_imports(pred)
    }

    /// Gives `pred` the entry that its definition calls for, and says where to go on.
    #[cold]
    pub(super) fn link(&mut self, pred: PredId) -> Address {
        if let Some(watcher) = self.watcher().filter(|_| self.is_watched(pred)) {
            return self.call_watched(watcher, pred);
        }
        let target = self.resolve(pred);
        let (module, functor) = (self.program.db[pred].module, self.program.db[pred].functor);
        let (from_program, meta) =
            (!self.program.db[module].is_library, self.program.db[target].meta_arguments());
        let declared = self.program.db[target].procedure().unwrap_or_default();
        let stub = match self.program.db[pred].definition {
            Definition::Unknown => {
                return self.call_unknown(module, functor, self.program.db.entry(pred));
            }
            Definition::Imported { .. } if declared.transparent && from_program => {
                Instr::Forward { target: self.copy_for(module, target), module, meta, from_program }
            }
            Definition::Imported { .. } => Instr::Forward { target, module, meta, from_program },
            Definition::Primitive(Primitive::Builtin(builtin)) => {
                Instr::Native { builtin, module, from_program }
            }
            Definition::Primitive(Primitive::Call) => {
                Instr::CallGoal { module, arity: functor.arity() as u16, from_program }
            }
            Definition::Primitive(Primitive::Control) => Instr::Control { module, functor },
            Definition::Primitive(Primitive::Inline) => return self.link_inline(pred),
            Definition::Clauses(_) if let Some(original) = declared.copy_of => {
                match self.compile_copy(pred, original) {
                    Some(block) => return self.program.db.install(block),
                    None => Instr::Clauses { pred: original },
                }
            }
            Definition::Clauses(_) if declared.det => {
                let wrapper = self.checking_clause(pred);
                let block = self.compile_terms(pred, &[wrapper], Vec::new());
                return self.program.db.install(block.expect("one clause always fits"));
            }
            Definition::Clauses(_) if meta != 0 && from_program => {
                let stub = [Instr::Qualify { module, meta }, Instr::Clauses { pred }];
                // SAFETY: `Clauses` goes elsewhere, and neither names a location.
                unsafe { self.program.db.set_stub(pred, &stub) };
                return self.program.db.entry(pred);
            }
            Definition::Clauses(procedure) => {
                let clauses = &self.program.db[pred].clauses;
                if !procedure.dynamic
                    && (1..=MAX_COMPILED_CLAUSES).contains(&clauses.count())
                    && let Some(block) =
                        self.compile_clauses(pred, clauses.iter().cloned().collect())
                {
                    return self.program.db.install(block);
                }
                Instr::Clauses { pred }
            }
        };
        // SAFETY: each of these goes elsewhere, and names no location.
        unsafe { self.program.db.set_stub(pred, &[stub]) };
        self.program.db.entry(pred)
    }

    fn link_inline(&mut self, pred: PredId) -> Address {
        let head = self.heap.most_general(self.program.db[pred].functor);
        let clause = self.heap.compound(Atom::NECK, &[head, head]);
        let block =
            self.compile_terms(pred, &[clause], Vec::new()).expect("one clause always fits");
        self.program.db.install(block)
    }

    #[cold]
    pub(super) fn call_unknown(
        &mut self,
        module: ModuleId,
        functor: Functor,
        at: Address,
    ) -> Address {
        match self.program.db.unknown(module) {
            Unknown::Fail => {}
            Unknown::Warning => (self.program.hooks.warn_unknown)(self, functor),
            Unknown::Error => {
                let mut culprit = self.heap.indicator(functor);
                if module != ModuleId::USER {
                    culprit = self.qualified(super::Goal { module, term: culprit });
                }
                if !self.program.db[module].is_library {
                    self.program_site = self.call_site;
                }
                return self.raise(Error::existence("procedure", culprit), at, None);
            }
        }
        frames::BACKTRACK.address()
    }

    pub(super) fn compile_clauses(
        &mut self,
        pred: PredId,
        clauses: Vec<Arc<StoredClause>>,
    ) -> Option<Block> {
        let top = self.heap.top();
        let terms: Vec<_> =
            clauses.iter().map(|clause| self.term_to_compile(pred, clause)).collect();
        let block = self.compile_terms(pred, &terms, clauses);
        self.release_heap(top);
        block
    }

    fn compile_terms(
        &mut self,
        pred: PredId,
        terms: &[Cell],
        clauses: Vec<Arc<StoredClause>>,
    ) -> Option<Block> {
        let mut terms = terms.to_vec();
        if self.occurs_check() != super::OccursCheck::Off {
            terms.iter_mut().for_each(|term| {
                *term = self.with_occurs_checks(self.program.db[pred].module, *term)
            });
        }
        let code = compile::compile(self, self.program.db[pred].module, &terms)?;
        Some(Block { code: self.native.as_first_run(code), pred, clauses })
    }
}

impl Linker for Machine {
    fn heap(&mut self) -> &mut Heap {
        &mut self.heap
    }

    fn atoms(&mut self) -> &mut Atoms {
        &mut self.program.atoms
    }

    fn record(&mut self, term: Cell) -> Record {
        Machine::record(self, term)
    }

    fn module(&mut self, name: Atom) -> Option<ModuleId> {
        self.program.db.module(&mut self.program.atoms, name).ok()
    }

    fn module_name(&self, module: ModuleId) -> Atom {
        self.program.db[module].name
    }

    fn callee(&mut self, module: ModuleId, functor: Functor) -> Callee {
        let pred = self.predicate(module, functor);
        match self.resolve_at_hand(pred) {
            Definition::Primitive(Primitive::Builtin(id)) => match self.builtin(id).0.run {
                Run::Deterministic(_)
                    if functor.arity() <= Instr::BUILTIN_ARGS && self.profile.is_none() =>
                {
                    Callee::Builtin(id)
                }
                _ => Callee::System(pred),
            },
            Definition::Primitive(_) => Callee::System(pred),
            _ => Callee::Program(pred),
        }
    }

    fn checks_occurs(&self) -> bool {
        self.occurs_check() != super::OccursCheck::Off
    }

    fn function(&self, functor: Functor) -> Option<Function> {
        self.arithmetic.function(functor)
    }
}
