//! A stream as a builtin's argument names it, with the errors that using it can raise.

use super::permission::permit_waiting;
use crate::error::{Abort, Error, Result};
use crate::machine::Machine;
use crate::stream::{Channel, EofAction, Output, Reading, Stream, StreamId};
use crate::term::Cell;
use std::io::{self, ErrorKind};

const STREAM: &str = "$stream";

/// What an operation takes a stream to hold.
#[derive(Clone, Copy, PartialEq)]
pub enum Content {
    Text,
    Bytes,
    Any,
}

/// An open stream.
#[derive(Clone, Copy)]
pub struct Port {
    pub id: StreamId,
    /// How the caller named it, unless it is the current one.
    name: Option<Cell>,
}

pub(super) fn stream_term(machine: &mut Machine, id: StreamId) -> Cell {
    machine.term(STREAM, &[Cell::size(id.0)])
}

/// The stream that a stream term stands for, which may have been closed.
pub(super) fn stream_id(machine: &Machine, term: Cell) -> Option<StreamId> {
    let (STREAM, &[number]) = machine.parts(term)? else { return None };
    machine.heap.deref(number).as_int()?.try_into().ok().map(StreamId)
}

impl Port {
    /// The stream that a dereferenced stream term or alias names.
    pub fn named(machine: &Machine, name: Cell) -> Result<Port> {
        let id = match name.as_atom() {
            Some(alias) => match machine.program.atoms.text(alias) {
                "current_input" => Some(machine.streams.current_input),
                "current_output" => Some(machine.streams.current_output),
                alias => machine.streams.by_alias(alias),
            },
            None if name.is_var() => return Err(Error::instantiation()),
            None => Some(
                stream_id(machine, name).ok_or_else(|| Error::domain("stream_or_alias", name))?,
            ),
        };
        let id = id.filter(|&id| machine.streams.get(id).is_some());
        id.map(|id| Port { id, name: Some(name) }).ok_or_else(|| Error::existence("stream", name))
    }

    /// The named input stream, or else the current one.
    #[inline]
    pub fn input(machine: &mut Machine, name: Option<Cell>, content: Content) -> Result<Port> {
        Port::checked(machine, name, machine.streams.current_input, "input", content)
    }

    /// The named output stream, or else the current one.
    #[inline]
    pub fn output(machine: &mut Machine, name: Option<Cell>, content: Content) -> Result<Port> {
        Port::checked(machine, name, machine.streams.current_output, "output", content)
    }

    fn checked(
        machine: &mut Machine,
        name: Option<Cell>,
        current: StreamId,
        direction: &'static str,
        content: Content,
    ) -> Result<Port> {
        let port = match name {
            Some(name) => Port::named(machine, name)?,
            None => Port { id: current, name },
        };
        let is_strict = machine.program.flags.iso;
        let stream = port.stream(machine);
        let refusal = match (content, stream.is_binary) {
            _ if matches!(stream.channel, Channel::Input(_)) != (direction == "input") => "stream",
            (Content::Text, true) if is_strict => "binary_stream",
            // Text is decoded as it arrives, so its bytes are not to be had.
            (Content::Bytes, false) if is_strict || direction == "input" => "text_stream",
            _ => return Ok(port),
        };
        Err(Error::permission(direction, refusal, port.culprit(machine)))
    }

    pub fn stream(self, machine: &mut Machine) -> &mut Stream {
        machine.streams.get_mut(self.id).expect("a port is open")
    }

    pub fn culprit(self, machine: &mut Machine) -> Cell {
        self.name.unwrap_or_else(|| stream_term(machine, self.id))
    }

    #[inline]
    pub fn write(self, machine: &mut Machine, text: &str) -> Result<bool> {
        self.writing(machine, |output| output.write(text)).map(|()| true)
    }

    #[inline]
    pub fn writing(
        self,
        machine: &mut Machine,
        act: impl FnOnce(&mut Output) -> io::Result<()>,
    ) -> Result<()> {
        let output = machine.streams.output(self.id).expect("the port was checked for output");
        act(output).or_else(|error| self.finish_writing(machine, error))
    }

    /// Waits for room, if a full pipe is all that is wrong.
    #[cold]
    fn finish_writing(self, machine: &mut Machine, mut error: io::Error) -> Result<()> {
        while error.kind() == ErrorKind::WouldBlock {
            machine.check_interrupts()?;
            match machine.streams.output(self.id).map(Output::flush) {
                Some(Err(next)) => error = next,
                _ => return Ok(()),
            }
        }
        Err(self.failure(machine, "write", &error))
    }

    #[inline]
    pub fn reading<T>(
        self,
        machine: &mut Machine,
        act: impl FnOnce(&mut Reading) -> io::Result<T>,
    ) -> Result<T> {
        if self.id == StreamId::USER_INPUT {
            permit_waiting(machine)?;
        }
        let mut reading = machine.streams.input(self.id).expect("the port was checked for input");
        if reading.input.is_past_end && reading.input.eof_action == EofAction::Error {
            return Err(Error::permission("input", "past_end_of_stream", self.culprit(machine)));
        }
        let gives_up = || machine.limits.is_time_to_stop(&*machine.host);
        (reading.gives_up, reading.max_bytes) = (&gives_up, machine.limits.memory() / 2);
        act(&mut reading).or_else(|error| {
            machine.check_interrupts()?;
            Err(self.failure(machine, "read", &error))
        })
    }

    pub fn failure(self, machine: &mut Machine, action: &str, error: &io::Error) -> Error {
        match error.kind() {
            ErrorKind::BrokenPipe if self.id <= StreamId::USER_OUTPUT => Abort::ClosedPipe.into(),
            ErrorKind::OutOfMemory => Error::out_of_memory(),
            _ => {
                let args = [machine.atom(action), self.culprit(machine)];
                Error::formal(machine.term("io_error", &args)).because(describe(error))
            }
        }
    }
}

/// The system's words for an error, without its number.
pub(super) fn describe(error: &io::Error) -> String {
    let text = error.to_string();
    text.split(" (os error").next().unwrap_or(&text).to_string()
}
