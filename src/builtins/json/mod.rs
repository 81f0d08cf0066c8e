//! What `library(json)` needs to be quick: reading a value, and writing a string.

mod extent;
mod parser;

use super::arguments::Argument;
use super::io::{Content, Port};
use super::text::any_text;
use crate::error::{Error, Result};
use crate::machine::Machine;
use crate::stream::Reading;
use crate::syntax::TextAs;
use crate::term::{Atom, Cell};
use extent::Extent;
use parser::{Fault, Objects, Parser, Style};
use std::fmt::Write;
use std::io;

builtins! {
    /// Reads one value. `Style` is `style(Objects, Null, True, False, Strings)`, where `Objects` is
    /// `terms` or `dicts(TagKey, DefaultTag)`. With `Extent` `all`, nothing may follow the value.
    /// Fails if the stream has only layout left, unless `Extent` is `one` or `all`.
    fn "$json_read"(machine, stream: Cell, style: Cell, extent: Atom, term: Cell) {
        let style = fetch_style(machine, style)?;
        let port = Port::input(machine, Some(stream), Content::Text)?;
        let extent = machine.program.atoms.text(extent);
        let (takes_all, may_be_absent) = (extent == "all", extent == "optional");
        let (start, text) = port.reading(machine, |reading| {
            Ok((reading.input.position(), take_value(reading, takes_all)?))
        })?;
        let mut parser = Parser::new(machine, &text, style);
        if may_be_absent && parser.is_over() {
            return Ok(false);
        }
        match parser.whole() {
            Ok(value) => Ok(machine.unify(term, value)),
            Err(Fault::Raised(error)) => Err(error),
            Err(Fault::Syntax { at, name, expected }) => {
                let place = start.after(&text[..at]);
                let [line, column, count] = [place.line, place.column, place.characters].map(Cell::size);
                let context = machine.term("stream", &[stream, line, column, count]);
                let name = machine.atom(name);
                let what = machine.term("json", &[name]);
                let why = format!("at line {}, column {}, the JSON needs {expected}", place.line, place.column + 1);
                Err(Error::formal(machine.term("syntax_error", &[what])).because(why).in_context(context))
            }
        }
    }

    fn "$json_write_string"(machine, stream: Cell, text: Cell) {
        let port = Port::output(machine, Some(stream), Content::Text)?;
        let text = quoted(&any_text(machine, text)?);
        port.write(machine, &text)
    }
}

fn fetch_style(machine: &mut Machine, term: Cell) -> Result<Style> {
    let Some(("style", &[objects, null, truth, falsehood, strings])) = machine.parts(term) else {
        return Err(Error::outside("json_style", term));
    };
    let objects = match machine.parts(machine.heap.deref(objects)) {
        Some(("dicts", &[key, default])) => Objects::Dicts {
            tag_key: Some(machine.heap.deref(key)).filter(|key| !key.is_var()),
            default_tag: Some(machine.heap.deref(default)).filter(|tag| !tag.is_var()),
        },
        _ => Objects::Terms(machine.program.atoms.intern("json")),
    };
    let form = Atom::fetch(machine, strings)?;
    let strings = TextAs::from_name(machine.program.atoms.text(form));
    let strings = strings.ok_or_else(|| Error::domain("json_string_type", form))?;
    Ok(Style { objects, null, truth, falsehood, strings })
}

/// Takes the text of one value, and waits for no more input than that needs.
fn take_value(reading: &mut Reading, takes_all: bool) -> io::Result<String> {
    let mut extent = Extent::default();
    let length = loop {
        match extent.end_in(reading.buffered()).filter(|_| !takes_all) {
            Some(end) => break end,
            None if reading.fill()? => {}
            None => break reading.buffered().len(),
        }
    };
    let text = reading.buffered()[..length].to_owned();
    reading.consume(length);
    Ok(text)
}

fn quoted(text: &str) -> String {
    let mut json = String::with_capacity(text.len() + 2);
    json.push('"');
    for character in text.chars() {
        match character {
            '"' | '\\' => json.extend(['\\', character]),
            // So that `</script>` cannot end a script that holds this text.
            '/' if json.ends_with('<') => json.push_str("\\/"),
            '\x08' => json.push_str("\\b"),
            '\x0c' => json.push_str("\\f"),
            '\n' => json.push_str("\\n"),
            '\r' => json.push_str("\\r"),
            '\t' => json.push_str("\\t"),
            ..' ' => _ = write!(json, "\\u{:04x}", character as u32),
            _ => json.push(character),
        }
    }
    json.push('"');
    json
}
