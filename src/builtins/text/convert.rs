//! Between atoms, strings, numbers and lists of characters.

use super::{
    Unit, any_text, atom_text, atomic_text, bind_spelling, list_text, match_text, optional_count,
    unify_text,
};
use crate::error::{Error, Result};
use crate::machine::Machine;
use crate::syntax::{TextAs, parse_number};
use crate::term::{BoxKind, Cell, Term};
use std::borrow::Cow;

builtins! {
    /// `Term` is a string.
    fn string(machine, term: Cell) {
        Ok(machine.heap.box_kind(term) == Some(BoxKind::String))
    }

    /// `Atom` has `Length` characters.
    fn atom_length(machine, atom: Cell, length: Cell) {
        let is_list = atom.is_compound() && !machine.program.flags.iso;
        let text =
            if is_list { any_text(machine, atom)? } else { atom_text(machine, atom, "text")? };
        let count = super::character_count(machine, atom, &text);
        unify_length(machine, length, count)
    }

    /// `Text` has `Length` characters.
    fn string_length(machine, text: Cell, length: Cell) {
        let count = super::character_count(machine, text, &any_text(machine, text)?);
        unify_length(machine, length, count)
    }

    /// `Chars` lists the characters of `Atom`.
    fn atom_chars(machine, atom: Cell, chars: Cell) {
        atom_list(machine, atom, chars, Unit::Char)
    }

    /// `Codes` lists the character codes of `Atom`.
    fn atom_codes(machine, atom: Cell, codes: Cell) {
        atom_list(machine, atom, codes, Unit::Code)
    }

    /// `Chars` lists the characters of `String`.
    fn string_chars(machine, string: Cell, chars: Cell) {
        string_list(machine, string, chars, Unit::Char)
    }

    /// `Codes` lists the character codes of `String`.
    fn string_codes(machine, string: Cell, codes: Cell) {
        string_list(machine, string, codes, Unit::Code)
    }

    /// `Code` is the Unicode number of the character `Char`.
    fn char_code(machine, char: Cell, code: Cell) {
        let (given, unit, wanted, other) = match char.is_var() {
            true => (code, Unit::Code, char, Unit::Char),
            false => (char, Unit::Char, code, Unit::Code),
        };
        let character = unit.expect(machine, given)?;
        if !wanted.is_var() {
            other.expect(machine, wanted)?;
        }
        let found = other.term(machine, character);
        Ok(machine.unify(wanted, found))
    }

    /// `Chars` spells `Number`. It is a syntax error if it spells none.
    fn number_chars(machine, number: Cell, chars: Cell) {
        number_list(machine, number, chars, Unit::Char)
    }

    /// `Codes` spells `Number`. It is a syntax error if it spells none.
    fn number_codes(machine, number: Cell, codes: Cell) {
        number_list(machine, number, codes, Unit::Code)
    }

    /// `Atom` spells `Number`. Fails if it spells none.
    fn atom_number(machine, atom: Cell, number: Cell) {
        let text = match machine.heap.view(atom) {
            Term::Atom(name) => machine.program.atoms.text(name).to_string(),
            Term::String(text) => text.to_string(),
            Term::Var => return unify_spelling(machine, atom, number, TextAs::Atom),
            _ => return Err(Error::type_("atom", atom)),
        };
        Ok(unify_number(machine, number, &text).unwrap_or(false))
    }

    /// `String` spells `Number`. Fails if it spells none.
    fn number_string(machine, number: Cell, string: Cell) {
        if string.is_var() {
            return unify_spelling(machine, string, number, TextAs::String);
        }
        let text = list_text(machine, string, None)?;
        Ok(unify_number(machine, number, &text).unwrap_or(false))
    }

    /// `Codes` spells `Atomic`, which is a number if it can be and otherwise an atom.
    fn name(machine, atomic: Cell, codes: Cell) {
        if !atomic.is_var() {
            let text =
                atomic_text(machine, atomic).ok_or_else(|| Error::type_("atomic", atomic))?;
            let text = text.into_owned();
            return unify_list(machine, codes, &text, Unit::Code);
        }
        let text = list_text(machine, codes, None)?;
        unify_number(machine, atomic, &text)
            .map_or_else(|| unify_text(machine, atomic, &text, TextAs::Atom), Ok)
    }

    /// `Atom` and `String` have the same text.
    fn atom_string(machine, atom: Cell, string: Cell) {
        let (text, other, form) = match atom.is_var() {
            true => (any_text(machine, string)?, atom, TextAs::Atom),
            false => (name_or_text(machine, atom)?, string, TextAs::String),
        };
        let text = text.into_owned();
        match_text(machine, other, &text, form)
    }

    /// `String` has the text of an atom, a string, or a list of characters or codes.
    fn text_to_string(machine, text: Cell, string: Cell) {
        let text = any_text(machine, text)?.into_owned();
        unify_text(machine, string, &text, TextAs::String)
    }

    /// `Upper` is the atom of `Text` in capital letters.
    fn upcase_atom(machine, text: Cell, upper: Cell) {
        change_case(machine, text, upper, uppercase, TextAs::Atom)
    }

    /// `Lower` is the atom of `Text` in small letters.
    fn downcase_atom(machine, text: Cell, lower: Cell) {
        change_case(machine, text, lower, lowercase, TextAs::Atom)
    }

    /// `Upper` is the string of `Text` in capital letters.
    fn string_upper(machine, text: Cell, upper: Cell) {
        change_case(machine, text, upper, uppercase, TextAs::String)
    }

    /// `Lower` is the string of `Text` in small letters.
    fn string_lower(machine, text: Cell, lower: Cell) {
        change_case(machine, text, lower, lowercase, TextAs::String)
    }
}

