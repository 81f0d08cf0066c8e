//! Looks over a program once it is loaded, above all for calls to predicates that nothing defines.

use super::{library, messages, rehearsal};
use crate::compile::{ModuleId, PredId, Site};
use crate::database::{Definition, Origin, SourceId, Unknown};
use crate::diagnostics::{self, Problem, calls, lint};
use crate::embedded::LIBRARIES;
use crate::machine::{Frame, Goal, Machine, Part, Usage};
use crate::term::{Atom, Cell, Functor, Map, OrderedMap, Set};

/// Advice takes a search of the whole program, so only this many warnings get it.
const MOST_ADVISED: usize = 50;

/// Warns of the first call to each, and of what `lint` finds, in the sources from `first` on.
/// A rehearsal has the time to look further.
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
                check_body(machine, body, pred, clause.origin, &mut calls);
            }
            machine.release_heap(top);
        }
    }
    let (mut count, mut doubts) = (0, 0..MOST_ADVISED);
    for ((module, functor), (call, times)) in calls {
        if made_later.names.contains(&functor.name()) || !is_unknown(machine, module, functor) {
            continue;
        }
        let is_thorough = rehearsal::is_on(machine);
        if is_thorough && is_outside_the_program(machine, call.pred, module, functor) {
            continue;
        }
        let is_doubtful = made_later.any || is_thorough && made_later.awaited.contains(&functor);
        if !is_doubtful
            || is_thorough
                && doubts.next().is_some()
                && diagnostics::is_surely_misspelt(machine, functor)
                && mentions(machine, functor) <= times
        {
            count += 1;
            let is_advised = count <= MOST_ADVISED;
            messages::report_after_load(machine, Problem::Undefined { call, functor, is_advised });
        }
    }
    let new_sources = machine.program.db.sources().filter(|(id, _)| id.0 >= first.0);
    let modules: Vec<_> =
        new_sources.filter_map(|(id, source)| Some((id, source.module?))).collect();
    for (source, module) in modules {
        for functor in machine.program.db[module].exports.clone() {
            if !made_later.may_include(functor) && is_unknown(machine, module, functor) {
                messages::report_after_load(machine, Problem::UndefinedExport { source, functor });
            }
        }
    }
}

/// Whether a call of `Module:Goal` by `caller` is for a library's insides, or is a hook that a
/// module leaves to the program that will load it.
fn is_outside_the_program(
    machine: &mut Machine,
    caller: PredId,
    module: ModuleId,
    functor: Functor,
) -> bool {
    let db = &machine.program.db;
    if module == ModuleId::USER {
        let mut files = db.sources().filter(|(id, source)| source.owner == *id);
        return db[caller].module != module && files.all(|(_, source)| source.module.is_some());
    }
    let name = machine.program.atoms.text(db[module].name);
    let library =
        LIBRARIES.iter().find(|library| library.name() == name && !db[module].is_declared);
    library.is_some_and(|library| {
        let home = library::load(machine, library);
        !is_unknown(machine, home, functor)
    })
}

/// How often the program's clauses have `functor`, or a closure for it, as a goal or as data.
fn mentions(machine: &Machine, functor: Functor) -> usize {
    let db = &machine.program.db;
    let clauses = db.predicates().flat_map(|pred| db[pred].clauses.iter());
    let cells = clauses.flat_map(|clause| clause.term.cells());
    cells.filter(|cell| cell.mentioned_atom() == Some(functor.name())).count()
}

fn is_unknown(machine: &mut Machine, module: ModuleId, functor: Functor) -> bool {
    let pred = machine.predicate(module, functor);
    machine.program.db.unknown(module) == Unknown::Error
        && machine.resolve_at_hand(pred) == Definition::Unknown
        && library::exporter(machine, functor).is_none()
}

/// Lints the goals of a clause of `pred`, and adds to `calls` the first call of each predicate,
/// and how many there are. What a goal such as `maplist/3` calls in its turn counts as called by that goal.
fn check_body(
    machine: &mut Machine,
    body: Goal,
    pred: PredId,
    origin: Option<Origin>,
    calls: &mut OrderedMap<(ModuleId, Functor), (Frame, usize)>,
) {
    let (mut occurrences, mut goals) = (Map::<Functor, u16>::default(), Vec::new());
    let walk = if rehearsal::is_on(machine) { calls::walk } else { Machine::walk_body };
    for Part { call, is_inline, .. } in walk(machine, body.module, body.term, Usage::GOAL) {
        let Some(functor) = machine.called_functor(call) else { continue };
        if is_inline {
            let seen = occurrences.entry(functor).or_default();
            let site = Site { clause: 0, goal: functor, occurrence: *seen, operands: [None; 2] };
            *seen = seen.saturating_add(1);
            goals.push((call.term, Frame { pred, origin, site }));
        }
        let module = machine.program.db.module(&mut machine.program.atoms, call.module);
        if let (Ok(module), Some(&(_, frame))) = (module, goals.last()) {
            calls.entry((module, functor)).or_insert((frame, 0)).1 += 1;
        }
    }
    goals.iter().for_each(|&(goal, frame)| lint::check_goal(machine, goal, frame));
    if let [_, .., (goal, frame)] = goals[..] {
        lint::check_last_goal(machine, goal, frame);
    }
}

/// The predicates that may exist by the time they are called, though the files define none of them.
#[derive(Default)]
struct MadeLater {
    /// Those that the program asserts, declares or asks about.
    names: Set<Atom>,
    /// It loads a file as it runs, or asserts a clause that it does not spell out.
    any: bool,
    /// Goals that `catch/3` is given alone, and whose absence it is ready for.
    awaited: Set<Functor>,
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
                    let head = arguments.first().map(|&clause| calls::head_of(machine, clause));
                    self.any |= head.is_none_or(Cell::is_var);
                    head.into_iter().for_each(|head| self.note_names(machine, head));
                }
                Some((
                    "retractall" | "dynamic" | "current_predicate" | "predicate_property",
                    &[what, ..],
                )) => self.note_names(machine, what),
                Some(("catch", &[goal, catcher, _])) => {
                    let formal = machine
                        .heap
                        .args_of(catcher, Atom::ERROR)
                        .map(|[it, _]| machine.heap.deref(it));
                    let is_absence = |it: Cell| {
                        it.is_var() || matches!(machine.parts(it), Some(("existence_error", _)))
                    };
                    self.awaited.extend(
                        machine.heap.functor(goal).filter(|_| formal.is_some_and(is_absence)),
                    );
                }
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
