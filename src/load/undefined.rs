//! Looks over a program once it is loaded, above all for calls to predicates that nothing defines.

use super::library;
use crate::compile::{self, ModuleId, PredId, Site};
use crate::database::{Definition, Origin, SourceId};
use crate::diagnostics::{self, Problem, lint};
use crate::machine::{Frame, Goal, Machine};
use crate::term::{Atom, Cell, Functor, Map, OrderedMap, Set};

/// Warns of the first call to each, and of what `lint` finds, in the sources from `first` on.
pub fn warn_of_undefined(machine: &mut Machine, first: SourceId) {
    if machine.flags.unknown != crate::machine::Unknown::Error {
        return;
    }
    let (mut calls, mut made_later) = (OrderedMap::default(), Set::default());
    let is_the_programs = |&pred: &PredId| !machine.db[machine.db[pred].module].is_library;
    let is_new = |origin: &Origin| origin.source.0 >= first.0;
    for pred in machine.db.predicates().filter(is_the_programs).collect::<Vec<_>>() {
        let opening = machine.db[pred].clauses.iter().next().and_then(|clause| clause.origin);
        if let Some(origin) = opening.filter(is_new) {
            lint::check_definition(machine, pred, origin);
        }
        let rules = machine.db[pred].clauses.iter().filter(|clause| !clause.is_fact);
        for clause in rules.filter(|clause| clause.origin.is_some()).cloned().collect::<Vec<_>>() {
            let top = machine.heap.top();
            let rule = machine.heap.restore(&clause.term);
            let body = Goal { module: machine.db[pred].module, term: machine.heap.args(rule)[1] };
            note_changed_predicates(machine, body.term, &mut made_later);
            if clause.origin.as_ref().is_some_and(is_new) {
                let goals = goals_of(machine, body, pred, clause.origin);
                for (position, &(Goal { module, term }, call)) in goals.iter().enumerate() {
                    calls.entry((module, call.site.goal)).or_insert(call);
                    lint::check_goal(machine, term, call);
                    if position > 0 && position + 1 == goals.len() {
                        lint::check_last_goal(machine, term, call);
                    }
                }
            }
            machine.release_heap(top);
        }
    }
    for ((module, functor), call) in calls {
        if !made_later.contains(&functor.name()) && is_unknown(machine, module, functor) {
            diagnostics::report(machine, Problem::Undefined { call });
        }
    }
    let new_sources = machine.db.sources().filter(|(id, _)| id.0 >= first.0);
    let modules: Vec<_> =
        new_sources.filter_map(|(id, source)| Some((id, source.module?))).collect();
    for (source, module) in modules {
        for functor in machine.db[module].exports.clone() {
            if !made_later.contains(&functor.name()) && is_unknown(machine, module, functor) {
                diagnostics::report(machine, Problem::UndefinedExport { source, functor });
            }
        }
    }
}

fn is_unknown(machine: &mut Machine, module: ModuleId, functor: Functor) -> bool {
    let pred = machine.predicate(module, functor);
    machine.resolve_at_hand(pred) == Definition::Unknown
        && library::exporter(machine, functor).is_none()
}

/// The goals that a body calls itself, from left to right.
fn goals_of(
    machine: &mut Machine,
    body: Goal,
    pred: PredId,
    origin: Option<Origin>,
) -> Vec<(Goal, Frame)> {
    let (mut goals, mut rest) = (Vec::new(), vec![body]);
    let mut occurrences = Map::<Functor, u16>::default();
    while let Some(Goal { module, term }) = rest.pop() {
        let Ok(goal @ Goal { module, term }) = machine.strip_module(module, term) else { continue };
        let Some(functor) = machine.heap.functor(term) else { continue };
        let inner = &machine.heap.args(term)[compile::goal_arguments(functor)];
        rest.extend(inner.iter().rev().map(|&term| Goal { module, term }));
        let seen = occurrences.entry(functor).or_default();
        let site = Site { clause: 0, goal: functor, occurrence: *seen, operands: [None; 2] };
        *seen = seen.saturating_add(1);
        goals.push((goal, Frame { pred, origin, site }));
    }
    goals
}

/// Adds the names that `body` asserts or declares, which may exist by the time they are called.
fn note_changed_predicates(machine: &Machine, body: Cell, names: &mut Set<Atom>) {
    machine.heap.contains(body, |part| {
        if let Some(("assert" | "asserta" | "assertz" | "retractall" | "dynamic", [what, ..])) =
            machine.parts(part)
        {
            machine.heap.contains(*what, |inner| {
                names.extend(machine.heap.functor(inner).map(Functor::name));
                false
            });
        }
        false
    });
}
