//! Finds a goal or a variable in the source, by reading its clause again. Nothing is stored for
//! this while the program runs.

use super::{Place, calls};
use crate::compile::{self, ModuleId, Site};
use crate::machine::{Frame, Machine, Part, Usage};
use crate::syntax::{ReadTerm, Span};
use crate::term::{Atom, Cell, Functor, Term};

/// The head of the clause at `place`.
pub fn head(machine: &mut Machine, place: Place) -> Place {
    let read = machine.reread(place.source, place.span.start);
    Place { span: read.map_or(place.span, |read| head_of(machine, &read).span), ..place }
}

/// The heap index of a rule's body, and whether it is a grammar rule.
pub fn body_of(machine: &Machine, clause: Cell) -> Option<(usize, bool)> {
    let Term::Compound(
        name @ (Atom::NECK | Atom::QUERY | Atom::RULE_ARROW | Atom::GRAMMAR_ARROW),
        _,
    ) = machine.heap.view(clause)
    else {
        return None;
    };
    Some((machine.heap.arg_range(clause).last()?, name == Atom::GRAMMAR_ARROW))
}

/// A goal or a head, as it stands in a clause that was read again.
#[derive(Clone, Copy)]
pub struct Written {
    pub term: Cell,
    pub span: Span,
    /// It gets two more arguments than it shows.
    pub in_grammar: bool,
}

impl Written {
    /// The predicate that it stands for.
    pub fn functor(self, machine: &Machine) -> Functor {
        let shown = machine.heap.functor(self.term).unwrap_or(Functor::new(Atom::CALL, 1));
        Functor::new(shown.name(), shown.arity() + 2 * usize::from(self.in_grammar))
    }

    fn at_slot(machine: &Machine, clause: &ReadTerm, slot: usize, in_grammar: bool) -> Written {
        let span = clause.subterm_spans.of_slot(slot).unwrap_or(clause.span);
        Written { term: machine.heap.deref(machine.heap.get(slot)), span, in_grammar }
    }

    fn whole(machine: &Machine, clause: &ReadTerm) -> Written {
        Written { term: machine.heap.deref(clause.term), span: clause.term_span, in_grammar: false }
    }
}

/// The head of a rule, or else the whole of the term.
pub fn head_of(machine: &Machine, clause: &ReadTerm) -> Written {
    match body_of(machine, clause.term).filter(|_| machine.heap.args(clause.term).len() == 2) {
        Some((body, in_grammar)) => Written::at_slot(machine, clause, body - 1, in_grammar),
        None => Written::whole(machine, clause),
    }
}

/// The goals of a rule, a directive or a query, control constructs included, from left to right.
pub fn goals_of(machine: &Machine, clause: &ReadTerm) -> Vec<Written> {
    let at = |slot, in_grammar| Written::at_slot(machine, clause, slot, in_grammar);
    let body = body_of(machine, clause.term).map(|(slot, in_grammar)| at(slot, in_grammar));
    let body = body.unwrap_or(Written::whole(machine, clause));
    let usage = if body.in_grammar { Usage::Grammar } else { Usage::GOAL };
    let parts = machine.walk_body(ModuleId::USER, body.term, usage).into_iter();
    let written =
        |part: Part| part.slot.map_or(body, |slot| at(slot, part.call.usage == Usage::Grammar));
    parts.filter(|part| part.is_inline).map(written).collect()
}

/// Where a running goal was written.
pub struct Located {
    pub place: Place,
    /// The variable that the faulty operand is, and where the goal has it.
    pub variable: Option<(String, Span)>,
    /// There is none if only its clause was found.
    pub goal: Option<(Written, ReadTerm)>,
}

/// The goal of `frame`, or else the start of its clause.
pub fn goal(machine: &mut Machine, frame: Frame, operand: Option<usize>) -> Option<Located> {
    // A clause may go on running after its file was loaded again, and its text freed.
    let origin = frame.origin.filter(|at| !machine.program.db.source(at.source).text.is_empty())?;
    let (source, start) = (origin.source, origin.offset as usize);
    let roughly =
        |span| Some(Located { place: Place { source, span }, variable: None, goal: None });
    let Some(read) = machine.reread(source, start) else {
        return roughly(Span::new(start, start));
    };
    let Some(goal) = find_goal(machine, &read, frame.site) else {
        return roughly(head_of(machine, &read).span);
    };
    // The compiler numbered the variables of the clause as stored, which a translation changes.
    let is_as_written = machine.heap.functor(read.term) == Some(Functor::new(Atom::NECK, 2))
        && !machine.program.db.has_expansions;
    let number = operand.filter(|_| is_as_written).and_then(|operand| frame.site.operands[operand]);
    let variable = number.and_then(|number| {
        let cell = *machine.heap.variables(read.term).get(usize::from(number))?;
        let named = read.variables.iter().find(|variable| variable.cell == cell);
        let name = named.map_or("_", |found| machine.program.atoms.text(found.name));
        Some((name.to_owned(), span_within(machine, &read, goal.term, cell)?))
    });
    Some(Located { place: Place { source, span: goal.span }, variable, goal: Some((goal, read)) })
}

/// Where `goal`, a part of `clause`, is given a closure or a goal that calls `functor`.
pub fn closure(
    machine: &Machine,
    module: ModuleId,
    clause: &ReadTerm,
    goal: Written,
    functor: Functor,
) -> Option<Span> {
    let usage = if goal.in_grammar { Usage::Grammar } else { Usage::GOAL };
    let mut parts = calls::walk(machine, module, goal.term, usage).into_iter();
    let part = parts.find(|part| machine.called_functor(part.call) == Some(functor))?;
    clause.subterm_spans.of_slot(part.slot?)
}

/// Where `outer`, a part of `clause`, first has `part` as an argument at any depth.
pub fn span_within(machine: &Machine, clause: &ReadTerm, outer: Cell, part: Cell) -> Option<Span> {
    let (heap, mut spans) = (&machine.heap, Vec::new());
    heap.contains(outer, |term| {
        let slots = heap.arg_range(term).filter(|&slot| heap.deref(heap.get(slot)) == part);
        spans.extend(slots.filter_map(|slot| clause.subterm_spans.of_slot(slot)));
        false
    });
    spans.into_iter().min_by_key(|span| span.start)
}

fn find_goal(machine: &Machine, clause: &ReadTerm, site: Site) -> Option<Written> {
    body_of(machine, clause.term)?;
    let goals = goals_of(machine, clause).into_iter();
    goals.filter(|goal| goal.functor(machine) == site.goal).nth(site.occurrence.into())
}

/// The goal that raised an error in the directive or query at `place`, if just one can have. Such
/// goals have no frames, so this goes by the predicate or function that the error blames.
pub fn blamed_goal(
    machine: &mut Machine,
    place: Place,
    blamed: Option<Functor>,
) -> Option<Located> {
    let read = machine.reread(place.source, place.span.start)?;
    let mut goals = goals_of(machine, &read);
    goals.retain(|goal| compile::goal_arguments(goal.functor(machine)).is_empty());
    let blames = |term| blamed.is_some() && machine.heap.functor(term) == blamed;
    let tests: [&dyn Fn(&&Written) -> bool; 3] =
        [&|goal| blames(goal.term), &|goal| machine.heap.contains(goal.term, blames), &|_| true];
    let suspects = tests.iter().map(|test| goals.iter().filter(test).collect::<Vec<_>>());
    let [&goal] = suspects.into_iter().find(|found| !found.is_empty())?[..] else { return None };
    Some(Located {
        place: Place { span: goal.span, ..place },
        variable: None,
        goal: Some((goal, read)),
    })
}
