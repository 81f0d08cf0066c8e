//! Reading and writing characters, bytes and lines.

use super::{Content, Port};
use crate::builtins::arguments::Natural;
use crate::builtins::text::{Unit, any_text, optional_count, single_character, unify_text};
use crate::error::{Error, Result};
use crate::machine::Machine;
use crate::stream::Reading;
use crate::syntax::TextAs;
use crate::term::{Atom, Cell, Number, Term};
use std::io;

builtins! {
    /// Reads `Char` from the current input: `end_of_file` at the end.
    fn get_char(machine, char: Cell) {
        read_unit(machine, None, char, Item::Char, get)
    }

    /// Reads `Char` from `Stream`: `end_of_file` at the end.
    fn get_char(machine, stream: Cell, char: Cell) {
        read_unit(machine, Some(stream), char, Item::Char, get)
    }

    /// Like get_char/1, but leaves the character to be read again.
    fn peek_char(machine, char: Cell) {
        read_unit(machine, None, char, Item::Char, peek)
    }

    /// Like get_char/2, but leaves the character to be read again.
    fn peek_char(machine, stream: Cell, char: Cell) {
        read_unit(machine, Some(stream), char, Item::Char, peek)
    }

    /// Reads a character's `Code` from the current input: -1 at the end.
    fn get_code(machine, code: Cell) {
        read_unit(machine, None, code, Item::Code, get)
    }

    /// Reads a character's `Code` from `Stream`: -1 at the end.
    fn get_code(machine, stream: Cell, code: Cell) {
        read_unit(machine, Some(stream), code, Item::Code, get)
    }

    /// Like get_code/1, but leaves the character to be read again.
    fn peek_code(machine, code: Cell) {
        read_unit(machine, None, code, Item::Code, peek)
    }

    /// Like get_code/2, but leaves the character to be read again.
    fn peek_code(machine, stream: Cell, code: Cell) {
        read_unit(machine, Some(stream), code, Item::Code, peek)
    }

    /// Reads `Byte` from the current input, which is binary: -1 at the end.
    fn get_byte(machine, byte: Cell) {
        read_unit(machine, None, byte, Item::Byte, get)
    }

    /// Reads `Byte` from the binary `Stream`: -1 at the end.
    fn get_byte(machine, stream: Cell, byte: Cell) {
        read_unit(machine, Some(stream), byte, Item::Byte, get)
    }

    /// Like get_byte/1, but leaves the byte to be read again.
    fn peek_byte(machine, byte: Cell) {
        read_unit(machine, None, byte, Item::Byte, peek)
    }

    /// Like get_byte/2, but leaves the byte to be read again.
    fn peek_byte(machine, stream: Cell, byte: Cell) {
        read_unit(machine, Some(stream), byte, Item::Byte, peek)
    }

    /// Writes `Char` to the current output.
    fn put_char(machine, char: Cell) {
        put(machine, None, char, Unit::Char)
    }

    /// Writes `Char` to `Stream`.
    fn put_char(machine, stream: Cell, char: Cell) {
        put(machine, Some(stream), char, Unit::Char)
    }

    /// Writes the character with `Code` to the current output.
    fn put_code(machine, code: Cell) {
        put(machine, None, code, Unit::Code)
    }

    /// Writes the character with `Code` to `Stream`.
    fn put_code(machine, stream: Cell, code: Cell) {
        put(machine, Some(stream), code, Unit::Code)
    }

    /// Writes `Byte` to the current output.
    fn put_byte(machine, byte: Cell) {
        write_byte(machine, None, byte)
    }

    /// Writes `Byte` to `Stream`.
    fn put_byte(machine, stream: Cell, byte: Cell) {
        write_byte(machine, Some(stream), byte)
    }

    /// Ends the line of the current output.
    fn nl(machine) {
        Port::output(machine, None, Content::Text)?.write(machine, "\n")
    }

    /// Ends the line of `Stream`.
    fn nl(machine, stream: Cell) {
        Port::output(machine, Some(stream), Content::Text)?.write(machine, "\n")
    }

    /// Writes as many spaces as the expression `Count` comes to.
    fn tab(machine, count: Cell) {
        write_spaces(machine, None, count)
    }

    /// Like tab/1, to `Stream`.
    fn tab(machine, stream: Cell, count: Cell) {
        write_spaces(machine, Some(stream), count)
    }

    /// `Line` is the next line of `Stream` without its end, or `end_of_file`.
    fn read_line_to_string(machine, stream: Cell, line: Cell) {
        match Port::input(machine, Some(stream), Content::Text)?
            .reading(machine, |input| input.read_line())?
        {
            Some(text) => unify_text(machine, line, text.trim_end_matches('\r'), TextAs::String),
            None => Ok(machine.unify(line, Atom::END_OF_FILE.into())),
        }
    }

    /// `String` is the next `Length` characters of `Stream`, or all of them if `Length` is unbound.
    fn read_string(machine, stream: Cell, length: Cell, string: Cell) {
        let port = Port::input(machine, Some(stream), Content::Text)?;
        let text = match optional_count(machine, length)? {
            Some(limit) => port.reading(machine, |input| {
                std::iter::from_fn(|| input.get().transpose()).take(limit).collect()
            })?,
            None => port.reading(machine, |input| input.read_until(|_| false))?.0,
        };
        let counted = !length.is_var() || machine.unify(length, Cell::size(text.chars().count()));
        Ok(counted && unify_text(machine, string, &text, TextAs::String)?)
    }

    /// `String` is the next `Length` characters of `Stream`, or as many as it has. They are left to
    /// be read.
    fn peek_string(machine, stream: Cell, length: Natural, string: Cell) {
        let text: String =
            Port::input(machine, Some(stream), Content::Any)?.reading(machine, |input| {
                while input.buffered().chars().take(length.0).count() < length.0 && input.fill()? {}
                Ok(input.buffered().chars().take(length.0).collect())
            })?;
        unify_text(machine, string, &text, TextAs::String)
    }

    /// Writes all that is left of the stream `From` to the stream `To`.
    fn copy_stream_data(machine, from: Cell, to: Cell) {
        let from = Port::input(machine, Some(from), Content::Any)?;
        let to = Port::output(machine, Some(to), Content::Any)?;
        while from.reading(machine, |input| input.peek())?.is_some() {
            let piece = from.reading(machine, |input| {
                let piece = input.buffered().to_owned();
                input.consume(piece.len());
                Ok(piece)
            })?;
            to.write(machine, &piece)?;
            machine.ensure_room(piece.len())?;
        }
        Ok(true)
    }

    /// Reads `String` up to a character in `Separators`, whose code is `Found` (-1 at the end), and
    /// trims the characters in `Padding` off it.
    fn read_string(
        machine,
        stream: Cell,
        separators: Cell,
        padding: Cell,
        found: Cell,
        string: Cell,
    ) {
        let port = Port::input(machine, Some(stream), Content::Text)?;
        let separators = any_text(machine, separators)?.into_owned();
        let padding: Vec<char> = any_text(machine, padding)?.chars().collect();
        let mut has_begun = false;
        let stops = |next| {
            has_begun |= !padding.contains(&next);
            has_begun && separators.contains(next)
        };
        let (text, stop) = port.reading(machine, |input| input.read_until(stops))?;
        Ok(machine.unify(found, Cell::int(stop.map_or(-1, |stop| stop as i64)))
            && unify_text(machine, string, text.trim_matches(&*padding), TextAs::String)?)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Item {
    Char,
    Code,
    Byte,
}

fn get(input: &mut Reading) -> io::Result<Option<char>> {
    input.get()
}

fn peek(input: &mut Reading) -> io::Result<Option<char>> {
    input.peek()
}

impl Item {
    fn end(self) -> Cell {
        if self == Item::Char { Atom::END_OF_FILE.into() } else { Cell::int(-1) }
    }

    /// Makes sure that a read could give the bound `term`.
    fn check(self, machine: &Machine, term: Cell) -> Result<()> {
        let code = Unit::Code.read(machine, term);
        Err(match self {
            _ if term == self.end() => return Ok(()),
            Item::Char if Unit::Char.read(machine, term).is_none() => {
                Error::type_("in_character", term)
            }
            Item::Code if !term.is_int() => Error::type_("integer", term),
            Item::Code if code.is_none() => Error::representation("in_character_code"),
            Item::Byte if code.is_none_or(|code| code > '\u{ff}') => Error::type_("in_byte", term),
            _ => return Ok(()),
        })
    }
}

#[inline]
fn read_unit(
    machine: &mut Machine,
    stream: Option<Cell>,
    wanted: Cell,
    item: Item,
    read: fn(&mut Reading) -> io::Result<Option<char>>,
) -> Result<bool> {
    if !wanted.is_var() && !stream.is_some_and(Cell::is_var) {
        item.check(machine, wanted)?;
    }
    let content = if item == Item::Byte { Content::Bytes } else { Content::Text };
    let next = Port::input(machine, stream, content)?.reading(machine, read)?;
    let unit = if item == Item::Char { Unit::Char } else { Unit::Code };
    let found = next.map_or(item.end(), |character| unit.term(machine, character));
    Ok(machine.unify(wanted, found))
}

fn put(machine: &mut Machine, stream: Option<Cell>, term: Cell, unit: Unit) -> Result<bool> {
    let port = Port::output(machine, stream, Content::Text)?;
    if let (Term::String(text), false) = (machine.heap.view(term), machine.program.flags.iso)
        && let Some(character) = single_character(text)
    {
        return port.write(machine, character.encode_utf8(&mut [0; 4]));
    }
    let unit = match machine.program.flags.iso {
        false if term.is_int() => Unit::Code,
        false if term.as_atom().is_some() => Unit::Char,
        _ => unit,
    };
    port.write(machine, unit.expect(machine, term)?.encode_utf8(&mut [0; 4]))
}

fn write_byte(machine: &mut Machine, stream: Option<Cell>, byte: Cell) -> Result<bool> {
    let value = byte.as_int().and_then(|value| u8::try_from(value).ok());
    let value = value.ok_or_else(|| Error::expected("byte", byte))?;
    let port = Port::output(machine, stream, Content::Bytes)?;
    port.writing(machine, |output| output.write_byte(value)).map(|()| true)
}

fn write_spaces(machine: &mut Machine, stream: Option<Cell>, count: Cell) -> Result<bool> {
    let port = Port::output(machine, stream, Content::Text)?;
    let count = match machine.evaluate(count)? {
        other @ (Number::Float(_) | Number::Ratio(_)) => {
            return Err(Error::type_("integer", &other));
        }
        integer => integer.to_f64() as usize,
    };
    machine.ensure_room(count)?;
    port.write(machine, &" ".repeat(count))
}
