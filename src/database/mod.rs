//! Modules, predicates and clauses, and the code compiled from them.

mod blocks;
mod clause;
mod clauses;
mod hooks;
mod journal;
mod key;
mod list;
mod module;
mod predicate;
mod source;

pub use blocks::{Block, Blocks};
pub use clause::{Generation, Shape, StoredClause};
pub use clauses::Clauses;
pub use journal::{Change, Journal};
pub use key::Arguments;
pub use list::{Cursor, End, Readers};
pub use module::{Dialect, Module, Unknown};
pub use predicate::{Definition, Predicate, Primitive, Procedure, Tabling};
pub use source::{Origin, SourceId};

use crate::compile::{Address, Instr, ModuleId, PredId};
use crate::error::{Error, Result};
use crate::syntax::OperatorTable;
use crate::term::{Atom, AtomMarks, Atoms, Cell, Functor, Map, Record};
use std::ops::{Index, IndexMut};
use std::sync::Arc;

const RECENT: usize = 64;

pub struct Database {
    predicates: Vec<Predicate>,
    /// Where a call to each predicate goes. Apart from the rest, as every call reads it.
    entries: Vec<Address>,
    by_name: Map<(ModuleId, Functor), PredId>,
    /// Some of those, each in the one place that it may have.
    recent: [(Functor, ModuleId, PredId); RECENT],
    modules: Vec<Module>,
    modules_by_name: Map<Atom, ModuleId>,
    pub blocks: Blocks,
    shared: module::SharedOperators,
    sources: source::Sources,
    /// Whether the program has named `term_expansion` or `goal_expansion`.
    pub has_expansions: bool,
    /// Those that are a [`Procedure::copy_of`] each predicate.
    pub copies: Map<PredId, Vec<PredId>>,
    pub journal: Journal,
    generation: Generation,
    clause_bytes: usize,
}

impl Database {
    /// `system:call/1`, through which the machine itself calls goals.
    pub const CALL: PredId = PredId(0);

    /// Where native code finds the vector of entries.
    #[cfg(native)]
    pub const ENTRIES: usize = std::mem::offset_of!(Database, entries);

    pub fn new(atoms: &mut Atoms) -> Database {
        let mut database = Database {
            predicates: Vec::new(),
            entries: Vec::new(),
            by_name: Map::default(),
            recent: [(Functor::new(Atom::CALL, 1), ModuleId::SYSTEM, Database::CALL); RECENT],
            modules: [Atom::USER, Atom::SYSTEM]
                .map(|name| Module::new(name, Default::default()))
                .into(),
            modules_by_name: Map::from_iter([
                (Atom::USER, ModuleId::USER),
                (Atom::SYSTEM, ModuleId::SYSTEM),
            ]),
            blocks: Blocks::default(),
            shared: module::SharedOperators::new(OperatorTable::standard(atoms)),
            sources: Default::default(),
            has_expansions: false,
            copies: Map::default(),
            journal: Journal::default(),
            generation: 0,
            clause_bytes: 0,
        };
        database[ModuleId::SYSTEM].is_library = true;
        database.predicate(atoms, ModuleId::SYSTEM, Functor::new(Atom::CALL, 1));
        database
    }

    /// The module called `name`, made if there is none.
    #[inline]
    pub fn module(&mut self, atoms: &mut Atoms, name: Atom) -> Result<ModuleId> {
        if name == Atom::USER {
            return Ok(ModuleId::USER);
        }
        if let Some(module) = self.find_module(name) {
            return Ok(module);
        }
        let module =
            ModuleId(self.modules.len().try_into().map_err(|_| Error::resource("modules"))?);
        atoms.pin(name);
        self.modules.push(Module::new(name, self[ModuleId::SYSTEM].syntax));
        self.modules_by_name.insert(name, module);
        Ok(module)
    }

    pub fn rename_module(&mut self, atoms: &mut Atoms, module: ModuleId, name: Atom) {
        atoms.pin(name);
        let old = std::mem::replace(&mut self[module].name, name);
        self.modules_by_name.remove(&old);
        self.modules_by_name.insert(name, module);
    }

    pub fn find_module(&self, name: Atom) -> Option<ModuleId> {
        self.modules_by_name.get(&name).copied()
    }

    pub fn modules(&self) -> impl Iterator<Item = ModuleId> + use<> {
        (0..self.modules.len()).map(|index| ModuleId(index as u16))
    }

    #[inline]
    pub fn find(&self, module: ModuleId, functor: Functor) -> Option<PredId> {
        self.by_name.get(&(module, functor)).copied()
    }

    /// Like [`Database::find`], and quicker for a name that is sought often.
    #[inline(always)]
    pub fn find_again(&mut self, module: ModuleId, functor: Functor) -> Option<PredId> {
        let place = (functor.name().index() + 11 * functor.arity()) % RECENT;
        match self.recent[place] {
            (name, within, pred) if (name, within) == (functor, module) => Some(pred),
            _ => self.find_and_note(module, functor, place),
        }
    }

