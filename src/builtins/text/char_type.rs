//! The classes of characters.

use super::convert::{lowercase, uppercase};
use super::{Unit, atomic_text, single_character};
use crate::error::{Error, Result};
use crate::machine::{Flow, Machine};
use crate::syntax::chars;
use crate::term::{Atom, Cell};

builtins! {
    /// `Char` is of `Type`, such as `alpha`, `digit(Weight)`, `space`, `punct` or `upper(Lower)`.
    fn char_type(machine, char: Cell, type_: Cell) -> Flow {
        classify(machine, char, type_, Unit::Char)
    }

    /// Like char_type/2, but the characters that it gives are codes.
    fn code_type(machine, code: Cell, type_: Cell) -> Flow {
        classify(machine, code, type_, Unit::Code)
    }
}

#[derive(Clone, Copy)]
enum Class {
    Plain(fn(char) -> bool),
    /// Its argument is the digit's value in this radix.
    Weight(u32),
    /// Its argument is another character. The second function leads back from that one.
    Partner(fn(char) -> Option<char>, fn(char) -> char),
    /// Every character, with its other case. An argument that is given goes through the second.
    Case(fn(char) -> char, fn(char) -> char),
}
use Class::*;

const CLASSES: &[(&str, Class)] = &[
    ("alnum", Plain(char::is_alphanumeric)),
    ("alpha", Plain(char::is_alphabetic)),
    ("csym", Plain(|c| c.is_alphanumeric() || c == '_')),
    ("csymf", Plain(|c| c.is_alphabetic() || c == '_')),
    ("prolog_var_start", Plain(chars::starts_variable)),
    ("prolog_atom_start", Plain(chars::starts_name)),
    ("prolog_identifier_continue", Plain(chars::is_alphanumeric)),
    ("prolog_symbol", Plain(chars::is_symbol)),
    ("ascii", Plain(|c| c.is_ascii())),
    ("white", Plain(|c| c == ' ' || c == '\t')),
    ("cntrl", Plain(char::is_control)),
    ("digit", Plain(|c| c.is_ascii_digit())),
    ("space", Plain(char::is_whitespace)),
    ("print", Plain(|c| !c.is_control())),
    ("graph", Plain(is_graphic)),
    ("lower", Plain(char::is_lowercase)),
    ("upper", Plain(char::is_uppercase)),
    ("punct", Plain(|c| is_graphic(c) && !c.is_alphanumeric())),
    ("end_of_file", Plain(|_| false)),
    ("end_of_line", Plain(|c| matches!(c, '\n'..='\r'))),
    ("newline", Plain(|c| c == '\n')),
    ("period", Plain(|c| ".!?".contains(c))),
    ("quote", Plain(|c| "'\"`".contains(c))),
    ("paren", Plain(|c| "()[]{}".contains(c))),
    (
        "paren",
        Partner(
            |c| Some(swap(c, "([{", ")]}")).filter(|&other| other != c),
            |c| swap(c, ")]}", "([{"),
        ),
    ),
    ("lower", Partner(|c| c.is_lowercase().then(|| uppercase(c)), lowercase)),
    ("upper", Partner(|c| c.is_uppercase().then(|| lowercase(c)), uppercase)),
    ("to_lower", Case(uppercase, lowercase)),
    ("to_upper", Case(lowercase, uppercase)),
    ("digit", Weight(10)),
    ("xdigit", Weight(16)),
];

fn is_graphic(character: char) -> bool {
    !character.is_control() && !character.is_whitespace()
}

fn swap(character: char, from: &str, to: &str) -> char {
    from.find(character).map_or(character, |index| to.as_bytes()[index].into())
}

impl Class {
    fn of(machine: &Machine, type_: Cell) -> Result<Class> {
        let found = machine.parts(type_).and_then(|(name, args)| {
            let arity = |class| usize::from(!matches!(class, Plain(_)));
            CLASSES.iter().find(|row| {
                arity(row.1) == args.len()
                    && row.0.len() == name.len()
                    && row.0.bytes().eq(name.bytes())
            })
        });
        found.map(|row| row.1).ok_or_else(|| Error::expected("char_type", type_))
    }

