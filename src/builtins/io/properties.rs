//! What can be asked about a stream, and moving about in one.

use super::options::word_for;
use super::port::{stream_id, stream_term};
use super::streams::{BUFFERINGS, ENCODINGS, EOF_ACTIONS, MODES, NEWLINES, TYPES};
use super::{Content, Port};
use crate::builtins::text::{any_text, unify_text};
use crate::error::{Error, Result};
use crate::machine::Machine;
use crate::stream::{Channel, Newline, Position, StreamId};
use crate::syntax::TextAs;
use crate::term::{Atom, Cell};
use std::io::{ErrorKind, SeekFrom};

const POSITION: &str = "$stream_position";
const POSITION_FIELDS: [&str; 4] = ["char_count", "line_count", "line_position", "byte_count"];
const PROPERTIES: [&str; 12] = [
    "file_name",
    "mode",
    "alias",
    "position",
    "end_of_stream",
    "eof_action",
    "reposition",
    "type",
    "buffer",
    "encoding",
    "newline",
    "tty",
];

builtins! {
    /// The open `Stream` has `Property`, such as `alias(A)`, `file_name(F)`, `mode(M)` or
    /// `position(P)`.
    fn stream_property(machine, stream: Cell, property: Cell) -> Flow {
        let is_known = match machine.parts(property) {
            Some(("input" | "output", [])) => true,
            Some((name, [_])) => PROPERTIES.contains(&name),
            _ => property.is_var(),
        };
        let alias = match machine.parts(property) {
            Some(("alias", &[name])) => machine.heap.deref(name).as_atom(),
            _ => None,
        };
        let streams: Vec<_> = if let Some(alias) = alias.filter(|_| stream.is_var()) {
            let id = machine.streams.by_alias(machine.program.atoms.text(alias));
            id.map(|id| (id, None)).into_iter().collect()
        } else if stream.is_var() {
            machine.streams.ids().map(|id| (id, None)).collect()
        } else if machine.program.flags.iso && stream_id(machine, stream).is_none() {
            return Err(Error::domain("stream", stream));
        } else {
            vec![(Port::named(machine, stream)?.id, Some(stream))]
        };
        if !is_known {
            return Err(Error::domain("stream_property", property));
        }
        let mut pairs = Vec::new();
        for (id, name) in streams {
            let name = name.unwrap_or_else(|| stream_term(machine, id));
            let found = properties(machine, id);
            pairs.extend(found.into_iter().map(|property| machine.heap.cons(name, property)));
        }
        let wanted = machine.heap.cons(stream, property);
        Ok(machine.unify_each(wanted, pairs))
    }

    /// Moves `Stream` to a `Position` that stream_property/2 gave.
    fn set_stream_position(machine, stream: Cell, position: Cell) {
        let (port, target) = (Port::named(machine, stream)?, position_of(machine, position)?);
        let moved = match &mut port.stream(machine).channel {
            Channel::Output(output) if output.can_seek() => output.seek(target),
            Channel::Input(input) if input.can_seek() => {
                machine.streams.input(port.id).expect("an open input").seek(target)
            }
            _ => return Err(Error::permission("reposition", "stream", stream)),
        };
        moved.map(|()| true).map_err(|error| port.failure(machine, "reposition", &error))
    }

    /// Moves `Stream` to `Offset` bytes from `bof`, `current` or `eof`, which is `Place` from its
    /// start.
    fn seek(machine, stream: Cell, offset: i64, whence: Atom, place: Cell) {
        let (port, outside) = (Port::named(machine, stream)?, || Error::domain("position", Cell::int(offset)));
        let target = match machine.program.atoms.text(whence) {
            "bof" => SeekFrom::Start(offset.try_into().map_err(|_| outside())?),
            "current" => SeekFrom::Current(offset),
            "eof" => SeekFrom::End(offset),
            _ => return Err(Error::domain("seek_method", whence)),
        };
        let moved = match &mut port.stream(machine).channel {
            Channel::Output(output) if output.can_seek() => output.seek_byte(target),
            Channel::Input(input) if input.can_seek() => input.seek_byte(target),
            _ => return Err(Error::permission("reposition", "stream", stream)),
        };
        let reached = moved.map_err(|error| match error.kind() {
            ErrorKind::InvalidInput => outside(),
            _ => port.failure(machine, "reposition", &error),
        })?;
        let reached = machine.heap.integer(reached as i64);
        Ok(machine.unify(place, reached))
    }

    /// Cuts off the file that `Stream` writes, where that stands.
    fn set_end_of_stream(machine, stream: Cell) {
        let cut = Port::output(machine, Some(stream), Content::Any)?.writing(machine, |output| output.cut_off());
        cut.map(|()| true)
    }

    /// `Stream` can be read with no wait. `Count` characters have arrived and are not yet read.
    fn "$pending_input"(machine, stream: Cell, count: Cell) {
        let port = Port::input(machine, Some(stream), Content::Any)?;
        let found = port.reading(machine, |reading| {
            let looks = std::cell::Cell::new(0);
            let gives_up = || looks.replace(looks.get() + 1) > 0;
            let mut once = reading.giving_up(&gives_up);
            match once.peek() {
                Err(error) if error.kind() == ErrorKind::TimedOut => Ok(None),
                peeked => peeked.map(|_| Some(once.buffered().chars().count())),
            }
        })?;
        Ok(found.is_some_and(|found| machine.unify(count, Cell::size(found))))
    }

    /// `Value` is the `char_count`, `line_count`, `line_position` or `byte_count` of `Position`.
    fn stream_position_data(machine, field: Cell, position: Cell, value: Cell) -> Flow {
        let counts = position_counts(position_of(machine, position)?);
        let pair = |(name, count)| {
            let name = machine.atom(name);
            machine.heap.cons(name, count)
        };
        let pairs = POSITION_FIELDS.into_iter().zip(counts).map(pair).collect();
        let wanted = machine.heap.cons(field, value);
        Ok(machine.unify_each(wanted, pairs))
    }

    /// `Stream` is in line `Line`, counting from 1.
    fn line_count(machine, stream: Cell, line: Cell) {
        unify_count(machine, stream, line, |position| position.line)
    }

    /// `Stream` is at `Column` of its line, counting from 0.
    fn line_position(machine, stream: Cell, column: Cell) {
        unify_count(machine, stream, column, |position| position.column)
    }

    /// `Count` characters have passed through `Stream`.
    fn character_count(machine, stream: Cell, count: Cell) {
        unify_count(machine, stream, count, |position| position.characters)
    }

    /// The current input has nothing left.
    fn at_end_of_stream(machine) {
        is_at_end(machine, None)
    }

    /// `Stream` has nothing left.
    fn at_end_of_stream(machine, stream: Cell) {
        is_at_end(machine, Some(stream))
    }

    /// Has `Text` written as the prompt for the next term only that is read from a terminal.
    fn prompt1(machine, text: Cell) {
        machine.streams.next_prompt = Some(any_text(machine, text)?.into_owned());
        Ok(true)
    }

    /// Replaces the prompt that is written when a term is read from a terminal.
    fn prompt(machine, old: Cell, new: Cell) {
        let prompt = machine.streams.prompt.clone();
        if !unify_text(machine, old, &prompt, TextAs::Atom)? {
            return Ok(false);
        }
        machine.streams.prompt = any_text(machine, machine.heap.deref(new))?.into_owned();
        Ok(true)
    }
}

