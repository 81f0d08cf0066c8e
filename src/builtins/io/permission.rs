//! The checks that stand before each use of the operating system.

use crate::error::{Abort, Error, Result};
use crate::host::Kind;
use crate::machine::Machine;
use crate::stream::Access;
use crate::term::Cell;
use std::path::Path;

/// What a builtin is about to do outside the machine.
#[derive(Clone, Copy)]
pub enum Effect<'a> {
    /// Learns about files, folders or the environment.
    Look,
    Read(&'a Path),
    /// Changes them, or runs a command.
    Change,
}

/// Refuses an `effect` on the file or the like called `name`, if the machine may not have it.
pub fn permit(machine: &Machine, effect: Effect, name: Cell) -> Result<()> {
    match (machine.streams.access, effect) {
        (Access::Full, _) | (Access::Rehearsal, Effect::Look) => Ok(()),
        // Reading a pipe or a terminal uses up its text, and may wait for ever.
        (Access::Rehearsal, Effect::Read(path)) if !machine.host.files().is(Kind::Device, path) => {
            Ok(())
        }
        (Access::Rehearsal, _) => Err(Abort::Requested.into()),
        (Access::Sandbox, _) => Err(Error::permission("access", "source_sink", name)
            .because("the program runs in a sandbox, with no files and no environment")),
    }
}

/// Abandons a rehearsed goal that is about to wait, for time to pass or for standard input.
pub fn permit_waiting(machine: &Machine) -> Result<()> {
    if machine.streams.access == Access::Rehearsal { Err(Abort::Requested.into()) } else { Ok(()) }
}

/// Refuses a use of `name` that needs an operating system, where the host has no `such` things.
pub fn permit_system(machine: &Machine, name: Cell, such: &str) -> Result<()> {
    if machine.host.has_system() {
        return Ok(());
    }
    Err(Error::permission("access", "source_sink", name)
        .because(format!("the program runs in a browser, which has no {such}")))
}
