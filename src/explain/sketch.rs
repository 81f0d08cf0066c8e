//! Terms as short text. The cost is bounded, however large the term.

use crate::machine::{Machine, Note};
use crate::syntax::{Fixity, WriteOptions, numbered_variable_name};
use crate::term::{Atom, Cell, Map, OrderedMap, Term};

/// How many parts of each argument are shown, and how many items of each list.
const PARTS: usize = 32;
pub const ITEMS: usize = 10;
const BYTES: usize = 300;
/// The priorities of comparisons, and of the connectives between constraints.
const RELATIONS: std::ops::Range<u16> = 700..800;

/// What to call the variables that the query does not name.
#[derive(Clone, Copy, PartialEq)]
pub enum Unnamed {
    /// `_123`, which stays the same from line to line.
    Numbered,
    /// `_`, or `_A` for one that is there twice.
    Blank,
}

pub fn sketch(machine: &mut Machine, term: Cell, unnamed: Unnamed) -> String {
    let top = machine.heap.top();
    let short = shorten(machine, term, None);
    let mut names = query_names(machine);
    if unnamed == Unnamed::Blank {
        name_the_rest(machine, short, &mut names);
    }
    let text = spaced(machine, short, &names, BYTES);
    machine.release_heap(top);
    text
}

/// The query's variables that are still unbound.
pub fn query_names(machine: &Machine) -> Map<Cell, String> {
    let named = super::named_values(machine, machine.note(Note::VariableNames));
    named.into_iter().rev().filter(|(_, var)| var.is_var()).map(|(name, var)| (var, name)).collect()
}

fn name_the_rest(machine: &Machine, term: Cell, names: &mut Map<Cell, String>) {
    let mut counts = OrderedMap::<Cell, usize>::default();
    machine.heap.count_variables(term, &mut counts);
    counts.retain(|var, _| !names.contains_key(var));
    let mut letters = (0..).map(numbered_variable_name);
    for (var, count) in counts {
        names.insert(
            var,
            format!("_{}", letters.by_ref().take(count.min(2) - 1).collect::<String>()),
        );
    }
}

/// The text of a goal, with spaces around its own operator as people write them.
pub fn spaced(machine: &Machine, goal: Cell, names: &Map<Cell, String>, bytes: usize) -> String {
    let write = |term, priority| {
        let options = WriteOptions {
            variable_names: Some(names),
            max_bytes: bytes,
            priority,
            ..WriteOptions::SPACED
        };
        let named = names.get(&machine.heap.deref(term)).cloned();
        named.unwrap_or_else(|| machine.writer(options).text(term))
    };
    let Term::Compound(name, &[left, right]) = machine.heap.view(goal) else {
        return write(goal, 999);
    };
    match machine
        .program
        .db
        .operators(machine.source_module())
        .get(name, Fixity::Infix)
        .filter(|it| RELATIONS.contains(&it.priority))
    {
        Some(operator) => {
            let left = write(left, operator.left_priority());
            let right = write(right, operator.right_priority());
            format!("{left} {} {right}", machine.program.atoms.text(name))
        }
        None => write(goal, 999),
    }
}

/// A copy of `term` with `...` for what there is no room for. Each argument of a whole goal gets
/// room of its own.
fn shorten(machine: &mut Machine, term: Cell, mut room: Option<&mut usize>) -> Cell {
    let mut term = machine.heap.deref(term);
    if let Some([module, inner]) = machine.heap.args_of(term, Atom::COLON)
        && machine.heap.deref(module) == Atom::USER.into()
    {
        term = machine.heap.deref(inner);
    }
    let Some(functor) = machine.heap.functor(term).filter(|_| term.is_compound()) else {
        return term;
    };
    let dots = machine.atom("...");
    let mut part = |machine: &mut Machine, term: Cell| match room.as_deref_mut() {
        None => Some(shorten(machine, term, Some(&mut { PARTS }))),
        Some(room) => {
            *room = room.checked_sub(1)?;
            Some(shorten(machine, term, Some(room)))
        }
    };
    let mut parts = Vec::new();
    if machine.heap.uncons(term).is_some() {
        while let Some((item, rest)) = machine.heap.uncons(term).filter(|_| parts.len() < ITEMS) {
            let Some(item) = part(machine, item) else { break };
            parts.push(item);
            term = machine.heap.deref(rest);
        }
        return machine.heap.list_with_tail(parts, if term.is_compound() { dots } else { term });
    }
    for position in 0..functor.arity().min(PARTS) {
        let arg = machine.heap.args(term)[position];
        parts.push(part(machine, arg).unwrap_or(dots));
    }
    parts.extend((functor.arity() > PARTS).then_some(dots));
    machine.heap.compound(functor.name(), &parts)
}