fn unify_count(
    machine: &mut Machine,
    stream: Cell,
    count: Cell,
    field: fn(Position) -> usize,
) -> Result<bool> {
    let position = Port::named(machine, stream)?.stream(machine).position();
    Ok(machine.unify(count, Cell::size(field(position))))
}

fn is_at_end(machine: &mut Machine, stream: Option<Cell>) -> Result<bool> {
    let port = Port::input(machine, stream, Content::Any)?;
    let is_past =
        matches!(&port.stream(machine).channel, Channel::Input(input) if input.is_past_end);
    Ok(is_past || port.reading(machine, |input| input.peek())?.is_none())
}

fn position_counts(position: Position) -> [Cell; 4] {
    [position.characters, position.line, position.column, position.bytes].map(Cell::size)
}

pub(super) fn position_term(machine: &mut Machine, position: Position) -> Cell {
    machine.term(POSITION, &position_counts(position))
}

fn position_of(machine: &Machine, term: Cell) -> Result<Position> {
    let read = || {
        let (POSITION, counts @ [_, _, _, _]) = machine.parts(term)? else { return None };
        let count =
            |index: usize| usize::try_from(machine.heap.deref(counts[index]).as_int()?).ok();
        Some(Position {
            characters: count(0)?,
            line: count(1)?,
            column: count(2)?,
            bytes: count(3)?,
        })
    };
    read().ok_or_else(|| Error::outside("stream_position", term))
}

fn properties(machine: &mut Machine, id: StreamId) -> Vec<Cell> {
    // Looking ahead in a terminal or a pipe could wait for ever.
    let is_at_end = machine
        .streams
        .input(id)
        .is_some_and(|mut reading| reading.input.can_seek() && matches!(reading.peek(), Ok(None)));
    let stream = machine.streams.get(id).expect("the stream is open");
    let mut words =
        vec![("mode", word_for(stream.mode, MODES)), ("type", word_for(stream.is_binary, TYPES))];
    let (direction, can_seek) = match &stream.channel {
        Channel::Input(input) => {
            let end = if input.is_past_end {
                "past"
            } else if is_at_end {
                "at"
            } else {
                "not"
            };
            words.extend([
                ("end_of_stream", end),
                ("eof_action", word_for(input.eof_action, EOF_ACTIONS)),
            ]);
            ("input", input.can_seek())
        }
        Channel::Output(output) => {
            words.extend([
                ("eof_action", "reset"),
                ("buffer", word_for(output.buffering, BUFFERINGS)),
            ]);
            ("output", output.can_seek())
        }
    };
    words.extend([
        ("reposition", if can_seek { "true" } else { "false" }),
        ("encoding", word_for(stream.format().encoding, ENCODINGS)),
    ]);
    let newline = Some(stream.format().newline).filter(|&it| it != Newline::Detect);
    words.extend(newline.map(|it| ("newline", word_for(it, NEWLINES))));
    words.extend(stream.is_terminal.then_some(("tty", "true")));
    let (file_name, position) =
        (stream.file_name.as_ref().map(|path| path.to_string_lossy()), stream.position());
    words.extend(file_name.as_deref().map(|name| ("file_name", name)));
    words.extend(machine.streams.aliases_of(id).map(|alias| ("alias", alias)));
    let words: Vec<(_, Atom)> =
        words.into_iter().map(|(name, word)| (name, machine.program.atoms.intern(word))).collect();
    let position = position_term(machine, position);
    let mut found = vec![machine.atom(direction), machine.term("position", &[position])];
    found.extend(words.into_iter().map(|(name, word)| machine.term(name, &[word.into()])));
    found
}
