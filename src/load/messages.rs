//! What loading has to say, offered first to the program's `message_hook/3`.

use super::job::{end_job, job, proceed};
use super::rehearsal;
use crate::compile::PredId;
use crate::diagnostics::{self, Place, Problem, Severity};
use crate::error::Result;
use crate::machine::{Flow, Goal, Machine, Outcome};
use crate::term::{Atom, Cell};

pub fn report(machine: &mut Machine, problem: Problem) {
    if !machine.has_hook("message_hook", 3) || rehearsal::is_on(machine) {
        return diagnostics::report(machine, problem);
    }
    if !diagnostics::is_echo(machine, &problem) {
        let message = term_for(machine, &problem);
        let entry = (machine.record(message), diagnostics::describe(machine, problem));
        job(machine).unheard.push_back(entry);
    }
}

/// Like [`report`], for a warning that comes while no goal runs.
pub fn report_after_load(machine: &mut Machine, problem: Problem) {
    if !machine.has_hook("message_hook", 3) || rehearsal::is_on(machine) {
        return diagnostics::report(machine, problem);
    }
    if diagnostics::is_echo(machine, &problem) {
        return;
    }
    let (message, report) = (term_for(machine, &problem), diagnostics::describe(machine, problem));
    let arguments = [message, machine.atom("warning"), machine.heap.string(&report.title)];
    let goal = machine.library_goal("$offer_message", &arguments);
    let heard = machine.solve_once(goal);
    if !matches!(heard, Ok(true)) {
        machine.deliver(report);
    }
    if let Err(raised) = heard {
        diagnostics::report(machine, Problem::Uncaught { raised, place: None });
    }
}

/// The call of the hook for the oldest message that waits. Its sequel must be [`heard`].
pub fn next_hook_call(machine: &mut Machine) -> Option<Goal> {
    let (message, report) = machine.program.loader.jobs.last()?.unheard.front()?;
    let kind = if report.severity == Severity::Error { "error" } else { "warning" };
    let (message, text) = (machine.heap.restore(message), machine.heap.string(&report.title));
    let arguments = [message, machine.atom(kind), text];
    Some(machine.library_goal("$offer_message", &arguments))
}

pub fn heard(machine: &mut Machine, _: Cell, outcome: Outcome) -> Result<Flow> {
    let (_, report) = job(machine).unheard.pop_front().expect("the hook was called for it");
    if !matches!(outcome, Outcome::Succeeded) {
        machine.deliver(report);
    }
    match outcome {
        Outcome::Raised(abort) if abort.ball().is_none() => {
            end_job(machine);
            return Ok(Flow::Rethrow(abort));
        }
        // To offer the hook its own error could go on for ever.
        Outcome::Raised(raised) => {
            diagnostics::report(machine, Problem::Uncaught { raised, place: None })
        }
        _ => {}
    }
    proceed(machine)
}

/// The term that SWI-Prolog has for such a message.
fn term_for(machine: &mut Machine, problem: &Problem) -> Cell {
    let indicator = |machine: &mut Machine, pred: PredId| {
        machine.heap.indicator(machine.program.db[pred].functor)
    };
    match problem {
        Problem::Syntax { source, error } => {
            let (line, column) =
                Place { source: *source, span: error.span }.line_and_column(&machine.program.db);
            let file = super::sources::full_name(machine, *source);
            let [line, column, offset] = [line, column - 1, error.span.start].map(Cell::size);
            let name = machine.atom(error.name);
            let parts = [
                machine.term("syntax_error", &[name]),
                machine.term("file", &[file, line, column, offset]),
            ];
            machine.heap.compound(Atom::ERROR, &parts)
        }
        Problem::Uncaught { raised, .. } => {
            raised.ball().map_or(Cell::NIL, |ball| ball.restore(&mut machine.heap).term)
        }
        Problem::DirectiveFailed { place } => {
            let read = machine.reread(place.source, place.span.start);
            let term = read.and_then(|read| machine.heap.args(read.term).first().copied());
            let goal =
                Goal { module: machine.source_module(), term: term.unwrap_or(Atom::FAIL.into()) };
            let parts = [machine.atom("directive"), machine.qualified(goal)];
            machine.term("goal_failed", &parts)
        }
        Problem::Singletons { clause, .. } => {
            let names: Vec<Cell> =
                clause.singletons(&machine.program.atoms).map(|it| it.name.into()).collect();
            let parts = [clause.term, machine.heap.list(names)];
            machine.term("singletons", &parts)
        }
        Problem::ClausesApart { pred, .. } => {
            let parts = [indicator(machine, *pred), machine.heap.new_var()];
            machine.term("discontiguous", &parts)
        }
        Problem::Redefined { pred, .. } => {
            let parts = [machine.atom("static"), indicator(machine, *pred)];
            machine.term("redefine_procedure", &parts)
        }
        Problem::Undefined { functor, .. } | Problem::UndefinedExport { functor, .. } => {
            let indicator = machine.heap.indicator(*functor);
            machine.term("undefined", &[indicator])
        }
    }
}
