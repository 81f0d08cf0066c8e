//! Opening, choosing and closing streams.

use super::files::{file_error, path_of};
use super::options::{Setting, settings};
use super::permission::{Effect, permit};
use super::port::{stream_id, stream_term};
use super::{Content, Port, search};
use crate::builtins::text::any_text;
use crate::error::{Error, Result};
use crate::host::Mode;
use crate::machine::Machine;
use crate::sort::LeanSort;
use crate::stream::{
    Buffering, Channel, Encoding, EofAction, Format, Input, Newline, Output, Stream, StreamId,
};
use crate::term::Cell;

pub(super) const MODES: &[(&str, Mode)] = &[
    ("read", Mode::Read),
    ("write", Mode::Write),
    ("append", Mode::Append),
    ("update", Mode::Update),
];
pub(super) const TYPES: &[(&str, bool)] = &[("text", false), ("binary", true)];
pub(super) const EOF_ACTIONS: &[(&str, EofAction)] =
    &[("error", EofAction::Error), ("eof_code", EofAction::EofCode), ("reset", EofAction::Reset)];
pub(super) const BUFFERINGS: &[(&str, Buffering)] =
    &[("full", Buffering::Full), ("line", Buffering::Line), ("false", Buffering::None)];
pub(super) const ENCODINGS: &[(&str, Encoding)] = &[
    ("utf8", Encoding::Utf8),
    ("UTF-8", Encoding::Utf8),
    ("utf-8", Encoding::Utf8),
    ("text", Encoding::Utf8),
    ("default", Encoding::Utf8),
    ("iso_latin_1", Encoding::Latin1),
    ("ISO-8859-1", Encoding::Latin1),
    ("ascii", Encoding::Ascii),
    ("utf16le", Encoding::Utf16Little),
    ("unicode_le", Encoding::Utf16Little),
    ("UTF-16LE", Encoding::Utf16Little),
    ("utf16be", Encoding::Utf16Big),
    ("unicode_be", Encoding::Utf16Big),
    ("UTF-16BE", Encoding::Utf16Big),
    ("octet", Encoding::Octet),
];

pub(super) const NEWLINES: &[(&str, Newline)] =
    &[("posix", Newline::Posix), ("dos", Newline::Dos), ("detect", Newline::Detect)];

builtins! {
    /// Opens `File` as text, in the mode `read`, `write`, `append` or `update`.
    /// `pipe(Command)` stands for the output or the input of a shell command.
    fn open(machine, file: Cell, mode: Cell, stream: Cell) {
        open_file(machine, file, mode, stream, Cell::NIL)
    }

    /// Like open/3, with the options `type`, `alias`, `eof_action`, `encoding`, `bom`, `newline`
    /// and `buffer`.
    fn open(machine, file: Cell, mode: Cell, stream: Cell, options: Cell) {
        open_file(machine, file, mode, stream, options)
    }

    /// `Stream` reads `Text`.
    fn open_string(machine, text: Cell, stream: Cell) {
        let input = Input::from_text(any_text(machine, text)?.into_owned());
        let id = machine.streams.add(input);
        Ok(unify_stream(machine, stream, id))
    }

    /// `Stream` throws away all that is written to it.
    fn open_null_stream(machine, stream: Cell) {
        let id = machine.streams.add(Output::to_nowhere());
        Ok(unify_stream(machine, stream, id))
    }

    fn "$open_memory"(machine, stream: Cell) {
        let id = machine.streams.add(Output::to_memory());
        Ok(unify_stream(machine, stream, id))
    }

    /// Has `'$stream_closed'(Stream, Text)` called once `Stream` is closed. `Text` is what it was
    /// given, if it writes to memory.
    fn "$watch_stream"(machine, stream: Cell) {
        let port = Port::named(machine, stream)?;
        port.stream(machine).is_watched = port.id > StreamId::USER_ERROR;
        Ok(true)
    }

    /// Flushes and closes `Stream`.
    fn close(machine, stream: Cell) {
        close_stream(machine, stream, false)
    }

    /// Like close/1. With the option `force(true)`, a failed write is no error.
    fn close(machine, stream: Cell, options: Cell) {
        let mut is_forced = false;
        for setting in settings(machine, options, "close_option")? {
            match setting.name(machine) {
                "force" => is_forced = setting.boolean(machine)?,
                _ => setting.unknown(machine, "")?,
            }
        }
        close_stream(machine, stream, is_forced)
    }

    /// `Term` is an open stream, or the alias of one.
    fn is_stream(machine, term: Cell) {
        Ok(Port::named(machine, term).is_ok())
    }

    /// `Stream` is where reading comes from when no stream is named.
    fn current_input(machine, stream: Cell) {
        is_current(machine, stream, machine.streams.current_input)
    }

    /// `Stream` is where writing goes when no stream is named.
    fn current_output(machine, stream: Cell) {
        is_current(machine, stream, machine.streams.current_output)
    }

    /// Makes `Stream` the current input.
    fn set_input(machine, stream: Cell) {
        machine.streams.current_input = Port::input(machine, Some(stream), Content::Any)?.id;
        Ok(true)
    }

    /// Makes `Stream` the current output.
    fn set_output(machine, stream: Cell) {
        machine.streams.current_output = Port::output(machine, Some(stream), Content::Any)?.id;
        Ok(true)
    }

    /// Changes a stream's `alias`, `type`, `eof_action`, `encoding`, `newline` or `buffer`.
    fn set_stream(machine, stream: Cell, property: Cell) {
        let (port, list) = (Port::named(machine, stream)?, machine.heap.list([property]));
        let setting = settings(machine, list, "stream_property")?[0];
        let change = Change::of(machine, setting)?.ok_or_else(|| setting.rejected())?;
        change.apply(machine, port.id);
        Ok(true)
    }

    /// Passes on what has been written to the current output.
    fn flush_output(machine) {
        flush(machine, None)
    }

    /// Passes on what has been written to `Stream`.
    fn flush_output(machine, stream: Cell) {
        flush(machine, Some(stream))
    }

    /// Passes on what has been written to standard output.
    fn ttyflush(machine) {
        let stream = stream_term(machine, StreamId::USER_OUTPUT);
        flush(machine, Some(stream))
    }
}

