//! Reading terms from streams and from text.

use super::conversion::{active_conversions, converted};
use super::request::{Request, Scene, bindings};
use super::write::Style;
use super::{Content, Port};
use crate::builtins::clauses::referenced;
use crate::builtins::text::{any_text, unify_text};
use crate::error::Result;
use crate::machine::Machine;
use crate::stream::{Position, Reading, StreamId};
use crate::syntax::{Reader, TextAs, WriteOptions};
use crate::term::Cell;
use std::io;

builtins! {
    /// Reads `Term`, up to its full stop, from the current input: `end_of_file` at the end.
    fn read(machine, term: Cell) {
        read_stream(machine, None, term, Cell::NIL)
    }

    /// Like read/1, from `Stream`.
    fn read(machine, stream: Cell, term: Cell) {
        read_stream(machine, Some(stream), term, Cell::NIL)
    }

    /// Like read/1, with the options `variables`, `variable_names`, `singletons`, `term_position`,
    /// `subterm_positions`, `comments`, `syntax_errors`, `module`, `double_quotes`, `back_quotes`,
    /// `var_prefix` and `character_escapes`.
    fn read_term(machine, term: Cell, options: Cell) {
        read_stream(machine, None, term, options)
    }

    /// Like read_term/2, from `Stream`.
    fn read_term(machine, stream: Cell, term: Cell, options: Cell) {
        read_stream(machine, Some(stream), term, options)
    }

    /// Like read_term/2, from `Text`, which needs no full stop.
    fn read_term_from_atom(machine, text: Cell, term: Cell, options: Cell) {
        read_text(machine, text, term, options)
    }

    /// `Text` reads as `Term`, and `Bindings` has `Name = Variable` for each variable in it.
    fn atom_to_term(machine, text: Cell, term: Cell, bindings: Cell) {
        let option = machine.term("variable_names", &[bindings]);
        let options = machine.heap.list([option]);
        read_text(machine, text, term, options)
    }

    /// `Atom` reads as `Term`. If it is unbound, it becomes the quoted text of `Term`.
    fn term_to_atom(machine, term: Cell, atom: Cell) {
        convert(machine, term, atom, Cell::NIL, TextAs::Atom)
    }

    /// `String` reads as `Term`. If it is unbound, it becomes the quoted text of `Term`.
    fn term_string(machine, term: Cell, string: Cell) {
        convert(machine, term, string, Cell::NIL, TextAs::String)
    }

    /// Like term_string/2, with the options of read_term/2 or of write_term/2.
    fn term_string(machine, term: Cell, string: Cell, options: Cell) {
        convert(machine, term, string, options, TextAs::String)
    }

    /// The clause with this `Reference` was written as `Term`, with these names for its variables.
    fn "$clause_source"(machine, reference: Cell, term: Cell, names: Cell) {
        let origin = referenced(machine, reference)?.and_then(|(_, clause)| clause.origin);
        let Some(origin) = origin else { return Ok(false) };
        let Some(read) = machine.reread(origin.source, origin.offset as usize) else {
            return Ok(false);
        };
        let found = bindings(machine, read.variables.iter());
        Ok(machine.unify(term, read.term) && machine.unify(names, found))
    }
}

fn convert(
    machine: &mut Machine,
    term: Cell,
    text: Cell,
    options: Cell,
    form: TextAs,
) -> Result<bool> {
    if !text.is_var() {
        return read_text(machine, text, term, options);
    }
    let style = Style::of(machine, options, WriteOptions { quoted: true, ..WriteOptions::PLAIN })?;
    unify_text(machine, text, &style.text(machine, term)?, form)
}

fn read_text(machine: &mut Machine, text: Cell, term: Cell, options: Cell) -> Result<bool> {
    let request = Request::of(machine, options)?;
    let text = if text == Cell::NIL { "[]".into() } else { any_text(machine, text)?.into_owned() };
    let mut dialect = request.dialect;
    dialect.options.stop_optional = true;
    let read = machine.read(&mut Reader::default(), dialect, &text, 0);
    let scene = Scene { text: &text, start: Position::default(), stream: None };
    request.answer(machine, term, read, scene)
}

fn read_stream(
    machine: &mut Machine,
    stream: Option<Cell>,
    term: Cell,
    options: Cell,
) -> Result<bool> {
    let port = Port::input(machine, stream, Content::Text)?;
    let request = Request::of(machine, options)?;
    let is_typed = port.id == StreamId::USER_INPUT && port.stream(machine).is_terminal;
    let (mut reader, mut may_grow, dialect) = (Reader::default(), true, request.dialect);
    loop {
        port.reading(machine, |_| Ok(()))?;
        let conversions = active_conversions(machine);
        let Machine { heap, program: crate::machine::Program { atoms, db, .. }, streams, .. } =
            &mut *machine;
        let mut input = streams.input(port.id).expect("the port was checked for input");
        let (source, top) = (input.buffered(), heap.top());
        let text = converted(source, &conversions);
        let read = reader.read(heap, atoms, db.operators_of(dialect), dialect.options, &text, 0);
        let end = match &read {
            Ok(Some(clause)) => clause.span.end,
            Err(error) if !(error.incomplete && may_grow) => error.resume,
            _ => text.len(),
        };
        // A stop at the very end may yet turn out to start a longer token.
        if end < text.len() || !may_grow {
            let (start, passed) = (input.input.position(), text[..end].to_owned());
            let length =
                source.chars().zip(text[..end].chars()).map(|pair| pair.0.len_utf8()).sum();
            input.consume(length);
            if matches!(read, Ok(None)) {
                input.pass_end();
            }
            let scene = Scene { text: &passed, start, stream: Some(port.id) };
            let goes_on = read.is_err() && request.skips_errors();
            let answered = request.answer(machine, term, read, scene);
            if !goes_on {
                return answered;
            }
            machine.check_interrupts()?;
            continue;
        }
        heap.truncate(top);
        if is_typed && streams.user_output().position().column == 0 {
            let prompt = streams.next_prompt.take().unwrap_or_else(|| streams.prompt.clone());
            streams
                .user_output()
                .write(&prompt)
                .map_err(|error| port.failure(machine, "read", &error))?;
        }
        may_grow =
            port.reading(machine, |input| if is_typed { input.fill() } else { fetch_more(input) })?;
        if is_typed {
            machine.streams.user_output().set_column(0);
        }
        machine.check_interrupts()?;
    }
}

/// Waits for text that may finish a clause, so that a long one is not lexed again and again.
fn fetch_more(input: &mut Reading) -> io::Result<bool> {
    let known = input.buffered().len();
    let mut searched = if input.buffered().ends_with('.') { known - 1 } else { known };
    while input.fill()? {
        let length = input.buffered().len();
        let is_enough = match input.input.can_seek() {
            true => length >= 2 * known,
            false => input.buffered()[searched..].contains('.'),
        };
        if is_enough {
            return Ok(true);
        }
        searched = length;
    }
    Ok(false)
}
