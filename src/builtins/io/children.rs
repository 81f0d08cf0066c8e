//! What `library(process)` needs: starting a program, waiting for it, and signalling it.

use super::files::{file_error, path_of};
use super::permission::{Effect, permit, permit_system};
use super::port::describe;
use super::process::{NAP, prepare};
use super::streams::unify_stream;
use super::{Content, Port};
use crate::builtins::text::any_text;
use crate::error::{Error, Result};
use crate::machine::Machine;
use crate::stream::{Channel, Input, Output, Stream};
use crate::term::{Atom, Cell, Number};
use std::io::{self, PipeWriter};
use std::process::{Child, ExitStatus, Stdio};
use std::time::Duration;

builtins! {
    /// Starts the `Program` with this full name. `Settings` are, in order of effect, `cwd(Folder)`,
    /// `clear`, `Name = Value` and `detached`. Each of the three `Ends` is `std`, `null`,
    /// `pipe(Stream)` or `stream(Stream)`.
    fn "$process_create"(machine, program: Cell, words: Vec<Cell>, settings: Vec<Cell>, ends: Vec<Cell>, id: Cell) {
        let path = path_of(machine, program)?;
        let mut command = prepare(machine, &path, program)?;
        let (true, &[input, output, errors]) = (path.is_absolute(), &ends[..]) else {
            return Err(Error::domain("executable", program));
        };
        for word in words {
            command.arg(&*any_text(machine, word)?);
        }
        for setting in settings {
            match machine.parts(setting) {
                Some(("cwd", &[folder])) => command.current_dir(path_of(machine, folder)?),
                Some(("clear", [])) => command.env_clear(),
                Some(("=", &[name, value])) => {
                    command.env(&*any_text(machine, name)?, &*any_text(machine, value)?)
                }
                #[cfg(unix)]
                Some(("detached", [])) => std::os::unix::process::CommandExt::process_group(&mut command, 0),
                _ => return Err(Error::domain("process_option", setting)),
            };
        }
        let mut wiring = Wiring::default();
        wiring.connect(machine, input, true)?.map(|end| command.stdin(end));
        wiring.connect(machine, output, false)?.map(|end| command.stdout(end));
        wiring.connect(machine, errors, false)?.map(|end| command.stderr(end));
        let child = command.spawn().map_err(|error| file_error(&error, "execute", "source_sink", program))?;
        let number = Cell::int(child.id().into());
        machine.streams.children.push(child);
        let opened = wiring.pipes.into_iter().all(|(name, stream)| {
            let id = machine.streams.add(stream);
            unify_stream(machine, name, id)
        });
        Ok(opened && machine.unify(id, number))
    }

    /// `Status` is `exit(Code)` or `killed(Signal)`, or `timeout` after `Seconds`.
    fn "$process_wait"(machine, id: Cell, seconds: Number, status: Cell) {
        let at = position(machine, id)?;
        let patience = Duration::try_from_secs_f64(seconds.to_f64().max(0.0)).unwrap_or(Duration::MAX);
        let start = machine.host.now();
        let found = loop {
            let ended = machine.streams.children[at].try_wait();
            if let Some(ended) = ended.map_err(|error| refusal("wait", id, &error))? {
                _ = machine.streams.children.swap_remove(at).wait();
                break status_term(machine, ended);
            }
            let waited = machine.host.now() - start;
            if waited >= patience {
                break machine.atom("timeout");
            }
            machine.host.sleep(NAP.min(waited / 4));
            machine.check_interrupts()?;
        };
        Ok(machine.unify(status, found))
    }

    /// Sends `Signal`, a number or a name such as `'SIGTERM'`, to a `process` or to its `group`.
    fn "$process_signal"(machine, id: Cell, signal: Cell, target: Atom) {
        let at = position(machine, id)?;
        let is_group = machine.program.atoms.text(target) == "group";
        let name = any_text(machine, signal)?.into_owned();
        let sent = send(&mut machine.streams.children[at], &name, is_group);
        sent.ok_or_else(|| Error::domain("signal", signal))?.map_err(|error| refusal("kill", id, &error))?;
        Ok(true)
    }

    fn "$own_process"(machine, id: Cell) {
        permit(machine, Effect::Look, id)?;
        permit_system(machine, id, "processes")?;
        Ok(machine.unify(id, Cell::int(std::process::id().into())))
    }
}