fn flush(machine: &mut Machine, stream: Option<Cell>) -> Result<bool> {
    Port::output(machine, stream, Content::Any)?.writing(machine, Output::flush).map(|()| true)
}

pub(super) fn unify_stream(machine: &mut Machine, term: Cell, id: StreamId) -> bool {
    let stream = stream_term(machine, id);
    machine.unify(term, stream)
}

fn is_current(machine: &mut Machine, stream: Cell, current: StreamId) -> Result<bool> {
    if stream.is_var() {
        return Ok(unify_stream(machine, stream, current));
    }
    let port = Port::named(machine, stream);
    if machine.program.flags.iso && (port.is_err() || stream_id(machine, stream).is_none()) {
        return Err(Error::domain("stream", stream));
    }
    Ok(port?.id == current)
}

fn close_stream(machine: &mut Machine, stream: Cell, is_forced: bool) -> Result<bool> {
    let port = Port::named(machine, stream)?;
    let is_watched = port.stream(machine).is_watched;
    let (mut flushed, mut text) = (Ok(()), String::new());
    if let Channel::Output(output) = &mut port.stream(machine).channel {
        text.extend(is_watched.then(|| output.take_text()));
        flushed = port.writing(machine, Output::flush);
    }
    // What a failed flush has left is given up.
    _ = machine.streams.close(port.id);
    match flushed {
        Err(error) if !is_forced || error.as_abort().is_some() => return Err(error),
        _ if !is_watched => {}
        _ => {
            let arguments = [stream_term(machine, port.id), machine.heap.string(&text)];
            let goal = machine.term("$stream_closed", &arguments);
            machine.schedule(goal);
        }
    }
    Ok(true)
}

/// What an option of `open/4` or `set_stream/2` does to a stream.
enum Change {
    Alias(String),
    Binary(bool),
    EofAction(EofAction),
    Encoding(Encoding),
    Buffering(Buffering),
    Newline(Newline),
    Mark(bool),
    Terminal(bool),
    /// Files can always be repositioned, and the rest is SWI-Prolog's tuning.
    Nothing,
}

impl Change {
    fn of(machine: &Machine, setting: Setting) -> Result<Option<Change>> {
        Ok(Some(match setting.name(machine) {
            "alias" => Change::Alias(setting.word(machine)?.into()),
            "type" => Change::Binary(setting.choice(machine, TYPES)?),
            "eof_action" => Change::EofAction(setting.choice(machine, EOF_ACTIONS)?),
            "encoding" => Change::Encoding(setting.choice(machine, ENCODINGS)?),
            "buffer" => Change::Buffering(setting.choice(machine, BUFFERINGS)?),
            "bom" => Change::Mark(setting.boolean(machine)?),
            "reposition" => setting.boolean(machine).map(|_| Change::Nothing)?,
            "newline" if !machine.program.flags.iso => {
                Change::Newline(setting.choice(machine, NEWLINES)?)
            }
            "tty" if !machine.program.flags.iso => Change::Terminal(setting.boolean(machine)?),
            "buffer_size" | "record_position" | "close_on_abort" if !machine.program.flags.iso => {
                Change::Nothing
            }
            _ => return Ok(None),
        }))
    }

