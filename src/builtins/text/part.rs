//! Parts of a text, by position or by search. Positions count characters.

use super::join::{known_text, result_form};
use super::{any_text, bind_written, character_count, optional_count, stored_text, unify_text};
use crate::error::{Error, Result};
use crate::machine::{Flow, Machine};
use crate::term::Cell;
use std::borrow::Cow;

builtins! {
    /// `Part` is the `Length` characters of `Atom` that have `Before` in front and `After` behind.
    fn sub_atom(machine, atom: Cell, before: Cell, length: Cell, after: Cell, part: Cell) -> Flow {
        first_part::<false>(machine, [atom, before, length, after, part])
    }

    /// Like sub_atom/5, but `Part` is a string.
    fn sub_string(
        machine,
        text: Cell,
        before: Cell,
        length: Cell,
        after: Cell,
        part: Cell,
    ) -> Flow {
        first_part::<true>(machine, [text, before, length, after, part])
    }

    /// `Part` occurs in `Atom` at `Start`, whatever the case of its letters.
    fn sub_atom_icasechk(machine, atom: Cell, start: Cell, part: Cell) {
        let folded = |term| -> Result<String> {
            Ok(any_text(machine, term)?.chars().map(super::convert::lowercase).collect())
        };
        let (text, part) = (folded(atom)?, folded(part)?);
        if let Some(start) = optional_count(machine, start)? {
            return Ok(text[byte_offset(&text, start)..].starts_with(&part));
        }
        let found = text.find(&part).map(|offset| text[..offset].chars().count());
        Ok(found.is_some_and(|found| machine.unify(start, Cell::size(found))))
    }

    /// `Code` is the character of `Text` at `Index`, counting from 1.
    fn string_code(machine, index: Cell, text: Cell, code: Cell) {
        let index = optional_count(machine, index)?.ok_or_else(Error::instantiation)?;
        let (term, text) = (text, any_text(machine, text)?);
        let is_ascii = character_count(machine, term, &text) == text.len();
        let found = index.checked_sub(1).and_then(|skipped| match is_ascii {
            true => text.get(skipped..)?.chars().next(),
            false => text.chars().nth(skipped),
        });
        Ok(found.is_some_and(|found| machine.unify(code, Cell::int(found as i64))))
    }
}

/// The offset of the character after the first `count`, or of the end.
fn byte_offset(text: &str, count: usize) -> usize {
    let mut chars = text.chars();
    if count > 0 {
        chars.nth(count - 1);
    }
    text.len() - chars.as_str().len()
}

/// A part of a text.
#[derive(Clone, Copy)]
struct Window {
    before: usize,
    /// The bytes that the characters before it take.
    start: usize,
    length: usize,
}

/// What a call knows about the part that it asks for.
struct Request<'m> {
    text: Cow<'m, str>,
    /// The characters in the text.
    total: usize,
    before: Option<usize>,
    length: Option<usize>,
    after: Option<usize>,
    part: Option<Cow<'m, str>>,
}

