//! Loading a program only to hear what is wrong with it.
//!
//! Any directive may declare something, so each is tried, but with no way to affect the world and
//! for a moment only. One that needs more is put aside in silence.

use super::store;
use crate::builtins::declarations;
use crate::database::Origin;
use crate::error::Abort;
use crate::machine::{Goal, Machine, Outcome, Raised, Thrown, Trial};
use crate::stream::{Access, Input, Output};
use std::time::Duration;

/// What a goal may spend.
const TIME: Duration = Duration::from_secs(2);

/// These end by themselves, and need nothing that another goal has done.
const DECLARATIONS: &str = ". consult discontiguous dynamic ensure_loaded load_files meta_predicate multifile \
    op reexport set_prolog_flag table use_module";

/// From now on, loading runs no `initialization` goal and has no effect outside the machine. Each
/// goal gets this many `inferences`.
pub fn rehearse(machine: &mut Machine, inferences: u64) {
    machine.streams.replace_user_input(Input::from_text(String::new()));
    machine.streams.replace_user_output(Output::to_nowhere());
    machine.streams.replace_user_error(Output::to_nowhere());
    machine.program.loader.rehearsal.get_or_insert_default().inferences = inferences;
}

/// A text is about to be read. Only the user may name a pipe, so it can include none.
pub(super) fn begin_text(machine: &mut Machine) {
    if is_on(machine) {
        machine.streams.access = Access::Rehearsal;
    }
}

pub(super) fn is_on(machine: &Machine) -> bool {
    machine.program.loader.rehearsal.is_some()
}

pub(super) fn is_declaration(machine: &mut Machine, goal: Goal) -> bool {
    let declares = |machine: &mut Machine, Goal { module, term }| {
        let Some(functor) = machine.heap.functor(term) else { return false };
        let (pred, name) = (machine.predicate(module, functor), functor.name());
        DECLARATIONS.split(' ').any(|known| known == machine.program.atoms.text(name))
            && machine.program.db[pred].procedure().is_none()
    };
    declares(machine, goal)
        || declarations::items(machine, goal)
            .is_ok_and(|goals| goals.into_iter().all(|goal| declares(machine, goal)))
}

/// The loader is about to run `goal`.
pub(super) fn begin(machine: &mut Machine, goal: Goal) {
    if !is_on(machine) {
        return;
    }
    let is_limited = machine.limits.last_inference.is_some();
    let trial = match is_declaration(machine, goal) {
        true => Trial::Declaration,
        false if is_limited => Trial::Inner,
        false => {
            let (outer, due) = (machine.limits.deadline, machine.host.now() + TIME);
            machine.limits.deadline = Some(outer.map_or(due, |outer| outer.min(due)));
            let allowed = machine.program.loader.rehearsal.get_or_insert_default().inferences;
            machine.limits.last_inference = Some(machine.inferences() + allowed);
            Trial::Limited(outer)
        }
    };
    machine.program.loader.rehearsal.get_or_insert_default().running.push(trial);
    machine.streams.access = Access::Rehearsal;
}

/// The goal has ended. Gives nothing if that says nothing about the program: the goal was cut
/// short, or may have missed the work of one that was.
pub(super) fn end(machine: &mut Machine, outcome: Outcome) -> Option<Outcome> {
    if !is_on(machine) {
        return Some(outcome);
    }
    let rehearsal = machine.program.loader.rehearsal.get_or_insert_default();
    let trial = rehearsal.running.pop().expect("each goal that ends has begun");
    let is_doubtful = rehearsal.has_put_aside && !matches!(trial, Trial::Declaration);
    let mut is_own_limit = false;
    if let Trial::Limited(outer) = trial {
        (machine.limits.deadline, machine.limits.last_inference) = (outer, None);
        is_own_limit = !machine.has_come(outer);
    }
    let is_put_aside = match &outcome {
        Outcome::Succeeded => false,
        Outcome::Raised(Raised { thrown: Thrown::Abort(abort), .. }) => match abort {
            Abort::TimeLimit | Abort::InferenceLimit => is_own_limit,
            Abort::Halt(_) | Abort::Requested => true,
            _ => false,
        },
        _ => is_doubtful,
    };
    machine.program.loader.rehearsal.get_or_insert_default().has_put_aside |= is_put_aside;
    (!is_put_aside).then_some(outcome)
}

/// Keeps a goal of the present directive that is not run as the body of a clause, so that its
/// calls are checked like any others.
pub(super) fn keep_unrun(machine: &mut Machine, goal: Goal) {
    let Some(place) = machine.program.loader.job().map(|job| job.place) else { return };
    let head = machine.atom("$directive");
    let term = machine.term(":-", &[head, goal.term]);
    let origin = Origin { source: place.source, offset: place.span.start as u32 };
    // What is no goal has no calls to check.
    _ = store::add_plain_clause(machine, Goal { term, ..goal }, Some(origin));
}