    fn apply(self, machine: &mut Machine, id: StreamId) {
        let stream = machine.streams.get_mut(id).expect("the stream is open");
        let format = stream.format();
        match (self, &mut stream.channel) {
            (Change::Alias(name), _) => machine.streams.set_alias(&name, id),
            (Change::Binary(is_binary), _) if is_binary != stream.is_binary => {
                stream.is_binary = is_binary;
                let encoding = if is_binary { Encoding::Octet } else { Encoding::Utf8 };
                Change::Encoding(encoding).apply(machine, id);
            }
            (Change::EofAction(action), Channel::Input(input)) => input.eof_action = action,
            (Change::Encoding(encoding), _) => stream.set_format(Format { encoding, ..format }),
            (Change::Newline(newline), _) => stream.set_format(Format { newline, ..format }),
            (Change::Terminal(is_terminal), _) => stream.is_terminal = is_terminal,
            (Change::Mark(is_skipped), Channel::Input(input)) => {
                input.set_format(Format { keeps_mark: !is_skipped, ..format })
            }
            (Change::Mark(true), Channel::Output(output)) if output.position().bytes == 0 => {
                let size = stream
                    .file_name
                    .as_ref()
                    .and_then(|name| name.metadata().ok())
                    .map_or(0, |found| found.len());
                if size == 0 {
                    output.write_mark();
                }
            }
            (Change::Buffering(buffering), Channel::Output(output)) => output.buffering = buffering,
            _ => {}
        }
    }
}

fn open_file(
    machine: &mut Machine,
    file: Cell,
    mode: Cell,
    stream: Cell,
    options: Cell,
) -> Result<bool> {
    if file.is_var() {
        return Err(Error::instantiation());
    }
    let word =
        machine.program.atoms.text(mode.as_atom().ok_or_else(|| Error::expected("atom", mode))?);
    let found = MODES.iter().find(|row| row.0 == word).map(|row| row.1);
    let mut changes = Vec::new();
    for setting in settings(machine, options, "stream_option")? {
        match Change::of(machine, setting)? {
            Some(Change::Alias(name))
                if machine.program.flags.iso && machine.streams.by_alias(&name).is_some() =>
            {
                let culprit = machine.term("alias", &[setting.value]);
                return Err(Error::permission("open", "source_sink", culprit));
            }
            Some(change) => changes.push(change),
            None => setting.unknown(machine, "create lock locale wait")?,
        }
    }
    match stream.as_atom() {
        Some(alias) if !machine.program.flags.iso => {
            changes.push(Change::Alias(machine.program.atoms.text(alias).into()))
        }
        _ if !stream.is_var() => return Err(Error::uninstantiation(stream)),
        _ => {}
    }
    let is_command =
        matches!(machine.parts(file), Some(("pipe", [_]))) && !machine.program.flags.iso;
    if (is_command || search::goal_for_paths(machine, file).is_some()) && found.is_some() {
        let goal = machine.term(
            if is_command { "$open_pipe" } else { "$open_alias" },
            &[file, mode, stream, options],
        );
        machine.schedule(goal);
        return Ok(true);
    }
    let path = path_of(machine, file)?;
    let mode = found.ok_or_else(|| Error::domain("io_mode", mode))?;
    permit(machine, if mode == Mode::Read { Effect::Read(&path) } else { Effect::Change }, file)?;
    let opened = Stream::open(machine.host.files(), &path, mode);
    let id = machine
        .streams
        .add(opened.map_err(|error| file_error(&error, "open", "source_sink", file))?);
    if machine.program.flags.iso {
        Change::EofAction(EofAction::Error).apply(machine, id);
    }
    // A mark is written in the encoding, wherever that is given.
    changes.lean_sort_by_key(|change| matches!(change, Change::Mark(_)));
    changes.into_iter().for_each(|change| change.apply(machine, id));
    Ok(!stream.is_var() || unify_stream(machine, stream, id))
}