    #[inline(never)]
    fn find_and_note(
        &mut self,
        module: ModuleId,
        functor: Functor,
        place: usize,
    ) -> Option<PredId> {
        self.find(module, functor).inspect(|&pred| self.recent[place] = (functor, module, pred))
    }

    /// What `functor` names in `module`, entered as unknown if this is its first mention.
    #[inline]
    pub fn predicate(&mut self, atoms: &mut Atoms, module: ModuleId, functor: Functor) -> PredId {
        self.find(module, functor).unwrap_or_else(|| {
            atoms.pin(functor.name());
            self.has_expansions |= hooks::is_expansion(atoms.text(functor.name()), functor.arity());
            let pred = self.anonymous(module, functor);
            self.by_name.insert((module, functor), pred);
            pred
        })
    }

    /// A predicate that no name leads to.
    pub fn anonymous(&mut self, module: ModuleId, functor: Functor) -> PredId {
        let pred = PredId(self.predicates.len() as u32);
        let predicate = Predicate::new(pred, module, functor);
        self.entries.push(predicate.stub_address());
        self.predicates.push(predicate);
        pred
    }

    /// The predicate whose id is `number`, if there is one.
    pub fn numbered(&self, number: i64) -> Option<PredId> {
        u32::try_from(number).ok().filter(|&id| (id as usize) < self.predicates.len()).map(PredId)
    }

    /// Every predicate that has a name, in order of first mention.
    pub fn predicates(&self) -> impl Iterator<Item = PredId> {
        (0..self.predicates.len() as u32).map(PredId).filter(|&pred| self.is_named(pred))
    }

    fn is_named(&self, pred: PredId) -> bool {
        self.find(self[pred].module, self[pred].functor) == Some(pred)
    }

    /// Whether `pred` is a name in one of the program's modules.
    pub fn is_the_programs(&self, pred: PredId) -> bool {
        !self[self[pred].module].is_library && self.is_named(pred)
    }

    /// The predicate that `pred` stands for, past any imports.
    #[inline]
    pub fn follow_imports(&self, mut pred: PredId) -> PredId {
        while let Definition::Imported { target, .. } = self[pred].definition {
            pred = target;
        }
        pred
    }

    #[inline]
    pub fn entry(&self, pred: PredId) -> Address {
        self.entries[pred.0 as usize]
    }

    /// # Safety
    ///
    /// This database must have made the id.
    #[inline(always)]
    pub unsafe fn entry_unchecked(&self, pred: PredId) -> Address {
        debug_assert!((pred.0 as usize) < self.entries.len());
        // SAFETY: each id that is made gets an entry.
        unsafe { *self.entries.get_unchecked(pred.0 as usize) }
    }

    /// Makes calls to the block's predicate run it.
    pub fn install(&mut self, block: Block) -> Address {
        let pred = block.pred;
        self.entries[pred.0 as usize] = self.blocks.add(block);
        self.entry(pred)
    }

    /// Makes calls that reach the block's one clause run it.
    pub fn install_clause(&mut self, block: Block) -> Address {
        let clause = block.clauses[0].clone();
        let entry = self.blocks.add(block);
        clause.set_entry(Some(entry));
        entry
    }

    /// Puts what `copy` makes of the code around `address` in its place, if calls still lead there.
    #[cfg(native)]
    pub fn replace_code(
        &mut self,
        address: Address,
        copy: fn(&crate::compile::Code) -> Option<crate::compile::Code>,
    ) {
        let Some(old) = self.blocks.containing(address) else { return };
        let (pred, is_whole) = (old.pred, self.entry(old.pred) == old.code.start());
        if let Some(code) = old.is_current(&self.entries).then(|| copy(&old.code)).flatten() {
            let block = Block { code, pred, clauses: old.clauses.clone() };
            _ = if is_whole { self.install(block) } else { self.install_clause(block) };
            self.blocks.note_obsolete();
        }
    }

    /// Makes calls to `pred` run these instructions.
    ///
    /// # Safety
    ///
    /// The last must never fall through, and none may name a register, a slot or a jump's target.
    pub unsafe fn set_stub(&mut self, pred: PredId, stub: &[Instr]) {
        self[pred].stub = stub.into();
        self.entries[pred.0 as usize] = self[pred].stub_address();
    }

    /// Makes the next call to `pred` look at its definition again.
    pub fn unlink(&mut self, pred: PredId) {
        if self.entry(pred) != self[pred].stub_address() {
            self.blocks.note_obsolete();
        } else if let [Instr::Link { .. }] = *self[pred].stub {
            return;
        }
        // SAFETY: `Link` goes elsewhere, and has no operand but the predicate.
        unsafe { self.set_stub(pred, &[Instr::Link { pred }]) };
    }