    fn contains(self, character: char) -> bool {
        match self {
            Plain(test) => test(character),
            Weight(radix) => character.is_digit(radix),
            Partner(partner, _) => partner(character).is_some(),
            Case(..) => true,
        }
    }

    /// What a member of the class has as the type's argument.
    fn argument(self, machine: &mut Machine, member: char, unit: Unit) -> Option<Cell> {
        match self {
            Plain(_) => None,
            Weight(radix) => Some(Cell::int(member.to_digit(radix)?.into())),
            Partner(partner, _) => Some(unit.term(machine, partner(member)?)),
            Case(other, _) => Some(unit.term(machine, other(member))),
        }
    }
}

/// A character given as a code, an atom or a string.
fn any_character(machine: &Machine, term: Cell) -> Result<char> {
    let character = match term.is_int() {
        true => Unit::Code.read(machine, term),
        false => atomic_text(machine, term).and_then(|text| single_character(&text)),
    };
    character.ok_or_else(|| Error::expected("character", term))
}

fn classify(machine: &mut Machine, subject: Cell, type_: Cell, unit: Unit) -> Result<Flow> {
    if subject == Cell::int(-1) || subject == Atom::END_OF_FILE.into() {
        return Ok(machine.unify(type_, Atom::END_OF_FILE.into()).into());
    }
    if type_.is_var() {
        let types = types_of(machine, any_character(machine, subject)?, unit);
        return Ok(machine.unify_each(type_, types));
    }
    let class = Class::of(machine, type_)?;
    let argument = machine.heap.args(type_).first().map(|&argument| machine.heap.deref(argument));
    let character = match (class, argument.filter(|argument| !argument.is_var())) {
        _ if !subject.is_var() => Some(any_character(machine, subject)?),
        (Partner(_, back) | Case(_, back), Some(partner)) => {
            Some(back(any_character(machine, partner)?))
        }
        (Weight(radix), Some(weight)) => {
            weight.as_int().and_then(|weight| char::from_digit(weight.try_into().ok()?, radix))
        }
        _ => return next_member(machine, &[subject, type_, Cell::int(0), Cell::int(unit as i64)]),
    };
    let Some(character) = character.filter(|&character| class.contains(character)) else {
        return Ok(Flow::Fail);
    };
    give_member(machine, [subject, type_], class, character, unit)
}

fn types_of(machine: &mut Machine, character: char, unit: Unit) -> Vec<Cell> {
    let classes = CLASSES.iter().filter(|(_, class)| class.contains(character));
    let type_ = |(name, class): &(&str, Class)| {
        let argument = class.argument(machine, character, unit);
        machine.term(name, argument.as_slice())
    };
    classes.map(type_).collect()
}

fn next_member(machine: &mut Machine, state: &[Cell]) -> Result<Flow> {
    let &[subject, type_, from, unit_number] = state else {
        unreachable!("the state has four cells")
    };
    let class = Class::of(machine, type_)?;
    let first = Unit::Code.read(machine, from).expect("the state holds a code");
    let mut members = (first..=char::MAX).filter(|&character| class.contains(character));
    let Some(member) = members.next() else { return Ok(Flow::Fail) };
    if let Some(next) = members.next() {
        machine.push_retry(next_member, &[subject, type_, Cell::int(next as i64), unit_number]);
    }
    let unit = [Unit::Char, Unit::Code][unit_number.int_value() as usize];
    give_member(machine, [subject, type_], class, member, unit)
}

fn give_member(
    machine: &mut Machine,
    [subject, type_]: [Cell; 2],
    class: Class,
    member: char,
    unit: Unit,
) -> Result<Flow> {
    if machine.heap.deref(subject).is_var() {
        let found = unit.term(machine, member);
        machine.unify(subject, found);
    }
    let Some(found) = class.argument(machine, member, unit) else { return Ok(Flow::Succeed) };
    let wanted = machine.heap.deref(machine.heap.args(type_)[0]);
    Ok(Flow::from(match class {
        Partner(partner, _) if !wanted.is_var() => {
            partner(member) == Some(any_character(machine, wanted)?)
        }
        Case(_, back) if !wanted.is_var() => member == back(any_character(machine, wanted)?),
        _ => machine.unify(wanted, found),
    }))
}
