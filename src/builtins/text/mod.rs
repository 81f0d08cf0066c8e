//! Builtins on atoms, strings and characters, and the ways that a term can stand for text.

pub mod base64;
pub mod char_type;
pub mod convert;
pub mod join;
pub mod part;

use crate::error::{Error, Result};
use crate::machine::Machine;
use crate::syntax::{TextAs, write_number};
use crate::term::{Cell, Number, Term};
use std::borrow::Cow;

/// The text of an atom, a string or a number.
#[inline]
pub fn atomic_text(machine: &Machine, term: Cell) -> Option<Cow<'_, str>> {
    let term = machine.heap.deref(term);
    stored_text(machine, term).map(Cow::from).or_else(|| {
        let mut text = String::new();
        push_number(machine, term, &mut text).then(|| text.into())
    })
}

/// The text of a dereferenced atom or string.
#[inline(always)]
fn stored_text(machine: &Machine, term: Cell) -> Option<&str> {
    match term.as_atom() {
        Some(name) => Some(machine.program.atoms.text(name)),
        None => machine.heap.as_string(term),
    }
}

#[inline(never)]
fn push_number(machine: &Machine, term: Cell, text: &mut String) -> bool {
    match machine.heap.view(term) {
        Term::Number(number) => write_number(text, &number),
        _ => return false,
    }
    true
}

/// Appends the text of a dereferenced term, and tells whether it is atomic.
#[inline]
fn push_atomic(machine: &Machine, term: Cell, text: &mut String) -> bool {
    stored_text(machine, term).map(|own| text.push_str(own)).is_some()
        || push_number(machine, term, text)
}

/// The common case of many builtins, which allocates nothing: binds `term`, if it is unbound, to
/// what `write` appends. Gives nothing if it is not, or if `write` says no.
#[inline(always)]
fn bind_written(
    machine: &mut Machine,
    term: Cell,
    form: TextAs,
    write: impl FnOnce(&Machine, &mut String) -> bool,
) -> Option<Result<bool>> {
    const KEPT_BYTES: usize = 1 << 12;
    if !term.is_var() || machine.program.flags.iso {
        return None;
    }
    let mut text = std::mem::take(&mut machine.spare_text);
    text.clear();
    let unified = write(machine, &mut text).then(|| unify_text(machine, term, &text, form));
    if text.capacity() <= KEPT_BYTES {
        machine.spare_text = text;
    }
    unified
}

/// [`bind_written`], with the text of an atomic term.
#[inline]
fn bind_spelling(
    machine: &mut Machine,
    term: Cell,
    atomic: Cell,
    form: TextAs,
) -> Option<Result<bool>> {
    bind_written(machine, term, form, |machine, text| push_atomic(machine, atomic, text))
}

/// The text of an argument that the standard wants to be an atom. Otherwise any atomic term will
/// do, and anything else is not of the type `expected`.
#[inline]
fn atom_text<'m>(machine: &'m Machine, term: Cell, expected: &'static str) -> Result<Cow<'m, str>> {
    if machine.program.flags.iso && term.as_atom().is_none() {
        return Err(Error::expected("atom", term));
    }
    atomic_text(machine, term).ok_or_else(|| Error::expected(expected, term))
}

/// The text of a dereferenced atomic term, or of a list of characters or codes. `[]` is empty.
#[inline]
pub fn any_text(machine: &Machine, term: Cell) -> Result<Cow<'_, str>> {
    if term == Cell::NIL || machine.heap.uncons(term).is_some() {
        return list_text(machine, term, None).map(Cow::from);
    }
    atomic_text(machine, term).ok_or_else(|| Error::expected("text", term))
}

/// How many characters there are in `text`, which is that of the dereferenced `term`. An atom and
/// a long string know.
#[inline]
fn character_count(machine: &Machine, term: Cell, text: &str) -> usize {
    let known = match term.as_atom().filter(|_| !text.is_empty()) {
        Some(atom) => machine.program.atoms.length(atom),
        None => machine.heap.string_length(term),
    };
    known.unwrap_or_else(|| if text.is_ascii() { text.len() } else { text.chars().count() })
}

/// How a term stands for one character.
#[derive(Clone, Copy, PartialEq)]
pub enum Unit {
    Char,
    Code,
}

