//! Finds a goal or a variable in the source, by reading its clause again. Nothing is stored for
//! this while the program runs.

use super::Place;
use crate::compile::{self, Site};
use crate::database::SourceId;
use crate::machine::{Frame, Machine};
use crate::syntax::{ReadOptions, ReadTerm, Reader, Span};
use crate::term::{Atom, Cell, Functor, Term};

fn reread(machine: &mut Machine, source: SourceId, offset: usize) -> Option<ReadTerm> {
    let options =
        ReadOptions { subterm_spans: true, stop_optional: true, ..machine.read_options() };
    let Machine { heap, atoms, operators, db, .. } = machine;
    Reader::default().read(heap, atoms, operators, options, &db.source(source).text, offset).ok()?
}

/// The head of the clause at `place`.
pub fn head(machine: &mut Machine, place: Place) -> Place {
    let head = reread(machine, place.source, place.span.start).and_then(|read| {
        let (_, is_grammar_rule) = body_of(machine, read.term)?;
        let has_head = is_grammar_rule || machine.heap.args(read.term).len() == 2;
        read.subterm_spans.of_argument(&machine.heap, read.term, 0).filter(|_| has_head)
    });
    Place { span: head.unwrap_or(place.span), ..place }
}

/// The heap index of a rule's body, and whether it is a grammar rule.
fn body_of(machine: &Machine, clause: Cell) -> Option<(usize, bool)> {
    let Term::Compound(name @ (Atom::NECK | Atom::RULE_ARROW | Atom::GRAMMAR_ARROW), _) =
        machine.heap.view(clause)
    else {
        return None;
    };
    Some((machine.heap.arg_range(clause).last()?, name == Atom::GRAMMAR_ARROW))
}

/// Where a running goal was written.
pub struct Located {
    pub place: Place,
    /// The variable that the faulty operand is, and where the goal has it.
    pub variable: Option<(String, Span)>,
}

/// The goal of `frame`, or else the start of its clause.
pub fn goal(machine: &mut Machine, frame: Frame, operand: Option<usize>) -> Option<Located> {
    let origin = frame.origin?;
    let (source, start) = (origin.source, origin.offset as usize);
    let Some(read) = reread(machine, source, start) else {
        return Some(Located {
            place: Place { source, span: Span::new(start, start) },
            variable: None,
        });
    };
    let Some(slot) = find_goal(machine, read.term, frame.site) else {
        return Some(Located {
            place: head(machine, Place { source, span: read.span }),
            variable: None,
        });
    };
    let span = read.subterm_spans.of_slot(slot).unwrap_or(read.span);
    // The compiler numbered the variables of the clause as stored, which a translation changes.
    let is_as_written = machine.heap.functor(read.term) == Some(Functor::new(Atom::NECK, 2))
        && !machine.db.has_expansions;
    let number = operand.filter(|_| is_as_written).and_then(|operand| frame.site.operands[operand]);
    let variable = number.and_then(|number| {
        let cell = *machine.heap.variables(read.term).get(usize::from(number))?;
        let name = read
            .variables
            .iter()
            .find(|variable| variable.cell == cell)
            .map_or("_", |found| machine.atoms.text(found.name));
        let mut place = None;
        machine.heap.contains(machine.heap.get(slot), |part| {
            place = machine
                .heap
                .arg_range(part)
                .find(|&index| machine.heap.deref(machine.heap.get(index)) == cell)
                .or(place);
            false
        });
        Some((name.to_owned(), read.subterm_spans.of_slot(place?)?))
    });
    Some(Located { place: Place { source, span }, variable })
}

/// The heap index that holds the goal which `site` describes.
fn find_goal(machine: &Machine, clause: Cell, site: Site) -> Option<usize> {
    let (mut places, mut earlier) = (vec![body_of(machine, clause)?], site.occurrence);
    while let Some((index, in_grammar)) = places.pop() {
        let term = machine.heap.deref(machine.heap.get(index));
        let functor = machine.heap.functor(term).unwrap_or(Functor::new(Atom::CALL, 1));
        if Functor::new(functor.name(), functor.arity() + 2 * usize::from(in_grammar)) == site.goal
        {
            let Some(fewer) = earlier.checked_sub(1) else { return Some(index) };
            earlier = fewer;
        }
        let first = machine.heap.arg_range(term).start;
        if in_grammar && functor == Functor::new(Atom::CURLY, 1) {
            places.push((first, false));
        }
        places.extend(
            compile::goal_arguments(functor).rev().map(|position| (first + position, in_grammar)),
        );
    }
    None
}