impl Request<'_> {
    fn new<const STRINGS: bool>(
        machine: &Machine,
        args: [Cell; 5],
        total: Option<usize>,
    ) -> Result<Request<'_>> {
        let [whole, before, length, after, part] = args.map(|arg| machine.heap.deref(arg));
        let text = known_text::<STRINGS>(machine, whole)?.ok_or_else(Error::instantiation)?;
        let part = known_text::<STRINGS>(machine, part)?;
        let total = total.unwrap_or_else(|| character_count(machine, whole, &text));
        let count = |term| optional_count(machine, term);
        let (before, length, after) = (count(before)?, count(length)?, count(after)?);
        let length = part.as_ref().map(|part| part.chars().count()).or(length);
        Ok(Request { text, total, before, length, after, part })
    }

    /// The offset that lies `count` characters on from `start`.
    fn advance(&self, start: usize, count: usize) -> usize {
        start
            + if self.total == self.text.len() {
                count
            } else {
                byte_offset(&self.text[start..], count)
            }
    }

    fn fixed_before(&self) -> Option<usize> {
        self.before.or_else(|| Some(self.total.saturating_sub(self.length? + self.after?)))
    }

    fn first(&self) -> Option<Window> {
        let before = self.fixed_before().unwrap_or(0);
        (before <= self.total).then(|| self.window_from(before, self.advance(0, before)))?
    }

    /// The first window that starts here or, if the start is free, later.
    fn window_from(&self, mut before: usize, mut start: usize) -> Option<Window> {
        if let Some(part) = &self.part {
            let rest = &self.text[start..];
            let skipped = match self.fixed_before() {
                Some(_) => rest.starts_with(&**part).then_some(0)?,
                None => rest.find(&**part)?,
            };
            (before, start) = (before + rest[..skipped].chars().count(), start + skipped);
        }
        let room = (self.total - before).checked_sub(self.after.unwrap_or(0))?;
        let length = self.length.unwrap_or(if self.after.is_some() { room } else { 0 });
        (length <= room).then_some(Window { before, start, length })
    }

    fn following(&self, window: Window) -> Option<Window> {
        if self.length.is_none()
            && self.after.is_none()
            && window.before + window.length < self.total
        {
            return Some(Window { length: window.length + 1, ..window });
        }
        let can_move = self.fixed_before().is_none() && window.before < self.total;
        can_move.then(|| self.window_from(window.before + 1, self.advance(window.start, 1)))?
    }
}

/// The commonest use: a text of single bytes, with the part's start and length given.
#[inline]
fn placed_part<const STRINGS: bool>(
    machine: &mut Machine,
    args: [Cell; 5],
) -> Option<Result<bool>> {
    let [whole, before, length, after, part] = args;
    let count = |term: Cell| usize::try_from(term.as_int()?).ok();
    let (text, start) = (stored_text(machine, whole)?, count(before)?);
    let end = start.checked_add(count(length)?)?;
    let rest = text.len().checked_sub(end)?;
    if !after.is_var() || character_count(machine, whole, text) != text.len() {
        return None;
    }
    let unified = bind_written(machine, part, result_form(STRINGS), |machine, part| {
        stored_text(machine, whole).map(|text| part.push_str(&text[start..end])).is_some()
    })?;
    Some(unified.map(|unified| unified && machine.unify_const(after, Cell::size(rest))))
}

fn first_part<const STRINGS: bool>(machine: &mut Machine, args: [Cell; 5]) -> Result<Flow> {
    if let Some(unified) = placed_part::<STRINGS>(machine, args) {
        return unified.map(Flow::from);
    }
    let request = Request::new::<STRINGS>(machine, args, None)?;
    let (total, Some(window)) = (request.total, request.first()) else { return Ok(Flow::Fail) };
    give_part::<STRINGS>(machine, args, total, window)
}

fn next_part<const STRINGS: bool>(machine: &mut Machine, state: &[Cell]) -> Result<Flow> {
    let (args, place) = state.split_first_chunk().expect("the state starts with the arguments");
    let [total, before, start, length] =
        std::array::from_fn(|index| place[index].int_value() as usize);
    give_part::<STRINGS>(machine, *args, total, Window { before, start, length })
}

fn give_part<const STRINGS: bool>(
    machine: &mut Machine,
    args: [Cell; 5],
    total: usize,
    window: Window,
) -> Result<Flow> {
    let request = Request::new::<STRINGS>(machine, args, Some(total))?;
    let found =
        || request.text[window.start..request.advance(window.start, window.length)].to_string();
    let found = request.part.is_none().then(found);
    if let Some(next) = request.following(window) {
        let place = [total, next.before, next.start, next.length].map(Cell::size);
        machine.push_retry(next_part::<STRINGS>, &[&args[..], &place].concat());
    }
    let counts = [window.before, window.length, total - window.before - window.length];
    let fits = counts
        .into_iter()
        .zip(&args[1..])
        .all(|(count, arg)| machine.unify(*arg, Cell::size(count)));
    match found {
        Some(text) if fits => {
            unify_text(machine, args[4], &text, result_form(STRINGS)).map(Flow::from)
        }
        _ => Ok(fits.into()),
    }
}
