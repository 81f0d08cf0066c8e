//! What is wrong with a clause that can be read: one that cannot be added, or one that looks amiss.

mod apart;
mod early_stop;
mod refused;
mod singletons;
pub mod unreachable;

pub use apart::apart;
pub use early_stop::is_stranded_goal;
pub use refused::refused;
pub use singletons::{singletons, singletons_are_echo};

use super::locate;
use crate::builtins::declarations::is_reserved;
use crate::machine::Machine;
use crate::syntax::ReadTerm;
use crate::term::{Atom, Term};

pub fn is_directive(machine: &Machine, read: &ReadTerm) -> bool {
    matches!(machine.heap.view(read.term), Term::Compound(Atom::NECK | Atom::QUERY, [_]))
}

/// Whether no program may have a clause with this head.
fn has_unfit_head(machine: &Machine, read: &ReadTerm) -> bool {
    let head = locate::head_of(machine, read);
    let is_guarded = machine.heap.args_of::<2>(read.term, Atom::RULE_ARROW).is_some();
    let is_unfit = match machine.heap.view(head.term) {
        Term::Compound(Atom::COLON, &[module, _]) => machine.heap.deref(module).is_compound(),
        Term::Atom(_) | Term::Compound(..) => is_reserved(machine, head.functor(machine)),
        _ => true,
    };
    is_unfit && !is_guarded && !is_directive(machine, read) && !machine.program.db.has_expansions
}