/// The ends that the program keeps of a new process's pipes.
#[derive(Default)]
struct Wiring {
    /// Each with the term that is to name it.
    pipes: Vec<(Cell, Stream)>,
    /// The process's end of its output's pipe, which its errors may share.
    output: Option<(Cell, PipeWriter)>,
}

impl Wiring {
    /// What the process gets for one of its standard streams, unless it inherits that.
    fn connect(
        &mut self,
        machine: &mut Machine,
        end: Cell,
        is_input: bool,
    ) -> Result<Option<Stdio>> {
        let made = match machine.parts(end) {
            Some(("std", [])) => return Ok(None),
            Some(("null", [])) => Ok(Stdio::null()),
            Some(("pipe", &[name])) => self.pipe(machine.heap.deref(name), is_input),
            Some(("stream", &[name])) => {
                let name = machine.heap.deref(name);
                let port = if is_input { Port::input } else { Port::output };
                let shared = match &port(machine, Some(name), Content::Any)?.stream(machine).channel
                {
                    Channel::Input(input) => input.share(),
                    Channel::Output(output) => output.share(),
                };
                shared.ok_or_else(|| Error::domain("file_stream", name))?
            }
            _ => return Err(Error::domain("process_stream", end)),
        };
        made.map(Some).map_err(|error| refusal("connect", end, &error))
    }

    fn pipe(&mut self, name: Cell, is_input: bool) -> io::Result<Stdio> {
        if let Some((_, shared)) = self.output.take_if(|(other, _)| *other == name) {
            return Ok(shared.into());
        }
        let (reader, writer) = io::pipe()?;
        if is_input {
            self.pipes.push((name, Output::to_pipe(writer).into()));
            return Ok(reader.into());
        }
        self.pipes.push((name, Input::from_pipe(reader).into()));
        self.output = Some((name, writer.try_clone()?));
        Ok(writer.into())
    }
}

/// Where the process with this `id` is among the program's own.
fn position(machine: &Machine, id: Cell) -> Result<usize> {
    let number = id.as_int().ok_or_else(|| Error::expected("integer", id))?;
    permit(machine, Effect::Change, id)?;
    machine.streams.children.iter().position(|child| i64::from(child.id()) == number).ok_or_else(
        || {
            Error::existence("process", id)
                .because("this program did not start it, or has seen it end")
        },
    )
}

fn refusal(action: &'static str, culprit: Cell, error: &io::Error) -> Error {
    Error::permission(action, "process", culprit).because(describe(error))
}

fn status_term(machine: &mut Machine, status: ExitStatus) -> Cell {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return machine.term("killed", &[Cell::int(signal.into())]);
    }
    machine.term("exit", &[Cell::int(status.code().unwrap_or(-1).into())])
}

/// Gives nothing if there is no signal called `name`.
#[cfg(unix)]
fn send(child: &mut Child, name: &str, is_group: bool) -> Option<io::Result<()>> {
    use nix::sys::signal::{Signal, kill, killpg};
    let signal = match name.parse::<i32>() {
        Ok(0) => None,
        Ok(number) => Some(Signal::try_from(number).ok()?),
        Err(_) => Some(name.parse().ok()?),
    };
    let id = nix::unistd::Pid::from_raw(child.id() as i32);
    Some(if is_group { killpg(id, signal) } else { kill(id, signal) }.map_err(io::Error::from))
}

#[cfg(not(unix))]
fn send(child: &mut Child, _: &str, _: bool) -> Option<io::Result<()>> {
    Some(child.kill())
}