fn unify_length(machine: &mut Machine, length: Cell, count: usize) -> Result<bool> {
    if !length.is_int() || machine.program.flags.iso {
        optional_count(machine, length)?;
    }
    Ok(machine.unify(length, Cell::size(count)))
}

/// Like `any_text`, but `[]` is the atom that it is.
fn name_or_text(machine: &Machine, term: Cell) -> Result<Cow<'_, str>> {
    atomic_text(machine, term).map_or_else(|| any_text(machine, term), Ok)
}

fn atom_list(machine: &mut Machine, atom: Cell, list: Cell, unit: Unit) -> Result<bool> {
    if atom.is_var() {
        let text = list_text(machine, list, Some(unit))?;
        return unify_text(machine, atom, &text, TextAs::Atom);
    }
    if let Some(unified) = bind_spelling(machine, list, atom, unit.list()) {
        return unified;
    }
    let text = atom_text(machine, atom, "atom")?.into_owned();
    unify_list(machine, list, &text, unit)
}

fn string_list(machine: &mut Machine, string: Cell, list: Cell, unit: Unit) -> Result<bool> {
    if string.is_var() {
        let text = list_text(machine, list, None)?;
        return unify_text(machine, string, &text, TextAs::String);
    }
    if string != Cell::NIL
        && let Some(unified) = bind_spelling(machine, list, string, unit.list())
    {
        return unified;
    }
    let text = any_text(machine, string)?.into_owned();
    unify_list(machine, list, &text, unit)
}

/// A list or a string that is there already need only spell the same.
fn unify_list(machine: &mut Machine, list: Cell, text: &str, unit: Unit) -> Result<bool> {
    if !list.is_var() {
        match list_text(machine, list, Some(unit)) {
            Ok(given) => return Ok(given == text),
            Err(_) if machine.program.flags.iso => check_partial_list(machine, list, unit)?,
            Err(_) => {}
        }
    }
    unify_text(machine, list, text, unit.list())
}

/// Makes sure that `list` could become a list of the unit.
fn check_partial_list(machine: &Machine, list: Cell, unit: Unit) -> Result<()> {
    let (items, end) = machine.heap.list_items(list);
    if end != Cell::NIL && !end.is_var() {
        return Err(Error::type_("list", list));
    }
    items
        .into_iter()
        .filter(|item| !item.is_var())
        .try_for_each(|item| unit.expect(machine, item).map(drop))
}

fn number_list(machine: &mut Machine, number: Cell, list: Cell, unit: Unit) -> Result<bool> {
    if number.is_int()
        && let Some(unified) = bind_spelling(machine, list, number, unit.list())
    {
        return unified;
    }
    if !matches!(machine.heap.view(number), Term::Var | Term::Number(_)) {
        return Err(Error::type_("number", number));
    }
    if !number.is_var() && !machine.heap.is_ground(list) {
        check_partial_list(machine, list, unit)?;
        return unify_spelling(machine, list, number, unit.list());
    }
    let text = list_text(machine, list, Some(unit))?;
    let parsed = parse_number(&text, machine.program.flags.iso)
        .ok_or_else(|| Error::syntax("illegal_number"))?;
    let parsed = machine.heap.number(&parsed);
    Ok(machine.unify(number, parsed))
}

fn unify_spelling(machine: &mut Machine, text: Cell, number: Cell, form: TextAs) -> Result<bool> {
    let is_number = matches!(machine.heap.view(number), Term::Number(_));
    let spelling = atomic_text(machine, number).filter(|_| is_number);
    let spelling = spelling.ok_or_else(|| Error::expected("number", number))?.into_owned();
    unify_text(machine, text, &spelling, form)
}

/// Whether `number` unifies with what `text` spells, if that is a number and nothing more.
fn unify_number(machine: &mut Machine, number: Cell, text: &str) -> Option<bool> {
    let starts_number = |first: char| first.is_ascii_digit() || first == '-' || first == '+';
    let parsed = parse_number(text, false).filter(|_| text.starts_with(starts_number))?;
    let parsed = machine.heap.number(&parsed);
    Some(machine.unify(number, parsed))
}

fn change_case(
    machine: &mut Machine,
    text: Cell,
    changed: Cell,
    case: impl Fn(char) -> char,
    form: TextAs,
) -> Result<bool> {
    let text: String = name_or_text(machine, text)?.chars().map(case).collect();
    match_text(machine, changed, &text, form)
}

/// A letter whose capital is several letters, as for `ß`, stays as it is.
pub(super) fn uppercase(character: char) -> char {
    if character.is_ascii() {
        return character.to_ascii_uppercase();
    }
    let mut upper = character.to_uppercase();
    upper.next().filter(|_| upper.len() == 0).unwrap_or(character)
}

pub(super) fn lowercase(character: char) -> char {
    if character.is_ascii() {
        return character.to_ascii_lowercase();
    }
    character.to_lowercase().next().unwrap_or(character)
}
