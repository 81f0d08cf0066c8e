//! Joining texts, and splitting them at separators.

use super::{
    any_text, atom_text, atomic_text, bind_written, match_text, push_atomic, stored_text,
    text_term, unify_text,
};
use crate::error::{Error, Result};
use crate::machine::{Flow, Machine};
use crate::syntax::TextAs;
use crate::term::Cell;
use std::borrow::Cow;

builtins! {
    /// `Whole` is the atom of `Front` followed by `Back`. Given only `Whole`, it gives each split.
    fn atom_concat(machine, front: Cell, back: Cell, whole: Cell) -> Flow {
        concatenate::<false>(machine, front, back, whole)
    }

    /// `Whole` is the string of `Front` followed by `Back`. Given only `Whole`, it gives each
    /// split.
    fn string_concat(machine, front: Cell, back: Cell, whole: Cell) -> Flow {
        concatenate::<true>(machine, front, back, whole)
    }

    /// `Atom` is the text of all of `Parts`.
    fn atomic_list_concat(machine, parts: Cell, atom: Cell) {
        let text = joined(machine, parts, "")?.ok_or_else(Error::instantiation)?;
        unify_text(machine, atom, &text, TextAs::Atom)
    }

    /// `Atom` is `Parts` with `Separator` between them. If some are unbound, it splits `Atom`.
    fn atomic_list_concat(machine, parts: Cell, separator: Cell, atom: Cell) {
        let between = part_text(machine, separator)?.into_owned();
        if let Some(text) = joined(machine, parts, &between)? {
            return unify_text(machine, atom, &text, TextAs::Atom);
        }
        let text = part_text(machine, atom)?.into_owned();
        if between.is_empty() {
            return Err(Error::domain("non_empty_atom", separator));
        }
        unify_texts(machine, parts, text.split(&between), TextAs::Atom)
    }

    /// `String` is the text of all of `Parts`.
    fn atomics_to_string(machine, parts: Cell, string: Cell) {
        let text = joined(machine, parts, "")?.ok_or_else(Error::instantiation)?;
        unify_text(machine, string, &text, TextAs::String)
    }

    /// `String` is `Parts` with `Separator` between them.
    fn atomics_to_string(machine, parts: Cell, separator: Cell, string: Cell) {
        let text = joined(machine, parts, &part_text(machine, separator)?)?;
        unify_text(machine, string, &text.ok_or_else(Error::instantiation)?, TextAs::String)
    }

    /// Splits `Text` at each character in `Separators`, and trims those in `Padding` off the parts.
    /// A separator that is padding too is skipped at the start of a part, so a run counts as one.
    fn split_string(machine, text: Cell, separators: Cell, padding: Cell, parts: Cell) {
        let separators: Vec<char> = any_text(machine, separators)?.chars().collect();
        let padding: Vec<char> = any_text(machine, padding)?.chars().collect();
        let text = any_text(machine, text)?.into_owned();
        let mut rest = Some(text.trim_end_matches(&*padding));
        let fields = std::iter::from_fn(|| {
            let start = rest?.trim_start_matches(&*padding);
            let split = start.split_once(&*separators);
            rest = split.map(|(_, after)| after);
            Some(split.map_or(start, |(field, _)| field).trim_end_matches(&*padding))
        });
        unify_texts(machine, parts, fields, TextAs::String)
    }
}

fn part_text(machine: &Machine, part: Cell) -> Result<Cow<'_, str>> {
    atomic_text(machine, part).ok_or_else(|| Error::expected("text", part))
}

/// The text of a list's items, unless the list or one of them is unbound.
fn joined(machine: &Machine, list: Cell, between: &str) -> Result<Option<String>> {
    let (items, end) = machine.heap.list_items(list);
    if end != Cell::NIL && !end.is_var() {
        return Err(Error::type_("list", list));
    }
    if end.is_var() || items.iter().any(|item| item.is_var()) {
        return Ok(None);
    }
    let length = |&item: &Cell| stored_text(machine, item).map_or(0, str::len) + between.len();
    let length = items.iter().map(length).sum();
    machine.ensure_room(length)?;
    let mut text = String::with_capacity(length + 20);
    for (position, &item) in items.iter().enumerate() {
        text.push_str(if position == 0 { "" } else { between });
        if !push_atomic(machine, item, &mut text) {
            return Err(Error::expected("text", item));
        }
        machine.ensure_room(if stored_text(machine, item).is_some() { 0 } else { text.len() })?;
    }
    Ok(Some(text))
}

fn unify_texts<'t>(
    machine: &mut Machine,
    list: Cell,
    texts: impl Iterator<Item = &'t str>,
    form: TextAs,
) -> Result<bool> {
    let items = texts.map(|text| text_term(machine, text, form)).collect::<Result<Vec<_>>>()?;
    let items = machine.heap.list(items);
    Ok(machine.unify(list, items))
}

/// The form of a result, for the builtins that have a twin for strings.
pub(super) const fn result_form(strings: bool) -> TextAs {
    if strings { TextAs::String } else { TextAs::Atom }
}

/// The text of an argument of such a builtin, unless it is unbound.
pub(super) fn known_text<const STRINGS: bool>(
    machine: &Machine,
    term: Cell,
) -> Result<Option<Cow<'_, str>>> {
    let term = machine.heap.deref(term);
    let text =
        || if STRINGS { part_text(machine, term) } else { atom_text(machine, term, "atomic") };
    (!term.is_var()).then(text).transpose()
}

fn concatenate<const STRINGS: bool>(
    machine: &mut Machine,
    front: Cell,
    back: Cell,
    whole: Cell,
) -> Result<Flow> {
    let both = |machine: &Machine, text: &mut String| {
        push_atomic(machine, front, text) && push_atomic(machine, back, text)
    };
    if let Some(unified) = bind_written(machine, whole, result_form(STRINGS), both) {
        return unified.map(Flow::from);
    }
    let [start, end, all] = [front, back, whole].map(|term| known_text::<STRINGS>(machine, term));
    let (unknown, text) = match (start?, end?, all?) {
        (Some(start), Some(end), _) => {
            machine.ensure_room(start.len() + end.len())?;
            (whole, Some([start, end].concat()))
        }
        (_, _, None) => return Err(Error::instantiation()),
        (Some(start), None, Some(all)) => (back, all.strip_prefix(&*start).map(String::from)),
        (None, Some(end), Some(all)) => (front, all.strip_suffix(&*end).map(String::from)),
        (None, None, Some(_)) => {
            return next_split::<STRINGS>(machine, &[front, back, whole, Cell::int(0)]);
        }
    };
    let Some(text) = text else { return Ok(Flow::Fail) };
    match_text(machine, unknown, &text, result_form(STRINGS)).map(Flow::from)
}

fn next_split<const STRINGS: bool>(machine: &mut Machine, state: &[Cell]) -> Result<Flow> {
    let &[front, back, whole, offset] = state else { unreachable!("the state has four cells") };
    let text = part_text(machine, whole)?.into_owned();
    let (start, end) = text.split_at(offset.int_value() as usize);
    if let Some(next) = end.chars().next() {
        let offset = Cell::size(start.len() + next.len_utf8());
        machine.push_retry(next_split::<STRINGS>, &[front, back, whole, offset]);
    }
    let form = result_form(STRINGS);
    Ok((unify_text(machine, front, start, form)? && unify_text(machine, back, end, form)?).into())
}
