//! The standard's table of characters that are read as others.

use crate::builtins::text::Unit;
use crate::error::Error;
use crate::machine::Machine;
use crate::term::{Cell, OrderedMap};
use std::borrow::Cow;

builtins! {
    /// While the flag `char_conversion` is on, read/1 takes `From` as `To` outside quotes.
    fn char_conversion(machine, from: Cell, to: Cell) {
        let character = |term: Cell| {
            let unfit = || {
                if term.is_var() {
                    Error::instantiation()
                } else {
                    Error::representation("character")
                }
            };
            Unit::Char.read(machine, term).ok_or_else(unfit)
        };
        let (from, to) = (character(from)?, character(to)?);
        machine.program.flags.conversions.insert(from, to);
        Ok(true)
    }

    /// `From` is read as `To`, which is itself unless char_conversion/2 has changed that.
    fn current_char_conversion(machine, from: Cell, to: Cell) -> Flow {
        let mut table: OrderedMap<_, _> = ('\0'..='\u{ff}').map(|same| (same, same)).collect();
        for given in [from, to].into_iter().filter(|term| !term.is_var()) {
            let same = Unit::Char.expect(machine, given)?;
            table.insert(same, same);
        }
        table.extend(&machine.program.flags.conversions);
        let pair = |(from, to)| {
            let [from, to] = [from, to].map(|character| Unit::Char.term(machine, character));
            machine.heap.cons(from, to)
        };
        let pairs = table.into_iter().map(pair).collect();
        let wanted = machine.heap.cons(from, to);
        Ok(machine.unify_each(wanted, pairs))
    }
}

type Conversions = OrderedMap<char, char>;

/// The conversions that reading applies: none, unless the flag is on.
pub(super) fn active_conversions(machine: &mut Machine) -> Option<Conversions> {
    let conversions =
        Some(&machine.program.flags.conversions).filter(|table| !table.is_empty())?.clone();
    let flag =
        machine.program.flags.others.get(&machine.program.atoms.intern("char_conversion"))?;
    let value = machine.heap.restore(flag);
    matches!(machine.parts(value), Some(("on" | "true", _))).then_some(conversions)
}

/// `text` with each character outside quotes converted, one for one.
pub(super) fn converted<'t>(text: &'t str, conversions: &Option<Conversions>) -> Cow<'t, str> {
    let Some(table) = conversions else { return text.into() };
    let (mut closing, mut previous) = (None, ' ');
    let convert = |mut next: char| {
        if closing.is_none() {
            next = table.get(&next).copied().unwrap_or(next);
            closing = match next {
                '\'' if previous == '0' => None,
                '%' => Some('\n'),
                _ => "'\"`".contains(next).then_some(next),
            };
        } else if closing == Some(next) && previous != '\\' {
            closing = None;
        }
        previous = if previous == '\\' { ' ' } else { next };
        next
    };
    text.chars().map(convert).collect()
}

/// A source's text with the active conversions applied from `offset` on. Places in it must stay
/// those of the file, so a character is converted only to one of the same length in bytes.
pub fn converted_source(machine: &mut Machine, text: &str, offset: usize) -> Option<String> {
    let mut conversions = active_conversions(machine)?;
    conversions.retain(|from, to| from.len_utf8() == to.len_utf8());
    let (before, after) = text.split_at(offset);
    Some([before, &converted(after, &Some(conversions))].concat())
}
