//! The compiler: clauses to instructions, in small passes.
//!
//! | pass | does |
//! |---|---|
//! | `lower` | term to a [`clause::Clause`] of bounded depth, so that later passes may recurse |
//! | `emit` | clause to instructions on unlimited registers |
//! | `allocate` | those registers to machine registers and frame slots |
//! | `fuse` | neighbouring instructions to one |
//! | `index` | the tests that choose among a predicate's clauses |
//! | `probes` | for code that has run hot, a copy with places for native code to take over |

mod allocate;
mod clause;
mod code;
mod emit;
mod fuse;
mod goals;
mod index;
mod instruction;
mod liveness;
mod lower;
mod meta;
mod operands;
#[cfg(native)]
mod probes;
mod summary;

pub use clause::{Inspection, Site, TypeTest};
pub use code::{Address, Code};
pub use goals::{compiled_modes, goal_arguments, is_control, is_inline};
pub use instruction::{Arrival, BuiltinId, Instr, Loc, ModuleId, Offset, Orders, PredId};
pub use liveness::{Continuation, Liveness};
pub use meta::{MetaSpec, Mode};
pub use operands::Access;

use crate::arithmetic::Function;
use crate::term::{Atom, Atoms, Cell, Functor, Heap, Record};

/// The most arguments that a predicate can have.
pub const MAX_ARITY: usize = 1024;
/// How many registers the code of a clause may use.
pub const REGISTERS: usize = 3 * MAX_ARITY + lower::MAX_WEIGHT;

/// What a goal's name means where it is called.
pub enum Callee {
    /// A deterministic builtin, which runs in line and leaves the registers alone.
    Builtin(BuiltinId),
    /// Any other predicate that the system defines.
    System(PredId),
    Program(PredId),
}

/// What the compiler needs from its surroundings.
pub trait Linker {
    fn heap(&mut self) -> &mut Heap;
    fn atoms(&mut self) -> &mut Atoms;
    fn record(&mut self, term: Cell) -> Record;
    fn module(&mut self, name: Atom) -> Option<ModuleId>;
    fn module_name(&self, module: ModuleId) -> Atom;
    fn callee(&mut self, module: ModuleId, functor: Functor) -> Callee;
    fn function(&self, functor: Functor) -> Option<Function>;
    /// Whether a unification that may make a cycle must be left to a builtin.
    fn checks_occurs(&self) -> bool;
}

/// Compiles clauses, each `Head :- Body` or `Head`, into code that tries them in order. Gives
/// nothing if there are several and their code is too long to jump across.
pub fn compile(linker: &mut impl Linker, module: ModuleId, clauses: &[Cell]) -> Option<Code> {
    let lowered = |(number, &term)| lower::lower(linker, module, term, number);
    let clauses: Vec<_> = clauses.iter().enumerate().map(lowered).collect();
    let (mut listing, entries) = index::index(&clauses);
    for (clause, entry) in clauses.into_iter().zip(entries) {
        let mut emitted = emit::emit(clause);
        allocate::allocate(&mut emitted);
        fuse::fuse(&mut emitted.listing);
        listing.append(entry, emitted.listing)?;
    }
    listing.link()
}