    /// Replaces a definition. Calls that are under way go on with the clauses they saw.
    pub fn define(&mut self, pred: PredId, definition: Definition) {
        let old = std::mem::replace(&mut self[pred].definition, definition);
        self.unlink(pred);
        self.unlink_copies(pred);
        // Callers may have compiled a primitive in line.
        if matches!(old, Definition::Primitive(_)) {
            let module = self[pred].module;
            self.recompile(|caller| caller.module == module);
        }
    }

    /// Makes the chosen predicates compile afresh when they are next called.
    pub fn recompile(&mut self, chosen: impl Fn(&Predicate) -> bool) {
        for pred in self.blocks.forget_compiled(|pred| chosen(&self.predicates[pred.0 as usize])) {
            self.unlink(pred);
        }
    }

    /// Starts a search of the clauses that `pred` has now, for a call with `args` on the heap
    /// `cells`.
    #[inline]
    pub fn start_search(&mut self, pred: PredId, cells: &[Cell], args: &[Cell]) -> Cursor {
        let clauses = &mut self.predicates[pred.0 as usize].clauses;
        clauses.start(key::Arguments { cells, args }, self.generation, &mut self.clause_bytes)
    }

    pub fn add_clause(
        &mut self,
        pred: PredId,
        term: Record,
        origin: Option<Origin>,
        end: End,
    ) -> &Arc<StoredClause> {
        self.generation += 1;
        self.changed(pred);
        self.count_clause(origin, 1);
        let clauses = &mut self.predicates[pred.0 as usize].clauses;
        let clause = StoredClause::new(term, origin, clauses.next_ordinal(end), self.generation);
        self.clause_bytes += clause.memory_bytes() + clauses.entry_bytes();
        let clause = clauses.add(clause, end);
        if self.journal.is_open() {
            self.journal.changes.push((Change::Added(end), pred, clause.clone()));
        }
        clause
    }

    /// Hides a clause from the calls that start from now on.
    pub fn erase_clause(&mut self, pred: PredId, clause: &StoredClause, readers: Readers) {
        if clause.is_erased() {
            return;
        }
        self.generation += 1;
        self.changed(pred);
        if self.journal.is_open() {
            self.note_erasure(pred, clause.ordinal);
        }
        self.count_clause(clause.origin, -1);
        self.clause_bytes -= clause.memory_bytes() + self[pred].clauses.entry_bytes();
        if clause.entry().is_some() {
            self.blocks.note_obsolete();
        }
        let generation = self.generation;
        self[pred].clauses.erase(clause, generation, readers);
    }

    fn changed(&mut self, pred: PredId) {
        if !self[pred].is_dynamic() {
            self.unlink(pred);
            self.unlink_copies(pred);
        }
    }

    fn unlink_copies(&mut self, pred: PredId) {
        for at in 0..self.copies.get(&pred).map_or(0, Vec::len) {
            self.unlink(self.copies[&pred][at]);
        }
    }

    /// Frees the code that calls no longer lead to, unless it holds an address that is `in_use`.
    ///
    /// # Safety
    ///
    /// Nothing may run any other address of that code again.
    pub unsafe fn sweep_blocks(&mut self, in_use: &[Address]) {
        self.blocks.sweep(&self.entries, in_use);
    }

    pub fn mark_atoms(&self, marks: &mut AtomMarks) {
        let stored = self.predicates.iter().flat_map(|predicate| predicate.clauses.retained());
        for clause in
            stored.chain(self.blocks.clauses()).chain(self.journal.changes.iter().map(|it| &it.2))
        {
            marks.mark(clause.term.cells());
        }
    }

    pub fn memory_bytes(&self) -> usize {
        let each_predicate = size_of::<Predicate>() + 100;
        self.clause_bytes
            + self.journal.memory_bytes()
            + self.sources.bytes
            + self.blocks.memory_bytes()
            + self.predicates.len() * each_predicate
    }
}

impl Index<PredId> for Database {
    type Output = Predicate;

    #[inline]
    fn index(&self, pred: PredId) -> &Predicate {
        &self.predicates[pred.0 as usize]
    }
}

impl IndexMut<PredId> for Database {
    #[inline]
    fn index_mut(&mut self, pred: PredId) -> &mut Predicate {
        &mut self.predicates[pred.0 as usize]
    }
}

impl Index<ModuleId> for Database {
    type Output = Module;

    fn index(&self, module: ModuleId) -> &Module {
        &self.modules[usize::from(module.0)]
    }
}

impl IndexMut<ModuleId> for Database {
    fn index_mut(&mut self, module: ModuleId) -> &mut Module {
        &mut self.modules[usize::from(module.0)]
    }
}
