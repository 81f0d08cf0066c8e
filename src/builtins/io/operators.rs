//! Changing how text is read: operators and character conversions.

use super::options::bound_items;
use crate::builtins::text::Unit;
use crate::error::{Error, Result};
use crate::machine::{Extension, Machine};
use crate::syntax::{Fixity, Specifier};
use crate::term::{Atom, Cell, OrderedMap};
use std::borrow::Cow;

builtins! {
    /// Declares `Names`, one or a list, as operators of `Type`, such as `xfx`. Priority 0 removes them.
    fn op(machine, priority: Cell, type_: Cell, names: Cell) {
        let (priority, specifier, names) = declaration(machine, priority, type_, names)?;
        for name in names {
            machine.operators.define(&mut machine.atoms, priority, specifier, name);
        }
        Ok(true)
    }

    /// `Name` is an operator of `Type` and `Priority`.
    fn current_op(machine, priority: Cell, type_: Cell, name: Cell) -> Flow {
        let name = unqualified(machine, name)?;
        if !priority.is_var() && priority_of(priority).is_err() {
            return Err(Error::domain("operator_priority", priority));
        }
        if !type_.is_var() && specifier_of(machine, type_).is_err() {
            return Err(Error::domain("operator_specifier", type_));
        }
        if !name.is_var() && name.as_atom().is_none() {
            return Err(Error::type_("atom", name));
        }
        let is_wanted = |found: Atom| name.is_var() || name == found.into();
        let operators: Vec<_> = machine.operators.iter().filter(|found| is_wanted(found.0)).collect();
        let mut found = Vec::new();
        for (name, operator) in operators {
            let type_ = machine.atom(operator.specifier.name());
            found.push(machine.heap.list([Cell::int(operator.priority.into()), type_, name.into()]));
        }
        let wanted = machine.heap.list([priority, type_, name]);
        Ok(machine.unify_each(wanted, found))
    }

    /// While the flag `char_conversion` is on, read/1 takes `From` as `To` outside quotes.
    fn char_conversion(machine, from: Cell, to: Cell) {
        let character = |term: Cell| {
            let unfit = || if term.is_var() { Error::instantiation() } else { Error::representation("character") };
            Unit::Char.read(machine, term).ok_or_else(unfit)
        };
        let (from, to) = (character(from)?, character(to)?);
        machine.state::<Conversions>().0.insert(from, to);
        Ok(true)
    }

    /// `From` is read as `To`, which is itself unless char_conversion/2 has changed that.
    fn current_char_conversion(machine, from: Cell, to: Cell) -> Flow {
        let mut table: OrderedMap<_, _> = ('\0'..='\u{ff}').map(|same| (same, same)).collect();
        for given in [from, to].into_iter().filter(|term| !term.is_var()) {
            let same = Unit::Char.expect(machine, given)?;
            table.insert(same, same);
        }
        table.extend(&machine.state::<Conversions>().0);
        let pair = |(from, to)| {
            let [from, to] = [from, to].map(|character| Unit::Char.term(machine, character));
            machine.heap.cons(from, to)
        };
        let pairs = table.into_iter().map(pair).collect();
        let wanted = machine.heap.cons(from, to);
        Ok(machine.unify_each(wanted, pairs))
    }
}

/// The arguments of `op/3`, checked.
pub fn declaration(
    machine: &mut Machine,
    priority: Cell,
    type_: Cell,
    names: Cell,
) -> Result<(u16, Specifier, Vec<Atom>)> {
    let names = unqualified(machine, names)?;
    if [priority, type_, names].into_iter().any(Cell::is_var) {
        return Err(Error::instantiation());
    }
    let is_single = names != Cell::NIL && names.as_atom().is_some();
    let names = if is_single { vec![names] } else { bound_items(machine, names)? };
    let (priority, specifier) = (priority_of(priority)?, specifier_of(machine, type_)?);
    let checked = |name: Cell| {
        let atom = name.as_atom().ok_or_else(|| Error::type_("atom", name))?;
        let has = |fixity| machine.operators.get(atom, fixity).is_some();
        let is_refused = match (atom, specifier.fixity()) {
            (Atom::COMMA, _) => return Err(Error::permission("modify", "operator", name)),
            (Atom::BAR, fixity) => fixity != Fixity::Infix || (1..=1000).contains(&priority),
            (Atom::NIL | Atom::CURLY, _) => true,
            (_, Fixity::Infix) => machine.flags.iso && priority > 0 && has(Fixity::Postfix),
            (_, Fixity::Postfix) => machine.flags.iso && priority > 0 && has(Fixity::Infix),
            (_, Fixity::Prefix) => false,
        };
        if is_refused { Err(Error::permission("create", "operator", name)) } else { Ok(atom) }
    };
    Ok((priority, specifier, names.into_iter().map(checked).collect::<Result<_>>()?))
}

fn unqualified(machine: &mut Machine, term: Cell) -> Result<Cell> {
    Ok(machine.strip_module(machine.context, term)?.term)
}

fn priority_of(term: Cell) -> Result<u16> {
    match term.as_int().ok_or_else(|| Error::type_("integer", term))? {
        priority @ 0..=1200 => Ok(priority as u16),
        _ => Err(Error::domain("operator_priority", term)),
    }
}

fn specifier_of(machine: &Machine, term: Cell) -> Result<Specifier> {
    let name = machine.atoms.text(term.as_atom().ok_or_else(|| Error::type_("atom", term))?);
    Specifier::from_name(name).ok_or_else(|| Error::domain("operator_specifier", term))
}

#[derive(Default, Clone)]
pub(super) struct Conversions(OrderedMap<char, char>);

impl Extension for Conversions {}

/// The conversions that reading applies: none, unless the flag is on.
pub(super) fn active_conversions(machine: &mut Machine) -> Option<Conversions> {
    let conversions = machine.existing_state::<Conversions>()?.clone();
    let flag = machine.flags.others.get(&machine.atoms.intern("char_conversion"))?;
    let value = machine.heap.restore(flag);
    matches!(machine.parts(value), Some(("on" | "true", _))).then_some(conversions)
}

/// `text` with each character outside quotes converted, one for one.
pub(super) fn converted<'t>(text: &'t str, conversions: &Option<Conversions>) -> Cow<'t, str> {
    let Some(Conversions(table)) = conversions else { return text.into() };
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
    conversions.0.retain(|from, to| from.len_utf8() == to.len_utf8());
    let (before, after) = text.split_at(offset);
    Some([before, &converted(after, &Some(conversions))].concat())
}
