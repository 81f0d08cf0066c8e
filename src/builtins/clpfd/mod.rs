//! library(clpfd): the predicates that turn terms into the solver's constraints. Those that are
//! simply said in terms of these are in `prolog/library/clpfd.pl`.

pub mod arithmetic;
pub mod catalogue;
pub mod domains;
mod expression;
mod formula;
pub mod globals;
pub mod labeling;

use super::arguments::Argument;
use crate::error::{Error, Result};
use crate::fd::{Int, Var};
use crate::machine::Machine;
use crate::term::Cell;

/// A variable or an integer.
impl Argument for Var {
    fn fetch(machine: &mut Machine, term: Cell) -> Result<Var> {
        machine.solver_var(term)
    }
}

impl Argument for Int {
    fn fetch(machine: &mut Machine, term: Cell) -> Result<Int> {
        let term = machine.heap.deref(term);
        machine.heap.as_solver_int(term).ok_or_else(|| Error::expected("integer", term))
    }
}

/// Keeps a walk over a term within bounds, though the term be cyclic or share its parts many times.
struct Guard {
    term: Cell,
    steps: usize,
}

impl Guard {
    const INTERVAL: usize = 1 << 16;
    /// About what a step of a walk keeps.
    const BYTES_A_STEP: usize = 64;

    fn new(term: Cell) -> Guard {
        Guard { term, steps: 0 }
    }

    #[inline(always)]
    fn step(&mut self, machine: &mut Machine) -> Result<()> {
        self.steps += 1;
        if self.steps.is_multiple_of(Guard::INTERVAL) { self.check(machine) } else { Ok(()) }
    }

    #[cold]
    fn check(&self, machine: &mut Machine) -> Result<()> {
        if self.steps == Guard::INTERVAL && machine.heap.is_cyclic(self.term) {
            return Err(Error::type_("acyclic_term", self.term));
        }
        machine.ensure_room(self.steps * Guard::BYTES_A_STEP)?;
        machine.check_interrupts()
    }
}
