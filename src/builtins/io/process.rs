//! The environment, and running other programs.

use super::permission::{Effect, permit, permit_system};
use super::port::describe;
use crate::builtins::text::{any_text, unify_text};
use crate::error::{Error, Result};
use crate::machine::Machine;
use crate::stream::StreamId;
use crate::syntax::TextAs;
use crate::term::Cell;
use std::io;
use std::path::Path;
use std::process::{Command, ExitStatus};
use std::time::Duration;

/// How long a wait for a command goes without looking for an interrupt.
pub(super) const NAP: Duration = Duration::from_millis(2);
const SHELL: [&str; 2] = if cfg!(windows) { ["cmd", "/C"] } else { ["/bin/sh", "-c"] };

builtins! {
    /// The environment variable `Name` is set to `Value`.
    fn getenv(machine, name: Cell, value: Cell) {
        permit(machine, Effect::Look, name)?;
        let name = any_text(machine, name)?.into_owned();
        let inherited = || Some(std::env::var_os(&name)?.to_string_lossy().into_owned());
        match machine.streams.environment.get(&name).cloned().unwrap_or_else(inherited) {
            Some(found) => unify_text(machine, value, &found, TextAs::Atom),
            None => Ok(false),
        }
    }

    /// Sets the environment variable `Name`, for `getenv/2` and `shell/1`.
    fn setenv(machine, name: Cell, value: Cell) {
        let value = any_text(machine, value)?.into_owned();
        set(machine, name, Some(value))
    }

    /// Removes the environment variable `Name`, for `getenv/2` and `shell/1`.
    fn unsetenv(machine, name: Cell) {
        set(machine, name, None)
    }

    /// Like `shell/2`, and fails unless the status is 0.
    fn shell(machine, command: Cell) {
        Ok(run(machine, command)?.success())
    }

    /// Has the system's shell run `Command`, on the process's standard streams, and gives its exit
    /// `Status`.
    fn shell(machine, command: Cell, status: Cell) {
        let ended = run(machine, command)?;
        let code = ended.code().ok_or_else(|| shell_error(machine, command, ended.to_string()))?;
        Ok(machine.unify(status, Cell::int(code.into())))
    }
}

fn set(machine: &mut Machine, name: Cell, value: Option<String>) -> Result<bool> {
    permit(machine, Effect::Look, name)?;
    let text = any_text(machine, name)?.into_owned();
    if text.is_empty() || text.contains(['=', '\0']) {
        return Err(Error::domain("variable_name", name));
    }
    machine.streams.environment.insert(text, value);
    Ok(true)
}

/// A command with the program's environment, if it may run what it calls `name`.
pub(super) fn prepare(machine: &mut Machine, program: &Path, name: Cell) -> Result<Command> {
    permit(machine, Effect::Change, name)?;
    permit_system(machine, name, "processes")?;
    let mut command = Command::new(program);
    for (name, value) in &machine.streams.environment {
        match value {
            Some(value) => command.env(name, value),
            None => command.env_remove(name),
        };
    }
    if machine.streams.by_alias("user_output") == Some(StreamId::USER_ERROR) {
        command.stdout(io::stderr());
    }
    // The command must find written what came before it.
    machine.streams.flush_all_unasked();
    Ok(command)
}

fn run(machine: &mut Machine, command: Cell) -> Result<ExitStatus> {
    let text = any_text(machine, command)?.into_owned();
    let mut shell = prepare(machine, Path::new(SHELL[0]), command)?;
    shell.args([SHELL[1], &text]);
    let mut child =
        shell.spawn().map_err(|error| shell_error(machine, command, describe(&error)))?;
    loop {
        match child.try_wait() {
            Ok(Some(status)) => return Ok(status),
            Ok(None) => machine.host.sleep(NAP),
            Err(error) => return Err(shell_error(machine, command, describe(&error))),
        }
        machine.check_interrupts().inspect_err(|_| _ = child.kill().and_then(|()| child.wait()))?;
    }
}

fn shell_error(machine: &mut Machine, command: Cell, cause: String) -> Error {
    let action = machine.atom("execute");
    Error::formal(machine.term("shell", &[action, command])).because(cause)
}
