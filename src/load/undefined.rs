//! Looks over a program once it is loaded, above all for calls to predicates that nothing defines.

use super::library;
use crate::compile::{self, ModuleId, PredId, Site};
use crate::database::{Definition, Origin, SourceId, Unknown};
use crate::diagnostics::{self, Problem, lint};
use crate::machine::{Frame, Goal, Machine};
use crate::term::{Atom, Cell, Functor, Map, OrderedMap, Set};

/// Warns of the first call to each, and of what `lint` finds, in the sources from `first` on.
pub fn warn_of_undefined(machine: &mut Machine, first: SourceId) {
    let (mut calls, mut made_later) = (OrderedMap::default(), MadeLater::default());
    let is_the_programs =
        |&pred: &PredId| !machine.program.db[machine.program.db[pred].module].is_library;
    let is_new = |origin: &Origin| origin.source.0 >= first.0;
    for pred in machine.program.db.predicates().filter(is_the_programs).collect::<Vec<_>>() {
        let opening =
            machine.program.db[pred].clauses.iter().next().and_then(|clause| clause.origin);
        if let Some(origin) = opening.filter(is_new) {
            lint::check_definition(machine, pred, origin);
        }
        let rules = machine.program.db[pred].clauses.iter().filter(|clause| !clause.is_fact);
        for clause in rules.filter(|clause| clause.origin.is_some()).cloned().collect::<Vec<_>>() {
            let top = machine.heap.top();
            let rule = machine.heap.restore(&clause.term);
            let body =
                Goal { module: machine.program.db[pred].module, term: machine.heap.args(rule)[1] };
            made_later.note(machine, body.term);
            if clause.origin.as_ref().is_some_and(is_new) {
                let goals = goals_of(machine, body);
                for (position, &(Goal { module, term }, site)) in goals.iter().enumerate() {
                    let call = Frame { pred, origin: clause.origin, site };
                    calls.entry((module, call.site.goal)).or_insert(call);
                    for callee in called_through(machine, Goal { module, term }) {
                        calls.entry(callee).or_insert(call);
                    }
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
        if !made_later.may_include(functor) && is_unknown(machine, module, functor) {
            let problem = match functor == call.site.goal {
                true => Problem::Undefined { call },
                false => Problem::UndefinedClosure { call, functor },
            };
            diagnostics::report(machine, problem);
        }
    }
    let new_sources = machine.program.db.sources().filter(|(id, _)| id.0 >= first.0);
    let modules: Vec<_> =
        new_sources.filter_map(|(id, source)| Some((id, source.module?))).collect();
    for (source, module) in modules {
        for functor in machine.program.db[module].exports.clone() {
            if !made_later.may_include(functor) && is_unknown(machine, module, functor) {
                diagnostics::report(machine, Problem::UndefinedExport { source, functor });
            }
        }
    }
}

fn is_unknown(machine: &mut Machine, module: ModuleId, functor: Functor) -> bool {
    let pred = machine.predicate(module, functor);
    machine.program.db.unknown(module) == Unknown::Error
        && machine.resolve_at_hand(pred) == Definition::Unknown
        && library::exporter(machine, functor).is_none()
}

/// The goals that a body calls itself, from left to right.
fn goals_of(machine: &mut Machine, body: Goal) -> Vec<(Goal, Site)> {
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
        goals.push((goal, site));
    }
    goals
}

/// What a goal such as `maplist(double, Xs, Ys)` calls in its turn.
fn called_through(machine: &mut Machine, Goal { module, term }: Goal) -> Vec<(ModuleId, Functor)> {
    let (closure, added) = match machine.parts(term) {
        Some(("call" | "maplist" | "foldl", [closure, others @ ..])) => (*closure, others.len()),
        Some(("include" | "exclude", &[closure, _, _])) => (closure, 1),
        Some(("phrase", &[closure, _] | &[closure, _, _])) => (closure, 2),
        Some(("bagof" | "setof" | "aggregate_all", &[_, goal, _]) | ("time", &[goal])) => (goal, 0),
        _ => return Vec::new(),
    };
    let own =
        machine.heap.functor(term).and_then(|functor| machine.program.db.find(module, functor));
    let is_own = own.is_some_and(|pred| machine.program.db[pred].procedure().is_some());
    let mut term = closure;
    while let Some([_, inner]) = machine.heap.args_of(term, Atom::CARET) {
        term = inner;
    }
    let mut goals = goals_of(machine, Goal { module, term });
    // What is no plain name, such as a lambda or a grammar body, takes arguments in its own way.
    let is_plain = |(name, _): (&str, _)| name.starts_with(char::is_alphabetic);
    goals.retain(|_| !is_own && (added == 0 || machine.parts(term).is_some_and(is_plain)));
    let callees = goals.into_iter().take(if added == 0 { usize::MAX } else { 1 });
    callees
        .map(|(goal, site)| {
            (goal.module, Functor::new(site.goal.name(), site.goal.arity() + added))
        })
        .collect()
}

/// The predicates that may exist by the time they are called, though the files define none of them.
#[derive(Default)]
struct MadeLater {
    /// Those that the program asserts, declares or asks about.
    names: Set<Atom>,
    /// It loads a file as it runs, or asserts a clause that it does not spell out.
    any: bool,
}

impl MadeLater {
    fn may_include(&self, functor: Functor) -> bool {
        self.any || self.names.contains(&functor.name())
    }

    fn note(&mut self, machine: &Machine, body: Cell) {
        machine.heap.contains(body, |part| {
            match machine.parts(part) {
                Some((
                    "consult" | "reconsult" | "ensure_loaded" | "use_module" | "load_files",
                    [_, ..],
                )) => self.any = true,
                Some(("assert" | "asserta" | "assertz", arguments)) => {
                    // With no arguments it is a closure, as in `maplist(assertz, Facts)`.
                    self.any |=
                        arguments.first().is_none_or(|&clause| machine.heap.deref(clause).is_var());
                    arguments.iter().for_each(|&clause| self.note_names(machine, clause));
                }
                Some((
                    "retractall" | "dynamic" | "current_predicate" | "predicate_property",
                    &[what, ..],
                )) => self.note_names(machine, what),
                _ => {}
            }
            false
        });
    }

    fn note_names(&mut self, machine: &Machine, term: Cell) {
        machine.heap.contains(term, |part| {
            self.names.extend(machine.heap.functor(part).map(Functor::name));
            false
        });
    }
}