impl Unit {
    #[inline]
    pub fn read(self, machine: &Machine, term: Cell) -> Option<char> {
        match self {
            Unit::Char => single_character(machine.program.atoms.text(term.as_atom()?)),
            Unit::Code => char::from_u32(term.as_int()?.try_into().ok()?),
        }
    }

    /// The character of a dereferenced term, or the standard's error.
    #[inline]
    pub fn expect(self, machine: &Machine, term: Cell) -> Result<char> {
        self.read(machine, term).ok_or_else(|| match self {
            Unit::Char => Error::expected("character", term),
            Unit::Code if !term.is_int() => Error::expected("integer", term),
            Unit::Code if machine.program.flags.iso => Error::representation("character_code"),
            Unit::Code => Error::type_("character_code", term),
        })
    }

    #[inline]
    pub fn term(self, machine: &mut Machine, character: char) -> Cell {
        match self {
            Unit::Char => machine.program.atoms.character(character).into(),
            Unit::Code => Cell::int(character as i64),
        }
    }

    pub fn list(self) -> TextAs {
        if self == Unit::Char { TextAs::Chars } else { TextAs::Codes }
    }
}

pub fn single_character(text: &str) -> Option<char> {
    text.chars().next().filter(|first| first.len_utf8() == text.len())
}

/// The text of a string or of a list. The standard wants the list to hold the `wanted` unit;
/// otherwise its first item decides.
fn list_text(machine: &Machine, list: Cell, wanted: Option<Unit>) -> Result<String> {
    if let Term::String(text) = machine.heap.view(list) {
        return Ok(text.into());
    }
    let (mut unit, mut text, mut bad) =
        (wanted.filter(|_| machine.program.flags.iso), String::new(), None);
    let end = machine.heap.walk_list(list, |item| {
        let unit = *unit.get_or_insert(if item.is_int() { Unit::Code } else { Unit::Char });
        match unit.read(machine, item) {
            Some(character) => text.push(character),
            None if item.is_var() || bad.is_none() => bad = Some((unit, item)),
            None => {}
        }
    });
    if end != Cell::NIL {
        return Err(if end.is_var() { Error::instantiation() } else { Error::type_("list", list) });
    }
    bad.map_or(Ok(text), |(unit, item)| unit.expect(machine, item).map(String::from))
}

/// Builds a term for `text`, if there is room for it.
#[inline]
pub fn text_term(machine: &mut Machine, text: &str, form: TextAs) -> Result<Cell> {
    let is_list = matches!(form, TextAs::Chars | TextAs::Codes);
    machine.ensure_room(text.len() * if is_list { 2 * size_of::<Cell>() } else { 1 })?;
    Ok(form.build(&mut machine.heap, &mut machine.program.atoms, text))
}

#[inline]
pub fn unify_text(machine: &mut Machine, term: Cell, text: &str, form: TextAs) -> Result<bool> {
    let built = text_term(machine, text, form)?;
    Ok(machine.unify(term, built))
}

/// Like [`unify_text`], but an atomic term that is there already need only spell the same.
fn match_text(machine: &mut Machine, term: Cell, text: &str, form: TextAs) -> Result<bool> {
    match atomic_text(machine, term) {
        Some(given) => Ok(given == text),
        None => unify_text(machine, term, text, form),
    }
}

/// Longer than any text, and small enough that a few can be added up.
const ENDLESS: usize = usize::MAX >> if usize::BITS == 64 { 4 } else { 2 };

/// A dereferenced count that may be unbound. One too large for any text is clamped.
#[inline]
pub fn optional_count(machine: &Machine, term: Cell) -> Result<Option<usize>> {
    match term.as_int().map(usize::try_from) {
        Some(Ok(count)) => Ok(Some(count.min(ENDLESS))),
        _ if term.is_var() => Ok(None),
        _ => unusual_count(machine, term),
    }
}

#[cold]
fn unusual_count(machine: &Machine, term: Cell) -> Result<Option<usize>> {
    match machine.heap.view(term) {
        Term::Number(number) if matches!(number, Number::Int(_) | Number::Big(_)) => {
            match number.to_f64() {
                ..0.0 => Err(Error::domain("not_less_than_zero", term)),
                count => Ok(Some((count as usize).min(ENDLESS))),
            }
        }
        _ => Err(Error::type_("integer", term)),
    }
}
